"""What a student is set. Pages, paper, exports and plain text all start from this."""

from dataclasses import dataclass
from typing import Self

from problems.hints.solution import Line
from problems.hints.steps import Choice
from problems.questions.base import Question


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

    @classmethod
    def of(cls, question: Question) -> Self:
        problem = question.problem
        return cls(
            problem.story.split("\n\n"),
            problem.table,
            question.exhibit,
            problem.question,
            question.choices,
            question.instructions,
        )

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in self.table]
        exhibit = [
            f"{n}. {words} {maths}".rstrip() for n, (words, maths) in enumerate(self.exhibit, 1)
        ]
        choices = [f"[{choice.id}] {choice}" for choice in self.choices]
        blocks = ["\n".join(block) for block in (table, exhibit, [self.question], choices) if block]
        return "\n\n".join([*self.paragraphs, *blocks])
