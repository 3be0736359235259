"""The skills that mastery is tracked for. A scenario's skill follows from its shape."""

from typing import NamedTuple

from problems.model import Kind
from problems.model.task import TaskKind
from problems.notation.expressions import ONE
from problems.scenario.schema import Scenario


class Skill(NamedTuple):
    name: str
    lesson: str
    needs: tuple[str, ...] = ()
    by_choice: bool = False
    """Whether its questions are all answered by choosing."""


SKILLS = {
    "conditional": Skill("Conditional probability from counts", "conditional-probability"),
    "product": Skill("The product rule", "conditional-probability", ("conditional",)),
    "total": Skill("Total probability", "total-probability", ("product",)),
    "bayes": Skill("Bayes’ rule", "bayes-rule", ("total",)),
    "terms": Skill("Naming the quantities", "the-terms", ("bayes",), by_choice=True),
    "base-rates": Skill("Base rates and error rates", "base-rates", ("bayes",)),
    "many": Skill("Many hypotheses", "many-hypotheses", ("bayes",)),
    "odds": Skill("Odds", "odds-and-repeated-evidence", ("base-rates",)),
    "repeated": Skill("Repeated evidence", "odds-and-repeated-evidence", ("base-rates",)),
    "checking": Skill("Spotting errors", "prosecutors-fallacy", ("terms", "base-rates"), True),
    "backwards": Skill("Working backwards", "base-rates", ("odds",)),
    "predict": Skill("Predicting what comes next", "bayes-and-laplace", ("many", "repeated")),
}

_BY_KIND = {
    Kind.JOINT: "product",
    Kind.EVIDENCE: "total",
    Kind.ODDS: "odds",
    Kind.PREDICTIVE: "predict",
    TaskKind.MOST_LIKELY: "many",
    TaskKind.SOLVE_FOR: "backwards",
    TaskKind.NAME_QUANTITY: "terms",
    TaskKind.SPOT_ERROR: "checking",
}


def skill_of(scenario: Scenario) -> str:
    given = scenario.given
    if scenario.ask.kind in _BY_KIND:
        return _BY_KIND[scenario.ask.kind]
    if given.total is not None:
        return "conditional"
    if len(given.observations) > 1 or given.observations[0].times != ONE:
        return "repeated"
    if len(scenario.hypotheses) > 2:
        return "many"
    return "bayes" if scenario.level == 1 or given.evidence is not None else "base-rates"
