"""The grid of answers as a form. Only the cells that were changed are saved."""

import json
from typing import NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext as _

from bayesquiz.courses.models import Member
from bayesquiz.paper.marking import NO_ANSWER, VERSION, Cells, Marking, Result, Row
from bayesquiz.spreadsheets.cells import clean

STUDENTS_A_PAGE = 40


class Box(NamedTuple):
    name: str
    number: int
    text: str
    seen: str
    """What is stored. It comes back with the form, to show which cells were changed."""
    result: Result | None
    error: str


class Line(NamedTuple):
    row: Row
    boxes: list[Box]

    @property
    def seen(self) -> str:
        return json.dumps([box.seen for box in self.boxes])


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
        )
        for n in range(marking.width + 1)
    ]
    return Line(row, boxes)


def is_touched(marking: Marking, member: Member, form: QueryDict) -> bool:
    seen = _seen(form.get(f"seen-{member.pk}", ""))
    was = ((n, seen.get(n, "")) for n in range(marking.width + 1))
    return any(clean(form.get(f"cell-{member.pk}-{n}", text)) != text for n, text in was)


def read_row(marking: Marking, member: Member, form: QueryDict) -> tuple[Row, Cells]:
    """Return the row checked, and as typed. Two people can each enter a column at once."""
    seen, stored = _seen(form.get(f"seen-{member.pk}", "")), marking.stored(member)
    merged, clashes = dict(stored), {}
    for n in range(marking.width + 1):
        was, current = seen.get(n, ""), stored.get(n, "")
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
        row.errors[1] = _(
            "Enter an answer to go with the version, or {no_answer} if there is none."
        ).format(no_answer=NO_ANSWER)
    return row, merged


def _seen(text: str) -> Cells:
    try:
        return {n: clean(str(cell)) for n, cell in enumerate(json.loads(text))}
    except (ValueError, TypeError, RecursionError):
        return {}
