r"""Mathematics inside prose, written `\( … \)`. It is shown in the author's own spelling."""

import re
from dataclasses import dataclass

from problems.notation.expressions import UnreadableError
from problems.notation.statements import read_statement, read_term

_MARKED = re.compile(r"\\\(((?:(?!\\\().)*?)\\\)", re.DOTALL)
_LINK = re.compile(r"≈|(?<![<>!:=])=(?![^()]*\))")
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "*": "×", " - ": " − "}
_UNDERSCORE_IN_A_NAME = re.compile(r"(?<!\b[Pp])(?<!\bPr)_")


@dataclass(frozen=True, slots=True)
class Inline:
    """What stood between the marks."""

    typed: str

    @property
    def is_notation(self) -> bool:
        """Whether it is a term, a given, or a chain such as `P(A) = 1/3 ≈ 0.33`."""
        sides = _LINK.split(self.typed)
        return _reads(self.typed) or (len(sides) > 1 and all(map(_reads, sides)))

    def __str__(self) -> str:
        if not self.is_notation:
            return self.typed
        text = _UNDERSCORE_IN_A_NAME.sub(" ", self.typed).replace("**", "^")
        for typed, sign in _SIGNS.items():
            text = text.replace(typed, sign)
        return text


def _reads(text: str) -> bool:
    for read in (read_term, read_statement):
        try:
            read(text.strip())
        except UnreadableError:
            continue
        return True
    return False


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
