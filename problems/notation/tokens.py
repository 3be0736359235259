"""Split a line of the textbook notation into tokens, so that each idea has one spelling.

A token remembers where it stood, so that an error can quote the writer's own text.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from problems.messages import define
from problems.notation import grammar, normalise
from problems.notation.expressions import UnreadableError

_NO_MEANING = define("notation.no-meaning", "“{text}” has no meaning in the notation.")
_NOT_CLOSED = define("notation.not-closed", "The bracket that opens “{text}” is never closed.")
_NOT_OPENED = define("notation.not-opened", "The bracket that ends “{text}” has no partner.")

_QUOTED = 30
"""How many characters of a line an error quotes."""

_SPELLINGS = {
    "and": r"∩ ⋂ ∧ & && \cap \land \wedge",
    "or": r"∪ ⋃ ∨ \cup \lor \vee",
    "not": r"¬ ! \neg \lnot",
    "bar": r"\bar \overline",
    "'": r"' ’ ‘ ′ ʹ ʼ ´ ` ᶜ ∁ \prime \complement",
    "without": r"\ ∖ \setminus",
    "|": r"| ∣ │ ǀ ¦ \mid \vert",
    "in": r"∈ ∊ \in",
    "not in": r"∉ \notin",
    "=": "= ==",
    "!=": r"!= ≠ <> \ne \neq",
    "<": r"< \lt",
    ">": r"> \gt",
    "<=": r"<= =< ≤ ⩽ ≦ \le \leq \leqslant",
    ">=": r">= ≥ ⩾ ≧ \ge \geq \geqslant",
    ":=": r":= ≔ \coloneqq",
    "~": r"~ ∼ ↪ \sim",
    "⊥": r"⊥ ⟂ ⫫ \perp",
    "∅": r"∅ ⌀ \emptyset \varnothing",
    "+": "+",
    "−": "-",
    "×": r"* · \cdot \times",
    "/": r"/ ÷ \div",
    "^": "^ **",
    "frac": r"\frac \dfrac \tfrac",
    "..": r"… \dots \ldots \cdots",
    "%": r"% \%",
    "(": r"( [ { \{",
    ")": r") ] } \}",
    **{sign: sign for sign in ",;:‰"},
}
_KINDS = {sign: kind for kind, signs in _SPELLINGS.items() for sign in signs.split()}
_PARTNERS = {"(": ")", "[": "]", "{": "}"}
_RAISED = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_OTHER_SIGNS = "".join(sign for sign in _KINDS if not sign.isascii()) + _RAISED + _VULGAR
_LETTER = rf"(?:[A-Za-z_]|[^\x00-\x7f\s{_OTHER_SIGNS}{normalise.CURRENCY_SIGNS}])"
_NAME = rf"{_LETTER}(?:{_LETTER}|\d)*"
_TOKEN = re.compile(
    rf"\s+|\\[,;:!()\[\]]|\\(?:left|right|quad)(?![a-z])|[{normalise.CURRENCY_SIGNS}]"
    r"|(?P<choose>\d+C\d+\b)|(?P<times>(?<=\d)x(?=\.?\d))"
    r"|(?P<percent>(?:(?<=\d)|(?<=\d ))per ?cent\b)"
    rf"|(?P<number>[1-9]\d{{0,2}}(?: \d{{3}})+(?![\d])(?:\.\d+)?|(?i:{grammar.NUMBER}))"
    rf"|(?P<name>{_NAME}(?:(?<=_)\{{\d+\}})?)"
    rf"|\\(?:text|math[a-z]+|operatorname)\{{ *(?P<styled>{_NAME}(?: {_NAME})*) *\}}"
    rf"|\\(?P<command>Pr|Omega|binom|max|min)(?![a-z])"
    rf"|(?P<raised>[{_RAISED}]+)|(?P<vulgar>[{_VULGAR}])"
    r"|(?P<sign>\\[a-z]{2,}|\\[%{}]|[:!<>=]=|=<|<>|&&|\*\*|.)"
)
_DOTS = re.compile(r"\.{2,}")
_BARS = "\u0304\u0305"
_ALL_BARRED = re.compile(rf"(?:[^\W\d_][{_BARS}][\d_{_BARS}]*)+")


@dataclass(slots=True)
class Token:
    kind: str
    """"name", "number", "end", or the one spelling of a sign."""
    text: str
    start: int
    end: int
    partner: int = 0
    """For an opening bracket, the position of its closing bracket among the tokens."""


def ending_at(text: str, end: int) -> str:
    """Return the last few characters before `end`, for an error to quote."""
    before = text[:end].strip()
    return before if len(before) <= _QUOTED else f"…{before[-_QUOTED:]}"


def starting_at(text: str, start: int, end: int | None = None) -> str:
    after = text[start:end].strip()
    return after if len(after) <= _QUOTED else f"{after[:_QUOTED]}…"


@lru_cache(maxsize=1024)
def _plain(character: str) -> str:
    """Return the ordinary form of a look-alike, as one character, so that positions are kept."""
    if character in _OTHER_SIGNS:
        return character
    plain = unicodedata.normalize("NFKC", character)
    if not plain.isalpha():
        plain = plain.translate(normalise.SYMBOLS).strip() or " "
    return plain if len(plain) == 1 else character


def scan(text: str) -> list[Token]:
    """Return the tokens, ending with one of the kind "end". Brackets are paired."""
    plain = text if text.isascii() else "".join(map(_plain, text))
    if ".." in plain:  # or else 1..6 would begin with the number "1."
        plain = _DOTS.sub(lambda dots: "…".ljust(len(dots[0])), plain)
    tokens: list[Token] = []
    for match in _TOKEN.finditer(plain):
        if group := match.lastgroup:
            spelt = _spelt_out(group, match[group])
            if not spelt:
                raise UnreadableError(_NO_MEANING(text=starting_at(text, *match.span())))
            tokens += (Token(kind, written, *match.span()) for kind, written in spelt)
    _pair_brackets(text, tokens)
    return [*tokens, Token("end", "", len(text), len(text))]


def _spelt_out(group: str, text: str) -> list[tuple[str, str]]:
    """Return the kind and text of each token that a piece of the line stands for."""
    if group == "sign":
        return [(_KINDS[text], text)] if text in _KINDS else []
    if group in ("times", "percent"):
        return [("×" if group == "times" else "%", text)]
    if group == "choose":
        return _kinds_in(f"choose({text.replace('C', '; ')})")
    if group == "number":
        return [("number", text.replace(" ", "").lower())]
    if group == "styled" and text.startswith("not "):
        return [("not", "not"), *_spelt_out(group, text.removeprefix("not "))]
    if group in ("raised", "vulgar"):
        plain = unicodedata.normalize("NFKC", text).translate(normalise.SYMBOLS)
        power = "^" if group == "raised" else ""
        return _kinds_in(plain if plain in ("+", "-") else f"{power}({plain})")
    name = text.replace(" ", "_").replace("{", "").replace("}", "")
    if not name.isascii():
        apart = unicodedata.normalize("NFD", name)
        # Only a bar over every letter is a complement: "ābols" is just a word.
        if _ALL_BARRED.fullmatch(apart):
            return [("bar", text), ("name", re.sub(f"[{_BARS}]", "", apart))]
        if apart[:2].lower() == "p_" and _ALL_BARRED.fullmatch(apart[2:]):
            return [("name", apart[:2]), *_spelt_out(group, apart[2:])]
    return [("name", name)] if name.isidentifier() else []


def _kinds_in(text: str) -> list[tuple[str, str]]:
    return [(token.kind, token.text) for token in scan(text)[:-1]]


def _pair_brackets(text: str, tokens: list[Token]) -> None:
    opened: list[Token] = []
    for position, token in enumerate(tokens):
        if token.kind == "(":
            opened.append(token)
            if len(opened) > grammar.MAX_NESTING:
                raise UnreadableError(grammar.TOO_DEEP(limit=grammar.MAX_NESTING))
        elif token.kind == ")":
            if not opened or _PARTNERS[opened[-1].text[-1]] != token.text[-1]:
                raise UnreadableError(_NOT_OPENED(text=ending_at(text, token.end)))
            opened.pop().partner = position
    if opened:
        raise UnreadableError(_NOT_CLOSED(text=starting_at(text, opened[-1].start)))
