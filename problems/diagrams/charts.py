"""Line and scatter charts with a probability up the side."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from problems.messages import gettext
from problems.model.table import Model
from problems.notation import formatting

LEFT, RIGHT, TOP, BOTTOM = 44, 340, 12, 192
Point = tuple[float, float]
"""Across and up, each from 0 to 1."""


class Series(NamedTuple):
    name: str
    style: str
    """"solid", "dashed" or "none", so that no series depends on colour."""
    line: str
    marks: list[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Chart:
    across: str
    up: str
    across_ticks: list[tuple[str, str]]
    up_ticks: list[tuple[str, str]]
    series: list[Series]
    description: str


def _x(across: float) -> str:
    return f"{LEFT + across * (RIGHT - LEFT):.1f}"


def _y(up: float) -> str:
    return f"{BOTTOM - up * (BOTTOM - TOP):.1f}"


def series(
    name: str, style: str, line: Iterable[Point] = (), marks: Iterable[Point] = ()
) -> Series:
    points = " ".join(f"{_x(across)},{_y(up)}" for across, up in line)
    return Series(name, style, points, [(_x(across), _y(up)) for across, up in marks])


def chart(
    lines: list[Series],
    *,
    across: str,
    up: str,
    description: str,
    across_ticks: list[tuple[float, str]] | None = None,
    up_ticks: list[tuple[float, str]] | None = None,
) -> Chart:
    percents = [(n / 4, formatting.percent(Fraction(n, 4))) for n in range(5)]
    xs = [(_x(place), label) for place, label in across_ticks or percents]
    ys = [(_y(place), label) for place, label in up_ticks or percents]
    return Chart(across, up, xs, ys, lines, description)


def posterior_against_prior(model: Model, of: int) -> Chart | None:
    """Vary one prior while the others keep their proportions."""
    prior, hit = model.priors[of], model.likelihoods[of]
    if prior == 1:
        return None
    other = (model.evidence - model.joints[of]) / (1 - prior)

    def posterior(share: Fraction) -> Fraction:
        return share * hit / (share * hit + (1 - share) * other)

    # Strong evidence bends the curve sharply at one end, so the ends are sampled closely.
    ends = [Fraction(1, 2**power) for power in range(5, 16)]
    shares = sorted([*ends, *(Fraction(n, 40) for n in range(1, 40)), *(1 - end for end in ends)])
    description = gettext(
        # xgettext:no-python-format
        "A plot of posterior against prior. With this evidence, a prior of 1% gives {at_1}, "
        "a prior of 10% gives {at_10}, a prior of 50% gives {at_50}, a prior of 90% gives {at_90}."
    ).format_map(
        {f"at_{n}": formatting.rough_percent(posterior(Fraction(n, 100))) for n in (1, 10, 50, 90)}
    )
    curve = [(float(share), float(posterior(share))) for share in shares]
    return chart(
        [
            series(gettext("With no evidence"), "dashed", [(0, 0), (1, 1)]),
            series(gettext("With this evidence"), "solid", curve),
            series(
                gettext("These figures"),
                "none",
                marks=[(float(prior), float(model.posteriors[of]))],
            ),
        ],
        across=gettext("Prior"),
        up=gettext("Posterior"),
        description=description,
    )
