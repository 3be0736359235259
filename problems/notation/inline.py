r"""Mathematics inside prose, written `\( … \)`. It is shown in the author's own spelling."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from problems.notation.expressions import UnreadableError
from problems.notation.statements import read_statement, read_term, show
from problems.numerals import local

_MARKED = re.compile(r"\\\(((?:(?!\\\().)*?)\\\)", re.DOTALL)
_LINK = re.compile(r"(≈|(?<![<>!:=])=(?![^()]*\)))")
_LATEX = re.compile(r"\\|[\^_]\{|\{,\}")
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "*": "×", " - ": " − "}
_FIGURE = re.compile(r"\d+(?:\.\d+)?%?")
_UNDERSCORE_IN_A_NAME = re.compile(r"(?<!\b[Pp])(?<!\bPr)_")


@dataclass(frozen=True)
class Inline:
    """What stood between the marks."""

    typed: str

    @property
    def is_notation(self) -> bool:
        """Whether it is a term, a given, or a chain such as `P(A) = 1/3 ≈ 0.33`."""
        return self._notation is not None

    @cached_property
    def _notation(self) -> str | None:
        for chain in ([self.typed], _LINK.split(self.typed)):
            sides = [_readable(side.strip()) for side in chain[::2]]
            if all(sides):
                chain[::2] = sides
                return " ".join(chain)
        return None

    def __str__(self) -> str:
        if self._notation is None:
            return self.typed
        text = _UNDERSCORE_IN_A_NAME.sub(" ", self._notation).replace("**", "^")
        for typed, sign in _SIGNS.items():
            text = text.replace(typed, sign)
        # An author's own commas stay as they are: they may be decimal commas, or make a list.
        return _FIGURE.sub(lambda figure: local(figure[0]), text)


def _readable(text: str) -> str:
    """Return notation as it was typed, or as we show it if that was LaTeX. Otherwise return ""."""
    for read in (read_term, read_statement):
        with suppress(UnreadableError):
            node = read(text)
            return show(node) if _LATEX.search(text) else text
    return ""


def pieces(text: str) -> list[str | Inline]:
    """Return the prose and the mathematics in it, in order."""
    return [
        Inline(" ".join(piece.split())) if index % 2 else piece
        for index, piece in enumerate(_MARKED.split(text))
        if piece
    ]


def plain(text: str) -> str:
    """Return the text for a place that cannot set mathematics."""
    return "".join(map(str, pieces(text)))
