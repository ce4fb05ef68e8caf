"""The flags that `ask` and `evaluate` share, and the engine and request that they stand for."""

from typing import Any, get_args

import click

from citewell.app.cli import options
from citewell.core.engine import Engine
from citewell.core.models.loader import Loader
from citewell.core.records.questions import (
    MAX_BEAMS,
    TASKS,
    Decoding,
    Effort,
    Precision,
    Request,
    Strictness,
)

_FLAGS = (
    options.choice(
        "--task",
        list(TASKS),
        "auto",
        "auto chooses the form of answer. Or: a short answer, an explanation, quiz questions on a "
        "topic, or a check of a claim.",
    ),
    options.choice("--effort", get_args(Effort), Request.effort, "Which models to answer with."),
    options.choice(
        "--variant",
        ["sequence", "token"],
        "sequence",
        "One passage behind the whole answer, or a choice of passage for each token.",
    ),
    options.choice(
        "--decoding",
        ["thorough", "fast"],
        "thorough",
        "For the sequence variant: whether every candidate is scored under every passage.",
    ),
    options.k,
    click.option(
        "--beams",
        type=click.IntRange(1, MAX_BEAMS),
        default=Request.beams,
        show_default=True,
        help="The width of each beam search.",
    ),
    options.retrieval,
    options.within,
    click.option(
        "--model", metavar="NAME|DIR", help="The generator: a preset, hub name or folder."
    ),
    options.choice(
        "--precision",
        get_args(Precision),
        "auto",
        "auto is a GPU if there is one, and otherwise int8. float32 is the slow reference.",
    ),
    click.option("--read-all", is_flag=True, help="Read even passages that can't matter."),
    options.choice(
        "--strictness", get_args(Strictness), Request.strictness, 'How readily it says "not found".'
    ),
    click.option("--always-answer", is_flag=True, help='Give the best guess, never "not found".'),
)


def flags(command: options.Command) -> options.Command:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def set_up(
    variant: str, decoding: str, precision: Precision, **rest: Any
) -> tuple[Engine, Request]:
    """The request has no question or documents yet."""
    chosen = Decoding.TOKEN if variant == "token" else Decoding[decoding.upper()]
    return Engine(Loader(precision)), Request(question="", decoding=chosen, **rest)
