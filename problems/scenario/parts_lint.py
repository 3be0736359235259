"""What the author of a scenario with parts should beware of."""

from collections import Counter
from collections.abc import Iterator, Sequence

from problems.messages import Message, define
from problems.notation.statements import names_in, near_twins
from problems.questions.part import Part
from problems.scenario.parts_generation import flaws, in_part, survey
from problems.scenario.parts_schema import PartsScenario
from problems.scenario.shortcuts import shortcuts

_NO_ROUTE = define(
    "lint.no-route", "No steps lead from the givens to the answer, so there will be no hints."
)
_NEAR_TWINS = define(
    "lint.near-twins", "“{first}” and “{second}” are two different events. Is one misspelt?"
)
_ALWAYS_YES = define("lint.always-yes", "The answer is yes on nearly every draw.")
_ALWAYS_NO = define("lint.always-no", "The answer is no on nearly every draw.")


def parts_warnings(scenario: PartsScenario, draws: Sequence[Sequence[Part]]) -> Iterator[Message]:
    parts = draws[0]
    yield from twin_names(scenario)
    found = Counter(reason for draw in draws for _flaw, reason in flaws(draw))
    yield from (flaw for flaw, _ in found.most_common())
    for position, part in enumerate(() if scenario.is_fixed else parts):
        for reason in shortcuts([draw[position] for draw in draws]):
            yield in_part(part.letter, reason)
    for part in parts:
        if part.shown_with_key and not part.has_route:
            yield in_part(part.letter, _NO_ROUTE())
    choosing = [part for part in parts for _ in part.right_choices()]
    for part, answers in zip(choosing, zip(*survey(scenario), strict=True), strict=False):
        if part.part_kind == "yes-no" and len(set(answers)) == 1:
            yield in_part(part.letter, _ALWAYS_YES() if answers[0] == "yes" else _ALWAYS_NO())


def twin_names(scenario: PartsScenario) -> Iterator[Message]:
    """A misspelt name in a given makes a new event."""
    used = [name for given in scenario.statements for name in names_in(given)]
    for first, second in near_twins(list(dict.fromkeys(used))):
        yield _NEAR_TWINS(first=first, second=second)
