"""Turn a typed answer into an exact value. Nothing here knows the key."""

import re
from fractions import Fraction
from functools import lru_cache

from problems.notation import formatting, grammar, normalise, number_words, rewriting
from problems.notation.expressions import Expression, UnreadableError
from problems.notation.restatements import read_statement
from problems.notation.values import AnswerFormat, Reading, read_simple

__all__ = [
    "INSTRUCTIONS",
    "AnswerFormat",
    "Reading",
    "is_calculation",
    "preview",
    "read",
    "read_answer",
    "read_formula",
]


INSTRUCTIONS = {
    AnswerFormat.PROBABILITY: "Give a fraction, or a decimal or percentage "
    "to at least two significant digits.",
    AnswerFormat.ODDS: "Give odds in the form a:b, a fraction, "
    "or a decimal to at least two significant digits.",
    AnswerFormat.COUNT: "Give a whole number, or a calculation that comes to one.",
    AnswerFormat.CHOICE: "Choose one.",
}


_DOTTED_COUNT = re.compile(r"[^\d.]*([1-9]\d{0,2}\.\d{3})[^\d%]*")
_OUT_OF = re.compile(r"\b(?:in|out of|per)\b|^[\d,]+ of ", re.IGNORECASE)
_HAS_WORDS = re.compile("[a-z]{3}|\\dk")


def read(text: str, answer_format: AnswerFormat = AnswerFormat.PROBABILITY) -> Reading:
    """Return the one value that the text can mean, or raise UnreadableError."""
    grammar.check_length(text)
    reading = read_simple(text) or _read_written(text, answer_format)
    _check_range(reading.value, answer_format, "%" in text)
    return reading


def read_answer(text: str, answer_format: AnswerFormat) -> Reading:
    """Like `read`, for what is typed into a field. In a problem's file, 50/50 is simply 1."""
    if answer_format is AnswerFormat.PROBABILITY and text.replace(" ", "") == "50/50":
        raise UnreadableError("That can be read two ways, as 1 or as 0.5. Type the one you mean.")
    if answer_format is AnswerFormat.COUNT and (dotted := _DOTTED_COUNT.fullmatch(text)):
        whole, decimal = dotted[1].replace(".", ""), dotted[1].rstrip("0").rstrip(".")
        raise UnreadableError(
            f"That can be read two ways, as {decimal} or as {whole}. Type the one you mean."
        )
    reading = read(text, answer_format)
    if (
        answer_format is AnswerFormat.COUNT
        and reading.value.denominator != 1
        and _OUT_OF.search(text)
    ):
        raise UnreadableError(
            "That can be read two ways, as a count or as a rate. Type the count alone."
        )
    return reading


@lru_cache(maxsize=4096)
def read_formula(text: str) -> Expression:
    """Return the tree of a formula, which may hold names. Commas in doubt mark thousands."""
    grammar.check_length(text)
    return grammar.parse(normalise.without_commas(normalise.tidy(text))[0])


def is_calculation(text: str, answer_format: AnswerFormat) -> bool:
    try:
        return answer_format is not AnswerFormat.CHOICE and read(text, answer_format).calculated
    except UnreadableError:
        return False


def preview(text: str, answer_format: AnswerFormat) -> str:
    """Say how the text is being read."""
    try:
        value, digits, *_ = read_answer(text, answer_format)
    except UnreadableError as error:
        return str(error)
    if answer_format is AnswerFormat.COUNT:
        return f"Reads as {formatting.plain(value)}"
    about = "" if formatting.is_short(value) else "about "
    shown = (
        f"{formatting.decimal(value)} to 1"
        if answer_format is AnswerFormat.ODDS
        else formatting.percent(value)
    )
    if digits == 1:
        return (
            f"Reads as {shown}. That is one significant digit: give two or more unless it is exact."
        )
    return f"Reads as {about}{shown}"


def _read_written(text: str, answer_format: AnswerFormat) -> Reading:
    text = normalise.in_plain_symbols(text)
    if _HAS_WORDS.search(text := normalise.without_slips(text)):
        text = number_words.in_digits(text)
    if text == "50-50":
        text = "1:1" if answer_format is AnswerFormat.ODDS else "1/2"
    if "\\" in text or "{" in text or "$" in text:
        text = rewriting.without_latex(text)
    worked = rewriting.with_counts_worked_out(text)
    reading = read_statement(rewriting.with_marked_periods(worked), answer_format)
    return reading._replace(calculated=True) if worked != text and "=" not in text else reading


def _check_range(value: Fraction, answer_format: AnswerFormat, in_percent: bool) -> None:
    if value.numerator < 0:
        raise UnreadableError(f"{formatting.decimal(value)} is less than 0.")
    if answer_format is AnswerFormat.PROBABILITY and value.numerator > value.denominator:
        shown = formatting.decimal(value)
        if shown == "1.00":
            raise UnreadableError("That is just over 1, and no probability can be.")
        if in_percent:
            raise UnreadableError(f"{formatting.percent(value)} is more than 100%.")
        advice = f"Did you mean {shown}%?" if value <= 100 else "A probability is from 0 to 1."
        raise UnreadableError(f"{shown} is more than 1. {advice}")
