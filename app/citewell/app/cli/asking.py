"""The flags of the commands that ask, and the engine and request that they stand for."""

from collections.abc import Callable, Sequence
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
from citewell.core.system import paths, servers, settings

_EFFORT_FLAGS = (
    options.effort(
        "quick uses the small models. careful adds a chat model, and downloads it if need be."
    ),
    click.option(
        "--writer",
        metavar="NAME|DIR|URL",
        help="Who writes careful answers: a chat model, or an OpenAI-compatible server.",
    ),
    click.option("--writer-model", metavar="NAME", help="Which of that server's models."),
    click.option(
        "--writer-key-env",
        metavar="NAME",
        help="The environment variable that holds that server's API key.",
    ),
    click.option(
        "--allow-remote-writer",
        is_flag=True,
        help="Agree, once, to send questions and passages to a --writer on another computer, "
        "or to a model that it forwards to one.",
    ),
)
_FLAGS = (
    options.choice(
        "--task",
        list(TASKS),
        "auto",
        "auto chooses the form of answer. Or: a short answer, an explanation, quiz questions on a "
        "topic, or a check of a claim.",
    ),
    *_EFFORT_FLAGS,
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
    click.option("--model", metavar="NAME|DIR", help="The reader: a preset, hub name or folder."),
    options.choice(
        "--precision",
        get_args(Precision),
        "auto",
        "auto is int8, or float32 on a GPU (CITEWELL_DEVICE=cuda). float32 is the slow reference.",
    ),
    click.option("--read-all", is_flag=True, help="Read even passages that can't matter."),
    options.choice(
        "--strictness", get_args(Strictness), Request.strictness, 'How readily it says "not found".'
    ),
    click.option("--always-answer", is_flag=True, help='Give the best guess, never "not found".'),
)


def flags(command: options.Command) -> options.Command:
    """Give a command every flag that says how questions are answered."""
    return _with(_FLAGS, command)


def effort_flags(command: options.Command) -> options.Command:
    """Give a command only the flags that choose the effort and the writer."""
    return _with(_EFFORT_FLAGS, command)


def _with(decorators: Sequence[Callable[..., Any]], command: options.Command) -> options.Command:
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def set_up(
    effort: Effort | None,
    writer: str | None,
    allow_remote_writer: bool,
    variant: str = "sequence",
    decoding: str = "thorough",
    precision: Precision = "auto",
    **rest: Any,
) -> tuple[Engine, Request]:
    """Make the engine and the request that the flags stand for.

    The request has no question or documents yet. Naming a writer asks for careful answers.
    """
    for_a_server = rest["writer_model"] or rest["writer_key_env"] or allow_remote_writer
    if for_a_server and not servers.is_server(writer):
        raise click.UsageError(
            "--writer-model, --writer-key-env and --allow-remote-writer go with --writer URL."
        )
    if writer and allow_remote_writer:
        servers.allow(paths.home(), writer)
        servers.allow_forwarding(paths.home(), writer, rest["writer_model"])
    chosen = Decoding.TOKEN if variant == "token" else Decoding[decoding.upper()]
    effort = effort or ("careful" if writer else settings.load(paths.home()).chosen_effort)
    request = Request(question="", decoding=chosen, effort=effort, writer=writer, **rest)
    return Engine(Loader(precision)), request
