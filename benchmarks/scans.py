"""Reading pictures of pages, side by side with rapidocr's own pipeline on the same models.

    python benchmarks/scans.py PDF...

The first page of each is drawn as a scan would be, slightly askew and in grey JPEG. A reader's
score is the share of the text layer's words that it gives, in any order.
"""

import argparse
import io
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pypdfium2
from PIL import Image

from citewell.core.system.native import cores
from citewell.core.text.layout.ocr import LONGEST_SIDE
from citewell.core.text.layout.recognition import ocr_lines
from sets import table

Reader = Callable[[Image.Image], list[str]]


def scanned(path: Path) -> tuple[Image.Image, Counter[str]]:
    page, stored = pypdfium2.PdfDocument(path)[0], io.BytesIO()
    picture = page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil().convert("L")
    picture.rotate(0.5, Image.Resampling.BICUBIC, fillcolor=255).save(stored, "JPEG", quality=60)
    return Image.open(stored).convert("RGB"), Counter(page.get_textpage().get_text_range().split())


def ours(picture: Image.Image) -> list[str]:
    return [each.text for each in ocr_lines(picture)]


def rival() -> Reader:
    """Call it after `ours`, which switches ONNX Runtime's telemetry off."""
    from rapidocr import RapidOCR

    settings = {"Global.use_cls": False, "Global.log_level": "error"}
    engine = RapidOCR(params={**settings, "EngineConfig.onnxruntime.intra_op_num_threads": cores()})
    return lambda picture: list(getattr(engine(picture), "txts", None) or ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="PDF")
    pages = {path.name: scanned(path) for path in parser.parse_args().files}
    corner = next(iter(pages.values()))[0].crop((0, 0, 800, 800))
    ours(corner)
    readers = ours, rival()
    readers[1](corner)
    rows = []
    for name, (picture, words) in pages.items():
        seconds, shares = [], []
        for read in readers:
            started = time.perf_counter()
            found = Counter(" ".join(read(picture)).split())
            seconds.append(time.perf_counter() - started)
            shares.append(f"{(found & words).total() / words.total():.3f}")
        times = (f"{each:.2f}" for each in (*seconds, seconds[0] / seconds[1]))
        rows.append([name, words.total(), *times, *shares])
    header = "Page", "Words", "Citewell, s", "rapidocr, s", "Ratio", "Words right", "rapidocr's"
    print(table(header, rows))


if __name__ == "__main__":
    main()
