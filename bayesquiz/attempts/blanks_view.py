"""A tree, a table or the figures for a yes or no, with what a student put in each box."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_lazy

from problems.grading.verdicts import Verdict
from problems.questions.blanks import CHOICE, Blanks, Branch

FIELD_PREFIX = "cell-"
_WORDS = {
    Verdict.CORRECT: gettext_lazy("Right"),
    Verdict.PARTIAL: gettext_lazy("Follows"),
    Verdict.CLOSE: gettext_lazy("Close"),
    Verdict.INCORRECT: gettext_lazy("Not right"),
    Verdict.UNREADABLE: gettext_lazy("Not read"),
}


class Box(NamedTuple):
    """A cell without its key."""

    field: str
    label: str
    shown: str
    text: str
    verdict: str

    @property
    def verdict_words(self) -> str:
        return str(_WORDS.get(Verdict(self.verdict), "")) if self.verdict else ""


class Limb(NamedTuple):
    label: str
    box: Box
    height: str
    """Where its line ends, from the top of the fork."""
    limbs: list["Limb"]


@dataclass(frozen=True, slots=True)
class FilledBlanks:
    layout: str
    boxes: list[Box]
    limbs: list[Limb]
    columns: tuple[str, ...]
    rows: list[tuple[str, list[Box]]]
    choice: str
    """The id of the yes or no."""


def filled(
    blanks: Blanks, text: str = "", verdicts: Mapping[str, str] | None = None
) -> FilledBlanks:
    """Give only the verdicts that the reader may see."""
    typed, verdicts = blanks.unpack(text), verdicts or {}
    boxes = {
        c.id: Box(
            FIELD_PREFIX + c.id, c.label, c.shown, typed.get(c.id, ""), verdicts.get(c.id, "")
        )
        for c in blanks.cells
    }

    def limbs(branches: Sequence[Branch]) -> list[Limb]:
        return [
            Limb(label, boxes[cell.id], f"{100 * (n + 0.5) / len(branches):.1f}%", limbs(onward))
            for n, (label, cell, onward) in enumerate(branches)
        ]

    return FilledBlanks(
        blanks.layout,
        list(boxes.values()),
        limbs(blanks.branches),
        blanks.columns,
        [(row.heading, [boxes[cell.id] for cell in row.cells]) for row in blanks.rows],
        typed.get(CHOICE, ""),
    )
