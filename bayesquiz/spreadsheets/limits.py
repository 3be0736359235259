"""How large a spreadsheet may be, and the error that refuses one."""

from problems.messages import Message, define

MEGABYTE = 1024 * 1024
MAX_BYTES: int = 5 * MEGABYTE
MAX_UNPACKED_BYTES = 50 * MEGABYTE
MAX_ROWS = 20_000
MAX_COLUMNS = 1_000
MAX_CELLS = 2_000_000
MAX_PARTS = 2_000
MAX_SHEETS = 20
MAX_FIELD = 150
MAX_SECONDS = 15
MAX_MEMORY = 1024 * MEGABYTE

_TOO_MANY_BYTES = define(
    "spreadsheet.too-many-bytes",
    "The file is larger than {limit} MB. Keep only the sheets and columns that are needed.",
)
_UNPACKS_TOO_LARGE = define(
    "spreadsheet.unpacks-too-large",
    "The workbook unpacks to more than {limit} MB. Keep only the sheets and columns that are "
    "needed.",
)
_TOO_MANY_PARTS = define(
    "spreadsheet.too-many-parts",
    "The workbook has more than {limit:,} parts. Keep only the sheets and columns that are needed.",
)
_TOO_MANY_ROWS = define(
    "spreadsheet.too-many-rows",
    "The list has more than {limit:,} rows. Split it into smaller files.",
)
_TOO_MANY_COLUMNS = define(
    "spreadsheet.too-many-columns",
    "The list has more than {limit:,} columns. Keep only the sheets and columns that are needed.",
)
_TOO_MANY_CELLS = define(
    "spreadsheet.too-many-cells",
    "The list has more than {limit:,} cells. Keep only the sheets and columns that are needed.",
)
EMPTY = define("spreadsheet.empty", "The file is empty.")


class SpreadsheetError(ValueError):
    """The file cannot be read. The message is fit to show a teacher."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


def check_bytes(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise SpreadsheetError(_TOO_MANY_BYTES(limit=MAX_BYTES // MEGABYTE))


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise SpreadsheetError(_UNPACKS_TOO_LARGE(limit=MAX_UNPACKED_BYTES // MEGABYTE))


def check_parts(parts: int) -> None:
    if parts > MAX_PARTS:
        raise SpreadsheetError(_TOO_MANY_PARTS(limit=MAX_PARTS))


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise SpreadsheetError(_TOO_MANY_ROWS(limit=MAX_ROWS))
    if columns > MAX_COLUMNS:
        raise SpreadsheetError(_TOO_MANY_COLUMNS(limit=MAX_COLUMNS))
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise SpreadsheetError(_TOO_MANY_CELLS(limit=MAX_CELLS))
