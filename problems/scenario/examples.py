"""A worked example to go with a problem: the same scenario, with other numbers."""

from problems.grading.verdicts import Verdict
from problems.questions import question_for
from problems.questions.base import Question
from problems.scenario.generation import generate
from problems.scenario.schema import Scenario

_DRAWS = 30


def example_for(question: Question, scenario: Scenario, seed: int) -> Question | None:
    """Return a twin whose answer, if copied, is wrong for the problem itself."""
    for offset in range(1, _DRAWS + 1):
        twin = question_for(generate(scenario, seed + offset))
        if question.grade(twin.key).verdict is Verdict.INCORRECT:
            return twin
    return None


def worth_of_copying(seen: Question, asked: Question) -> Verdict:
    """Return what one problem's key earns on another, leaving aside a lucky choice."""
    if asked.choices and _told(seen) != _told(asked):
        return Verdict.INCORRECT
    verdict = asked.grade(seen.key).verdict
    return Verdict.INCORRECT if verdict is Verdict.UNREADABLE else verdict


def _told(question: Question) -> tuple[object, ...]:
    return question.problem.model, question.problem.ask
