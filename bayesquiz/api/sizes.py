"""How much work a record asks for, told from its figures before any is multiplied.

A size is in points. docs/api.md gives the sum, whose weights make a point cost about the same
whatever it is spent on.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from problems.grading.verdicts import Verdict
from problems.model.shorthand import (
    MAX_CALCULATED,
    Record,
    RecordError,
    as_typed,
    calculated_length,
    read_figure,
)
from problems.model.solving import cost_of
from problems.notation.expressions import UnreadableError
from problems.notation.statements import MAX_LINE_LENGTH
from problems.records.givens import notated
from problems.records.json_lines import Work, result_of
from problems.records.operations import is_notated, working_lines
from problems.working.marking import has_operator

MAX_BATCH_SIZE = 400_000
GENERATED, WORKED = 500, 2_000
"""The size of one generated problem, without and with its steps and solution."""

_ASKED, _LABEL_CHARACTER = 3, 3
_WORKING, _LINE, _LINE_CHARACTER = 2_000, 500, 16
_MARKED_FIGURE, _MARKED_STEP = 30, 5
"""Looking for a method starts by laying out the routes, which costs more in a larger problem."""
_WRONG, _WRONG_CALCULATION = (Verdict.CLOSE, Verdict.INCORRECT), 900
_RECORD, _FIGURE, _CHARACTER, _DIGIT, _SQUARED_DIGITS_IN_A_POINT = 50, 3, 12, 3, 800


def size_of(record: object) -> int:
    """Return the size, or that of a full batch if it is more."""
    if not isinstance(record, dict):
        return _RECORD
    answer = as_typed(record.get("answer")) or ""
    working = _size_of_working(record)
    shown = _CHARACTER * calculated_length(answer) + working
    shown += _size_of_labels(record) if shown else 0
    if is_notated(record):
        size = _RECORD + shown + _size_of_givens(record, _MARKED_STEP if shown else 1)
        return min(size, MAX_BATCH_SIZE)
    figures = _figures(record)
    size = _RECORD + shown + (_MARKED_FIGURE if working else _FIGURE) * len(figures)
    if size >= MAX_BATCH_SIZE:
        return MAX_BATCH_SIZE
    texts = Counter(filter(None, map(as_typed, figures)))
    if (characters := sum(map(calculated_length, texts))) > MAX_CALCULATED:
        return MAX_BATCH_SIZE
    bits = 0
    for text, count in texts.items():
        with suppress(UnreadableError):
            bits += count * read_figure(text)[1]
    digits = bits * 3 // 10
    size += _CHARACTER * characters + _DIGIT * digits + digits**2 // _SQUARED_DIGITS_IN_A_POINT
    return min(size, MAX_BATCH_SIZE)


def _size_of_working(record: Record) -> int:
    try:
        lines = working_lines(record.get("working"))
    except RecordError:
        return 0
    size = sum(_LINE + _LINE_CHARACTER * len(line) for line in lines)
    return size and _WORKING + size


def _size_of_labels(record: Record) -> int:
    labels = record.get("labels")
    if not (record.get("language") and isinstance(labels, dict)):
        return 0
    return _LABEL_CHARACTER * sum(len(text) for text in labels.values() if isinstance(text, str))


def _size_of_givens(record: Record, step: int) -> int:
    ask = record.get("ask")
    reading = _ASKED * min(len(ask), MAX_LINE_LENGTH) if isinstance(ask, str) else 0
    try:
        given, _, term = notated(record)
    except RecordError:
        return reading
    return reading + step * cost_of(given, term)


def fitting_a_batch(records: list[object]) -> list[int]:
    """Return the sizes of as many records, from the first, as one batch has room for."""
    sizes, room = [], MAX_BATCH_SIZE
    for size in map(size_of, records):
        if (room := room - size) < 0:
            break
        sizes.append(size)
    return sizes


def results_with_room(work: Work, records: list[Any], sizes: list[int]) -> Iterator[Record]:
    """Stop early if wrong calculations fill the batch, as each is searched for a method."""
    room = MAX_BATCH_SIZE
    for record, size in zip(records, sizes, strict=False):
        if (room := room - size) < 0:
            return
        yield (result := result_of(work, record))
        if result.get("verdict") in _WRONG and has_operator(as_typed(record.get("answer")) or ""):
            room -= max(_WRONG_CALCULATION - size, 0)


def _figures(record: Record) -> list[Any]:
    """The record may be malformed in any way, which is for `problems` to report."""
    question = record["question"] if isinstance(record.get("question"), dict) else {}
    rows = [record.get("priors"), question.get("next")]
    for name in ("observations", "alone"):
        rows += record[name] if isinstance(record.get(name), list) else []
    figures = [figure for row in rows if isinstance(row, dict) for figure in row.values()]
    return [*figures, question["target"]] if "target" in question else figures
