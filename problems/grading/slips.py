"""The wrong values that each kind of step invites."""

from fractions import Fraction

from problems.grading.methods import Method
from problems.model import Model, add, combined


def for_prior(model: Model, index: int) -> list[Method]:
    return [Method("complement", 1 - model.priors[index], index), *_other_figures(model, index)]


def for_likelihood(model: Model, index: int) -> list[Method]:
    likelihood = model.likelihoods[index]
    found = []
    if len(model.observations) > 1:
        alone = model.alone or model.observations
        found += [
            ("with-replacement", combined(alone)[index]),
            ("last-observation-only", alone[-1][index]),
            ("first-observation-only", alone[0][index]),
            ("added-not-multiplied", add(row[index] for row in model.observations)),
        ]
    found += [("swapped-error-rate", 1 - likelihood), ("joint-for-likelihood", model.joints[index])]
    if likelihood < 1:
        found.append(("part-over-part", likelihood / (1 - likelihood)))
    return [*(Method(slug, value, index) for slug, value in found), *_other_figures(model, index)]


def for_overall_rate(model: Model) -> list[Method]:
    return [Method("complement", 1 - model.evidence, 0), *_other_figures(model, 0)]


def _other_figures(model: Model, index: int) -> list[Method]:
    return [Method("wrong-figure", value, index) for value in (*model.priors, *model.likelihoods)]


def for_group(model: Model, index: int, scale: int) -> list[Method]:
    rates = (*model.priors, *model.likelihoods)
    return [
        Method("complement", scale * (1 - model.priors[index]), index),
        *(Method("wrong-rate", scale * rate, index) for rate in rates),
    ]


def for_joint(model: Model, index: int, scale: int) -> list[Method]:
    group, likelihood = scale * model.priors[index], model.likelihoods[index]
    shares = (Fraction(1), *model.priors)
    return [
        Method("whole-group", group, index),
        Method("swapped-error-rate", group * (1 - likelihood), index),
        *(Method("wrong-group", scale * share * likelihood, index) for share in shares),
        *(Method("wrong-rate", group * rate, index) for rate in model.likelihoods),
    ]


def for_next(model: Model, index: int, scale: int) -> list[Method]:
    rate = model.question.next[index]
    return [
        Method("prediction-from-prior", scale * model.priors[index] * rate, index),
        *(
            Method("wrong-rate", scale * model.joints[index] * r, index)
            for r in model.question.next
        ),
    ]


def for_sum(parts: dict[int, Fraction]) -> list[Method]:
    whole = add(parts.values())
    return [Method("hypothesis-left-out", whole - part, index) for index, part in parts.items()]
