"""The grid of answers as a form. Only the cells that were changed are saved."""

import json
from decimal import Decimal
from typing import NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext as _

from bayesquiz.courses.models import Member
from bayesquiz.paper.marking import NO_ANSWER, Cells, Marking, Result, Row
from bayesquiz.paper.places import VERSION, Place
from bayesquiz.spreadsheets.cells import clean

STUDENTS_A_PAGE = 40


class Box(NamedTuple):
    name: str
    place: Place
    text: str
    seen: str
    """What is stored. It comes back with the form, to show which cells were changed."""
    result: Result | None
    error: str
    out_of: Decimal | None
    """The most points, if the box takes points and not an answer."""


class Line(NamedTuple):
    row: Row
    boxes: list[Box]

    @property
    def seen(self) -> str:
        return json.dumps({str(box.place): box.seen for box in self.boxes if box.seen})


def pages(students: list[Member]) -> list[list[Member]]:
    starts = range(0, len(students), STUDENTS_A_PAGE)
    return [students[start : start + STUDENTS_A_PAGE] for start in starts] or [[]]


def posted(form: QueryDict, students: list[Member]) -> list[Member]:
    return [student for student in students if f"seen-{student.pk}" in form]


def line(marking: Marking, row: Row, typed: Cells | None = None) -> Line:
    """`typed` is for a row that is not saved, and is shown in place of what is stored."""
    seen = marking.expected(row.member)
    shown = seen if typed is None else typed
    boxes = [
        Box(
            f"cell-{row.member.pk}-{n}",
            n,
            shown.get(n, ""),
            seen.get(n, ""),
            row.results.get(n) if shown.get(n) == row.cells.get(n) and not row.errors else None,
            row.errors.get(n, ""),
            marking.points_to_give.get(n),
        )
        for n in (VERSION, *marking.places)
    ]
    return Line(row, boxes)


def is_touched(marking: Marking, member: Member, form: QueryDict) -> bool:
    seen = _seen(form.get(f"seen-{member.pk}", ""))
    was = ((n, seen.get(str(n), "")) for n in (VERSION, *marking.places))
    return any(clean(form.get(f"cell-{member.pk}-{n}", text)) != text for n, text in was)


def read_row(marking: Marking, member: Member, form: QueryDict) -> tuple[Row, Cells]:
    """Return the row checked, and as typed. Two people can each enter a column at once."""
    seen, stored = _seen(form.get(f"seen-{member.pk}", "")), marking.stored(member)
    merged, clashes = dict(stored), {}
    for n in (VERSION, *marking.places):
        was, current = seen.get(str(n), ""), stored.get(n, "")
        typed = clean(form.get(f"cell-{member.pk}-{n}", was))
        if typed != was or (n == VERSION and not stored):
            merged[n] = typed
            if current and current.casefold() not in (was.casefold(), typed.casefold()):
                clashes[n] = _(
                    "“{answer}” has been saved here meanwhile. Save again to replace it."
                ).format(answer=current)
    row = marking.check(member, merged)
    row.errors |= clashes
    only_a_code = not stored and [n for n, text in merged.items() if text] == [VERSION]
    if only_a_code:
        row.errors[marking.places[0]] = _(
            "Enter an answer to go with the version, or {no_answer} if there is none."
        ).format(no_answer=NO_ANSWER)
    return row, merged


def _seen(text: str) -> dict[str, str]:
    try:
        return {n: clean(str(cell)) for n, cell in dict(json.loads(text)).items()}
    except (ValueError, TypeError, RecursionError):
        return {}
