"""An author writes figures as the scenario's language does. The engine reads the plain spelling.

Where the decimal mark is a comma, 1,275 is a little over one and 1.275 is over a thousand. A point
that cannot mark thousands, as in 0.275, is a decimal point in any language.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from problems.languages import is_english
from problems.messages import gettext, pgettext
from problems.notation.typed_words import plain_figures, without_dots_for_thousands
from problems.numerals import has_decimal_comma, marks

Document = dict[str, Any]

GROUPED = r"[1-9]\d{0,2}(?:[. \xa0\u202f]\d{3})+(?!\d|\.\d)"
_SPACED = re.compile(r"(?<![\w,])(?<!\d\.)[1-9]\d{0,2}(?:\s\d{3})+(?!\d)")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")
_PLAIN_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d)")
LIST = re.compile(r"((?<!chance)(?<!poisson)[({][^(){};]*[)}])")
"""In a list of arguments or outcomes a comma divides numbers, unless semicolons do."""

_FORMULA = re.compile(
    r"parameters\.[^.]+(\.(from|to|step|values|formula))?|require|ask\.target|conclusion\.when"
    r"|given\.(total|evidence|(priors|next)\..+|observations\.(times|(likelihoods|alone)\..+))"
    r"|parts\.(points|total)"
)
_NOTATION = re.compile(
    r"given|tree|parts\.(given|ask|shown|stages|rows|columns|options\.right|conclusion\.when)"
)


def percent_after() -> str:
    """Return a pattern for the sign or the word that makes the figure before it a percentage."""
    words = map(str.strip, pgettext("typed in an answer", "percent, per cent").split(","))
    return rf"\s?(?:%|(?i:{'|'.join(map(re.escape, ['per cent', 'percent', *words]))})\b)"


def out_of() -> str:
    """Return a pattern for the words in the middle of “1 in 4”."""
    own = pgettext("a rate", "{part} in {total}").format(part="", total="").strip()
    return rf" (?:in|out of|{re.escape(own)}) "


def joining_words() -> dict[str, list[str]]:
    """Return the spoken language's words for the English ones that join a range or a list."""
    words = {
        # Translators: As in “from 1 to 8”. In this and the next four, put commas between all the
        # words that a teacher may type. The first is the one that the editor writes.
        "from": pgettext("typed before a range", "from, between"),
        "to": pgettext("typed between the ends of a range", "to"),
        "by": pgettext("typed before the step of a range", "by, in steps of"),
        "and": pgettext("typed between numbers", "and"),
        "or": pgettext("typed between numbers", "or"),
    }
    return {english: own.split(", ") for english, own in words.items()}


def plainly(text: str) -> str:
    """Return a formula or a sentence with its figures in the plain spelling. Do this once only."""
    if is_english():
        return text
    text = re.sub(rf"(?<=\d){percent_after()}", "%", text)
    text = re.sub(rf"(?<=\d){out_of()}(?=\d)", " in ", text)
    return plain_figures(_ungrouped(text))


def _ungrouped(text: str) -> str:
    if not has_decimal_comma():
        return text
    closed_up = _SPACED.sub(lambda number: "".join(number[0].split()), text)
    return without_dots_for_thousands(closed_up)


def locally(plain: str) -> str:
    """Return what `plainly` reads back as the same formula."""
    if not has_decimal_comma():
        return plain
    ungrouped = _PLAIN_THOUSANDS.sub(lambda number: number[0].replace(",", ""), plain)
    return _DECIMAL_POINT.sub(marks().decimal, ungrouped)


def _by_piece(line: str, outside: Callable[[str], str], in_a_list: Callable[[str], str]) -> str:
    pieces = enumerate(LIST.split(line))
    return "".join(in_a_list(piece) if index % 2 else outside(piece) for index, piece in pieces)


def plain_notation(line: str) -> str:
    """Also takes the language's own “and”, “or” and “not”, which the hints show."""
    if is_english():
        return line
    # Only where a name could not stand, so Spanish “y” can still be one.
    both, either, denial = (re.escape(gettext(word)) for word in ("and", "or", "not"))
    operand = rf"(?= *\(| +(?!(?:and|or|in|given|{both}|{either})\b)[\w¬])"
    for own, english in ((both, "and"), (either, "or")):
        line = re.sub(rf"(?<=[\w)\u0305]) +{own}{operand}", f" {english}", line)
    line = re.sub(rf"(?<![\w$]){denial}{operand}", "not", line)
    return _by_piece(line, plainly, _ungrouped)


def _respelt(value: Any, change: Callable[[Any, bool], Any], path: str = "") -> Any:
    """Apply `change(value, is_notation)` to a document's mathematics, and to none of its words."""
    if isinstance(value, dict):
        return {k: _respelt(v, change, f"{path}.{k}".lstrip(".")) for k, v in value.items()}
    if isinstance(value, list):
        return [_respelt(each, change, path) for each in value]
    is_notation = bool(_NOTATION.fullmatch(path))
    return change(value, is_notation) if is_notation or _FORMULA.fullmatch(path) else value


def with_plain_figures(document: Document) -> Document:
    def change(value: Any, is_notation: bool) -> Any:
        if not isinstance(value, str):
            return value
        return plain_notation(value) if is_notation else plainly(value)

    return document if is_english() else dict(_respelt(document, change))


def with_local_figures(document: Document, *, is_plain: bool) -> Document:
    """Respell TOML's own numbers, which are always plain, and the rest too if it `is_plain`."""

    def change(value: Any, is_notation: bool) -> Any:
        if isinstance(value, Decimal):
            return locally(str(value))
        if not (is_plain and isinstance(value, str)):
            return value
        return _by_piece(value, locally, str) if is_notation else locally(value)

    return dict(_respelt(document, change)) if has_decimal_comma() else document
