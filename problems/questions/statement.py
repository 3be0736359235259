"""What a student is set. Pages, paper, exports and plain text all start from this."""

from dataclasses import dataclass
from typing import Self

from problems.diagrams.trees import Box, Tree, branching
from problems.exercise import PartProblem, PrintedBranch
from problems.hints.solution import Line
from problems.hints.steps import Choice
from problems.messages import gettext as _
from problems.notation.inline import plain
from problems.questions.base import Question
from problems.questions.blanks import Blanks


@dataclass(frozen=True, slots=True)
class Statement:
    paragraphs: list[str]
    table: list[list[str]]
    """Its first row and first column are headings."""
    exhibit: list[Line]
    question: str
    choices: tuple[Choice, ...]
    instructions: str
    """Which forms of answer are accepted."""
    blanks: Blanks | None = None
    tree: Tree | None = None
    """A picture of what `table` holds, to be shown in its place."""

    @classmethod
    def of(cls, question: Question) -> Self:
        problem = question.problem
        printed = problem.exercise.tree if isinstance(problem, PartProblem) else ()
        return cls(
            problem.story.split("\n\n"),
            problem.table,
            question.exhibit,
            problem.question,
            question.choices,
            question.instructions,
            question.blanks,
            branching(list(map(_box, printed)), _("Probability tree")) if printed else None,
        )

    @property
    def story_text(self) -> str:
        """What all parts share, as plain text."""
        cells = [list(map(plain, row)) for row in self.table]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        table = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
        return "\n\n".join(filter(None, [*map(plain, self.paragraphs), table]))

    def question_text(self, letter: str = "") -> str:
        """Return the rest as plain text, with the id of each choice and of each empty cell."""
        exhibit = [
            f"{n}. {words} {maths}".rstrip() for n, (words, maths) in enumerate(self.exhibit, 1)
        ]
        question = [f"({letter}) {self.question}" if letter else self.question]
        choices = [f"[{choice.id}] {choice}" for choice in self.choices]
        cells = [
            f"{cell.label} = {cell.shown}" if cell.shown else f"[{cell.id}] {cell.label}"
            for cell in (self.blanks.cells if self.blanks else ())
        ]
        blocks = (question, exhibit) if letter else (exhibit, question)
        return "\n\n".join("\n".join(map(plain, b)) for b in (*blocks, choices, cells) if b)

    def __str__(self) -> str:
        return f"{self.story_text}\n\n{self.question_text()}"


def _box(branch: PrintedBranch) -> Box:
    return Box(branch.label, branch.figure, branches=list(map(_box, branch.branches)))
