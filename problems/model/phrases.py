"""The few phrases of a story from which every step and message is built."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from problems.messages import gettext as _


class Phrase(NamedTuple):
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
    hypotheses: tuple[Phrase, ...]
    evidence: Phrase
    no_evidence: str
    """The diagram's label for the cases without the evidence."""
    next: Phrase
    observations: tuple[str, ...] = ()
    """A label for each observation, where the story has them."""

    def those(self, first: Phrase, *more: Phrase) -> str:
        """Return "people who are ill and test positive"."""
        described = first.plural
        for event in more:
            described = _("{first} and {second}").format(first=described, second=event.plural)
        return _("{cases} {pronoun} {described}").format(
            cases=self.cases, pronoun=self.pronoun, described=described
        )


def plain_next() -> Phrase:
    """Return words for a prediction that the story does not describe."""
    return Phrase(_("Next"), _("the next observation is as predicted"), _("go on as predicted"))


def storyless(hypotheses: tuple[str, ...]) -> Wording:
    """Return wording for a model that came with no story."""
    return _storyless(hypotheses, _("“{name}” is true"), _("are “{name}”"))


@lru_cache(maxsize=64)
def _storyless(hypotheses: tuple[str, ...], clause: str, plural: str) -> Wording:
    """The translated arguments keep each language's wording apart in the cache."""
    return Wording(
        cases=_("cases"),
        pronoun=_("that"),
        hypotheses=tuple(
            Phrase(name, clause.format(name=name), plural.format(name=name)) for name in hypotheses
        ),
        evidence=Phrase(_("Evidence"), _("the evidence appears"), _("show the evidence")),
        no_evidence=_("No evidence"),
        next=plain_next(),
    )
