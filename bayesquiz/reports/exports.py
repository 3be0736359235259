"""The gradebook as files, and what a file for an LMS must leave out. See docs/gradebook.md."""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

from defusedcsv import csv
from django.utils import translation
from django.utils.translation import gettext as _
from xlsxwriter import Workbook

from bayesquiz.common.points import points_shown, points_text
from bayesquiz.courses.models import Course, Member
from bayesquiz.reports import layouts
from bayesquiz.reports.gradebook import Column, Gradebook
from bayesquiz.reports.layouts import MOODLE_KEYS, Table
from problems.languages import ENGLISH
from problems.numerals import has_decimal_comma

SPREADSHEETS = ("xlsx", "csv")
PLATFORMS = ("canvas", "moodle", "blackboard", "brightspace")


class LmsFile(NamedTuple):
    kind: str
    layout: Callable[[Gradebook], Table]
    keys: list[str]
    """The details that the LMS finds a student by. It takes the first that is not blank."""
    book: Gradebook
    """What is in the file. The rest is below."""
    unidentified: list[Member]
    ambiguous: list[Member]
    held: list[Column]
    linked: list[Column]

    @property
    def is_empty(self) -> bool:
        return not (self.book.rows and self.book.columns)

    @property
    def moodle_key(self) -> str:
        return MOODLE_KEYS[self.keys[0]]

    @property
    def weights(self) -> list[tuple[Column, Decimal]]:
        """Each set's share of the points, in per cent."""
        total = sum(column.possible for column in self.book.columns)
        return [(column, 100 * column.possible / total) for column in self.book.columns]

    def table(self) -> Table:
        """An importer matches its headings, so they are the same in every language."""
        with translation.override(ENGLISH):
            return self.layout(self.book)


def lms_files(course: Course, book: Gradebook) -> dict[str, LmsFile]:
    """Details are compared over the whole course, of which `book` may be a section."""
    fields = ("name", "canvas_id", *MOODLE_KEYS)
    everyone = list(course.students.values(*fields))
    uses = {f: Counter(student[f].casefold() for student in everyone if student[f]) for f in fields}
    # Moodle matches on one column, and one unknown value cancels the import: take the fullest.
    fullest = max(MOODLE_KEYS, key=lambda field: len(uses[field]))

    # An import into a column that is sent its scores would override them all, for good.
    sent = set(
        Course.objects.filter(pk=course.pk).values_list("lms__line_items__assignment", flat=True)
    )
    linked = [column for column in book.columns if column.assignment.pk in sent]
    held = [column for column in book.columns if column.is_held and column not in linked]
    kept = [bool(column.possible) and column not in linked + held for column in book.columns]
    columns = list(compress(book.columns, kept))
    rows = [
        replace(row, cells=[*compress(row.cells, kept)], counted=[*compress(row.counted, kept)])
        for row in book.rows
    ]

    def file(kind: str, layout: Callable[[Gradebook], Table], keys: list[str]) -> LmsFile:
        found, unidentified, ambiguous = [], [], []
        for row in rows:
            key = next((key for key in keys if getattr(row.student, key)), None)
            if key is None:
                unidentified.append(row.student)
            elif uses[key][getattr(row.student, key).casefold()] > 1:
                ambiguous.append(row.student)
            else:
                found.append(row)
        return LmsFile(
            kind, layout, keys, Gradebook(columns, found), unidentified, ambiguous, held, linked
        )

    files = [
        file("canvas", layouts.canvas, ["canvas_id", "student_id", "login", "name"]),
        file("moodle", partial(layouts.moodle, key=fullest), [fullest]),
        file("blackboard", layouts.blackboard, ["login"]),
        file("brightspace", layouts.brightspace, ["student_id", "login"]),
    ]
    return {each.kind: each for each in files}


def export(table: Table, kind: str) -> bytes:
    if kind == "xlsx":
        return _workbook(table)
    # Where the comma is the decimal mark, a spreadsheet expects semicolons between cells.
    has_commas = kind in SPREADSHEETS and has_decimal_comma()
    text, written = io.StringIO(), cache(points_shown if has_commas else points_text)
    quoting = csv.QUOTE_ALL if kind == "blackboard" else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=";" if has_commas else ",", quoting=quoting).writerows(
        [written(value) if isinstance(value, Decimal) else value for value in row] for row in table
    )
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents


def _workbook(table: Table) -> bytes:
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as workbook:
        sheet, bold = (
            workbook.add_worksheet(_("Grades")),
            workbook.add_format({"bold": True, "text_wrap": True}),
        )
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 28)
        sheet.set_column(1, len(table[0]), 16)
        for y, row in enumerate(table):
            for x, value in enumerate(row):
                # Never `write`, which would take "=1+1" and "{=1+1}" for formulas.
                if isinstance(value, Decimal):
                    sheet.write_number(y, x, value)
                elif value:
                    sheet.write_string(y, x, value, None if y else bold)
    return data.getvalue()
