"""The gradebook as the table that a spreadsheet shows, or that each LMS imports."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

from django.utils.translation import gettext as _

from bayesquiz.assignments.cells import Cell
from bayesquiz.common.points import points_shown, points_text
from bayesquiz.courses.models import Member
from bayesquiz.reports.gradebook import Gradebook, Row

Value = str | Decimal
Table = list[list[Value]]

MOODLE_KEYS = {"email": "Email address", "student_id": "ID number", "login": "Username"}
"""Moodle's name for each detail that it can find a student by."""
_CANVAS_KEYS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_CANVAS_RESERVED = [*_CANVAS_KEYS, "LastName", "FirstName", "Integration ID", "Root Account"]


def _titles(
    book: Gradebook, fitted: Callable[[str], str] = str, reserved: Iterable[str] = ()
) -> list[str]:
    """Return a different heading for each set, whatever the letter case."""
    titles, taken = [], {name.casefold() for name in reserved}
    for column in book.columns:
        title = stem = " ".join(fitted(column.assignment.title).split()) or _("Set")
        number = 1
        while title.casefold() in taken:
            number += 1
            title = f"{stem} - {number}"
        titles.append(title)
        taken.add(title.casefold())
    return titles


def _scores(row: Row, excused: str = "") -> list[Value]:
    """An LMS leaves an empty cell out of its total, so a missed set has to be a 0 there."""
    return [
        excused if cell.excused else "" if points is None else points
        for cell, points in zip(row.cells, row.counted, strict=True)
    ]


def _given_name(student: Member) -> str:
    return (
        student.name.removesuffix(student.family_name).strip()
        if student.family_name
        else student.name
    )


def plain(book: Gradebook) -> Table:
    def shown(cell: Cell, counted: Decimal | None) -> Value:
        if cell.excused:
            return _("Excused")
        return "" if cell.points is None or counted is None else counted

    sets = [
        _("{title} (out of {points})").format(title=t, points=points_shown(c.possible))
        for t, c in zip(_titles(book), book.columns, strict=True)
    ]

    def provisional(row: Row) -> list[Value]:
        titles = zip(_titles(book), book.columns, strict=True)
        return ["; ".join(title for title, c in titles if c.assignment.pk in row.provisional)]

    waiting = any(row.provisional for row in book.rows)
    return [
        [_("Name"), _("Student ID"), _("Login"), _("E-mail"), _("Section"), *sets,
         _("Total"), _("Out of"), _("Per cent"), *[_("Provisional in")] * waiting],
        *(
            [s.name, s.student_id, s.login, s.email, s.section, *map(shown, row.cells, row.counted),
             row.total, row.possible, "" if row.percent is None else row.percent,
             *(provisional(row) if waiting else [])]
            for row in book.rows for s in [row.student]
        ),
    ]  # fmt: skip


def canvas(book: Gradebook) -> Table:
    def fitted(title: str) -> str:
        # Canvas skips a heading like "Final Grade", and reads a closing "(12)" as its own id.
        title = re.sub(r"(Current|Final|Override) (Score|Points|Grade)", r"\1-\2", title)
        return re.sub(r"\((\d+)\)", r"\1", title)

    def name(student: Member) -> str:
        given = _given_name(student)
        return f"{student.family_name}, {given}" if student.family_name and given else student.name

    return [
        [*_CANVAS_KEYS, *_titles(book, fitted, _CANVAS_RESERVED)],
        ["Points Possible", "", "", "", "", *(column.possible for column in book.columns)],
        *(
            [name(s), s.canvas_id, s.student_id, s.login, s.section, *_scores(row, "EX")]
            for row in book.rows for s in [row.student]
        ),
    ]  # fmt: skip


def moodle(book: Gradebook, key: str) -> Table:
    """In per cent: a column that an import makes is out of 100, and no file can say otherwise."""

    def percent(points: Decimal | None, out_of: Decimal) -> str:
        # Moodle keeps five places.
        return "" if points is None else f"{100 * points / out_of:.5f}".rstrip("0").rstrip(".")

    worth = [column.possible for column in book.columns]
    return [
        [MOODLE_KEYS[key], *(f"{title} (%)" for title in _titles(book))],
        *([getattr(row.student, key), *map(percent, row.counted, worth)] for row in book.rows),
    ]


def blackboard(book: Gradebook) -> Table:
    titles = _titles(book, lambda title: re.sub(r"[][|]", " ", title))
    sets = [
        f"{title} [Total Pts: {points_text(column.possible)} Score]"
        for title, column in zip(titles, book.columns, strict=True)
    ]
    return [
        ["Last Name", "First Name", "Username", *sets],
        *(
            [s.family_name, _given_name(s), s.login, *_scores(row)]
            for row in book.rows for s in [row.student]
        ),
    ]  # fmt: skip


def brightspace(book: Gradebook) -> Table:
    titles = _titles(book, lambda title: re.sub(r'[/"*<>+=|,%]', " ", title))
    return [
        ["OrgDefinedId", "Username", *(f"{t} Points Grade" for t in titles),
         "End-of-Line Indicator"],
        *(
            [s.student_id and f"#{s.student_id}", s.login and f"#{s.login}", *_scores(row), "#"]
            for row in book.rows for s in [row.student]
        ),
    ]  # fmt: skip
