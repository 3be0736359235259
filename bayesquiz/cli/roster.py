import codecs
import json
import sys
import unicodedata
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from bayesquiz import rosters
from bayesquiz.cli import CommandError
from bayesquiz.rosters import Layout, Person
from bayesquiz.spreadsheets import MAX_BYTES, SpreadsheetError, assumed_encoding
from problems.decoding import ENCODINGS, samples

_JSON_FIELDS = ("name", "email", "student_id", "login")
_TABLE_HEADINGS = {
    "row": "Row",
    "name": "Name",
    "email": "E-mail",
    "student_id": "Student ID",
    "login": "Login",
    "section": "Section",
}


def run(arguments: Namespace) -> int:
    encoding, data = _encoding(arguments.encoding), _read(arguments.file)
    try:
        grid = rosters.read_grid(data, encoding)
        _report_encoding(data, encoding)
        layout = rosters.guess_layout(grid)
        people, conflicts = rosters.read_roster(grid, layout)
    except SpreadsheetError as error:
        raise CommandError(str(error)) from None
    if not layout.sure:
        print(_doubt(layout), file=sys.stderr)
    for row, message in conflicts:
        print(f"Row {row}: {message}", file=sys.stderr)
    if not people:
        raise CommandError("The file lists no students.")
    print("\n".join(map(_as_json, people)) if arguments.json else _as_table(people))
    return 0


def _encoding(name: str) -> str:
    """Return our name for an encoding, given any of Python's: cp1250 is windows-1250."""
    ours = {codecs.lookup(known).name: known for known in ENCODINGS} | {"utf-8": ""}
    with suppress(LookupError):
        return name and ours[codecs.lookup(name).name]
    raise CommandError(f"--encoding must be one of {', '.join(ENCODINGS)}.")


def _report_encoding(data: bytes, chosen: str) -> None:
    assumed = assumed_encoding(data, chosen)
    if not assumed or assumed == chosen:
        return
    if chosen:
        raise CommandError(f"The file cannot be in the encoding {ENCODINGS[chosen]}.")
    names: dict[str, str] = {}
    for name, sample in samples(data).items():
        names.setdefault(sample, name)
    print(
        f"The file is not Unicode, so it was read as {ENCODINGS[assumed]}. "
        "If any letters look wrong, add the option that spells them rightly:",
        *(f"  --encoding {name:<13} {sample}" for sample, name in names.items() if sample),
        sep="\n",
        file=sys.stderr,
    )


def _read(name: str) -> bytes:
    # One byte over the limit is enough for read_grid to refuse the file.
    try:
        if name == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        with Path(name).open("rb") as source:
            return source.read(MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from None


def _doubt(layout: Layout) -> str:
    columns = [
        f"{number} = {rosters.ROLES[role]}" for number, role in enumerate(layout.roles, 1) if role
    ]
    start = 1 if layout.header_row is None else layout.header_row + 2
    return f"Check the columns, which are a guess: {', '.join(columns)}; from row {start} on."


def _as_json(person: Person) -> str:
    return json.dumps({field: getattr(person, field) or None for field in _JSON_FIELDS})


def _as_table(people: list[Person]) -> str:
    columns = [
        _padded([heading, *(str(getattr(person, field)) for person in people)])
        for field, heading in _TABLE_HEADINGS.items()
        if any(getattr(person, field) for person in people)
    ]
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    count = "1 student" if len(people) == 1 else f"{len(people):,} students"
    return "\n".join([*lines, "", count])


def _padded(cells: list[str]) -> list[str]:
    widths = [sum(map(_terminal_width, cell)) for cell in cells]
    widest = max(widths)
    return [cell + " " * (widest - width) for cell, width in zip(cells, widths, strict=True)]


def _terminal_width(mark: str) -> int:
    if unicodedata.category(mark) in ("Mn", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(mark) in ("W", "F") else 1
