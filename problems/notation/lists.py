"""Lists as the language being spoken punctuates them."""

from collections.abc import Iterable

from problems.messages import pgettext
from problems.numerals import has_decimal_comma


def with_semicolons(items: Iterable[str]) -> str:
    # Translators: Change only the mark and its spaces. Before it, use a narrow no-break space.
    pair = pgettext("two items of a list", "{first}; {second}")
    return pair.format(first="", second="").join(items)


def of_figures(items: Iterable[str]) -> str:
    """Join with commas, unless “2, 10” could be misread as a decimal."""
    return with_semicolons(items) if has_decimal_comma() else ", ".join(items)
