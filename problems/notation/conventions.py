"""How the language being spoken writes conditionals, complements and binomial coefficients.

Plain text has a subscript as P_A(B) or P_{A ∩ B}(C), and an overbar as U+0305 after each
character. Pages and PDFs set both properly from `runs`, and `spoken` puts them into words.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from problems.languages import is_english
from problems.messages import gettext, pgettext

BAR = "\u0305"
_BARRED = re.compile(rf"(?:[^{BAR}][\u0300-\u0304\u0306-\u036f]*{BAR})+")
_SUBSCRIPT = re.compile(r"(?<!\w)P_(?:\{([^{}]+)\}|([^(){}=\n]{1,60}))(?=\()")
_CONDITIONAL = re.compile(rf"{_SUBSCRIPT.pattern}\(((?:[^()]|\([^()]*\))*)\)")
_ONE_WORD = re.compile(rf"[\w{BAR}]+")
_PLAIN_SYMBOL = re.compile(r"P\(([^|]+?)(?: ?\| ?([^|]+))?\)")
_PLAIN_DENIAL = re.compile(r"\bnot ([A-Z][₀-₉]*)(?!\w)")
_PLAIN_PAIR = re.compile(r"(?<=\b[A-Z]) and (?=[A-Z]\b)")


def _conditional_pattern() -> str:
    # Translators: For a subscript, write P_{condition}({event}).
    return pgettext("a conditional probability", "P({event} | {condition})")


def has_subscripts() -> bool:
    return "_" in _conditional_pattern()


def conditional(event: str, condition: str) -> str:
    if has_subscripts() and not _ONE_WORD.fullmatch(condition):
        condition = "{" + condition.replace("{", "(").replace("}", ")") + "}"
    return _conditional_pattern().format(event=event, condition=condition)


def _complement_pattern() -> str:
    # Translators: In a formula. For a bar over the event, put U+0305 straight after {event}.
    return pgettext("a complement", "not {event}")


def has_bars() -> bool:
    return BAR in _complement_pattern()


def complement(event: str) -> str:
    if not has_bars():
        return _complement_pattern().format(event=event)
    if BAR in event:  # Text has no second bar to put over the first.
        return f"{gettext('not')} {event}"
    return "".join(character + BAR for character in unicodedata.normalize("NFC", event))


def binomial(n: str, k: str) -> str:
    # Translators: The ways to choose k things out of n. Students can type it back.
    return pgettext("a binomial coefficient", "choose({n}, {k})").format(n=n, k=k)


def sign(plain: str) -> str:
    # Translators: × or ·, as your schools write it.
    return pgettext("the sign for multiplying", "×") if plain == "×" else plain


def symbol(plain: str) -> str:
    """Return "P(E|not H)" or "not H" in the language's notation. Other text is left as it is."""
    if is_english():
        return plain
    text = _PLAIN_DENIAL.sub(lambda denial: complement(denial[1]), plain)
    text = _PLAIN_PAIR.sub(" ∩ ", text)
    if text.startswith("odds("):
        return gettext("odds") + text.removeprefix("odds")
    parts = _PLAIN_SYMBOL.fullmatch(text)
    return conditional(parts[1], parts[2]) if parts and parts[2] and has_subscripts() else text


class Run(NamedTuple):
    text: str
    is_lowered: bool = False
    is_barred: bool = False


def runs(text: str) -> list[Run]:
    """Split text where a subscript or a bar starts or ends, and drop the marks for them."""
    found: list[Run] = []
    start = 0
    for lowered in _SUBSCRIPT.finditer(text):
        found += _bars_in(text[start : lowered.start() + 1], is_lowered=False)
        found += _bars_in(lowered[1] or lowered[2], is_lowered=True)
        start = lowered.end()
    return [*found, *_bars_in(text[start:], is_lowered=False)]


def _bars_in(text: str, *, is_lowered: bool) -> Iterator[Run]:
    pieces = re.split(f"({_BARRED.pattern})", text) if BAR in text else [text]
    for index, piece in enumerate(pieces):
        if piece:
            yield Run(piece.replace(BAR, ""), is_lowered, is_barred=bool(index % 2))


def spoken(text: str) -> str:
    """Return text for a screen reader, which passes over bars and subscripts in silence."""

    def in_words(found: re.Match[str]) -> str:
        pattern = pgettext("read aloud", "P({event} given {condition})")
        return pattern.format(event=found[3], condition=found[1] or found[2])

    text = _CONDITIONAL.sub(in_words, text)
    if BAR not in text:
        return text
    return _BARRED.sub(lambda barred: f"{gettext('not')} {barred[0].replace(BAR, '')}", text)
