"""A few sentences, which the teacher marks."""

from typing import Any

from problems.grading.verdicts import Grade, Verdict
from problems.hints.solution import Section, Solution
from problems.messages import define
from problems.messages import gettext as _
from problems.notation.inline import plain
from problems.notation.parse import AnswerFormat
from problems.questions.base import NO_ANSWERS, Earlier
from problems.questions.part import Part

MAX_LENGTH = 5000

_RECEIVED = define("explanation.received", "Your explanation is saved.")()
_EMPTY = define("explanation.empty", "Write your explanation first.")()
_too_long = define("explanation.too-long", "That is longer than {limit:,} characters.")


class ExplanationPart(Part):
    kind = "explanation"
    needs_marking = True

    @property
    def answer_format(self) -> AnswerFormat:
        """No number is read from the answer."""
        return AnswerFormat.CHOICE

    @property
    def instructions(self) -> str:
        return _("Answer in a few sentences.")

    @property
    def guide(self) -> str:
        return self.text.guide

    @property
    def key(self) -> str:
        return self.guide

    @property
    def shown_key(self) -> str:
        return self.guide

    def record(self) -> dict[str, Any]:
        return super().record() | {"guide": plain(self.guide)}

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        if not text.strip():
            return Grade(Verdict.UNREADABLE, None, _EMPTY)
        if len(text) > MAX_LENGTH:
            return Grade(Verdict.UNREADABLE, None, _too_long(limit=MAX_LENGTH))
        return Grade(Verdict.UNMARKED, None, _RECEIVED)

    def bare_solution(self) -> Solution:
        return [Section(_("What a good answer says"), self.guide, [])] if self.guide else []
