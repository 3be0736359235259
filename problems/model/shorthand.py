"""Models to and from the JSON records that the commands and stored attempts use."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any

from problems.model import ABOUT_ONE_HYPOTHESIS, Kind, Model, Query, Row
from problems.notation import formatting, grammar
from problems.notation.expressions import UnreadableError
from problems.notation.parse import read

Record = dict[str, Any]

MAX_HYPOTHESES = 2_000
MAX_OBSERVATIONS = 10_000
MAX_DIFFERENT_FIGURES = 20_000
MAX_CALCULATED = 10_000
MAX_DIGITS = 10_000
MAX_DIGITS_IN_ALL = 500_000

_SURELY_SMALL = 3 * MAX_DIGITS_IN_ALL // MAX_HYPOTHESES  # bits
_PLAIN = re.compile(rf"{grammar.NUMBER} ?%?|\d+/\d+")
_NUMBERS = (int, float, Fraction, Decimal)


class RecordError(ValueError):
    """The record is malformed. The message names the field at fault."""


def to_record(model: Model) -> Record:
    def named(row: Row) -> dict[str, str]:
        return dict(zip(model.hypotheses, map(formatting.exact, row), strict=True))

    question: Record = {"kind": model.question.kind.value}
    if model.question.kind in ABOUT_ONE_HYPOTHESIS:
        question["of"] = model.hypotheses[model.question.of]
    if model.question.next:
        question["next"] = named(model.question.next)
    record = {"priors": named(model.priors), "observations": list(map(named, model.observations))}
    if model.alone:
        record["alone"] = list(map(named, model.alone))
    return record | {"question": question}


def from_record(record: Record) -> Model:
    """Return the model, or raise RecordError or ImpossibleError."""
    priors = record.get("priors")
    if not isinstance(priors, dict) or not priors:
        raise RecordError("“priors” must give a probability for each hypothesis.")
    if len(priors) > MAX_HYPOTHESES:
        raise RecordError(f"There are more than {MAX_HYPOTHESES:,} hypotheses.")
    names = tuple(priors)
    figures = _Figures(names)
    prior_row = figures.row(priors, "priors")
    observations = figures.rows(record.get("observations"), "observations")
    alone = () if record.get("alone") is None else figures.rows(record["alone"], "alone")
    if alone and len(alone) != len(observations):
        raise RecordError("“alone” must have one entry for each observation.")
    question = _question(record.get("question"), figures)
    for rows in (observations, alone) if figures.bits > _SURELY_SMALL else ():
        _check_size((prior_row, *rows, question.next))
    return Model(names, prior_row, observations, question, alone)


def as_typed(value: object) -> str | None:
    """Return text or a number as someone would type it, and None for anything else."""
    if isinstance(value, str):
        return value
    return str(value) if isinstance(value, _NUMBERS) and not isinstance(value, bool) else None


def word_in(question: Record, field: str) -> str:
    return (as_typed(question.get(field)) or "").strip().lower()


def calculated_length(text: str) -> int:
    """Return how many of a figure's characters need the slow grammar, which refuses long ones."""
    return 0 if len(text) > grammar.MAX_LENGTH or _PLAIN.fullmatch(text) else len(text)


@lru_cache(maxsize=16_384)
def read_figure(text: str) -> tuple[Fraction, int, int]:
    """Return the value, its size in bits, and its `calculated_length`."""
    value = read(text).value
    return value, value.denominator.bit_length(), calculated_length(text)


class _Figures:
    """Reads one record's figures, each spelling once, and stops before that takes long."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names, self.bits, self._calculated = names, 0, 0
        self._seen: dict[str, tuple[Fraction, int, int]] = {}

    def rows(self, given: object, where: str) -> tuple[Row, ...]:
        if not isinstance(given, list | tuple):
            raise RecordError(f"“{where}” must be a list.")
        if len(given) > MAX_OBSERVATIONS:
            raise RecordError(f"There are more than {MAX_OBSERVATIONS:,} observations.")
        return tuple([self.row(row, f"{where}[{index}]") for index, row in enumerate(given)])

    def row(self, given: object, where: str) -> Row:
        if not isinstance(given, dict):
            raise RecordError(f"{where} must give a probability for each hypothesis.")
        row = []
        for name in self.names:
            if (text := as_typed(given.get(name))) is None:
                if given.get(name) is None:
                    raise RecordError(f"{where} has no probability for “{name}”.")
                raise RecordError(f'{where}, “{name}”: write an exact number, such as "1/4".')
            try:
                value, bits, _ = self._seen.get(text) or self._read(text)
            except UnreadableError as error:
                raise RecordError(f"{where}, “{name}”: {error}") from None
            row.append(value)
            self.bits += bits
        if len(given) > len(self.names):
            stranger = min(given.keys() - set(self.names), key=str)
            raise RecordError(f"{where} names “{stranger}”, which has no prior.")
        return tuple(row)

    def _read(self, text: str) -> tuple[Fraction, int, int]:
        self._seen[text] = figure = read_figure(text)
        self._calculated += figure[2]
        if len(self._seen) > MAX_DIFFERENT_FIGURES:
            raise RecordError(f"There are more than {MAX_DIFFERENT_FIGURES:,} different figures.")
        if self._calculated > MAX_CALCULATED:
            raise RecordError(
                f"The calculations come to more than {MAX_CALCULATED:,} characters. "
                "Write the figures like 0.25 or 1/4."
            )
        return figure


def _question(given: object, figures: _Figures) -> Query:
    if not isinstance(given, dict):
        raise RecordError('“question” must be like {"kind": "posterior", "of": "first"}.')
    try:
        kind, names = Kind(word_in(given, "kind")), figures.names
    except ValueError:
        raise RecordError(f"question.kind must be one of: {', '.join(Kind)}.") from None
    if kind is Kind.PREDICTIVE:
        return Query(kind, next=figures.row(given.get("next"), "question.next"))
    if kind not in ABOUT_ONE_HYPOTHESIS:
        return Query(kind)
    if given.get("of") not in names:
        raise RecordError("question.of must be one of the names in “priors”.")
    return Query(kind, names.index(given["of"]))


def _check_size(rows: tuple[Row, ...]) -> None:
    """Refuse, before multiplying, a record whose exact working would be enormous."""
    digits = min(MAX_DIGITS, MAX_DIGITS_IN_ALL // len(rows[0]))
    if exceeds_digits(rows, digits):
        raise RecordError(f"The exact working would run to more than {digits:,} digits.")


def exceeds_digits(rows: Iterable[Row], digits: int) -> bool:
    """Return whether multiplying the rows would need a denominator longer than this."""
    bits_left = digits * 10 // 3
    for row in rows:
        common = 1
        for value in row:
            common = lcm(common, value.denominator)
            if common.bit_length() > bits_left:
                return True
        bits_left -= common.bit_length()
    return False
