"""Reading from a question where and when it says to look."""

from citewell.core.language import addresses, dates, periods, versions
from citewell.core.records.scopes import Scope


def scope_of(question: str) -> Scope:
    return Scope(
        days=tuple(dates.find(question)),
        months=frozenset(dates.months(question)),
        years=tuple(dates.years(question)),
        period=periods.period(question),
        is_relative=periods.is_relative(question),
        wants_latest=versions.wants_latest(question),
        address=addresses.find(question),
    )
