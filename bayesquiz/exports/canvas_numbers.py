"""The answers to a numerical question, in the four decimal places that Canvas keeps."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import chain, count
from math import ceil, floor
from typing import NamedTuple

from bayesquiz.exports import spans
from bayesquiz.exports.quiz import ExportError
from problems.messages import gettext
from problems.notation import formatting
from problems.notation.parse import AnswerFormat
from problems.questions.numeric import Numeric

_PLACES = 4
_STEPS_IN_A_BAND = 2
_HALF = Fraction(1, 2)


class Numbers(NamedTuple):
    power: int
    """The student enters the answer times 10 to this power."""
    low: str
    high: str
    roundings: list[str]
    """Right answers that lie outside the range."""
    mistakes: list[str]


def numbers_for(question: Numeric) -> Numbers:
    spans.check_key(question)
    key, margin = spans.band(question.value, question.answer_format)
    if not key:
        raise ExportError(
            gettext(
                "“{title}” drew an answer of 0. Canvas reads any words as 0, and would "
                "mark them correct. Change its ranges, or leave it out."
            ).format(title=question.problem.title)
        )
    wrong = dict(spans.wrong_values(question))
    power = _power(spans.fitting(key, question.answer_format), wrong, question.answer_format)
    steps = 10 ** (power + _PLACES)
    low, high = ceil((key - margin) * steps), floor((key + margin) * steps)
    points = (value * steps for value in spans.roundings(key, question.answer_format))
    return Numbers(
        power,
        _written(low),
        _written(high),
        [_written(int(at)) for at in points if at.denominator == 1 and not low <= at <= high],
        [
            gettext("If you gave {answer}: {feedback}").format(
                answer=formatting.decimal(value * 10**power), feedback=wrong[value]
            )
            for value in wrong
        ],
    )


def _power(right: list[spans.Span], wrong: Iterable[Fraction], form: AnswerFormat) -> int:
    """Ask for a percentage or plain odds, unless rounding to four places would change a verdict."""

    def passes(value: Fraction) -> bool:
        return any(span.covers(value) for span in right)

    def is_fine_enough(power: int) -> bool:
        step = Fraction(1, 10 ** (power + _PLACES))
        if 0 < right[0].margin < _STEPS_IN_A_BAND * step:
            return False
        return not any(passes(floor(value / step + _HALF) * step) for value in refused)

    refused = [value for value in wrong if not passes(value)]
    powers = count(0, 3) if form is AnswerFormat.ODDS else chain([2], count(6, 3))
    return next(filter(is_fine_enough, powers))


def _written(steps: int) -> str:
    return f"{Decimal(f'{steps}e-{_PLACES}'):f}"
