"""Filling in an HTML template. Whatever goes into it is escaped."""

from pathlib import Path

from citewell.app.output.printable import printable


def render(template: Path, **values: object) -> str:
    import jinja2  # Most commands never need it.

    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return printable(environment.from_string(template.read_text("utf-8")).render(values))
