"""Pictures in which size is probability: the area diagram, and belief after each observation.

Each hypothesis has a pattern, numbered by its position, so that none depends on colour.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from problems.messages import gettext
from problems.model.table import add, times
from problems.notation import formatting
from problems.notation.formatting import sentence
from problems.problem import Problem

WIDTH, AREA_HEIGHT = 340, 200
_THINNEST = 3
_SLIVER = Fraction(1, 100)


class Piece(NamedTuple):
    hypothesis: int
    x: int
    width: int
    label: str
    amount: str


@dataclass(frozen=True, slots=True)
class Bar:
    title: str
    pieces: list[Piece]
    widened: bool
    """Whether a sliver is drawn larger than it is, so that it can be seen."""


class Column(NamedTuple):
    hypothesis: int
    label: str
    prior: str
    rate: str
    x: str
    y: str
    width: str
    height: str


@dataclass(frozen=True, slots=True)
class Area:
    columns: list[Column]
    posterior: Bar
    has_sliver: bool
    """Areas are always to scale: widening a sliver would make it look as large as its rival."""


def _spans(shares: Sequence[Fraction], length: int) -> tuple[list[int], bool]:
    sizes = [max(round(share * length), _THINNEST) if share else 0 for share in shares]
    sizes[sizes.index(max(sizes))] += length - sum(sizes)
    return sizes, any(0 < share * length < _THINNEST - 1 for share in shares)


def _bar(problem: Problem, title: str, shares: Sequence[Fraction]) -> Bar:
    widths, widened = _spans(shares, WIDTH)
    labels = (sentence(event.label) for event in problem.wording.hypotheses)
    pieces = [
        Piece(
            index,
            sum(widths[:index]),
            widths[index],
            label,
            formatting.rough_percent(shares[index]),
        )
        for index, label in enumerate(labels)
    ]
    return Bar(title, pieces, widened)


def area(problem: Problem) -> Area:
    """Columns as wide as the priors, shaded as high as the likelihoods."""
    model, words = problem.model, problem.wording
    columns = []
    for index, (prior, rate) in enumerate(zip(model.priors, model.likelihoods, strict=True)):
        left = add(model.priors[:index])
        box = (left * WIDTH, (1 - rate) * AREA_HEIGHT, prior * WIDTH, rate * AREA_HEIGHT)
        figures = (
            *map(formatting.rough_percent, (prior, rate)),
            *(f"{float(side):.2f}" for side in box),
        )
        columns.append(Column(index, sentence(words.hypotheses[index].label), *figures))
    posterior = _bar(
        problem,
        words.say(gettext("The shading alone: the {cases} who {evidence_plural}")),
        model.posteriors,
    )
    return Area(
        columns,
        posterior,
        any(0 < share < _SLIVER for share in (*model.priors, *model.likelihoods)),
    )


def beliefs(problem: Problem) -> list[Bar]:
    model, labels = problem.model, problem.wording.observations
    weights = model.priors
    bars = [_bar(problem, gettext("Before"), weights)]
    for index, observation in enumerate(model.observations):
        weights = times(weights, observation)
        whole = add(weights)
        label = labels[index] if index < len(labels) else ""
        if len(model.observations) == 1:
            title = gettext("After: {label}").format(label=label or problem.wording.evidence.label)
        elif label:
            title = gettext("After observation {number}: {label}").format(
                number=index + 1, label=label
            )
        else:
            title = gettext("After observation {number}").format(number=index + 1)
        bars.append(_bar(problem, title, [weight / whole for weight in weights]))
    return bars
