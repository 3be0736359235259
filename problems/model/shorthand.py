"""Models to and from the JSON records of the library, the commands and the API."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any

from problems.messages import gettext as _
from problems.model.table import Model, Row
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


def model_record(model: Model) -> Record:
    """Return the priors and observations. A record keeps `next` with its question."""
    record = {
        "priors": named(model, model.priors),
        "observations": [named(model, row) for row in model.observations],
    }
    return record | ({"alone": [named(model, row) for row in model.alone]} if model.alone else {})


def named(model: Model, row: Row) -> dict[str, str]:
    return dict(zip(model.hypotheses, map(formatting.exact, row), strict=True))


def read_model(record: Record, predicts: bool = False) -> Model:
    """Return the model, or raise RecordError or ImpossibleError."""
    priors = record.get("priors")
    if not isinstance(priors, dict) or not priors:
        raise RecordError(_("“priors” must give a probability for each hypothesis."))
    if len(priors) > MAX_HYPOTHESES:
        raise RecordError(
            _("There are more than {max_hypotheses:,} hypotheses.").format(
                max_hypotheses=MAX_HYPOTHESES
            )
        )
    names = tuple(priors)
    figures = _Figures(names)
    prior_row = figures.row(priors, "priors")
    observations = figures.rows(record.get("observations"), "observations")
    alone = () if record.get("alone") is None else figures.rows(record["alone"], "alone")
    if alone and len(alone) != len(observations):
        raise RecordError(_("“alone” must have one entry for each observation."))
    coming = figures.row(record["question"].get("next"), "question.next") if predicts else ()
    for rows in (observations, alone) if figures.bits > _SURELY_SMALL else ():
        _check_size((prior_row, *rows, coming))
    return Model(names, prior_row, observations, alone, coming)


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
            raise RecordError(_("“{where}” must be a list.").format(where=where))
        if len(given) > MAX_OBSERVATIONS:
            raise RecordError(
                _("There are more than {max_observations:,} observations.").format(
                    max_observations=MAX_OBSERVATIONS
                )
            )
        return tuple([self.row(row, f"{where}[{index}]") for index, row in enumerate(given)])

    def row(self, given: object, where: str) -> Row:
        if not isinstance(given, dict):
            raise RecordError(
                _("{where} must give a probability for each hypothesis.").format(where=where)
            )
        row = []
        for name in self.names:
            if (text := as_typed(given.get(name))) is None:
                if given.get(name) is None:
                    raise RecordError(
                        _("{where} has no probability for “{name}”.").format(where=where, name=name)
                    )
                raise RecordError(
                    _('{where}, “{name}”: write an exact number, such as "1/4".').format(
                        where=where, name=name
                    )
                )
            try:
                value, bits = (self._seen.get(text) or self._read(text))[:2]
            except UnreadableError as error:
                raise RecordError(f"{where}, “{name}”: {error}") from None
            row.append(value)
            self.bits += bits
        if len(given) > len(self.names):
            stranger = min(given.keys() - set(self.names), key=str)
            raise RecordError(
                _("{where} names “{stranger}”, which has no prior.").format(
                    where=where, stranger=stranger
                )
            )
        return tuple(row)

    def _read(self, text: str) -> tuple[Fraction, int, int]:
        self._seen[text] = figure = read_figure(text)
        self._calculated += figure[2]
        if len(self._seen) > MAX_DIFFERENT_FIGURES:
            raise RecordError(
                _("There are more than {max_different_figures:,} different figures.").format(
                    max_different_figures=MAX_DIFFERENT_FIGURES
                )
            )
        if self._calculated > MAX_CALCULATED:
            raise RecordError(
                _(
                    "The calculations come to more than {max_calculated:,} characters. Write the "
                    "figures like 0.25 or 1/4."
                ).format(max_calculated=MAX_CALCULATED)
            )
        return figure


def one_of(question: Record, field: str, allowed: Collection[str]) -> str:
    if (word := word_in(question, field)) not in allowed:
        words = ", ".join(allowed)
        raise RecordError(
            _("question.{field} must be one of: {words}.").format(field=field, words=words)
        )
    return word


def hypothesis_in(question: Record, field: str, model: Model) -> int:
    if question.get(field) not in model.hypotheses:
        raise RecordError(
            _("question.{field} must be one of the names in “priors”.").format(field=field)
        )
    return model.hypotheses.index(question[field])


def _check_size(rows: tuple[Row, ...]) -> None:
    """Refuse, before multiplying, a record whose exact working would be enormous."""
    digits = min(MAX_DIGITS, MAX_DIGITS_IN_ALL // len(rows[0]))
    if exceeds_digits(rows, digits):
        raise RecordError(
            _("The exact working would run to more than {digits:,} digits.").format(digits=digits)
        )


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
