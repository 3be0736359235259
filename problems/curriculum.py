"""The skills that mastery is tracked for, and the bank's families in the order to meet them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from problems.messages import gettext as _
from problems.messages import gettext_noop
from problems.notation.expressions import ONE
from problems.questions import QUESTION_TYPES

if TYPE_CHECKING:
    from problems.scenario.schema import Scenario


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
    "product": Skill(gettext_noop("The product rule"), "conditional-probability", ("conditional",)),
    "total": Skill(gettext_noop("Total probability"), "total-probability", ("product",)),
    "bayes": Skill(gettext_noop("Bayes’ rule"), "bayes-rule", ("total",)),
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
}

OWN = "own"
"""The family of every scenario that is not in the bank."""

FAMILIES = {
    "tables": Family(
        gettext_noop("Two-way tables"),
        gettext_noop("Read conditional probabilities straight from counts."),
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
}


def family_name(slug: str) -> str:
    """Return the name to show, also for a family that has since left the bank."""
    if slug == OWN:
        return _("Teachers’ own problems")
    return FAMILIES[slug].name if slug in FAMILIES else slug


def skill_of(scenario: "Scenario") -> str:
    """A scenario's skill follows from what it asks, or else from its shape."""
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
