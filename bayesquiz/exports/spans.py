"""Our grading rule as spans of numbers, which is all that another platform can match.

What fits a target is not one interval. It is a band, and a few roundings that lie outside it.
"""

from collections.abc import Iterator
from decimal import ROUND_UP
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from bayesquiz.exports.pools import ExportError
from problems.grading.verdicts import Verdict, band_width, fits
from problems.messages import gettext
from problems.notation import digits as plain_digits
from problems.notation import formatting
from problems.notation.parse import AnswerFormat, Reading
from problems.questions.base import Question

DIGITS = 12
"""How many significant digits come through a platform's floating point unharmed."""
_LARGEST = 10**30


class Span(NamedTuple):
    centre: Fraction
    margin: Fraction = Fraction(0)

    def covers(self, value: Fraction) -> bool:
        return abs(value - self.centre) <= self.margin

    def written(self) -> tuple[str, str]:
        """Return the centre and the margin as decimals."""
        centre = formatting.significant(self.centre, DIGITS)
        # Rounding the centre must not cost the span one of its ends.
        slack = abs(self.centre - Fraction(centre))
        return f"{centre:f}", f"{formatting.significant(self.margin + slack, DIGITS, ROUND_UP):f}"


ONE_OR_MORE = Span(Fraction("500000.5"), Fraction("499999.5"))


def band(target: Fraction, answer_format: AnswerFormat) -> Span:
    if answer_format is AnswerFormat.COUNT:
        return Span(target)
    return Span(target, band_width(target, answer_format))


def roundings(target: Fraction, answer_format: AnswerFormat) -> list[Fraction]:
    """Return the short decimals that fit the target. Any longer one that fits is in the band."""
    found, margin = [], band_width(target, answer_format)
    leading = formatting.significant(target, DIGITS).adjusted()
    for power in range(leading, leading - DIGITS, -1):
        unit = Fraction(10) ** power
        for units in (floor(target / unit), ceil(target / unit)):
            reading = Reading(units * unit, len(str(abs(units))), power)
            if units and fits(reading, target, answer_format):
                found.append(units * unit)
        if unit <= margin:
            break
    return list(dict.fromkeys(found))


def accepted(target: Fraction, answer_format: AnswerFormat) -> list[Span]:
    """Return the band, then each rounding outside it."""
    around = band(target, answer_format)
    return [
        around,
        *(Span(value) for value in roundings(target, answer_format) if not around.covers(value)),
    ]


def right_answers(key: Fraction, answer_format: AnswerFormat) -> list[Span]:
    """Return all that is accepted, after a short form of the key for the platform to show."""
    short = Fraction(plain_digits.decimal(abs(key)).replace(",", "")) * (-1 if key < 0 else 1)
    spans = accepted(key, answer_format)
    shown = [Span(short)] if any(span.covers(short) for span in spans) else []
    return list(dict.fromkeys([*shown, *spans]))


def carried(question: Question) -> list[Span]:
    """Return the answers of two to four digits that are right only by carrying three."""
    covered = accepted(key_of(question), question.answer_format)
    texts = {
        f"{formatting.significant(Fraction(result), digits):.{digits - 1}e}"
        for result in question.results_carrying(3)
        for digits in (2, 3, 4)
    }
    values = {
        Fraction(text)
        for text in texts
        if not any(span.covers(Fraction(text)) for span in covered)
        and question.grade(formatting.local(text)).verdict is Verdict.CORRECT
    }
    return [Span(value) for value in sorted(values)]


def right_answers_to(question: Question) -> list[Span]:
    return [*right_answers(key_of(question), question.answer_format), *carried(question)]


def wrong_answers(question: Question) -> list[tuple[Span, str]]:
    """Return what the wrong methods give and then the near misses, each with its feedback."""
    named = [
        (span, feedback)
        for value, feedback in wrong_values(question)
        for span in accepted(value, question.answer_format)
    ]
    # Bands come first: one method's exact value may be another's rounded.
    return [*sorted(named, key=lambda entry: not entry[0].margin), *_near_misses(question)]


def key_of(question: Question) -> Fraction:
    assert question.value is not None, "A question with choices has no number for its key."
    return question.value


def check_key(question: Question) -> None:
    key, margin = band(key_of(question), question.answer_format)
    if not margin:  # certainty or a count, which fits only itself
        return
    if not 1 <= abs(key) * _LARGEST <= _LARGEST**2 or margin * 10 ** (DIGITS - 2) < abs(key):
        raise ExportError(
            gettext(
                "“{title}” drew an answer too small, too large or too near 1 for another "
                "platform to mark. Narrow its ranges."
            ).format(title=question.problem.title)
        )


def wrong_values(question: Question) -> Iterator[tuple[Fraction, str]]:
    """Yield what each wrong method gives, and our feedback on it, where we would refuse it."""
    for value in dict.fromkeys(method.value for method in question.methods()):
        grade = question.grade(
            formatting.local(f"{formatting.significant(value, DIGITS):.{DIGITS - 1}e}")
        )
        if grade.methods:
            yield value, grade.message


def _near_misses(question: Question) -> Iterator[tuple[Span, str]]:
    """Yield the key rounded too far, then all that is within four bands, with feedback."""
    if question.answer_format is AnswerFormat.COUNT:
        return
    key, margin = band(key_of(question), question.answer_format)
    one_digit = formatting.significant(key, 1)
    yield Span(Fraction(one_digit)), gettext("That is rounded too far. Give more digits.")
    if margin:
        yield (
            Span(key, 4 * margin),
            gettext("That is near, but not near enough. Round only at the end."),
        )
