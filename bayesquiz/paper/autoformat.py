"""Get back what was typed into a cell, before the spreadsheet took it for a date or a number."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from django.utils.translation import gettext as _

from bayesquiz.paper.sheet_words import months
from bayesquiz.spreadsheets.cells import clean, fold, is_error
from problems.grading.verdicts import Verdict
from problems.messages import define
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat
from problems.numerals import local, marks
from problems.questions.base import Question

_ERROR_VALUE = define(
    "spreadsheet-error",
    "The cell holds the spreadsheet’s error {text}. Type it again with an "
    "apostrophe in front, or use the template.",
)
_SERIAL_NUMBER = define(
    "spreadsheet-serial",
    "{text} is what a spreadsheet makes of a date or time. Type it again with "
    "an apostrophe in front, or use the template.",
)
_AMBIGUOUS_DATE = define(
    "spreadsheet-ambiguous-date",
    "The spreadsheet made this the date {text}, from {reading} or {rival}. "
    "Type it again with an apostrophe in front, or use the template.",
)
_MONTH = r"([^\W\d_]{3,12})\.?"
_NAMED = re.compile(
    rf"(?:(\d\d?)[-./ ]+)?{_MONTH}(?:[-./ ]+(\d{{1,4}}))?(?:[-./, ]+(\d{{2,4}}))?", re.IGNORECASE
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]0?0:00(?::00)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]((?:19|20)?\d\d)(?: 0?0:00(?::00)?)?")
_CLOCK = re.compile(r"(\d{1,4}):(\d\d)(?::00)? ?(?:([AP])M)?", re.IGNORECASE)
_LONG_DURATION = re.compile(r"PT(\d+)H(\d\d)M(\d\d)S")  # as it comes from an .ods file
_ONE_DIGIT = re.compile(r"(0?[.,]0*[1-9]|[1-9])(e[-+]?\d+)?", re.IGNORECASE)
_PADDED_PERCENT = re.compile(r"(\d+[.,]\d)0( ?%)")
_SERIAL_DATES = range(40_000, 60_000)
_FIRST_DAY = datetime(1899, 12, 31)  # noqa: DTZ001
_MINUTES_A_DAY = 24 * 60
_CREDIT = {Verdict.CORRECT: 2, Verdict.CLOSE: 1}


class Cell(NamedTuple):
    text: str
    as_typed: bool = False
    """True only for a workbook's text cell. A CSV file does not say what has been converted."""
    is_number: bool = False
    """True for a workbook's number, whose text has a decimal point in any language."""


class Original(NamedTuple):
    spellings: list[str]
    """What may have been typed. The first is the one to take."""
    note: str = ""


