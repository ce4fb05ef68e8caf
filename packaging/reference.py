"""Write docs/reference.md, the manual's tables of commands, flags and thresholds, from the code.

    .venv/bin/python packaging/reference.py

It finds them all by itself. A test fails while the page is out of date.
"""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

import click

from citewell import resources
from citewell.app.cli.main import cli

ROOT = Path(__file__).resolve().parent.parent
PAGE, CORE = ROOT / "docs" / "reference.md", ROOT / "core" / "citewell" / "core"
# The packages that decide an answer, in the order in which a question meets them.
STAGES = (
    "language", "understanding", "retrieval", "rag", "generation", "answerers", "tables", "trust",
)  # fmt: skip
LEVELS = ("lenient", "balanced", "strict")

TEXT = """# Reference

These tables are written from the code by `python packaging/reference.py`, so change the code and
not this page. [The command line](command-line.md) explains the commands, and
[the method](method.md) explains what the thresholds decide.

## Commands

{commands}

## Flags

Every command also takes `--help`, which gives an example. The name of a group, such as `kb`, stands
for all of its commands.

{flags}

## Confidence thresholds

An answer is shown only if its confidence, the estimated chance that it is right, reaches the
threshold for its kind. `--strictness`, or Task ▸ Strictness in the window, chooses the column. The
kinds have their names in the code, and [the method](method.md#confidence-and-not-found) describes
them. The models are those that a threshold was fitted for, and a blank means any.

{confidence}

## Other thresholds

These are the scores, shares and weights that are fixed in the code for answering, with the comment
that stands beside each. They aren't settings. The paths are under `core/citewell/core/`. A logit is
the logarithm of a model's odds, so 0 is an even chance.

{constants}
"""

Row = Sequence[str]


def page() -> str:
    commands = dict(every_command(cli))
    return TEXT.format(
        commands=table(("Command", "What it does"), command_rows(commands)),
        flags=table(("Flag", "Commands", "Default", "What it does"), flag_rows(commands)),
        confidence=table(("Kind of answer", "Models", *map(str.title, LEVELS)), confidence_rows()),
        constants=table(("File", "Name", "Value", "Comment"), constant_rows()),
    )


def table(titles: Row, rows: Iterable[Row]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (titles, *rows)]
    return "\n".join(
        [f"| {lines[0]} |", "|---" * len(titles) + "|", *(f"| {e} |" for e in lines[1:])]
    )


def every_command(group: click.Group, above: str = "") -> Iterator[tuple[str, click.Command]]:
    for name, command in sorted(group.commands.items()):
        if isinstance(command, click.Group):
            yield from every_command(command, f"{above}{name} ")
        elif not command.hidden:
            yield above + name, command


def command_rows(commands: dict[str, click.Command]) -> Iterator[Row]:
    for name, command in commands.items():
        arguments = command.collect_usage_pieces(click.Context(command))[1:]
        summary = (command.help or "").strip().partition("\n\n")[0]
        yield f"`{' '.join([name, *arguments])}`", " ".join(summary.split())


def flag_rows(commands: dict[str, click.Command]) -> Iterator[Row]:
    """A flag that means the same to several commands has one row."""
    users: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for name, command in commands.items():
        for option in command.params:
            if record := isinstance(option, click.Option) and option.get_help_record(
                click.Context(command)
            ):
                users[record].append(name)
    for (flag, help_), names in sorted(users.items(), key=lambda each: each[0][0].lstrip("-")):
        said, _, notes = f"  {help_}".partition("  [")
        default = re.search(r"default: ([^;\]]*)", notes)
        value = "Required" if "required" in notes else default[1] if default else ""
        typed = re.sub("INTEGER( RANGE)?|FLOAT( RANGE)?", "N", flag)
        yield f"`{typed}`", listed(names, list(commands)), value, " ".join(said.split())


def listed(names: Sequence[str], every: Sequence[str]) -> str:
    """Some commands, as briefly as they can be named."""
    if len(names) > len(every) / 2:
        return f"All but {listed([each for each in every if each not in names], every)}"
    split = {each.split()[0] for each in every if each not in names}
    briefly = (name if name.split()[0] in split else name.split()[0] for name in names)
    return ", ".join(f"`{name}`" for name in dict.fromkeys(briefly))


def confidence_rows() -> Sequence[Row]:
    rows = {
        (
            f"`{fit.get('answers', 'fact')}`",
            ", ".join(filter(None, map(fit.get, ("generator", "writer")))),
            *(f"{fit['thresholds'][level]:.2f}" for level in LEVELS),
        )
        for path in resources.FOLDER.glob("confidence*.json")
        for fit in json.loads(path.read_bytes())
    }
    return sorted(rows)


def constant_rows() -> Iterator[Row]:
    """Each module's named numbers that have a decimal point. Whole numbers are only counts."""
    for path in (path for stage in STAGES for path in sorted((CORE / stage).rglob("*.py"))):
        source = path.read_text("utf-8")
        lines = source.splitlines()
        for node in ast.parse(source).body:
            if isinstance(node, ast.Assign) and has_a_fraction(node.value):
                names, values = (
                    ast.unparse(each).strip("()") for each in (*node.targets, node.value)
                )
                yield (
                    f"`{path.relative_to(CORE).as_posix()}`",
                    f"`{names}`",
                    values,
                    comment(lines, node),
                )


def has_a_fraction(value: ast.expr) -> bool:
    """Whether it is a number, or a few of them, and not all whole."""
    parts = value.elts if isinstance(value, ast.Tuple) else [value]
    texts = [ast.unparse(each) for each in parts]
    return all(re.fullmatch(r"-?[\d.]+", each) for each in texts) and "." in "".join(texts)


def comment(lines: Sequence[str], node: ast.stmt) -> str:
    """The lines of comment above a statement, and the one after it."""
    above = takewhile(lambda line: line.startswith("#"), reversed(lines[: node.lineno - 1]))
    parts = [*reversed(list(above)), lines[node.lineno - 1]]
    return " ".join(line.partition("# ")[2] for line in parts).strip()


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
