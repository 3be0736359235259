"""Exact numbers as a person reads them, in the language being spoken."""

from fractions import Fraction

from problems.messages import gettext, pgettext
from problems.notation import digits
from problems.notation.digits import exact, irrational, is_short, significant, terminates
from problems.numerals import local

__all__ = ["exact", "irrational", "is_short", "local", "significant", "terminates"]

_LONGEST_BRIEF = 9


def whole(number: int) -> str:
    return local(f"{number:,}")


def plain(value: Fraction) -> str:
    """Return the value exactly: as a decimal if it has one, or else as a fraction."""
    return local(digits.plain(value))


def ungrouped(value: Fraction) -> str:
    """Return `plain` with no mark of thousands, for a field or a figure to be typed back."""
    return local(digits.ungrouped(value))


def decimal(value: Fraction) -> str:
    """Return a short decimal: exact if it can be, or else to three significant digits."""
    return local(digits.decimal(value))


def amount(value: Fraction) -> str:
    """Return `decimal`, but with every digit down to the hundredths, as money needs."""
    return local(digits.amount(value))


def percent(value: Fraction) -> str:
    """Return `decimal` as a percentage."""
    return local(digits.percent(value))


def one_in(value: Fraction) -> str:
    part, total = map(whole, value.as_integer_ratio())
    # Translators: As in “1 in 4 people”. Students can type it back.
    return pgettext("a rate", "{part} in {total}").format(part=part, total=total)


def in_words(number: int) -> str:
    """Return a small whole number as a word, and any other in digits."""
    # Translators: From 0 upwards, before a noun: “no balls”. Keep the digit for a word that
    # would have to agree with its noun, as "one" does in many languages.
    words = pgettext(
        "numbers in a story",
        "no, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve",
    ).split(", ")
    return words[number] if number < len(words) else whole(number)


def rough(value: Fraction) -> str:
    """Return `decimal`, marked where it is rounded."""
    return f"{'' if is_short(value) else '≈'}{decimal(value)}"


def brief(value: Fraction) -> str:
    """Return `rough` for a picture or a narrow column, where a probability has nine characters."""
    text = rough(value)
    if len(text) <= _LONGEST_BRIEF or value >= 1:
        return text
    if value > Fraction(1, 2):
        return gettext("almost 1")
    short = significant(value, 3).normalize()
    written = local(f"{short:f}" if len(f"{short:f}") < _LONGEST_BRIEF else f"{short:e}")
    return written if short == value else f"≈{written}"


def rough_percent(value: Fraction) -> str:
    """Return `percent`, saying so where it is rounded."""
    return (
        percent(value) if is_short(value) else gettext("about {value}").format(value=percent(value))
    )


def sentence(text: str) -> str:
    """Return the text with a capital first letter."""
    return text[:1].upper() + text[1:]
