"""The process that `workbook` starts: a file in, and its sheets or an error out, pickled."""

import io
import pickle
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from xml.parsers import expat

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bayesquiz.spreadsheets.limits import (
    MAX_MEMORY,
    MAX_SECONDS,
    MAX_SHEETS,
    SpreadsheetError,
    check_cells,
    check_parts,
    check_size,
    check_unpacked,
)
from bayesquiz.spreadsheets.workbook import DAMAGED, HAS_PASSWORD, ZIP, Sheet

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]{0,500}(?<!/)>""")


def _check_archive(data: bytes) -> None:
    """Measure a zipped workbook before calamine opens it.

    Calamine allocates a sheet's whole rectangle and ends the process if it cannot, so one far-off
    cell in a small file would otherwise get no helpful message.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise SpreadsheetError(DAMAGED())
        check_parts(len(members))
        check_unpacked(sum(member.file_size for member in members))
        for member in members:
            # Reading fails for a member that is larger than it claims.
            with archive.open(member) as part:
                content = part.read(member.file_size + 1)
            if member.filename == "content.xml":
                _OpenDocumentExtent().check(content)
            elif b"sheetData" in content:
                _check_excel_extent(content)


def _check_excel_extent(sheet: bytes) -> None:
    rows, columns = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    check_size(rows, max(map(_column_number, columns), default=0))


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


class _OpenDocumentExtent:
    """An .ods file gives counts of repeats in place of addresses, so positions are added up."""

    def __init__(self) -> None:
        self.row = self.column = self.width = 0

    def check(self, content: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.Parse(content, True)

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self.row = self.width = 0
        elif name == "table:table-row":
            self.row += abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.column = 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            self.column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any("value" in key or "formula" in key for key in attributes):
                self.width = max(self.width, self.column)
                check_size(self.row, self.width)


def _cap_this_process() -> None:
    if sys.platform == "win32":
        return
    import resource

    for kind, most in (
        (resource.RLIMIT_AS, MAX_MEMORY),
        (resource.RLIMIT_CPU, MAX_SECONDS + 1),  # in case whoever started it has gone
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # the system has a lower cap, or will not take one
            resource.setrlimit(kind, (most, most))


def _read(data: bytes) -> Iterator[Sheet]:
    if data.startswith(ZIP):
        _check_archive(data)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        visible = [
            index
            for index, sheet in enumerate(book.sheets_metadata)
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        cells = 0
        for index in visible[:MAX_SHEETS]:
            sheet = book.get_sheet_by_index(index, load_merged_cells=False)
            if sheet.end:
                rows, columns = sheet.end[0] + 1, sheet.end[1] + 1
                check_size(rows, columns)
                check_cells(cells := cells + rows * columns)
                values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield sheet.name, [list(map(_shown, row)) for row in values]


def _shown(value: object) -> object:
    """An error becomes the text that a CSV file would hold."""
    return value.value if isinstance(value, CellError) else value


def _reply(data: bytes) -> bytes:
    """Any other failure ends the process, and so means that the file is unreadable."""
    try:
        reply = pickle.dumps(list(_read(data)))
        check_unpacked(len(reply))  # a file holds a text once, however many cells show it
    except PasswordError:
        return pickle.dumps(SpreadsheetError(HAS_PASSWORD()))
    except SpreadsheetError as error:
        return pickle.dumps(error)
    return reply


if __name__ == "__main__":
    _cap_this_process()
    sys.stdout.buffer.write(_reply(sys.stdin.buffer.read()))
