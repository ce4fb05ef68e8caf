import sys
from pathlib import Path

import click

from citewell.app.cli import options, trusting
from citewell.app.cli.terminal import Bar, say, say_json, warn
from citewell.app.output import phrases, to_json
from citewell.app.output.printable import one_line
from citewell.core import sharing
from citewell.core.ingest import embedding
from citewell.core.models.loader import Loader
from citewell.core.store.library import Library


@click.group("kb")
def command() -> None:
    """Manage knowledge bases. Each is one file, with its own documents and edits."""


@command.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the knowledge bases. A star marks the current one.

    \b
    Example: citewell kb list
    """
    library = Library()
    described = [_describe(library.locate(name)) for name in library.references()]
    if as_json:
        say_json(described)
    else:
        lines = [f"{'*' if each['current'] else ' '} {each['name']}" for each in described]
        say("\n".join(lines) or "There are none yet. 'citewell add FILE' makes one.")


@command.command()
@click.argument("name")
@options.as_json
def create(name: str, as_json: bool) -> None:
    """Make an empty knowledge base.

    \b
    Example: citewell kb create work
    """
    _done("Created", Library().create(name), as_json)


@command.command()
@click.argument("name")
@options.trust
@options.as_json
def use(name: str, trust: bool, as_json: bool) -> None:
    """Make a knowledge base the current one.

    \b
    Example: citewell kb use work
    """
    if trust:
        with Library().open(name) as kb:
            kb.trust()
    _done("Now using", Library().use(name), as_json)


@command.command()
@click.argument("name")
@click.argument("new_name")
@options.as_json
def rename(name: str, new_name: str, as_json: bool) -> None:
    """Rename a knowledge base.

    \b
    Example: citewell kb rename work "work 2026"
    """
    _done("Renamed to", Library().rename(name, new_name), as_json)


@command.command()
@click.argument("name")
@click.argument("new_name")
@options.as_json
def duplicate(name: str, new_name: str, as_json: bool) -> None:
    """Copy a knowledge base, with its edits and vectors.

    \b
    Example: citewell kb duplicate work experiment
    """
    _done("Copied to", Library().duplicate(name, new_name), as_json)


@command.command()
@click.argument("name")
@options.yes
@options.as_json
def delete(name: str, yes: bool, as_json: bool) -> None:
    """Delete a knowledge base, with its edits, notes and history. Your files are left alone.

    At a terminal, it asks first.

    \b
    Example: citewell kb delete experiment
    """
    if sys.stdin.isatty() and not yes:
        question = f"Delete '{one_line(name)}', with its edits, notes and history?"
        click.confirm(question, abort=True, err=True)
    _done("Deleted", Library().delete(name), as_json)


@command.command()
@click.argument("arguments", metavar="[NAME] FILE", nargs=-1, required=True)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.option(
    "--history", is_flag=True, help="A whole backup, with all that you took out, and the history."
)
@options.kb_alone
@options.as_json
def export(
    arguments: tuple[str, ...], force: bool, history: bool, reference: str | None, as_json: bool
) -> None:
    """Write what a knowledge base answers from to one file, to share. Or back all of it up.

    \b
    Example: citewell kb export work backup.citewell --history
    """
    *named, file = arguments
    if len(named) > (reference is None):
        raise click.UsageError("Give one knowledge base, then one file.")
    name = next(iter(named), reference)
    target = sharing.export(Library(), name, Path(file), overwrite=force, with_history=history)
    _done("Exported to", target.resolve(), as_json)
    if not history:
        warn("It holds only what answers come from, and no paths. For a backup, add --history.")


@command.command("import")
@click.argument("file", type=options.PATH)
@click.argument("name", required=False)
@click.option("--name", "--kb", "named", metavar="NAME", help="The same as the NAME argument.")
@options.trust
@options.as_json
def import_(file: Path, name: str | None, named: str | None, trust: bool, as_json: bool) -> None:
    """Copy an exported file in, under the file's name or another.

    \b
    Example: citewell kb import backup.citewell restored
    """
    library = Library()
    with library.open_at(library.import_file(file, name or named, trust=trust)) as kb:
        _done("Imported as", kb.path, as_json)
        trusting.warn_if_untrusted(kb)


@command.command()
@click.argument("name", required=False)
@options.kb_alone
@options.as_json
def check(name: str | None, reference: str | None, as_json: bool) -> None:
    """Check a knowledge base and its history. The exit status is 1 if there is any damage.

    \b
    Example: citewell kb check work
    """
    problems = Library().check(name or reference)
    if as_json:
        say_json({"ok": not problems, "problems": problems})
    elif problems:
        say("\n".join([*problems, "'citewell kb import' restores an exported copy."]))
    else:
        say("No problems found.")
    sys.exit(bool(problems))


@command.command()
@click.argument("name", metavar="[NAME|DIR]", required=False)
@options.yes
@options.kb
@options.as_json
def encoder(name: str | None, yes: bool, reference: str | None, as_json: bool) -> None:
    """Show the encoder, or change to another, which embeds every passage again.

    It says what that will cost, and asks. Run it again to resume.

    \b
    Example: citewell kb encoder all-MiniLM-L6-v2
    """
    with Library().open(reference) as kb, Bar() as bar:
        if name:
            loader = Loader()
            estimate = embedding.estimate_change(kb, loader, name, bar)
            bar.clear()
            warn(phrases.encoder_cost(name, estimate))
            if estimate.passages and not yes:
                click.confirm("Go ahead (--yes skips this question)?", abort=True, err=True)
            embedding.change_encoder(kb, loader, name, bar)
        current, unfinished = kb.vectors.encoder(), kb.vectors.encoder("next")
    if as_json:
        say_json({"encoder": current and current.name, "next": unfinished and unfinished.name})
    else:
        say(current.name if current else "None yet: the first import uses the default.")
        if unfinished:
            say(f"A change is unfinished. Resume it with: citewell kb encoder {unfinished.name}")


def _describe(path: Path) -> to_json.Object:
    library = Library()
    return {"name": library.reference(path), "path": str(path), "current": path == library.locate()}


def _done(what: str, path: Path, as_json: bool) -> None:
    described = _describe(path)
    if as_json:
        say_json(described)
    else:
        say(f"{what} {described['name']}")
