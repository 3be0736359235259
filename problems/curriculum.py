"""The skills that mastery is tracked for, and the bank's families in the order to meet them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from problems.exercise import KIND
from problems.messages import gettext as _
from problems.messages import gettext_noop
from problems.notation import terms
from problems.notation.expressions import ONE
from problems.questions import QUESTION_TYPES

if TYPE_CHECKING:
    from problems.scenario.parts_schema import PartsScenario
    from problems.scenario.schema import BayesScenario, Scenario


@dataclass(frozen=True, slots=True)
class Skill:
    _name: str
    lesson: str
    needs: tuple[str, ...] = ()
    by_choice: bool = False
    """Whether its questions are all answered by choosing."""

    @property
    def name(self) -> str:
        return _(self._name)


@dataclass(frozen=True, slots=True)
class Family:
    _name: str
    _blurb: str

    @property
    def name(self) -> str:
        return _(self._name)

    @property
    def blurb(self) -> str:
        return _(self._blurb)


SKILLS = {
    "conditional": Skill(
        gettext_noop("Conditional probability from counts"), "conditional-probability"
    ),
    "events": Skill(gettext_noop("Combining events"), "and-or-not"),
    "product": Skill(gettext_noop("The product rule"), "conditional-probability", ("conditional",)),
    "total": Skill(gettext_noop("Total probability"), "total-probability", ("product",)),
    "bayes": Skill(gettext_noop("Bayes’ rule"), "bayes-rule", ("total",)),
    "independence": Skill(gettext_noop("Independence"), "independence", ("events", "product")),
    "draws": Skill(
        gettext_noop("Draws without replacement"), "draws-and-trials", ("events", "product")
    ),
    "trials": Skill(gettext_noop("Repeated trials"), "draws-and-trials", ("independence",)),
    "terms": Skill(gettext_noop("Naming the quantities"), "the-terms", ("bayes",), by_choice=True),
    "base-rates": Skill(gettext_noop("Base rates and error rates"), "base-rates", ("bayes",)),
    "many": Skill(gettext_noop("Many hypotheses"), "many-hypotheses", ("bayes",)),
    "odds": Skill(gettext_noop("Odds"), "odds-and-repeated-evidence", ("base-rates",)),
    "repeated": Skill(
        gettext_noop("Repeated evidence"), "odds-and-repeated-evidence", ("base-rates",)
    ),
    "checking": Skill(
        gettext_noop("Spotting errors"), "prosecutors-fallacy", ("terms", "base-rates"), True
    ),
    "backwards": Skill(gettext_noop("Working backwards"), "base-rates", ("odds",)),
    "predict": Skill(
        gettext_noop("Predicting what comes next"), "bayes-and-laplace", ("many", "repeated")
    ),
    "test-accuracy": Skill(gettext_noop("Measuring a medical test"), "medical-tests", ("bayes",)),
    "likelihood-ratios": Skill(
        gettext_noop("Likelihood ratios"), "medical-tests", ("test-accuracy", "odds")
    ),
    "expected-cost": Skill(gettext_noop("Deciding by expected cost"), "expected-cost", ("bayes",)),
}

OWN = "own"
"""The family of every scenario that is not in the bank."""

FAMILIES = {
    "events": Family(
        gettext_noop("Events and independence"),
        gettext_noop("And, or and not, and whether one thing tells you about another."),
    ),
    "tables": Family(
        gettext_noop("Two-way tables"),
        gettext_noop("Read conditional probabilities straight from counts."),
    ),
    "draws": Family(
        gettext_noop("Draws and trials"),
        gettext_noop("One thing after another, put back or not."),
    ),
    "urn": Family(
        gettext_noop("Urns and counts"),
        gettext_noop("Boxes, bags and crowds: cases you could count by hand."),
    ),
    "coins": Family(
        gettext_noop("Coins"), gettext_noop("Fair, bent or two-headed? Let the tosses tell you.")
    ),
    "diagnostic-test": Family(
        gettext_noop("Diagnostic tests"), gettext_noop("What a positive result is really worth.")
    ),
    "medicine": Family(
        gettext_noop("Evidence in medicine"),
        gettext_noop("Predictive values, likelihood ratios and tests in series."),
    ),
    "forecaster": Family(
        gettext_noop("Weather forecasts"),
        gettext_noop("“Usually right” can mean two different things."),
    ),
    "recession": Family(
        gettext_noop("Recessions"),
        gettext_noop("Warning signs that sound more often than trouble comes."),
    ),
    "factory": Family(
        gettext_noop("Factories"),
        gettext_noop("Several machines, inspection robots and samples from a crate."),
    ),
    "spam": Family(
        gettext_noop("Spam filters"), gettext_noop("Turning clues in a message into a decision.")
    ),
    "courtroom": Family(
        gettext_noop("Courts and clues"),
        gettext_noop("Juries, witnesses, suspects and a famous fallacy."),
    ),
    "money": Family(
        gettext_noop("Loans and markets"),
        gettext_noop("Defaults, trading signals and runs of luck."),
    ),
    "games": Family(
        gettext_noop("Dice and games"), gettext_noop("Odd dice, lotteries and Monty Hall’s doors.")
    ),
    "genetics": Family(gettext_noop("Genetics"), gettext_noop("Carriers, twins and seedlings.")),
    "decisions": Family(
        gettext_noop("Decisions"), gettext_noop("What each choice costs, on average.")
    ),
}


def family_name(slug: str) -> str:
    """Return the name to show, also for a family that has since left the bank."""
    if slug == OWN:
        return _("Teachers’ own problems")
    return FAMILIES[slug].name if slug in FAMILIES else slug


def skill_of(scenario: "Scenario") -> str:
    """A scenario's skill follows from what it asks, or else from its shape."""
    if scenario.kind == KIND:
        exercise = cast("PartsScenario", scenario)
        return exercise.skill or next(_skills_needed(exercise))
    return _skill_of_one_question(cast("BayesScenario", scenario))


def _skills_needed(exercise: "PartsScenario") -> Iterator[str]:
    """Yield the skills that its notation calls for, the most telling first."""
    given = [node for statement in exercise.statements for node in terms.walk(statement)]
    asked = [node for ask in exercise.asks for node in terms.walk(ask)]
    for node in given:
        match node:
            case terms.Draw(distribution=drawn) if drawn.function in ("draw", "hypergeometric"):
                yield "draws"
            case terms.Draw(distribution=drawn) if drawn.function in ("binomial", "poisson"):
                yield "trials"
    for node in asked + given:
        match node:
            case terms.Expectation():
                yield "expected-cost"
            case terms.Arithmetic("/", terms.Probability(), terms.Probability()):
                yield "likelihood-ratios"
            case terms.Odds():
                yield "odds"
            case terms.Independent(given=None):
                yield "independence"
    if any(map(_has_condition, given)):
        yield "bayes" if any(map(_has_condition, asked)) else "total"
    yield "conditional" if any(map(_has_condition, asked)) else "events"


def _has_condition(node: terms.Term | terms.Statement) -> bool:
    if isinstance(node, terms.Draw):
        return node.condition is not None
    return isinstance(node, terms.Probability) and node.given is not None


def _skill_of_one_question(scenario: "BayesScenario") -> str:
    given = scenario.given
    if skill := QUESTION_TYPES[scenario.ask.kind].skill:
        return skill
    if given.total is not None:
        return "conditional"
    if len(given.observations) > 1 or given.observations[0].times != ONE:
        return "repeated"
    if len(scenario.hypotheses) > 2:
        return "many"
    return "bayes" if scenario.level == 1 or given.evidence is not None else "base-rates"
