"""Numbers as the language being spoken writes them.

Code, files and records hold the plain spelling, which is English: 1,234.5 and 27%. It becomes the
language's own only where a person is about to read it.
"""

import re
from collections.abc import Mapping
from functools import cache
from string import Formatter
from typing import Any, NamedTuple

from problems.languages import catalogue, language


class Marks(NamedTuple):
    decimal: str
    thousands: str
    groups_four_digits: bool
    percent: str
    """A pattern for `format`."""


_PLAIN = Marks(".", ",", groups_four_digits=True, percent="{number}%")
_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?(%?)")


def marks() -> Marks:
    return _marks(language())


@cache
def _marks(language: str) -> Marks:
    pgettext = catalogue("engine", language).pgettext
    # Translators: Change only the two marks. A narrow no-break space (U+202F) is the safest mark
    # of thousands, as nobody takes it for a decimal mark.
    sample = pgettext("how a number is written", "12,345.6")
    # Translators: Write 1234 if a number of four digits has no mark of thousands.
    short = pgettext("how a number is written", "1,234")
    # Translators: Any space should be a narrow no-break space (U+202F).
    percent = pgettext("how a number is written", "{number}%")
    return Marks(sample[-2], sample[2:-5], not short.isdigit(), percent)


def has_decimal_comma() -> bool:
    return marks().decimal == ","


def local(plain: str) -> str:
    """Return text with each number respelt. It must not have been through here already."""
    own = marks()
    if own == _PLAIN:
        return plain

    def respelt(number: re.Match[str]) -> str:
        whole, decimals, percent = number.groups()
        is_grouped = own.groups_four_digits or len(whole) > len("1,234")
        text = whole.replace(",", own.thousands if is_grouped else "")
        text += own.decimal + decimals if decimals else ""
        return own.percent.format(number=text) if percent else text

    return _NUMBER.sub(respelt, plain)


class _LocalNumbers(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return local(text) if format_spec and isinstance(value, int | float) else text


class Sentence(str):
    """A message whose `{count:,}` and `{share:.2f}` are filled in with the language's marks."""

    __slots__ = ()

    def format(self, /, *args: object, **kwargs: object) -> str:
        return _LocalNumbers().vformat(self, args, kwargs)

    def format_map(self, mapping: Mapping[str, Any], /) -> str:  # type: ignore[override]
        return _LocalNumbers().vformat(self, (), mapping)


def with_local_numbers(message: str) -> str:
    """Return a translated message, ready for `format`."""
    return Sentence(message) if ":," in message or ":." in message else message
