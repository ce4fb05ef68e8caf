"""Telling from a checkpoint's config.json which runtimes can compute it rightly."""

from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from citewell.core.errors import ModelError

Config = dict[str, Any]

CHAT_GRAPH = "chat.onnx"  # Where a converted chat model keeps its graph.
ROTATED = 64  # How many neighbouring values of a chat model one rotation mixes.
_LLAMAS = ("granite", "llama", "mistral", "qwen2", "qwen3", "smollm3")
_FIXED_ROPES = ("default", "linear", "llama3", "yarn")  # The others change with the text's length.
_PLAIN_NUMBERS = ("F16", "BF16", "F32", "F64")
_SCALES = (".weight_scale", ".weight_scale_inv", ".qweight")


def is_t5(config: Config) -> bool:
    """Whether it is a T5 that the 8-bit graphs can run."""
    activation = config.get("feed_forward_proj", "relu")
    return config.get("model_type") == "t5" and activation in ("relu", "gated-gelu")


def is_bert(config: Config) -> bool:
    """Whether it is a BERT that the 8-bit graphs can run."""
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and config.get("pools_by_mean", True)
    )


def is_llama(config: Config) -> bool:
    """Whether it is a chat model, built like Llama, that the 8-bit graph can run."""
    if config.get("model_type") not in _LLAMAS:
        return False
    hidden, heads = config.get("hidden_size", 1), config.get("num_attention_heads", 1)
    head = config.get("head_dim") or hidden // heads
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    return (
        config.get("has_safetensors", True)
        and config.get("hidden_act", "silu") == "silu"
        and rope.get("rope_type", rope.get("type", "default")) in _FIXED_ROPES
        and {**config, **rope}.get("partial_rotary_factor") in (None, 1)
        and not any(n % ROTATED for n in (hidden, heads * head, config.get("intermediate_size", 1)))
        and head % 16 == 0  # ONNX Runtime's attention turns no other width.
    )


def refuse_quantised(name: str, folder: Path, config: Config) -> None:
    """Raise ModelError if the weights are stored in a few bits, with scales beside them.

    No runtime here applies those scales, so it would give wrong answers with no sign of it.
    """
    settings = config.get("quantization_config") or config.get("quantization")
    if sign := "its config.json says so" if settings else _quantised_weight(folder):
        raise ModelError(
            f"{name} is already quantised ({sign}), and Citewell would compute it wrongly. Use "
            "the model's original weights: Citewell makes its own 8-bit copy."
        )


def _quantised_weight(folder: Path) -> str | None:
    for path in folder.glob("model*.safetensors"):
        try:
            with safe_open(path, "np") as file:
                for name in file.keys():  # noqa: SIM118 - It isn't a dictionary.
                    kind = file.get_slice(name).get_dtype()
                    if name.endswith(_SCALES):
                        return f"it has {name}"
                    if name.endswith(".weight") and kind not in _PLAIN_NUMBERS:
                        return f"{name} is in {kind}"
        except SafetensorError:
            continue  # Its runtime reports a damaged file, with the way to mend it.
    return None
