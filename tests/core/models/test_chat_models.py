"""The 8-bit runtime for chat models, held to transformers on tiny random checkpoints."""

import json
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from citewell.core.errors import ModelError
from citewell.core.models import catalog, download, local_writer, originals
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Prompt
from citewell.core.models.runtimes import copies, table
from citewell.core.models.runtimes.int8 import llama, llama_weights
from citewell.core.progress import SILENT, Notice, Silent
from tests.fakes.tiny_models import END, lively, saved, tiny_llama

PASSAGE, ANSWER = "a b c d e f g " * 20, (4, 5, 9, 3, 3, 7, END)
LLAMA_3 = {
    "rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "low_freq_factor": 1.0,
    "high_freq_factor": 4.0, "original_max_position_embeddings": 64,
}  # fmt: skip
YARN = {
    "rope_type": "yarn", "rope_theta": 500.0, "factor": 32.0,
    "original_max_position_embeddings": 1024,
}  # fmt: skip
GRANITE = {
    "embedding_multiplier": 3.0, "residual_multiplier": 0.5, "attention_multiplier": 0.3,
    "logits_scaling": 2.0, "tie_word_embeddings": True,
}  # fmt: skip
FAMILIES = {
    "Llama 3": ("Llama", {"rope_parameters": LLAMA_3}),
    "Llama with biases": ("Llama", {"attention_bias": True, "mlp_bias": True}),
    "Granite 3": ("Granite", GRANITE),
    "SmolLM2": ("Llama", {"tie_word_embeddings": True}),
    "SmolLM3": ("SmolLM3", {"no_rope_layer_interval": 2}),
    "Qwen 2": ("Qwen2", {"rope_parameters": YARN}),
    "Qwen 3": ("Qwen3", {"head_dim": 64}),
    "Mistral": ("Mistral", {"head_dim": 16, "sliding_window": 512}),
}


def chat_model(family="Llama", **options):
    """Its norms and biases are random too, so that leaving one out would show."""
    model = tiny_llama(0, 10, family, 128, **options)
    for name, parameter in model.named_parameters():
        if parameter.dim() == 2:
            parameter *= 0.25
        else:
            parameter.normal_(mean=float("norm" in name), std=0.3)
    return model


def generator_of(model, folder, precision="int8"):
    return Loader(precision).generator(saved(model, folder), SILENT)


def along(reading, passage, written):
    """The next token's distribution before each of these tokens, and after the last."""
    tree, count = reading.tree([passage], SILENT), len(written) + 1
    return tree.grow(range(-1, count - 1), [tree.roots[0], *written], [0] * count)


def distributions(generator, passage=PASSAGE):
    return along(generator.read(Prompt("", "g"), [passage], SILENT), 0, ANSWER[:-1])


def by_transformers(model, generator):
    (prompt,) = generator.windows(Prompt("", "g"), PASSAGE)
    output = model(torch.tensor([[*prompt, *ANSWER[:-1]]]))
    return output.logits[0, -len(ANSWER) :].log_softmax(-1).numpy()


def divergence(reference, other):
    return (np.exp(reference) * (reference - other)).sum(-1).mean()


@pytest.fixture
def tokens_read(monkeypatch):
    counts, run = [], llama.Slots.run

    def counted(slots, tokens, *rest, **named):
        counts.append(len(tokens))
        return run(slots, tokens, *rest, **named)

    monkeypatch.setattr(llama.Slots, "run", counted)
    return counts


@pytest.mark.parametrize("name", FAMILIES)
def test_each_family_predicts_as_transformers_does(tmp_path, name):
    family, options = FAMILIES[name]
    model = chat_model(family, **options)
    generator = generator_of(model, tmp_path)
    assert divergence(by_transformers(model, generator), distributions(generator)) < 0.002


