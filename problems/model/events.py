"""Events: what may or may not be true of one case, over any variables."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Outcome = Mapping[str, object]
"""A value for each variable."""


class Event(NamedTuple):
    """Combine with `&`, `|` and `~`. Events are values, so they can be compared and cached."""

    operator: Literal["is", "and", "or", "not"]
    operands: Any
    """For "is", a variable and its value. Otherwise a frozenset of events."""

    def __and__(self, other: "Event") -> "Event":
        return _joined("and", self, other)

    def __or__(self, other: "Event") -> "Event":
        return _joined("or", self, other)

    def __invert__(self) -> "Event":
        return Event("not", frozenset([self]))

    @property
    def variables(self) -> frozenset[str]:
        """A model need sum over these alone."""
        if self.operator == "is":
            return frozenset([self.operands[0]])
        return frozenset().union(*(part.variables for part in self.operands))

    def holds(self, outcome: Outcome) -> bool:
        if self.operator == "is":
            variable, value = self.operands
            return bool(outcome[variable] == value)
        parts = (part.holds(outcome) for part in self.operands)
        if self.operator == "not":
            return not any(parts)
        return all(parts) if self.operator == "and" else any(parts)


ALWAYS = Event("and", frozenset())


def equals(variable: str, value: object = True) -> Event:
    return Event("is", (variable, value))


def _joined(operator: Literal["and", "or"], *events: Event) -> Event:
    parts: frozenset[Event] = frozenset().union(
        *(event.operands if event.operator == operator else [event] for event in events)
    )
    return next(iter(parts)) if len(parts) == 1 else Event(operator, parts)
