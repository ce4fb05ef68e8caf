import pytest
import torch

from citewell.core.errors import ModelError
from citewell.core.models.runtimes.devices import best_device


def test_a_gpu_is_used_only_when_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.delenv("CITEWELL_DEVICE", raising=False)
    assert best_device() == "cpu"
    monkeypatch.setenv("CITEWELL_DEVICE", "CUDA")
    assert best_device() == "cuda"


@pytest.mark.parametrize(("asked", "advice"), [("cuda", "CUDA build"), ("mps", "cpu or cuda")])
def test_a_device_that_cannot_be_used_names_the_fix(monkeypatch, asked, advice):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("CITEWELL_DEVICE", asked)
    with pytest.raises(ModelError, match=advice):
        best_device()
