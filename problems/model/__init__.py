"""The exact model that everything else is derived from."""

from problems.messages import Message, message_of


class ImpossibleError(ValueError):
    """The figures describe no possible situation, or leave the question with no answer."""

    @property
    def message(self) -> Message:
        return message_of(self)


# OLD from here
from dataclasses import dataclass  # noqa: E402
from enum import StrEnum  # noqa: E402

from problems.model import table  # noqa: E402
from problems.model.table import Row, add, combined, in_common, times  # noqa: E402, F401


class Kind(StrEnum):
    POSTERIOR = "posterior"
    EVIDENCE = "evidence"
    JOINT = "joint"
    ODDS = "odds"
    PREDICTIVE = "predictive"


ABOUT_ONE_HYPOTHESIS = (Kind.POSTERIOR, Kind.JOINT, Kind.ODDS)


@dataclass(frozen=True)
class Query:
    kind: Kind
    of: int = 0
    next: Row = ()


def Model(hypotheses, priors, observations, question, alone=()):
    model = table.Model(hypotheses, priors, observations, alone, question.next)
    model.question = question
    _ = model.key
    return model
