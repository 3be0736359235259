"""A worked example to go with a problem: the same scenario, with other numbers."""

from problems.exercise import PartProblem
from problems.grading.verdicts import Verdict, within_bands
from problems.notation.parse import AnswerFormat
from problems.questions import question_for
from problems.questions.base import Question
from problems.questions.part import Part
from problems.scenario.generation import generate
from problems.scenario.schema import Scenario

_DRAWS = 30


def example_for(question: Question, scenario: Scenario, seed: int) -> Question | None:
    """Return a twin whose answers, if copied, are wrong for the problem and its other parts."""
    if question.needs_marking:
        return None
    for offset in range(1, _DRAWS + 1):
        twins = question_for(generate(scenario, seed + offset)).parts
        if [twin.part_kind for twin in twins] != [part.part_kind for part in question.parts]:
            return None  # The scenario has been edited since.
        twin = twins[question.position]
        if _is_safe(twin, question):
            return twin
    return None


def _is_safe(twin: Question, question: Question) -> bool:
    if not isinstance(twin, Part) or not isinstance(question, Part):
        return question.grade(twin.key).verdict is Verdict.INCORRECT
    # Which option is right plays no part: of two, an example with the other would tell it.
    ours = [value for part in question.parts for value in part.secrets.values()]
    # A cell of 0 or 1 is the same on every draw, and tells nothing about this one.
    return _told(twin) != _told(question) and not any(
        within_bands(value, key, AnswerFormat.AMOUNT)
        for value in twin.figures_in_solution()
        for key in ours
        if key not in (0, 1)
    )


def worth_of_copying(seen: Question, asked: Question) -> Verdict:
    """Return what one problem's key earns on another, leaving aside a lucky choice."""
    if asked.needs_marking:
        return Verdict.CORRECT if seen.guide == asked.guide else Verdict.INCORRECT
    if asked.choices and _told(seen) != _told(asked):
        return Verdict.INCORRECT
    verdict = asked.grade(seen.key).verdict
    return Verdict.INCORRECT if verdict is Verdict.UNREADABLE else verdict


def _told(question: Question) -> tuple[object, ...]:
    """Return all that decides the key."""
    problem = question.problem
    if not isinstance(problem, PartProblem):
        return problem.model, problem.ask
    part = problem.exercise.parts[problem.position]
    if part.options and not part.deciding:
        return problem.scenario, problem.position
    return part.given, part.ask, part.axes, part.deciding, problem.position
