"""A worked example to go with a problem: the same scenario, with other numbers."""

from problems.generation import generate
from problems.grading import Verdict
from problems.kinds import rules_for
from problems.kinds.rules import Rules
from problems.scenario import Scenario

_DRAWS = 30


def example_for(rules: Rules, scenario: Scenario, seed: int) -> Rules | None:
    """Return a twin whose answer, if copied, is wrong for the problem itself."""
    for offset in range(1, _DRAWS + 1):
        twin = rules_for(generate(scenario, seed + offset))
        if rules.grade(twin.key).verdict is Verdict.INCORRECT:
            return twin
    return None


def worth_of_copying(seen: Rules, asked: Rules) -> Verdict:
    """Return what one problem's key earns on another, leaving aside a lucky choice."""
    if asked.choices and _told(seen) != _told(asked):
        return Verdict.INCORRECT
    verdict = asked.grade(seen.key).verdict
    return Verdict.INCORRECT if verdict is Verdict.UNREADABLE else verdict


def _told(rules: Rules) -> tuple[object, ...]:
    return rules.problem.model, rules.problem.task