def cell_of(value: object) -> Cell:
    """Return a workbook's value in the form that a CSV file would have."""
    if isinstance(value, str) and (duration := _LONG_DURATION.fullmatch(value)):
        return Cell(":".join(duration.groups()))
    if isinstance(value, str):
        return Cell(value and clean(value), as_typed=True)
    if isinstance(value, float):  # a spreadsheet keeps 15 digits; the rest is binary noise
        return Cell(f"{Decimal(f'{value:.15g}'):f}", is_number=True)
    if isinstance(value, time):
        return Cell(f"{value:%H:%M:%S}")
    if isinstance(value, datetime) and value.year <= _FIRST_DAY.year + 1:
        value -= _FIRST_DAY
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return Cell(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
    return Cell(str(value))


def undo_autoformat(cell: Cell, question: Question, today: date) -> Original:
    """Raise UnreadableError where the answer is lost, or could be either of two.

    Call it while speaking the question's language.
    """
    text = local(cell.text) if cell.is_number else cell.text
    if is_error(text):
        raise UnreadableError(_ERROR_VALUE(text=text))
    if question.choices:
        return Original([text])
    if parts := _date_parts(text, today):
        fraction = _fraction(text, *parts, question, today)
        return Original(
            [fraction],
            _("the date {text} is read as {fraction}.").format(text=text, fraction=fraction),
        )
    if (clock := _CLOCK.fullmatch(text)) and not re.fullmatch(r"[1-9]\d*:[1-9]\d", text):
        hours = int(clock[1]) % 12 + 12 * (clock[3] in "Pp") if clock[3] else int(clock[1])
        odds = f"{hours}:{int(clock[2])}"
        return Original(
            [odds], _("the time {text} is read as {odds}.").format(text=text, odds=odds)
        )
    if cell.as_typed:
        return Original([text])
    if (
        question.answer_format is AnswerFormat.ODDS
        and _is_bare_date_or_time(text)
        and not _credit(question, text)
    ):
        raise UnreadableError(_SERIAL_NUMBER(text=text))
    spellings = sorted([text, *_other_zeros(text)], key=lambda option: -_credit(question, option))
    if spellings[0] == text:
        return Original(spellings)
    note = _("{text} is read as {answer}, as spreadsheets add and drop zeros.").format(
        text=text, answer=spellings[0]
    )
    return Original(spellings, note)


def _credit(question: Question, text: str) -> int:
    return _CREDIT.get(question.grade(text).verdict, 0)


def _other_zeros(text: str) -> list[str]:
    """0.4 may have been 0.40 or 40%, and Excel writes 2.7% as 2.70%. Other zeros gain nothing."""
    if lone := _ONE_DIGIT.fullmatch(text):
        return [f"{lone[1]}{marks().decimal * lone[1].isdigit()}0{lone[2] or ''}"]
    if padded := _PADDED_PERCENT.fullmatch(text):
        return [padded[1] + padded[2], *[padded[1][:-2] + padded[2]] * padded[1].endswith("0")]
    return []


def _is_bare_date_or_time(text: str) -> bool:
    """A date may be left as a count of days, and Excel turns 3:80 into 0.180555556 of a day."""
    if re.fullmatch(r"\d{5}", text):
        return int(text) in _SERIAL_DATES
    if not re.fullmatch(r"\d{1,4}[.,]\d{7,20}", text):
        return False
    minutes = Fraction(text.replace(",", ".")) * _MINUTES_A_DAY
    return abs(minutes - round(minutes)) < Fraction(1, 1000)


def _date_parts(text: str, today: date) -> tuple[int, int, int | None] | None:
    """Return a date's day and month in either order, and its year if it shows one."""
    with suppress(ValueError):
        if found := _YEAR_FIRST.fullmatch(text):
            year, first, second = map(int, found.groups())
        elif found := _YEAR_LAST.fullmatch(text):
            first, second, year = int(found[1]), int(found[2]), _full_year(found[3])
            # Unlike 1/3/47 and 3/11/27, a date that no spreadsheet would make is a calculation.
            if len(found[3]) == 2 and 1 not in (first, second) and abs(year - today.year) > 1:
                return None
        elif (found := _NAMED.fullmatch(text)) and fold(found[2]) in months():
            first = months()[fold(found[2])]
            day, *rest = filter(None, (found[1], found[3], found[4]))
            if not rest:  # 11-Mar or Mar-47, which show just the two numbers that were typed
                return first, int(day), None
            second, year = int(day), _full_year(rest[0])
        else:
            return None
        date(year, min(first, second), max(first, second))
        return first, second, year
    return None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if year >= 100 else year + (2000 if year < 30 else 1900)


def _fraction(
    text: str, first: int, second: int, year: int | None, question: Question, today: date
) -> str:
    """The key never chooses between readings. It only stops one that could wrong the student."""
    small, large = sorted((first, second))
    rivals = []
    if year and small == 1:
        # 3/47 becomes 1 March 1947. With the year that it was typed in, that is more likely 1/3.
        rivals = [f"{large}/{year % 100}", f"{large}/{year}"]
        if not today.year - 1 <= year <= today.year:
            small, large = large, year % 100 if 1930 <= year < 2050 and year % 100 > 12 else year
    reading = f"{small}/{large}"
    # A probability has the smaller number on top. Odds can have either, and no date says which.
    if question.answer_format is AnswerFormat.ODDS and small != large <= 31:
        rival = f"{large}/{small}"
    else:
        rival = next((r for r in rivals if _credit(question, r) > _credit(question, reading)), "")
    if rival:
        raise UnreadableError(_AMBIGUOUS_DATE(text=text, reading=reading, rival=rival))
    return reading
