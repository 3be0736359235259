"""The lessons, in order. Each tells a scenario from the bank with figures the reader can move."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from django.utils.translation import gettext_noop

from problems import bank
from problems.exercise import PartProblem
from problems.notation import digits, formatting
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, read
from problems.problem import Problem
from problems.scenario.generation import illustrate


class Slider(NamedTuple):
    parameter: str
    label: str
    lowest: str
    highest: str
    step: str
    value: str
    unit: str = "%"

    def set_to(self, text: str) -> "Slider":
        """Move to the value if it is one of this slider's stops."""
        with suppress(UnreadableError):
            value, lowest = read(text, AnswerFormat.ODDS).value, Fraction(self.lowest)
            on_a_stop = (value - lowest) % Fraction(self.step) == 0
            if on_a_stop and lowest <= value <= Fraction(self.highest):
                return self._replace(value=digits.ungrouped(value))
        return self

    @property
    def shown_unit(self) -> str:
        return formatting.local(f"0{self.unit}").removeprefix("0")

    @property
    def exact(self) -> Fraction:
        return Fraction(self.value) / (100 if self.unit else 1)


class Example(NamedTuple):
    """What a lesson shows of a scenario with parts, in the notation."""

    pictured: str
    figures: Mapping[str, str]
    """By the name that the page uses. `{name}` is the value of a slider."""


class Aside(NamedTuple):
    """A second example, whose figures do not move."""

    scenario: str
    fixed: Mapping[str, Fraction]
    example: Example


class Lesson(NamedTuple):
    title: str
    summary: str
    scenario: str
    sliders: list[Slider]
    practice: str
    """The scenario of the problem to try."""
    fixed: Mapping[str, Fraction] = {}
    example: Example | None = None
    aside: Aside | None = None

    def values_with(self, sliders: list[Slider]) -> dict[str, Fraction]:
        return {slider.parameter: slider.exact for slider in sliders} | dict(self.fixed)

    def problem_with(self, sliders: list[Slider]) -> Problem | PartProblem:
        return illustrate(bank.scenarios()[self.scenario], self.values_with(sliders))


def _count(parameter: str, label: str, lowest: int, highest: int, value: int) -> Slider:
    return Slider(parameter, label, str(lowest), str(highest), "1", str(value), unit="")


def _rate(parameter: str, label: str, value: int, lowest: int = 5, highest: int = 95) -> Slider:
    return Slider(parameter, label, str(lowest), str(highest), "1", str(value))


_TEST = [
    _rate("hit", gettext_noop("Positive, among those with the condition"), 90, 50, 99),
    _rate("false_alarm", gettext_noop("Positive, among those without it"), 10, 1, 50),
]

