import numpy as np
import pytest
import torch

from citewell.core.errors import ModelError
from citewell.core.models.loader import Loader
from citewell.core.progress import SILENT
from tests.fakes.tiny_rag import saved_dpr


@pytest.fixture
def dpr(tmp_path):
    return saved_dpr(tmp_path)


def test_dpr_reads_title_and_text_as_a_pair_and_questions_with_its_other_half(dpr, tmp_path):
    encoder = Loader().encoder(str(tmp_path / "tiny-ctx_encoder"), SILENT)
    passage = dpr["ctx"](torch.tensor([[2, 5, 3, 6, 7, 3]])).pooler_output
    question = dpr["question"](torch.tensor([[2, 7, 3]])).pooler_output
    assert np.allclose(encoder.encode_passages(["a\nb c"]), passage, atol=1e-6)
    assert np.allclose(encoder.encode_query("c"), question, atol=1e-6)


def test_naming_the_question_half_says_which_to_name(dpr, tmp_path):
    with pytest.raises(ModelError, match="Name the passage encoder"):
        Loader().encoder(str(tmp_path / "tiny-question_encoder"), SILENT)
