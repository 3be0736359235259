"""The headings under which a class's hint steps are counted, whatever the route and the story."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from bayesquiz.attempts.models import Action, Attempt
from problems.grading.verdicts import Verdict
from problems.hints.rules import Rule

_HEADINGS = {
    "asked": _("Saying what is asked"),
    "prior": _("Finding the prior"),
    "likelihood": _("Finding a likelihood"),
    "draw": _("Following draws that are not put back"),
    "overall": _("Finding the overall rate"),
    "group": _("Counting a group"),
    "joint": _("Counting those with the evidence in a group"),
    "path": _("Multiplying along a path"),
    "total": _("Adding up all with the evidence"),
    "sum": _("Adding up the paths"),
    "next": _("Counting what comes next"),
    "onward": _("Carrying the result on to what comes next"),
    "formula": _("Choosing the formula"),
    "ratio": _("Finding the likelihood ratio"),
    "odds": _("Working through the odds"),
    "line": _("Checking a line"),
    "other": _("Other steps"),
}
WORKED = (Action.ANSWER, Action.REVEAL)
"""What is done to a step that shows how it went."""

Step = tuple[int, str]
"""The ids of an attempt and of one of its steps."""


def is_stuck(action: str, verdict: str) -> bool:
    return action == Action.REVEAL or verdict == Verdict.INCORRECT


def usual_order() -> dict[str, str]:
    """Return the headings of the steps that are not derived, by code, as a route meets them."""
    return {code: str(heading) for code, heading in _HEADINGS.items()}


def headings(steps: Iterable[Step]) -> dict[Step, tuple[str, str]]:
    """Return a code and a heading for each.

    A derived step is known by its rule, which the attempt keeps, and any other by its id.
    """
    wanted, usual, found = set(steps), usual_order(), {}
    kept = dict(
        Attempt.objects.filter(pk__in={pk for pk, _id in wanted}).values_list("pk", "steps")
    )
    for pk, step in wanted:
        rule = next((Rule(fact["rule"]) for fact in kept[pk] or () if fact["id"] == step), None)
        prefix = step.partition("-")[0]
        code = prefix if prefix in usual else "other"
        found[pk, step] = (f"rule-{rule}", rule.heading) if rule else (code, usual[code])
    return found
