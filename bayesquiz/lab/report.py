"""What the lab page shows. A round in play gives away neither its urn nor its later draws."""

from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

from bayesquiz.lab.fit import Fit, Weight
from bayesquiz.lab.models import BALLS, Round
from problems.diagrams.charts import Chart, chart, series
from problems.notation import formatting

_COLOURS = {"R": "red", "B": "blue"}
_SCALE_END = 2.5
_NEAR = 0.2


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
    subject: str
    figures: str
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
            series("Bayes’ rule", "dashed", zip(places, map(float, exact), strict=True)),
            series("You", "solid", yours, yours[1:]),
        ],
        across="Draws",
        up="Chance of urn A",
        across_ticks=list(zip(places, ["start", *draws], strict=True)),
        description="Your beliefs beside the exact ones. The table below has the figures.",
    )
    rows = list(map(Row, draws, beliefs, map(formatting.rough_percent, exact[1:])))
    return RoundView(*in_play, round.urn, rows, picture)


def weight_views(fit: Fit | None, who: str = "Your answers") -> list[WeightView]:
    return (
        [weight_view("the evidence", fit.evidence, who), weight_view("the prior", fit.prior, who)]
        if fit
        else []
    )


def weight_view(subject: str, weight: Weight, who: str = "Your answers") -> WeightView:
    if weight.low >= 1 - _NEAR and weight.high <= 1 + _NEAR:
        reading = f"{who} weigh {subject} much as Bayes’ rule does."
    elif weight.high < 0:
        reading = f"{who} go against {subject}: it moves them the wrong way."
    elif weight.high < 1 and weight.estimate <= 0:
        reading = f"{who} do not follow {subject}: it moves them little, or the wrong way."
    elif weight.high < 1:
        reading = f"{who} under-react to {subject}: it moves them less than it should."
    elif weight.low > 1:
        reading = f"{who} over-react to {subject}: it moves them more than it should."
    else:
        reading = f"These rounds cannot tell the weight on {subject} from 1. More will sharpen it."
    start = min(0, floor(weight.estimate))
    end = max(_SCALE_END, ceil(weight.estimate))

    def place(value: float) -> str:
        return f"{100 * min(max((value - start) / (end - start), 0), 1):.1f}%"

    return WeightView(
        subject,
        f"{weight.estimate:.2f} (95% interval {weight.low:.2f} to {weight.high:.2f})",
        reading,
        tuple(map(place, (weight.low, weight.estimate, weight.high))),
        [(place(tick), f"{tick:g}") for tick in (start, 1, end)],
    )
