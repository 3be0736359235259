"""What the lab page shows. A round in play gives away neither its urn nor its later draws."""

from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from bayesquiz.lab.fit import Fit, Weight
from bayesquiz.lab.models import BALLS, Round
from problems.diagrams.charts import Chart, chart, series
from problems.notation import formatting
from problems.numerals import Sentence

_COLOURS = {"R": gettext_noop("red"), "B": gettext_noop("blue")}
_SCALE_END = 2.5
_NEAR = 0.2
_HEADINGS = {
    "evidence": gettext_noop(
        # xgettext:no-python-format
        "Weight on the evidence: {estimate:.2f} (95% interval {low:.2f} to {high:.2f})"
    ),
    "prior": gettext_noop(
        # xgettext:no-python-format
        "Weight on the prior: {estimate:.2f} (95% interval {low:.2f} to {high:.2f})"
    ),
}
_OWN_READINGS = {
    ("evidence", "near"): gettext_noop("Your answers weigh the evidence much as Bayes’ rule does."),
    ("evidence", "against"): gettext_noop(
        "Your answers go against the evidence: it moves them the wrong way."
    ),
    ("evidence", "none"): gettext_noop(
        "Your answers do not follow the evidence: it moves them little, or the wrong way."
    ),
    ("evidence", "under"): gettext_noop(
        "Your answers under-react to the evidence: it moves them less than it should."
    ),
    ("evidence", "over"): gettext_noop(
        "Your answers over-react to the evidence: it moves them more than it should."
    ),
    ("evidence", "unclear"): gettext_noop(
        "These rounds cannot tell the weight on the evidence from 1. More will sharpen it."
    ),
    ("prior", "near"): gettext_noop("Your answers weigh the prior much as Bayes’ rule does."),
    ("prior", "against"): gettext_noop(
        "Your answers go against the prior: it moves them the wrong way."
    ),
    ("prior", "none"): gettext_noop(
        "Your answers do not follow the prior: it moves them little, or the wrong way."
    ),
    ("prior", "under"): gettext_noop(
        "Your answers under-react to the prior: it moves them less than it should."
    ),
    ("prior", "over"): gettext_noop(
        "Your answers over-react to the prior: it moves them more than it should."
    ),
    ("prior", "unclear"): gettext_noop(
        "These rounds cannot tell the weight on the prior from 1. More will sharpen it."
    ),
}
_CLASS_READINGS = _OWN_READINGS | {
    ("evidence", "near"): gettext_noop(
        "The class’s answers weigh the evidence much as Bayes’ rule does."
    ),
    ("evidence", "against"): gettext_noop(
        "The class’s answers go against the evidence: it moves them the wrong way."
    ),
    ("evidence", "none"): gettext_noop(
        "The class’s answers do not follow the evidence: it moves them little, or the wrong way."
    ),
    ("evidence", "under"): gettext_noop(
        "The class’s answers under-react to the evidence: it moves them less than it should."
    ),
    ("evidence", "over"): gettext_noop(
        "The class’s answers over-react to the evidence: it moves them more than it should."
    ),
    ("prior", "near"): gettext_noop(
        "The class’s answers weigh the prior much as Bayes’ rule does."
    ),
    ("prior", "against"): gettext_noop(
        "The class’s answers go against the prior: it moves them the wrong way."
    ),
    ("prior", "none"): gettext_noop(
        "The class’s answers do not follow the prior: it moves them little, or the wrong way."
    ),
    ("prior", "under"): gettext_noop(
        "The class’s answers under-react to the prior: it moves them less than it should."
    ),
    ("prior", "over"): gettext_noop(
        "The class’s answers over-react to the prior: it moves them more than it should."
    ),
}


class Row(NamedTuple):
    colour: str
    stated: int
    exact: str


@dataclass(frozen=True, slots=True)
class RoundView:
    id: int
    prior: int
    urns: list[tuple[str, int, int]]
    draws: list[str]
    latest_belief: int
    shared: bool
    urn: str = ""
    rows: list[Row] | None = None
    chart: Chart | None = None


class WeightView(NamedTuple):
    heading: str
    reading: str
    places: tuple[str, ...]
    """The low end, the estimate and the high end, along a scale that holds the estimate."""
    ticks: list[tuple[str, str]]
    """The place and label of the scale's start, of 1, and of its end."""


def view_of(round: Round, beliefs: list[int]) -> RoundView:
    draws = [_COLOURS[letter] for letter in round.draws[: len(beliefs) + 1]]
    urns = [
        (name, red, BALLS - red) for name, red in (("A", round.red_in_a), ("B", round.red_in_b))
    ]
    stated = [round.prior_percent, *beliefs]
    in_play = (round.pk, round.prior_percent, urns, draws, stated[-1], bool(round.shared_with))
    if len(beliefs) < len(round.draws):
        return RoundView(*in_play)
    exact = [round.exact_belief(seen) for seen in range(len(stated))]
    places = [seen / len(beliefs) for seen in range(len(stated))]
    yours = list(zip(places, (percent / 100 for percent in stated), strict=True))
    picture = chart(
        [
            series(_("Bayes’ rule"), "dashed", zip(places, map(float, exact), strict=True)),
            series(_("You"), "solid", yours, yours[1:]),
        ],
        across=_("Draws"),
        up=_("Chance of urn A"),
        across_ticks=list(zip(places, [_("start"), *map(_, draws)], strict=True)),
        description=_("Your beliefs beside the exact ones. The table below has the figures."),
    )
    rows = list(map(Row, draws, beliefs, map(formatting.rough_percent, exact[1:])))
    return RoundView(*in_play, round.urn, rows, picture)


def weight_views(fit: Fit | None, of_class: bool = False) -> list[WeightView]:
    weights = {"evidence": fit.evidence, "prior": fit.prior} if fit else {}
    return [weight_view(subject, weight, of_class) for subject, weight in weights.items()]


def _finding(weight: Weight) -> str:
    if weight.low >= 1 - _NEAR and weight.high <= 1 + _NEAR:
        return "near"
    if weight.high < 0:
        return "against"
    if weight.high < 1:
        return "none" if weight.estimate <= 0 else "under"
    return "over" if weight.low > 1 else "unclear"


def weight_view(subject: str, weight: Weight, of_class: bool = False) -> WeightView:
    readings = _CLASS_READINGS if of_class else _OWN_READINGS
    start = min(0, floor(weight.estimate))
    end = max(_SCALE_END, ceil(weight.estimate))

    def place(value: float) -> str:
        return f"{100 * min(max((value - start) / (end - start), 0), 1):.1f}%"

    return WeightView(
        Sentence(_(_HEADINGS[subject])).format_map(weight._asdict()),
        _(readings[subject, _finding(weight)]),
        tuple(map(place, (weight.low, weight.estimate, weight.high))),
        [(place(tick), formatting.local(f"{tick:g}")) for tick in (start, 1, end)],
    )
