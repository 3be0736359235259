"""The rule for the bank's levels (docs/scenarios.md): 1, plus one for each demand, up to 3."""

import re
from fractions import Fraction

from problems.notation.expressions import ONE, Operation
from tests.support import draws

_BY_KIND = {"odds": 1, "spot-error": 1, "predictive": 1, "solve-for": 2}


def level_by_rule(scenario):
    demands = _of_parts(scenario) if scenario.kind == "parts" else _of_one_question(scenario)
    return min(3, 1 + sum(demands))


def _is_sum_or_difference(formula):
    if not isinstance(formula, Operation):
        return False
    return _is_sum_or_difference(formula.left) if formula.sign == "/" else formula.sign in "+−"


def _of_one_question(scenario):
    given = scenario.given
    likelihoods = [figure for seen in given.observations for figure in seen.likelihoods.values()]
    is_rare = any(min(each.model.priors) < Fraction(1, 100) for each in draws(scenario, 10))
    turns_round = given.total is None and scenario.kind not in ("evidence", "joint")
    is_stated = scenario.kind == "name-quantity"
    return [
        _BY_KIND.get(scenario.kind, 0),
        turns_round and len(scenario.hypotheses) > 2,
        len(given.observations) > 1 or given.observations[0].times != ONE,
        not is_stated and (is_rare or any(map(_is_sum_or_difference, likelihoods))),
    ]


def _conditions(text):
    return {found.removeprefix("not ") for found in re.findall(r"\| ([^)~]+?) ?[)~]", text)}


def _of_parts(scenario):
    given = "\n".join(scenario.given)
    asks = "\n".join(part.ask or "" for part in scenario.parts)
    deciding = " ".join(ask for part in scenario.parts for ask in part.deciding)
    has_rates = not all(line.startswith("N(") or ":=" in line for line in scenario.given)
    turned = {c for c in _conditions(asks) - _conditions(given) if not c.startswith("first =")}
    overall = r"P\((\w+) \|.*\n(.*\n)*P\(\1\) ="
    three = r"binomial|hypergeometric|third|independent\((\w+, \w+, \w+|.*\|.*)\)"
    is_one_trial = given.count("binomial") == 1 and not re.search("[<>]", asks)
    return [
        bool(re.search(three, given)) and not is_one_trial,
        has_rates and bool(turned) and ") / P(" not in given,
        has_rates and bool(re.search(r":=.*(\w and \w+ \w+\)| and \(| or |first \+)", given)),
        bool(re.search(rf"P\(\w+ or |P\(not \w+ and not |{overall}", given)),
        bool(re.search(r"[<>]=? [PE]\(", deciding)),
        any(part.instead for part in scenario.parts),
    ]
