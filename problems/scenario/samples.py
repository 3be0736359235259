"""Sentences of the hints that show an author where a phrase goes."""

from problems.messages import gettext as _
from problems.notation.formatting import whole


def with_clause(clause: str) -> str:
    return _("The probability that {event_clause}").format(event_clause=clause)


def with_plural(cases: str, plural: str) -> str:
    return _("How many of the {population} {cases} {hypothesis_plural}?").format(
        population=whole(1000), cases=cases, hypothesis_plural=plural
    )
