"""Questions that ask for something other than the model's own key."""

from dataclasses import dataclass
from enum import StrEnum


class TaskKind(StrEnum):
    MOST_LIKELY = "most-likely"
    SOLVE_FOR = "solve-for"
    NAME_QUANTITY = "name-quantity"
    SPOT_ERROR = "spot-error"


@dataclass(frozen=True, slots=True)
class Task:
    """The model under a task always asks for a posterior."""

    kind: TaskKind
    subject: str = ""
    """The input to find, the quantity to name, or the error that was planted."""
    under: int = 0
    """The hypothesis whose input is to be found."""
    terms: str = ""
    """The vocabulary to name a quantity in."""