def test_the_rotation_keeps_an_outlier_from_rounding_its_neighbours_away(tmp_path, monkeypatch):
    model, errors = chat_model(), []
    for layer in model.model.layers:  # As in real models: a huge value that little depends on.
        layer.post_attention_layernorm.weight[5] = 100
        layer.mlp.gate_proj.weight[:, 5] = layer.mlp.up_proj.weight[:, 5] = 0
    for name in ("rotated", "plain"):
        generator = generator_of(model, tmp_path / name)
        errors.append(divergence(by_transformers(model, generator), distributions(generator)))
        for module in ("llama_weights", "llama_graph"):
            unturned = np.eye(64, dtype=np.float32)
            monkeypatch.setattr(f"{llama.__package__}.{module}.ROTATION", unturned)
    assert errors[0] < errors[1] / 2


def test_no_sum_of_two_neighbouring_products_can_clip(tmp_path):
    checkpoint = llama_weights.Checkpoint(Path(saved(chat_model(), tmp_path)))
    weights = checkpoint.matrix("model.layers.0.mlp.down_proj.weight")[0].astype(int)
    assert np.abs(weights[::2] + weights[1::2]).max() * 255 < 2**15


def test_a_passage_is_not_read_again_for_the_next_question(tmp_path, tokens_read):
    generator = generator_of(chat_model(), tmp_path)
    generator.read(Prompt("", "a b c"), [PASSAGE], SILENT).decoder([0], SILENT)
    assert sum(tokens_read) > 140
    tokens_read.clear()
    again = distributions(generator)
    assert sum(tokens_read) == len(["g", "</s>"]) + len(ANSWER)
    generator.start_reading.forget()
    assert divergence(distributions(generator), again) < 0.001


def test_a_step_writes_into_the_cache_in_place(tmp_path, monkeypatch):
    generator = generator_of(chat_model(), tmp_path)
    decoder = generator.read(Prompt("", "g"), [PASSAGE], SILENT).decoder([0], SILENT)
    monkeypatch.setattr(llama.Slots, "append", lambda *_: pytest.fail("The cache was copied."))
    decoder.extend([0, 0], [4, 6])
    decoder.extend([0, 1], [5, 6])
    stepped = decoder.step()[0]
    monkeypatch.undo()
    assert divergence(distributions(generator)[2], stepped) < 0.001


def test_beams_agree_with_scores_as_the_cache_grows_and_is_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(llama, "_SPARE_SLOTS", 4)
    generator = generator_of(chat_model(), tmp_path)
    reading = generator.read(Prompt("a", "g"), ["b c d", PASSAGE, "g"], SILENT)
    decoder, rows = reading.decoder(range(3), SILENT), [(passage, ()) for passage in range(3)]
    chance = np.random.default_rng(0)
    for _ in range(20):
        parents = [*chance.integers(len(rows), size=4).tolist(), len(rows) - 1]
        tokens = chance.integers(3, 10, len(parents)).tolist()
        rows = [(rows[p][0], (*rows[p][1], t)) for p, t in zip(parents, tokens, strict=True)]
        decoder.extend(parents, tokens)
    alone = np.array([along(reading, z, start)[-1] for z, start in rows])
    assert divergence(alone, decoder.step()) < 0.001


def test_guessing_ahead_writes_what_greedy_decoding_does(tmp_path):
    model = chat_model()
    generator = generator_of(model, tmp_path, "float32")
    (prompt,) = generator.windows(Prompt("", ""), "a b c a b d e f g g a")
    decoder, tokens = generator.start_reading([[prompt]], SILENT).decoder([0], SILENT), list(prompt)
    for _ in range(30):
        tokens.append(model(torch.tensor([tokens])).logits[0, -1].argmax().item())
    assert list(islice(local_writer.likeliest(decoder), 30)) == tokens[len(prompt) :]


def test_no_prompt_and_answer_outrun_a_sliding_window(tmp_path):
    mistral = generator_of(chat_model("Mistral", sliding_window=64), tmp_path / "mistral")
    text = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "head_dim": 8}
    text |= {"num_attention_heads": 2, "num_key_value_heads": 1}
    vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1}
    config = transformers.Gemma3Config(
        text_config={**text, "vocab_size": 10, "sliding_window": 64},
        vision_config={**vision, "num_attention_heads": 1, "image_size": 32},
        mm_tokens_per_image=1,
    )
    model = lively(transformers.Gemma3ForConditionalGeneration, config, 0)
    gemma = generator_of(model, tmp_path / "gemma", "auto")
    for generator in (mistral, gemma):
        assert max(map(len, generator.windows(Prompt("", "g"), PASSAGE))) == 32


