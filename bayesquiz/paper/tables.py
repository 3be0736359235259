"""Find the tables of answers in a file, and write an empty one."""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from bayesquiz.common.points import points_shown
from bayesquiz.paper import sheet_words
from bayesquiz.paper.autoformat import Cell, cell_of
from bayesquiz.paper.places import VERSION, Place
from bayesquiz.rosters.headings import meaning_of
from bayesquiz.spreadsheets import SpreadsheetError
from bayesquiz.spreadsheets.cells import clean, fold, unaccented
from bayesquiz.spreadsheets.delimited import SEARCH_ROWS, text_of, text_rows
from bayesquiz.spreadsheets.limits import EMPTY, check_bytes, check_size
from bayesquiz.spreadsheets.workbook import is_workbook, sheet_values
from problems.messages import define

Role = Place | str
"""The place of the version or of an answer, or which detail of the student a column holds."""
_TEXT_FORMAT = 49  # Excel’s built-in “Text”
_UNNUMBERED_HEADING = define(
    "answers-unnumbered-heading", "“{heading}” does not say which problem. Head it Q1, Q2 or so on."
)
_REPEATED_HEADING = define(
    "answers-repeated-heading", "“{first}” and “{heading}” head the same thing. Remove one."
)
_NO_HEADINGS = define(
    "answers-no-headings",
    "No row of headings was found. The file needs a column for the student or "
    "the version, and one for each answer, headed Q1, Q2 and so on. The "
    "template has them.",
)


class Line(NamedTuple):
    sheet: str
    index: int  # type: ignore[assignment]
    columns: dict[Role, int]
    cells: list[Cell]
    stray: int | None
    """The first column that holds something and lies beyond the headings of a CSV file."""

    def cell(self, role: Role) -> Cell:
        column = self.columns.get(role, len(self.cells))
        return self.cells[column] if column < len(self.cells) else Cell("")

    def place(self, role: Role | None = None) -> str:
        """Name the role's cell, or the row if it has none."""
        if role is not None and role in self.columns:
            cell = xl_rowcol_to_cell(self.index, self.columns[role])
            return (
                _("Cell {cell} of “{sheet}”").format(cell=cell, sheet=self.sheet)
                if self.sheet
                else _("Cell {cell}").format(cell=cell)
            )
        return (
            _("Row {number} of “{sheet}”").format(number=self.index + 1, sheet=self.sheet)
            if self.sheet
            else _("Row {number}").format(number=self.index + 1)
        )


class Tables(NamedTuple):
    lines: list[Line]
    ignored: list[str]
    """The headings and sheets that were not read."""


def read_tables(data: bytes, places: Collection[Place], encoding: str = "") -> Tables:
    """Raise SpreadsheetError, whose message is for the teacher, if there is no table to read."""
    check_bytes(data)
    found, sheets = Tables([], []), [sheet for sheet in _sheets(data, encoding) if sheet[1]]
    headed = 0
    for name, rows in sheets:
        heading_row = max(
            list(rows)[:SEARCH_ROWS], key=lambda index: _strength(_texts(rows[index]))
        )
        headings = _texts(rows[heading_row])
        if not _strength(headings):
            found.ignored.append(_("the sheet “{name}”").format(name=name))
            continue
        headed += 1
        columns = _columns(headings, places)
        found.ignored.extend(
            _("the column “{heading}”").format(heading=heading[:40])
            for index, heading in enumerate(headings)
            if heading and index not in columns.values()
        )
        for index, cells in rows.items():
            if index > heading_row and _texts(cells) != headings:
                beyond = (n for n in range(len(headings), len(cells)) if cells[n].text and not name)
                sheet = name if len(sheets) > 1 else ""
                found.lines.append(Line(sheet, index, columns, cells, next(beyond, None)))
    if not headed:
        raise SpreadsheetError(_NO_HEADINGS() if sheets else EMPTY())
    return found


def _sheets(data: bytes, encoding: str) -> Iterator[tuple[str, dict[int, list[Cell]]]]:
    if is_workbook(data):
        for name, values in sheet_values(data):
            yield name, _filled(list(map(cell_of, row)) for row in values)
    else:
        rows = text_rows(text_of(data, encoding), _strength)
        # An apostrophe is how a spreadsheet is told to leave a cell alone.
        yield "", _filled([Cell(clean(text).removeprefix("'")) for text in row] for row in rows)


