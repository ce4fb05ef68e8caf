"""Keeping the originals of edited passages out of JSON that goes to a file or another program."""

from typing import Any


def left_out(value: Any) -> Any:
    """The same JSON, with null for every `original_text`."""
    if isinstance(value, dict):
        return {k: None if k == "original_text" else left_out(v) for k, v in value.items()}
    return list(map(left_out, value)) if isinstance(value, list | tuple) else value
