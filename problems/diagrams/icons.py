"""Icon arrays. A shape is a hypothesis, and it is filled where the case shows the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from problems.messages import gettext
from problems.notation import formatting
from problems.notation.formatting import sentence
from problems.problem import Problem

CELL = 10
_FEW, _MANY = 100, 1000
_MOST_IN_A_NARROW_ARRAY = 400


class Run(NamedTuple):
    hypothesis: int
    filled: bool
    path: str
    """SVG path data that covers the run's cells."""
    label: str
    amount: str


@dataclass(frozen=True, slots=True)
class IconArray:
    title: str
    width: int
    height: int
    runs: list[Run]
    scale: str
    """How many cases an icon stands for, if that is more than one."""


class _Part(NamedTuple):
    hypothesis: int
    filled: bool
    share: Fraction
    label: str


def icon_arrays(problem: Problem, population: int | None = None) -> list[IconArray]:
    """Return all the cases, unless a part is too rare to see, and then those with the evidence.

    The keys count the same population as the table, however few icons there is room for.
    """
    model, words = problem.model, problem.wording
    seen, unseen, kept = [], [], []
    for index, event in enumerate(words.hypotheses):
        label, joint = sentence(event.label), model.joints[index]
        seen.append(_Part(index, True, joint, f"{label}, {words.evidence.label}"))
        rest = model.priors[index] - joint
        unseen.append(_Part(index, False, rest, f"{label}, {words.no_evidence}"))
        kept.append(_Part(index, True, joint / model.evidence, label))
    if not population:
        arrays = [
            _array(words.say(title, number=size), parts, size, size)
            for title, parts, size in (
                (gettext("Out of every {number:,} {cases}"), seen + unseen, _size(seen)),
                (
                    gettext("Out of every {number:,} {cases} who {evidence_plural}"),
                    kept,
                    _size(kept),
                ),
            )
        ]
    else:
        count = int(population * model.evidence)
        arrays = [
            _array(title, parts, cases, cases if cases <= _MANY else size)
            for title, parts, cases, size in (
                (
                    gettext("Out of {number:,} {cases}").format(
                        number=population, cases=words.cases
                    ),
                    seen + unseen,
                    population,
                    _size(seen),
                ),
                (
                    words.say(
                        gettext("Only the {cases} who {evidence_plural}: {number:,} in all"),
                        number=count,
                    ),
                    kept,
                    count,
                    _size(kept),
                ),
            )
        ]
    return arrays if _rarest(seen) * _MANY >= 1 else arrays[1:]


def _rarest(parts: Sequence[_Part]) -> Fraction:
    return min(part.share for part in parts if part.share)


def _size(parts: Sequence[_Part]) -> int:
    return _FEW if _rarest(parts) * _FEW >= 1 else _MANY


def _array(title: str, parts: Sequence[_Part], cases: int, size: int) -> IconArray:
    """Draw so many cases with `size` icons."""
    exact = [part.share * size for part in parts]
    counts = [int(amount) for amount in exact]
    by_remainder = sorted(range(len(parts)), key=lambda index: counts[index] - exact[index])
    for index in by_remainder[: size - sum(counts)]:
        counts[index] += 1
    columns = 20 if size <= _MOST_IN_A_NARROW_ARRAY else 40
    runs = []
    for index, (part, count) in enumerate(zip(parts, counts, strict=True)):
        path = _cells(sum(counts[:index]), count, columns)
        amount = _amount(part.share * cases, count if cases == size else round(part.share * cases))
        runs.append(Run(part.hypothesis, part.filled, path, part.label, amount))
    each = Fraction(cases, size)
    scale = "" if each == 1 else formatting.rough(each)
    return IconArray(title, columns * CELL, -(-size // columns) * CELL, runs, scale)


def _amount(exact: Fraction, rounded: int) -> str:
    if exact == rounded:
        return formatting.whole(rounded)
    return (
        gettext("fewer than 1") if exact < 1 else gettext("about {number:,}").format(number=rounded)
    )


def _cells(first: int, count: int, columns: int) -> str:
    path, end = "", first + count
    while first < end:
        row, column = divmod(first, columns)
        rows = (end - first) // columns if column == 0 else 0
        across = columns if rows else min(columns - column, end - first)
        down = rows or 1
        path += f"M{column * CELL} {row * CELL}h{across * CELL}v{down * CELL}h-{across * CELL}z"
        first += across * down
    return path
