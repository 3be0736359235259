"""The process that `workbook` starts: a file in, and its sheets or a RosterError out, pickled."""

import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bayesquiz.rosters.archive import ZIP, check_archive
from bayesquiz.rosters.limits import (
    MAX_MEMORY,
    MAX_SECONDS,
    MAX_SHEETS,
    check_cells,
    check_size,
    check_unpacked,
)
from bayesquiz.rosters.model import RosterError, Sheet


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
        check_archive(data)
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
        return pickle.dumps(RosterError("The workbook has a password. Save a copy without one."))
    except RosterError as error:
        return pickle.dumps(error)
    return reply


if __name__ == "__main__":
    _cap_this_process()
    sys.stdout.buffer.write(_reply(sys.stdin.buffer.read()))