def _in_settings(folder, weights):
    config = json.loads((folder / "config.json").read_text())
    config["quantization_config"] = {"quant_method": "fp8"}
    (folder / "config.json").write_text(json.dumps(config))


def _with_scales(folder, weights):
    weights["model.layers.0.mlp.up_proj.weight_scale"] = torch.ones(1)


def _in_eight_bits(folder, weights):
    name = "model.layers.0.mlp.up_proj.weight"
    weights[name] = weights[name].to(torch.float8_e4m3fn)


def changed(folder, change):
    weights = load_file(Path(saved(chat_model(), folder), "model.safetensors"))
    change(folder, weights)
    save_file({name: each.clone() for name, each in weights.items()}, folder / "model.safetensors")
    return str(folder)


@pytest.mark.parametrize("precision", ["auto", "float32"])
@pytest.mark.parametrize("change", [_in_settings, _with_scales, _in_eight_bits])
def test_a_quantised_checkpoint_is_refused_by_name(tmp_path, change, precision):
    with pytest.raises(ModelError, match="packed is already quantised"):
        Loader(precision).generator(changed(tmp_path / "packed", change), SILENT)


def test_a_checkpoint_with_weights_that_the_graph_would_leave_out_is_refused(tmp_path):
    folder = changed(tmp_path, lambda _, weights: weights.update({"model.sinks": torch.ones(2)}))
    with pytest.raises(ModelError, match=r"model\.sinks"):
        Loader().generator(folder, SILENT)


class Listener(Silent):
    def __init__(self):
        self.stages = []

    def report(self, stage, done=0, total=0):
        self.stages.append(stage)


def test_a_model_that_needs_float32_says_how_much_memory_first(tmp_path, monkeypatch):
    rope = {"rope_type": "dynamic", "rope_theta": 500.0, "factor": 2.0}
    folder, listener = saved(chat_model(rope_parameters=rope), tmp_path), Listener()
    monkeypatch.setattr(table, "_weights", lambda *_: 1e9)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=8e9))
    Loader().generator(folder, listener)
    assert isinstance(listener.stages[0], Notice)
    assert "float32, which takes about 4.0 GB" in listener.stages[0]
    monkeypatch.setattr(table, "_weights", lambda *_: 2.5e9)
    with pytest.raises(ModelError, match=r"10\.0 GB of memory, and this computer has 8\.0 GB"):
        Loader().generator(folder, SILENT)


@pytest.mark.parametrize("was_trimmed", [False, True])
def test_an_older_conversion_is_replaced(tmp_path, monkeypatch, was_trimmed):
    snapshot, spec, downloads = tmp_path / "snapshots" / "main", catalog.find_writer(), []

    def fetch(*_, **__):
        if not snapshot.exists():
            downloads.append(saved(chat_model(), snapshot))
        return snapshot

    monkeypatch.setattr(download, "local_folder", lambda _: snapshot if snapshot.exists() else None)
    monkeypatch.setattr(download, "fetch", fetch)
    with monkeypatch.context() as earlier:
        earlier.setitem(copies.RECIPES, "chat", 1)
        before = distributions(Loader().generator(spec.name, SILENT))
        if was_trimmed:
            copies.make_standalone(copies.folder_for(spec, snapshot, "chat"))
            snapshot.rename(tmp_path / "gone")
    assert originals.is_here(spec) != was_trimmed
    assert originals.spare_megabytes(spec) == 0  # The old copy can't stand in for the download.
    listener = Listener()
    assert np.array_equal(distributions(Loader().generator(spec.name, listener)), before)
    assert any(stage.startswith("Preparing") for stage in listener.stages)
    assert len(downloads) == 1 + was_trimmed
