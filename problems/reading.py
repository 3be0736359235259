"""Turn a typed answer into an exact value. Nothing here knows the key."""

import re
from fractions import Fraction
from functools import lru_cache

from problems import display, grammar, notations, number_words, spelling
from problems.expressions import Expression, UnreadableError
from problems.restatements import read_statement
from problems.values import Form, Reading, read_simple

__all__ = [
    "INSTRUCTIONS",
    "Form",
    "Reading",
    "is_calculation",
    "preview",
    "read",
    "read_answer",
    "read_formula",
]


INSTRUCTIONS = {
    Form.PROBABILITY: "Give a fraction, or a decimal or percentage "
    "to at least two significant digits.",
    Form.ODDS: "Give odds in the form a:b, a fraction, "
    "or a decimal to at least two significant digits.",
    Form.COUNT: "Give a whole number, or a calculation that comes to one.",
    Form.CHOICE: "Choose one.",
}


_DOTTED_COUNT = re.compile(r"[^\d.]*([1-9]\d{0,2}\.\d{3})[^\d%]*")
_OUT_OF = re.compile(r"\b(?:in|out of|per)\b|^[\d,]+ of ", re.IGNORECASE)
_HAS_WORDS = re.compile("[a-z]{3}|\\dk")


def read(text: str, form: Form = Form.PROBABILITY) -> Reading:
    """Return the one value that the text can mean, or raise UnreadableError."""
    grammar.check_length(text)
    reading = read_simple(text) or _read_written(text, form)
    _check_range(reading.value, form, "%" in text)
    return reading


def read_answer(text: str, form: Form) -> Reading:
    """Like `read`, for what is typed into a field. In a problem's file, 50/50 is simply 1."""
    if form is Form.PROBABILITY and text.replace(" ", "") == "50/50":
        raise UnreadableError("That can be read two ways, as 1 or as 0.5. Type the one you mean.")
    if form is Form.COUNT and (dotted := _DOTTED_COUNT.fullmatch(text)):
        whole, decimal = dotted[1].replace(".", ""), dotted[1].rstrip("0").rstrip(".")
        raise UnreadableError(
            f"That can be read two ways, as {decimal} or as {whole}. Type the one you mean."
        )
    reading = read(text, form)
    if form is Form.COUNT and reading.value.denominator != 1 and _OUT_OF.search(text):
        raise UnreadableError(
            "That can be read two ways, as a count or as a rate. Type the count alone."
        )
    return reading


@lru_cache(maxsize=4096)
def read_formula(text: str) -> Expression:
    """Return the tree of a formula, which may hold names. Commas in doubt mark thousands."""
    grammar.check_length(text)
    return grammar.parse(spelling.without_commas(spelling.tidy(text))[0])


def is_calculation(text: str, form: Form) -> bool:
    try:
        return form is not Form.CHOICE and read(text, form).calculated
    except UnreadableError:
        return False


def preview(text: str, form: Form) -> str:
    """Say how the text is being read."""
    try:
        value, digits, *_ = read_answer(text, form)
    except UnreadableError as error:
        return str(error)
    if form is Form.COUNT:
        return f"Reads as {display.plain(value)}"
    about = "" if display.is_short(value) else "about "
    shown = f"{display.decimal(value)} to 1" if form is Form.ODDS else display.percent(value)
    if digits == 1:
        return (
            f"Reads as {shown}. That is one significant digit: give two or more unless it is exact."
        )
    return f"Reads as {about}{shown}"


def _read_written(text: str, form: Form) -> Reading:
    text = spelling.in_plain_symbols(text)
    if _HAS_WORDS.search(text := spelling.without_slips(text)):
        text = number_words.in_digits(text)
    if text == "50-50":
        text = "1:1" if form is Form.ODDS else "1/2"
    if "\\" in text or "{" in text or "$" in text:
        text = notations.without_latex(text)
    worked = notations.with_counts_worked_out(text)
    reading = read_statement(notations.with_marked_periods(worked), form)
    return reading._replace(calculated=True) if worked != text and "=" not in text else reading


def _check_range(value: Fraction, form: Form, in_percent: bool) -> None:
    if value.numerator < 0:
        raise UnreadableError(f"{display.decimal(value)} is less than 0.")
    if form is Form.PROBABILITY and value.numerator > value.denominator:
        shown = display.decimal(value)
        if shown == "1.00":
            raise UnreadableError("That is just over 1, and no probability can be.")
        if in_percent:
            raise UnreadableError(f"{display.percent(value)} is more than 100%.")
        advice = f"Did you mean {shown}%?" if value <= 100 else "A probability is from 0 to 1."
        raise UnreadableError(f"{shown} is more than 1. {advice}")