def _filled(rows: Iterable[list[Cell]]) -> dict[int, list[Cell]]:
    filled = {}
    for index, row in enumerate(rows):
        while row and not row[-1].text:
            row.pop()
        if row:
            check_size(index + 1, len(row))
            filled[index] = row
    return filled


def _texts(cells: list[Cell]) -> list[str]:
    return [cell.text for cell in cells]


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return those for the heading of a whole problem and of a part, once accents are gone."""
    problem, answer, part = (
        "|".join(sorted(words()))
        for words in (sheet_words.problem_words, sheet_words.answer_words, sheet_words.part_words)
    )
    number = rf"(?:{problem}|#)?[ ._#°-]*0?([1-9]\d?)"
    remark = rf"(?:[ _](?:{answer})|[.:)]|\s*[.:(–-]\s*[^\d\s].*)?"
    lettered = rf"{number}[ ._-]*(?:(?:{part}) )?\(?([a-z])\)?{remark}"
    return re.compile(number + remark), re.compile(lettered)


def _role(heading: str, places: Collection[Place] = ()) -> Role | None:
    whole, part = (pattern.fullmatch(unaccented(heading)) for pattern in _patterns())
    # In “Q1 (x)”, the letter is only a remark if the problem has no parts.
    if part and not (whole and Place(int(whole[1])) in places):
        return Place(int(part[1]), part[2])
    if whole:
        return Place(int(whole[1]))
    if fold(heading) in sheet_words.version_words():
        return VERSION
    if fold(heading) in sheet_words.answer_words():
        return "answer"
    meaning = meaning_of(heading) or sheet_words.student_roles().get(fold(heading), "")
    return meaning if meaning not in ("", "section") else None


def _strength(row: list[str]) -> int:
    """Count the headings of a row that has one for an answer and one to say whose it is."""
    roles = {_role(heading) for heading in row} - {None}
    answers = {
        role for role in roles if role == "answer" or (isinstance(role, Place) and role.number)
    }
    return len(roles) if answers and answers != roles else 0


def _columns(headings: list[str], places: Collection[Place]) -> dict[Role, int]:
    columns: dict[Role, int] = {}
    for index, heading in enumerate(headings):
        role = _role(heading, places)
        if role == "answer":
            if len(places) > 1:
                raise SpreadsheetError(_UNNUMBERED_HEADING(heading=heading))
            role = next(iter(places), Place(1))
        if isinstance(role, Place) and role in columns:
            raise SpreadsheetError(
                _REPEATED_HEADING(first=headings[columns[role]], heading=heading)
            )
        if role is not None:
            columns.setdefault(role, index)
    return columns


def template(
    rows: Iterable[tuple[str, str, str, str]],
    places: Iterable[Place],
    out_of: Mapping[Place, Decimal],
) -> bytes:
    """Return a workbook in which every cell is text, so that nothing typed is converted."""
    headings = [*sheet_words.student_headings().values(), _("Version")]
    headings += [
        # Translators: A column for the points that staff give. Keep the brackets and their place.
        _("{problem} (points of {most})").format(
            problem=f"Q{place}", most=points_shown(out_of[place])
        )
        if place in out_of
        else f"Q{place}"
        for place in places
    ]
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as workbook:
        sheet, text = (
            workbook.add_worksheet(_("Answers")),
            workbook.add_format({"num_format": _TEXT_FORMAT}),
        )
        bold = workbook.add_format({"num_format": _TEXT_FORMAT, "bold": True})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 28, text)
        for x, heading in enumerate(headings[1:], 1):
            sheet.set_column(x, x, max(13, len(heading) + 2), text)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for y, row in enumerate([headings, *rows]):
            for x, value in enumerate([*row, *[""] * (len(headings) - len(row))]):
                if value:
                    sheet.write_string(y, x, value, text if y else bold)
                else:
                    sheet.write_blank(y, x, None, text)
    return data.getvalue()
