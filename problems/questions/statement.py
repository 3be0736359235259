"""A whole problem as plain text."""

from problems.questions.base import Question


def statement(question: Question) -> str:
    problem = question.problem
    widths = [max(map(len, column)) for column in zip(*problem.table, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in problem.table]
    exhibit = [
        f"{n}. {words} {maths}".rstrip() for n, (words, maths) in enumerate(question.exhibit, 1)
    ]
    choices = [f"[{choice.id}] {choice}" for choice in question.choices]
    blocks = [[problem.story], table, exhibit, [problem.question], choices]
    return "\n\n".join("\n".join(block) for block in blocks if block)
