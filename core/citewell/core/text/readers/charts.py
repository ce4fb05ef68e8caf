"""An Office chart as a caption and a table, from the copy of its figures that it keeps."""

from collections.abc import Iterator
from typing import NamedTuple

from citewell.core.text.archive import Element, attribute, is_true, local_name
from citewell.core.text.parts import Block, Omissions
from citewell.core.text.readers.cells import Look
from citewell.core.text.readers.drawing import text_of
from citewell.core.text.scripts import tidy
from citewell.core.text.tables import named_rows

_Points = dict[int, str]  # By their places in the series, which may have gaps.


class _Series(NamedTuple):
    name: str
    labels: _Points
    values: _Points


def chart_blocks(chart: Element, omissions: Omissions, *, in_workbook: bool) -> Iterator[Block]:
    """Yield a chart's caption, and its figures as table rows.

    Figures from the workbook's own cells aren't repeated, or sums would count them twice.
    """
    axes = [*chart.iter("{*}catAx", "{*}dateAx"), *chart.iter("{*}valAx"), *chart.iter("{*}axis")]
    across, *upwards = [_name(axis.find("{*}title"), omissions) for axis in axes] or [""]
    title = _name(chart.find("{*}chart/{*}title"), omissions)
    measures = ", ".join(dict.fromkeys(filter(None, upwards)))
    yield caption(f"{title} ({measures})" if title and measures else title or measures)
    references = [each.text or "" for each in chart.iter("{*}f")]
    if in_workbook and references and not any("[" in each for each in references):
        return
    from_1904 = is_true(chart.find("{*}date1904"), "val")
    found = [each for each in _series(chart, Look(from_1904=from_1904), omissions) if each.values]
    if not found:
        omissions.add("charts")
    tables: dict[tuple[tuple[int, str], ...], list[_Series]] = {}
    for series in found:  # Those of a scatter chart each have their own labels.
        tables.setdefault(tuple((series.labels or found[0].labels).items()), []).append(series)
    for pairs, columns in tables.items():
        labels = dict(pairs)
        header = [across or "Category", *(each.name or measures or "Value" for each in columns)]
        rows = (
            [labels.get(at, str(at + 1)), *(each.values.get(at, "") for each in columns)]
            for at in sorted({at for each in columns for at in each.values})
        )
        yield from named_rows(header, rows)


def caption(title: str) -> Block:
    return Block(f"Chart: {title}" if title else "")


def _series(chart: Element, look: Look, omissions: Omissions) -> Iterator[_Series]:
    for series in chart.iterfind(".//{*}plotArea/*/{*}ser"):
        parts = {local_name(each): each for each in series}
        name = _name(parts.get("tx"), omissions)
        labels = _points(parts.get("cat", parts.get("xVal")), look, omissions)
        printed = series.find("{*}dLbls/{*}numFmt[@sourceLinked='0']")
        own = look._replace(code=attribute(printed, "formatCode", look.code))
        yield _Series(name, labels, _points(parts.get("val", parts.get("yVal")), own, omissions))
        sizes = _points(parts.get("bubbleSize"), look, omissions)
        yield _Series(f"{name} (size)".strip(), labels, sizes)
    # The newer kinds, such as waterfalls and tree maps, keep their figures apart from their series.
    data = {attribute(each, "id"): each for each in chart.iterfind("{*}chartData/{*}data")}
    for series in chart.iter("{*}series"):
        if (held := data.get(attribute(series.find("{*}dataId"), "val"))) is not None:
            labels, values = (
                _points(held.find(f"{{*}}{kind}Dim"), look, omissions) for kind in ("str", "num")
            )
            yield _Series(_name(series.find("{*}tx"), omissions), labels, values)


def _points(data: Element | None, look: Look, omissions: Omissions) -> _Points:
    """Read a series's values or labels.

    Labels may come in levels, innermost first. An outer one holds until the next is given.
    """
    holders = ("{*}lvl", "{*}numCache", "{*}numLit", "{*}strCache", "{*}strLit")
    levels = [] if data is None else [_level(at, look, omissions) for at in data.iter(*holders)]
    points = levels[0] if levels else {}
    for level in levels[1:]:
        group = ""
        for at in sorted(points.keys() | level.keys()):
            group = level.get(at, group)
            points[at] = f"{group} {points.get(at, '')}".strip()
    return points


def _level(holder: Element, look: Look, omissions: Omissions) -> _Points:
    code = holder.findtext("{*}formatCode") or holder.get("formatCode")
    is_numeric = local_name(holder).startswith("num") or code is not None
    points = {}
    for point in holder.iterfind("{*}pt"):
        text = point.findtext("{*}v") or point.text or ""
        own = look.code if look.code != "General" else point.get("formatCode") or code or look.code
        try:
            text = look._replace(code=own).number(float(text), omissions) if is_numeric else text
        except ValueError:  # Such as #N/A, which the chart draws as a gap.
            continue
        if text.strip():
            points[int(point.get("idx", 0))] = text
    return points


def _name(owner: Element | None, omissions: Omissions) -> str:
    """Read a title or a series's name, which is either typed in or copied from cells."""
    if owner is None:
        return ""
    copied = " ".join(each.text or "" for each in owner.iter("{*}v"))
    return tidy(copied or text_of(owner, omissions))
