"""Complete a model from the figures that are given: rates, head counts or a marginal."""

from collections.abc import Sequence
from fractions import Fraction

from problems.messages import define
from problems.model import ImpossibleError
from problems.model.table import Row, add, times
from problems.notation import formatting

Partial = Sequence[Fraction | None]
"""A figure for each hypothesis, with None where one is left out."""


_more_than_whole = define(
    "impossible.more-than-whole", "The hypotheses add up to more than the whole."
)
_count_not_whole = define("impossible.count-not-whole", "A head count is not a whole number.")
_empty_group = define("impossible.empty-group", "Every group needs at least one case.")
_part_exceeds_group = define(
    "impossible.part-exceeds-group", "A group of {size} cannot have {part} with the evidence."
)
_evidence_too_rare = define(
    "impossible.evidence-too-rare",
    "The evidence cannot have an overall probability of {stated}. The prior times "
    "the likelihood already accounts for {floor} of all cases, and a part cannot "
    "be more than the whole.",
)
_evidence_too_common = define(
    "impossible.evidence-too-common",
    "The evidence cannot have an overall probability of {stated}. Even if it "
    "appeared in every other case, it would come to only {ceiling}.",
)


def shares(stated: Partial, whole: Fraction = Fraction(1)) -> Row:
    """Return each hypothesis's part of the whole. Those left out share the remainder equally."""
    known = [figure for figure in stated if figure is not None]
    if len(known) == len(stated):
        return tuple(known)
    rest = (whole - add(known)) / (len(stated) - len(known))
    if rest.numerator < 0:
        raise ImpossibleError(_more_than_whole())
    return tuple([rest if figure is None else figure for figure in stated])


def from_counts(
    total: Fraction, groups: Partial, with_evidence: Partial, overall: Fraction | None
) -> tuple[Row, Row]:
    """Return the priors and the likelihoods that head counts imply."""
    if any(n.denominator != 1 for n in (total, overall, *groups, *with_evidence) if n is not None):
        raise ImpossibleError(_count_not_whole())
    sizes = shares(groups, total)
    if min(*sizes, total) <= 0:
        raise ImpossibleError(_empty_group())
    pairs = list(zip(shares(with_evidence, overall or Fraction(0)), sizes, strict=True))
    for part, size in pairs:
        if part > size:
            raise ImpossibleError(_part_exceeds_group(size=str(size), part=str(part)))
    return tuple(size / total for size in sizes), tuple(part / size for part, size in pairs)


def from_marginal(priors: Row, likelihoods: Partial, overall: Fraction) -> Row:
    """Return the likelihoods, with the one left out set so that the evidence comes to `overall`."""
    missing = likelihoods.index(None)
    known = tuple(Fraction(0) if rate is None else rate for rate in likelihoods)
    least = add(times(priors, known))
    most = least + priors[missing]
    stated, floor, ceiling = map(formatting.percent, (overall, least, most))
    if overall < least:
        raise ImpossibleError(_evidence_too_rare(stated=stated, floor=floor))
    if overall > most:
        raise ImpossibleError(_evidence_too_common(stated=stated, ceiling=ceiling))
    rate = (overall - least) / priors[missing] if priors[missing] else Fraction(0)
    return (*known[:missing], rate, *known[missing + 1 :])
