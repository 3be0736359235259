"""What drawing has in common, whatever the scenario's format."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import chain
from random import Random
from typing import TypeVar

from problems.messages import Message, define
from problems.model import ImpossibleError
from problems.notation.expressions import UnreadableError
from problems.scenario.schema import Scenario, ScenarioError

MAX_DRAWS = 500

Values = Mapping[str, Fraction]
Drawn = TypeVar("Drawn")

_no_usable_draw = define("scenario.no-usable-draw", "none of {draws} draws was usable. {reason}")
_requirement = define("impossible.requirement", "The requirement “{requirement_text}” fails.")


class FieldError(ImpossibleError):
    """A draw is impossible, and these fields of the file are at fault."""

    def __init__(self, message: Message, *fields: str) -> None:
        super().__init__(message)
        self.fields = fields


def fields_at_fault(error: Exception) -> tuple[str, ...]:
    return error.fields if isinstance(error, FieldError) else ()


def first_usable(scenario: Scenario, draw: Callable[[], Drawn]) -> Drawn:
    """Draw until nothing is raised, or raise ScenarioError with the commonest reason."""
    rejections: Counter[tuple[Message, tuple[str, ...]]] = Counter()
    for _ in range(MAX_DRAWS):
        try:
            return draw()
        except (ImpossibleError, UnreadableError) as reason:
            rejections[reason.message, fields_at_fault(reason)] += 1
    commonest, fields = rejections.most_common(1)[0][0]
    raise ScenarioError.at(scenario.id, fields, _no_usable_draw(draws=MAX_DRAWS, reason=commonest))


def draw_values(scenario: Scenario, random: Random) -> Values:
    values: dict[str, Fraction] = {}
    for name, parameter in scenario.parameters.items():
        values[name] = parameter.draw(random, values)
    return values


def check_requirements(scenario: Scenario, values: Values) -> None:
    for requirement in scenario.require:
        if not requirement.holds(values):
            raise ImpossibleError(_requirement(requirement_text=requirement.text))


def shuffled(scenario: Scenario, values: Values, random: Random) -> Values:
    rows = scenario.shuffle
    places = zip(chain(*rows), chain(*random.sample(rows, len(rows))), strict=True)
    return {**values, **{name: values[source] for name, source in places}}
