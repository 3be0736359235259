"""The kinds of question that a student can pick by name."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from problems import bank, messages
from problems.exercise import KIND
from problems.questions.base import QUESTION_TYPES
from problems.scenario.schema import Scenario

PART_NAMES = {
    "number": gettext_noop("One number"),
    "tree": gettext_noop("A tree to fill in"),
    "table": gettext_noop("A table to fill in"),
    "yes-no": gettext_noop("Yes or no, with figures"),
    "choice": gettext_noop("Multiple choice"),
    "explanation": gettext_noop("A short explanation"),
}


def kinds_in(scenario: Scenario) -> set[str]:
    return {scenario.kind, *(kind for _letter, kind, _points in scenario.outline)}


def kinds_on_offer() -> dict[str, str]:
    """Return the name of each kind that the bank has."""
    names = {KIND: _("One story in several parts")} | {k: _(n) for k, n in PART_NAMES.items()}
    names |= {
        kind.value: messages.gettext(question.label) for kind, question in QUESTION_TYPES.items()
    }
    del names["number"]  # nearly every problem has one
    found = set[str]().union(*map(kinds_in, bank.scenarios().values()))
    return {kind: name for kind, name in names.items() if kind in found}
