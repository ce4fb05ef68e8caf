import math
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import click

from citewell.app.cli import options
from citewell.app.cli.terminal import Bar, say, say_json
from citewell.app.output import training_phrases
from citewell.core.engine import Engine
from citewell.core.ingest.question_files import read_labelled
from citewell.core.records.questions import Task
from citewell.core.store.library import Library
from citewell.core.training import destination, pairs
from citewell.core.training.recipe import Part, Point, Recipe, Variant


class _Amount(click.FloatRange):
    def __init__(self) -> None:
        super().__init__(min=0, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail("It must be a number.", param, ctx)


@click.command("train")
@click.argument("file", metavar="PAIRS", type=options.PATH)
@click.option(
    "--out", type=options.PATH, required=True, metavar="DIR", help="Where the model goes."
)
@options.choice("--task", get_args(Task), Recipe.task, "What the pairs are examples of.")
@options.choice("--variant", get_args(Variant), Recipe.variant, "Which marginal is maximised.")
@click.option(
    "--freeze",
    type=click.Choice(get_args(Part), case_sensitive=False),
    help="Leave this part as it is.",
)
@click.option(
    "--max-minutes",
    type=_Amount(),
    metavar="N",
    help="Aim to finish in this time, scoring included.",
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N pairs.")
@click.option(
    "--epochs",
    type=click.IntRange(min=1),
    default=Recipe.epochs,
    show_default=True,
    help="The most times that each pair is used.",
)
@click.option(
    "--pace",
    type=_Amount(),
    default=Recipe.pace,
    show_default=True,
    help="Multiplies the learning rates.",
)
@click.option("--full", is_flag=True, help="Fine-tune every weight, not low-rank adapters.")
@click.option("--exact", is_flag=True, help="Read all k passages of each pair, as the paper does.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=Recipe.seed, show_default=True)
@click.option("--model", metavar="NAME|DIR", help="The model to start from.")
@options.k
@options.retrieval
@options.kb
@options.as_json
@click.option("--live", is_flag=True, help="Print progress and losses too, as JSON Lines.")
def command(
    file: Path,
    out: Path,
    limit: int | None,
    reference: str | None,
    as_json: bool,
    live: bool,
    **settings: Any,
) -> None:
    """Teach the retriever and the generator from questions and answers: JSON Lines, or CSV.

    If it is stopped, the same command carries on from its last checkpoint.

    \b
    Example: citewell train pairs.csv --out my-model --max-minutes 30
    """
    recipe = Recipe(**settings)
    recipe.request.check_size(recipe.k)
    split = pairs.split(read_labelled(file)[:limit], recipe)
    destination.check(out)
    with Library().open(reference) as kb, Bar() as bar:
        from citewell.core.training.trainer import train  # It takes seconds.

        lines = _Lines()
        watchers = (lines, lines.point) if live else (bar, lambda point: None)
        report = train(Engine(), kb, split, recipe, out, *watchers)
    if report is None:
        return
    verdict = training_phrases.verdict(report)
    if as_json or live:
        say_json({**asdict(report), "improved": report.improved, "message": verdict})
    else:
        say("\n".join([*training_phrases.figures(report), verdict]))
        flags = f"--task {recipe.task} --variant {recipe.variant}"
        say(f"To use it: citewell ask QUESTION {flags} --model {shlex.quote(report.model)}")
    if report.ending == "collapse":
        raise click.ClickException(training_phrases.COLLAPSE)


class _Lines:
    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        say_json({"stage": stage, "done": done, "total": total})

    def point(self, point: Point) -> None:
        say_json(asdict(point))

    def check(self) -> None:
        pass
