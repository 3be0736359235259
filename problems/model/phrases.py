"""The few phrases of a story from which every step and message is built."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple


class Event(NamedTuple):
    label: str
    """For a diagram: "Positive"."""
    clause: str
    """Of one case, after "the probability that": "the test is positive"."""
    plural: str
    """Of many cases, after "how many": "test positive"."""


@dataclass(frozen=True)
class Wording:
    cases: str
    """What is counted: "people"."""
    pronoun: str
    hypotheses: tuple[Event, ...]
    evidence: Event
    no_evidence: str
    """The diagram's label for the cases without the evidence."""
    next: Event
    observations: tuple[str, ...] = ()
    """A label for each observation, where the story has them."""

    def those(self, *events: Event) -> str:
        """Return "people who are ill and test positive"."""
        return f"{self.cases} {self.pronoun} {' and '.join(event.plural for event in events)}"


NEXT = Event("Next", "the next observation is as predicted", "go on as predicted")


@lru_cache(maxsize=64)
def storyless(hypotheses: tuple[str, ...]) -> Wording:
    """Return wording for a model that came with no story."""
    return Wording(
        cases="cases",
        pronoun="that",
        hypotheses=tuple(Event(name, f"“{name}” is true", f"are “{name}”") for name in hypotheses),
        evidence=Event("Evidence", "the evidence appears", "show the evidence"),
        no_evidence="No evidence",
        next=NEXT,
    )