LESSONS = {
    "and-or-not": Lesson(
        gettext_noop("And, or and not"),
        gettext_noop("How to combine events without counting any case twice."),
        "one-or-the-other",
        [
            _rate("first", gettext_noop("Use the pool"), 45, 25, 50),
            _rate("second", gettext_noop("Use the sauna"), 30, 25, 50),
            _rate("both", gettext_noop("Use both"), 10, 0, 25),
        ],
        practice="one-or-the-other",
        example=Example(
            "P(A or B)",
            {
                "sum": "P(A) + P(B)",
                "both": "P(A and B)",
                "either": "P(A or B)",
                "neither": "P(not A and not B)",
            },
        ),
        aside=Aside(
            "out-of-the-dungeon",
            {"sides": Fraction(6), "other": Fraction(6), "target": Fraction(10)},
            Example(
                "P(high or double)",
                {
                    "double": "36 * P(double)",
                    "high": "36 * P(high)",
                    "both": "36 * P(high and double)",
                    "either": "36 * P(high or double)",
                },
            ),
        ),
    ),
    "conditional-probability": Lesson(
        gettext_noop("Conditional probability and the product rule"),
        gettext_noop("What “given” means, and how to find the chance of one thing and another."),
        "travel-survey",
        [
            _count("bus_late", gettext_noop("Bus, late"), 2, 60, 12),
            _count("bus_fine", gettext_noop("Bus, on time"), 2, 100, 28),
            _count("walk_late", gettext_noop("Walked, late"), 2, 60, 6),
            _count("walk_fine", gettext_noop("Walked, on time"), 2, 100, 54),
        ],
        practice="party-guests",
    ),
    "independence": Lesson(
        gettext_noop("Independence"),
        gettext_noop("When one event tells you nothing about another, and how to check."),
        "listening-habits",
        [
            Slider("podcasts", gettext_noop("Listen to podcasts"), "30", "50", "10", "50"),
            Slider("offline", gettext_noop("Save music"), "30", "50", "10", "40"),
            _rate("both", gettext_noop("Do both"), 28, 0, 30),
        ],
        practice="listening-habits",
        example=Example(
            "P(podcasts and offline)",
            {
                "product": "P(podcasts) * P(offline)",
                "both": "P(podcasts and offline)",
                "overall": "P(offline)",
                "among": "P(offline | podcasts)",
                "independent": "independent(podcasts, offline)",
                "exclusive": "exclusive(podcasts, offline)",
            },
        ),
    ),
    "draws-and-trials": Lesson(
        gettext_noop("Draws and repeated trials"),
        gettext_noop("Multiply along a path, add the paths, and remember the other orders."),
        "three-dumplings",
        [
            _count("spicy", gettext_noop("Spicy dumplings"), 3, 12, 3),
            _count("mild", gettext_noop("Mild dumplings"), 3, 20, 7),
        ],
        practice="two-in-the-dark",
        example=Example(
            "P(count(spicy) = 1)",
            {
                "path": "P(first = spicy and second = mild and third = mild)",
                "one": "P(count(spicy) = 1)",
                "replaced": "3 * P(first = spicy) * P(first = mild)^2",
                "none": "P(count(spicy) = 0)",
                "some": "P(count(spicy) >= 1)",
            },
        ),
    ),
    "bayes-rule": Lesson(
        gettext_noop("Where Bayes’ rule comes from"),
        gettext_noop("Count the same cases in two orders, and the rule falls out."),
        "recession-warning",
        [
            _rate("prior", gettext_noop("Years with a recession"), 20),
            _rate("hit", gettext_noop("Warning before a recession"), 80),
            _rate("false_alarm", gettext_noop("Warning before another year"), 10),
        ],
        practice="two-boxes",
    ),
    "total-probability": Lesson(
        gettext_noop("Total probability"),
        gettext_noop("Add up every way that the evidence could come about."),
        "overall-faults",
        [
            _rate("share_a", gettext_noop("Machine A’s share"), 50, 5, 55),
            _rate("share_b", gettext_noop("Machine B’s share"), 30, 5, 40),
            _rate("fault_a", gettext_noop("Underfilled by A"), 10, 1, 60),
            _rate("fault_b", gettext_noop("Underfilled by B"), 20, 1, 60),
            _rate("fault_c", gettext_noop("Underfilled by C"), 45, 1, 60),
        ],
        practice="positive-rate",
    ),
    "the-terms": Lesson(
        gettext_noop("The terms"),
        gettext_noop("Prior, likelihood, evidence and posterior, and their names in medicine."),
        "clinic-test",
        [_rate("prevalence", gettext_noop("People with the condition"), 20), *_TEST],
        practice="test-leaflet",
    ),
    "base-rates": Lesson(
        gettext_noop("Base rates and tests"),
        gettext_noop("Why a good test for a rare condition gives mostly false alarms."),
        "clinic-test",
        [
            Slider(
                "prevalence", gettext_noop("People with the condition"), "0.1", "30", "0.1", "1"
            ),
            *_TEST,
        ],
        practice="screening",
    ),
    "many-hypotheses": Lesson(
        gettext_noop("Many hypotheses"),
        gettext_noop("One small table handles any number of possibilities."),
        "three-outlooks",
        [
            _rate("recession", gettext_noop("Chance of a recession"), 20, 5, 45),
            _rate("slow", gettext_noop("Chance of a slowdown"), 30, 5, 50),
            _rate("fall_recession", gettext_noop("Orders fall in a recession"), 80),
            _rate("fall_slow", gettext_noop("Orders fall in a slowdown"), 40),
            _rate("fall_boom", gettext_noop("Orders fall in a boom"), 10),
        ],
        practice="which-press",
    ),
    "odds-and-repeated-evidence": Lesson(
        gettext_noop("Odds and repeated evidence"),
        gettext_noop("In odds, each new observation is one multiplication."),
        "put-back",
        [
            _rate("prior", gettext_noop("Chance of urn A"), 20),
            _count("red_a", gettext_noop("Red balls in urn A"), 1, 9, 8),
            _count("red_b", gettext_noop("Red balls in urn B"), 1, 9, 4),
            _count("reds", gettext_noop("Reds drawn"), 1, 5, 3),
            _count("blues", gettext_noop("Blues drawn"), 1, 4, 1),
        ],
        practice="second-test",
    ),
    "medical-tests": Lesson(
        gettext_noop("Measuring a medical test"),
        gettext_noop("Predictive values, likelihood ratios and tests in series."),
        "planning-a-screening-day",
        [
            _rate("prevalence", gettext_noop("Prevalence"), 10, 1, 60),
            _rate("sensitivity", gettext_noop("Sensitivity"), 80, 50, 99),
            _rate("specificity", gettext_noop("Specificity"), 90, 50, 99),
        ],
        practice="how-good-is-the-test",
        fixed={"everyone": Fraction(10_000)},
        example=Example(
            "P(ill | positive)",
            {
                "everyone": "N(all)",
                "found": "N(ill and positive)",
                "missed": "N(ill and not positive)",
                "false_alarms": "N(not ill and positive)",
                "cleared": "N(not ill and not positive)",
                "positive_value": "P(ill | positive)",
                "negative_value": "P(not ill | not positive)",
                "accuracy": "P(ill and positive) + P(not ill and not positive)",
                "positive_ratio": "P(positive | ill) / P(positive | not ill)",
                "negative_ratio": "P(not positive | ill) / P(not positive | not ill)",
                "odds_before": "odds(ill)",
                "odds_after": "odds(ill | positive)",
            },
        ),
    ),
    "expected-cost": Lesson(
        gettext_noop("Deciding by expected cost"),
        gettext_noop("Weigh each cost by its probability, and see when it pays to act."),
        "stop-the-machine",
        [
            _rate("worn", gettext_noop("Mornings with a worn bearing"), 10, 1, 30),
            _rate("false_alarm", gettext_noop("Alarm, when it is not worn"), 15, 1, 40),
            Slider("damage", gettext_noop("Damage, in euros"), "1000", "5000", "100", "2000", ""),
            Slider("service", gettext_noop("Stopping, in euros"), "100", "1000", "50", "500", ""),
        ],
        practice="insure-or-not",
        fixed={"hit": Fraction(9, 10)},
        example=Example(
            "P(worn | alarm)",
            {
                "worn": "P(worn | alarm)",
                "running": "E(loss | alarm)",
                "stopping": "{service}",
                "saving": "E(loss | alarm) - {service}",
                "threshold": "{service} / {damage}",
            },
        ),
    ),
    "prosecutors-fallacy": Lesson(
        gettext_noop("The prosecutor’s fallacy"),
        gettext_noop("“Unlikely if innocent” does not mean “unlikely to be innocent”."),
        "matching-trace",
        [
            Slider(
                "others",
                gettext_noop("Innocent adults on the island"),
                "1000",
                "50000",
                "1000",
                "9000",
                "",
            )
        ],
        practice="jury-verdict",
        fixed={"match": Fraction(1, 1000)},
    ),
    "bayes-and-laplace": Lesson(
        gettext_noop("Bayes and Laplace"),
        gettext_noop("The problem that started it all, and how to predict what comes next."),
        "bayes-table",
        [
            _count("left", gettext_noop("Balls on the left"), 1, 6, 3),
            _count("right", gettext_noop("Balls on the right"), 0, 6, 1),
        ],
        practice="next-toss",
    ),
}
