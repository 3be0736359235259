"""Known wrong ways to work a problem, and the values they give."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from problems.model import Kind, Model, Row, add, combined, times

# Among very many hypotheses, some would match any answer by chance.
_MAX_HYPOTHESES_TO_SINGLE_OUT = 12


class Method(NamedTuple):
    slug: str
    value: Fraction
    hypothesis: int
    """The hypothesis that the mistake concerns."""


_Found = Iterator[tuple[str, Fraction | None] | tuple[str, Fraction | None, int]]


def wrong_methods(model: Model) -> list[Method]:
    """Return every method that gives a value for this model, the commonest mistakes first."""
    of = model.question.of
    found = (*_BY_KIND[model.question.kind](model), *_misused_observations(model))
    return [
        Method(entry[0], entry[1], entry[2] if len(entry) == 3 else of)
        for entry in found
        if entry[1] is not None and entry[1].numerator >= 0
    ]


def _ratio(top: Fraction, bottom: Fraction) -> Fraction | None:
    return top / bottom if bottom else None


def _is_simple(model: Model) -> bool:
    return len(model.priors) == 2 and len(model.observations) == 1


def _with(row: Row, index: int, value: Fraction) -> Row:
    return (*row[:index], value, *row[index + 1 :])


def _singled_out(model: Model) -> list[int]:
    if len(model.joints) > _MAX_HYPOTHESES_TO_SINGLE_OUT:
        return []
    return [index for index, joint in enumerate(model.joints) if joint]


def _left_out(model: Model) -> _Found:
    question = model.question
    for index in _singled_out(model):
        if question.kind is Kind.EVIDENCE or (index != question.of and len(model.joints) > 2):
            value = question.answer(_with(model.joints, index, Fraction(0)))
            yield "hypothesis-left-out", value, index


def _swapped(model: Model, index: int) -> Fraction | None:
    """The answer if this hypothesis's likelihood is taken for its complement."""
    joint = model.priors[index] - model.joints[index]
    return model.question.answer(_with(model.joints, index, joint))


def _posterior(model: Model) -> _Found:
    of, evidence = model.question.of, model.evidence
    prior, likelihood, joint = model.priors[of], model.likelihoods[of], model.joints[of]
    if 0 in model.likelihoods and len(model.priors) > 2:
        survivors = (
            p if rate else Fraction(0)
            for p, rate in zip(model.priors, model.likelihoods, strict=True)
        )
        yield "elimination-only", model.question.answer(tuple(survivors))
    yield "inverse", likelihood
    yield "ignored-prior", model.question.answer(model.likelihoods)
    yield "joint", joint
    yield "prior-only", prior
    yield "evidence-only", evidence
    yield "complement", 1 - model.key
    yield "prior-over-evidence", prior / evidence
    yield "odds-for-probability", _ratio(joint, evidence - joint)
    if _is_simple(model):
        other = 1 - of
        false_alarm = model.likelihoods[other]
        yield "likelihood-difference", likelihood - false_alarm, other
        yield "false-alarm-complement", 1 - false_alarm, other
        yield "unweighted-alternative", _ratio(joint, joint + false_alarm), other
        yield "swapped-error-rate", _swapped(model, other), other
    yield from _left_out(model)


def _evidence(model: Model) -> _Found:
    likelihood_sum = add(model.likelihoods)
    yield from _left_out(model)
    for index in _singled_out(model):
        yield "likelihood-only", model.likelihoods[index], index
    yield "unweighted-average", likelihood_sum / len(model.priors)
    yield "likelihood-sum", likelihood_sum
    yield "complement", 1 - model.key
    if _is_simple(model):
        for index in (0, 1):
            if model.likelihoods[index] != Fraction(1, 2):
                yield "swapped-error-rate", _swapped(model, index), index


def _joint(model: Model) -> _Found:
    of, evidence = model.question.of, model.evidence
    yield "likelihood-only", model.likelihoods[of]
    yield "posterior-for-joint", _ratio(model.key, evidence)
    yield "prior-only", model.priors[of]
    yield "evidence-only", evidence
    yield "assumed-independent", model.priors[of] * evidence
    yield "added-not-multiplied", model.priors[of] + model.likelihoods[of]


def _odds(model: Model) -> _Found:
    question = model.question
    prior, prior_odds = model.priors[question.of], question.answer(model.priors)
    yield "probability-for-odds", model.posteriors[question.of]
    yield "odds-reversed", _ratio(Fraction(1), model.key)
    yield "prior-only", prior_odds
    if prior_odds:
        likelihood_ratio = model.key / prior_odds
        yield "ignored-prior", likelihood_ratio
        yield "probability-times-ratio", prior * likelihood_ratio
    if _is_simple(model):
        yield "swapped-error-rate", _swapped(model, 1 - question.of), 1 - question.of
    yield from _left_out(model)


def _predictive(model: Model) -> _Found:
    question = model.question
    likeliest = model.joints.index(max(model.joints))
    yield "prediction-from-prior", question.answer(model.priors)
    yield "likeliest-only", question.next[likeliest], likeliest
    yield "posterior-for-prediction", model.posteriors[likeliest], likeliest
    yield "unweighted-average", add(question.next) / len(question.next)
    yield "ignored-prior", question.answer(model.likelihoods)
    yield "unscaled-prediction", add(times(model.joints, question.next))
    yield "complement", 1 - model.key


def _misused_observations(model: Model) -> _Found:
    if len(model.observations) < 2:
        return
    alone = model.alone or model.observations
    misread = {"last-observation-only": alone[-1]}
    if alone[0] != alone[-1]:
        misread["first-observation-only"] = alone[0]
    if alone != model.observations:
        misread["with-replacement"] = combined(alone)
    for slug, likelihoods in misread.items():
        yield slug, model.question.answer(times(model.priors, likelihoods))


_BY_KIND = {
    Kind.POSTERIOR: _posterior,
    Kind.EVIDENCE: _evidence,
    Kind.JOINT: _joint,
    Kind.ODDS: _odds,
    Kind.PREDICTIVE: _predictive,
}
