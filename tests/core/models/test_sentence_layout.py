"""Encoders that sentence-transformers' files describe."""

import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from citewell.core.errors import ModelError
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.progress import SILENT
from citewell.core.training.queries import Queries
from tests.fakes.tiny_models import END, saved, tiny_bert

BERT = tiny_bert(10)
CLS = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False, "include_prompt": True}
MEAN = {"pooling_mode_mean_tokens": True}


def described(folder, pooling, *more, **files):
    saved(BERT, folder)
    modules = {"": "Transformer", "1_Pooling": "Pooling", **{f"2_{kind}": kind for kind in more}}
    files["modules"] = [{"path": p, "type": f"st.models.{kind}"} for p, kind in modules.items()]
    for name, content in {"1_Pooling/config": pooling, **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.json").write_text(json.dumps(content))
    return str(folder)


def with_dense(folder):
    weight = torch.linspace(-1, 1, 64).reshape(4, 16).sin()
    config = {"in_features": 16, "out_features": 4, "bias": False, "activation_function": "a.Tanh"}
    described(folder, CLS, "Dense", **{"2_Dense/config": config})
    save_file({"linear.weight": weight}, folder / "2_Dense" / "model.safetensors")
    return weight


def states(*tokens):
    return BERT(torch.tensor([[*tokens, END]])).last_hidden_state[0]


def unit(vector):
    return pytest.approx((vector / vector.norm()).numpy(), abs=1e-5)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        (CLS, lambda each: each[0]),
        ({"pooling_mode": "lasttoken"}, lambda each: each[-1]),
        ({"pooling_mode_max_tokens": True}, lambda each: each.amax(0)),
    ],
)
def test_an_encoder_is_pooled_as_its_files_say(tmp_path, pooling, pool):
    encoder = Loader().encoder(described(tmp_path, pooling, "Normalize"), SILENT)
    long, short = encoder.encode_passages(["a b c d", "e"])
    assert (long, short) == (unit(pool(states(3, 4, 5, 6))), unit(pool(states(7))))


def test_its_prompts_and_its_length_are_used(tmp_path):
    files = {
        "config_sentence_transformers": {"prompts": {"query": "f ", "document": "g "}},
        "sentence_bert_config": {"max_seq_length": 4},
    }
    encoder = Loader("float32").encoder(described(tmp_path, MEAN, **files), SILENT)
    assert encoder.encode_query("a") == unit(states(8, 3).sum(0))
    windows = torch.cat([states(9, 3, 4), states(9, 5)])
    assert encoder.encode_passages(["a b c"])[0] == unit(windows.sum(0))


def test_a_dense_layer_follows_the_pooling_in_training_too_and_is_saved_with_it(tmp_path):
    weight = with_dense(tmp_path / "start")
    expected, spec = unit((weight @ states(3, 4)[0]).tanh()), catalog.find_encoder(str(tmp_path))
    queries = Queries(spec, tmp_path / "start")
    assert queries(["a b", "c d e f"])[0].numpy() == expected
    queries.save(tmp_path / "trained")
    assert Loader().encoder(str(tmp_path / "trained"), SILENT).encode_query("a b") == expected


def test_the_fingerprint_changes_only_if_the_vectors_are_of_another_kind(tmp_path):
    folders = saved(BERT, tmp_path / "a"), described(tmp_path / "b", MEAN)
    bare, mean = (Loader("float32").encoder(each, SILENT).fingerprint for each in folders)
    assert bare == mean != Loader().encoder(described(tmp_path / "c", CLS), SILENT).fingerprint


def test_a_copy_of_a_preset_is_fed_as_the_preset_is(tmp_path):
    encoder = Loader("float32").encoder(described(tmp_path / "all-MiniLM-L6-v2", CLS), SILENT)
    assert np.asarray(encoder.encode_query("a")) == unit(states(3).sum(0))


@pytest.mark.parametrize(
    ("pooling", "more", "cause"),
    [
        ({**CLS, **MEAN}, [], "cls and mean"),
        (MEAN, ["Router"], "Router"),
        (MEAN, ["Dense"], "layer"),
    ],
)
def test_what_cannot_be_run_is_refused_and_not_guessed_at(tmp_path, pooling, more, cause):
    with pytest.raises(ModelError, match=cause):
        Loader().encoder(described(tmp_path, pooling, *more), SILENT)
