"""People who work a problem on paper, writing down a few digits at each step.

They use none of the code that grades them.
"""

from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from math import prod

from problems.notation.expressions import evaluate


def rounded(value, digits):
    return Context(prec=digits, rounding=ROUND_HALF_UP).divide(*value.as_integer_ratio())


def typed(value, digits):
    return f"{rounded(value, digits):.{digits - 1}e}"


def pencil(digits):
    return lambda value: Fraction(rounded(Fraction(value), digits))


def answer(question, joints, write):
    """The last step of most routes."""
    kind, of = question.type, question.ask.of
    if kind == "joint":
        return joints[of]
    joints = list(map(write, joints))
    if kind == "evidence":
        return sum(joints)
    total = write(sum(joints))
    if kind == "odds":
        return joints[of] / write(sum(joints) - joints[of])
    if kind == "posterior":
        return joints[of] / total
    forecasts = zip(joints, question.model.next, strict=True)
    return sum(write(write(joint / total) * write(rate)) for joint, rate in forecasts)


def by_formula(question, write):
    model = question.model
    columns = zip(model.priors, *model.observations, strict=True)
    return answer(question, [prod(column) for column in columns], write)


def by_tree(question, write):
    *earlier, last = question.model.observations
    paths = list(map(write, question.model.priors))
    for row in earlier:
        paths = [write(path * write(rate)) for path, rate in zip(paths, row, strict=True)]
    return answer(question, [p * write(rate) for p, rate in zip(paths, last, strict=True)], write)


def by_counts(question, write):
    model = question.model
    rates = [write(prod(column)) for column in zip(*model.observations, strict=True)]
    counts = [write(10_000 * prior) * rate for prior, rate in zip(model.priors, rates, strict=True)]
    scale = 10_000 if question.type in ("joint", "evidence") else 1
    return answer(question, counts, write) / scale


def by_updating(question, write):
    *earlier, last = question.model.observations
    if not earlier or question.type in ("joint", "evidence"):
        return None
    shares = question.model.priors
    for row in earlier:
        joints = [write(share * rate) for share, rate in zip(shares, row, strict=True)]
        shares = [write(joint / write(sum(joints))) for joint in joints]
    return answer(question, [s * rate for s, rate in zip(shares, last, strict=True)], write)


def by_odds(question, write):
    model, of = question.model, question.ask.of
    if len(model.priors) != 2 or question.type not in ("posterior", "odds") or 0 in model.joints:
        return None
    odds = model.priors[of] / model.priors[1 - of]
    for row in model.observations:
        odds = write(odds) * write(row[of] / row[1 - of])
    return odds if question.type == "odds" else write(odds) / (1 + write(odds))


def backwards(question, write):
    model, own, unknown = question.model, question.ask.under, question.ask.subject
    target = model.posteriors[own]
    if unknown == "prior":
        ratio = write(model.likelihoods[own] / model.likelihoods[1 - own])
        before = write(write(target / (1 - target)) / ratio)
        return before / (1 + before)
    others = write(model.joints[1 - own])
    rate = write(write(others / (1 - target)) - others) / model.priors[own]
    return 1 - write(rate) if unknown == "complement" else rate


def by_the_hints(part, write):
    """Each step of a part's hints, from the figures written down at the steps before."""
    values, last = {}, None
    for step in part.hint_steps().steps.values():
        if step.expression is not None:
            last = evaluate(step.expression, values)
            values[step.id] = last if last.denominator == 1 else write(last)
    return last


def answers(question, digits):
    """Return where each route that fits ends, before the last rounding."""
    if question.value is None or question.answer_format == "count":
        return {}
    routes = [by_formula, by_tree, by_counts, by_updating, by_odds]
    if not hasattr(question, "type"):
        routes = [by_the_hints]
    elif question.type == "solve-for":
        routes = [backwards]
    found = {route.__name__: route(question, pencil(digits)) for route in routes}
    return {name: value for name, value in found.items() if value}
