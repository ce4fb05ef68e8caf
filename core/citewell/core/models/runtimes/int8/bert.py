"""Running a converted BERT as a sentence encoder."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.encoder import SentenceEncoder
from citewell.core.models.protocols import Windows
from citewell.core.models.runtimes.int8 import conversion, sessions
from citewell.core.progress import Progress


def load(spec: EncoderSpec, folder: Path, progress: Progress) -> SentenceEncoder:
    converted = conversion.converted(spec, folder, progress)
    # The matrices are small, so a text for each core is faster than every core on one text.
    session = sessions.open_session(converted.folder / "encoder.onnx", threads=1)

    def run(window: list[int]) -> NDArray[np.float32]:
        return np.asarray(session.run(None, {"tokens": np.array([window], np.int64)})[0][0])

    def pool(windows: Windows) -> NDArray[np.float32]:
        with ThreadPoolExecutor(sessions.cores()) as threads:
            return np.stack(list(threads.map(run, windows)))

    return SentenceEncoder(spec, folder, converted.tokenizer, converted.config["positions"], pool)
