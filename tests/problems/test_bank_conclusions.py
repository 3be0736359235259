"""Every closing sentence of the bank is true of its draw, by figures that are worked out here."""

import re
from fractions import Fraction
from functools import cache
from math import prod
from string import Template
from types import SimpleNamespace

import pytest

from problems import bank
from problems.notation.expressions import Name
from tests.problems.english import SLIPS_OF_ENGLISH
from tests.problems.levels import level_by_rule
from tests.problems.test_bank_exercises import by_hand, figures_printed
from tests.support import from_bank

BANK = bank.scenarios()
SINGLE = [id for id, scenario in BANK.items() if scenario.kind != "parts"]
EXERCISES = [id for id in BANK if id not in SINGLE]
HALF = Fraction(1, 2)
FIGURE = r"(\d+ in \d+|[\d.,]*\d%?)"

# Each claim is a pattern, and what must be so wherever a closing sentence matches it.
OF_ONE_QUESTION = {
    "rises|raises?|goes up": lambda d: d.after > d.before,
    "falls|lowers?": lambda d: d.after < d.before,
    "worthless": lambda d: d.after == d.before and len(set(d.rates)) == 1,
    "more likely than|more likely to be spam|most of them are fakes|results are right"
    "|are really faulty|come true\\.": lambda d: d.after > HALF,
    "still more likely|still against|most of them are genuine|are still false alarms, because most"
    "|probably does not|are still good|get it have lost": lambda d: d.after < HALF,
    "exactly half": lambda d: d.after == HALF,
    "Most positive results are false": lambda d: d.joints[1] > d.joints[0],
    "Many positive results": lambda d: d.joints[1] > d.evidence / 3,
    "It is most likely": lambda d: sorted(d.joints)[-2] < d.after * d.evidence,
    "bent coins favour heads": lambda d: d.rates[1] > d.rates[0] and d.next[1] > HALF,
    "bent coins favour tails": lambda d: d.rates[1] < d.rates[0] and d.next[1] < HALF,
    "should switch": lambda d: d.joints[1] > d.joints[0],
    "should stay": lambda d: d.joints[1] < d.joints[0],
    "which is more than half": lambda d: d.key > HALF,
    "towards the right end": lambda d: sum(d.joints[3:]) > sum(d.joints[:2]),
    "towards the left end": lambda d: sum(d.joints[3:]) < sum(d.joints[:2]),
    "False alarms make the figure higher": lambda d: d.key > d.priors[0],
    "less than the plain average": lambda d: d.key < sum(d.rates) / 4 and sum(d.priors[:2]) > HALF,
    "lies between": lambda d: min(d.rates) < d.key < max(d.rates),
    "of his cloud forecasts": lambda d: d.key < d.rates[0],
    "below a skilled manager": lambda d: d.key < d.next[0],
    "prosecutor is wrong": lambda d: d.key > 100 * d.rates[0],
    "most of them lose": lambda d: max(d.rates) < HALF,
    "twice as|half as": lambda d: max(d.rates) == 2 * min(d.rates),
    "common in urn": lambda d: d.rates[0] > d.rates[1],
    "with a loaded die than|with a fair die than": lambda d: d.rates[0] > d.rates[1],
    "warning sign": lambda d: d.rates[0] > d.rates[1],
}

# `key` is the part's own answer, `keys` has every part's, and `told` the printed figures in order.
OF_A_PART = {
    "cover saves you": lambda d: d.keys[0] > d.told[2],
    "cover loses you": lambda d: d.keys[0] < d.told[2],
    "should use the filter": lambda d: d.keys[1] < d.keys[2],
    "should not use the filter": lambda d: d.keys[1] > d.keys[2],
    "Stop the machine": lambda d: d.keys[2] > d.told[4],
    "Keep the machine": lambda d: d.keys[2] < d.told[4],
    "coach is cheaper": lambda d: d.keys[0] < d.keys[1],
    "train is cheaper": lambda d: d.keys[0] > d.keys[1],
    "would gain": lambda d: d.key > 0,
    "would lose": lambda d: d.key < 0,
    "[Aa]t least half|at least as likely": lambda d: d.key >= HALF,
    "Most trips are full|In most floods|Most positive|more likely not|most referred": (
        lambda d: d.key < HALF
    ),
    "Taking out a good": lambda d: d.key < d.told[0] / sum(d.told[:2]),
    "forest rises": lambda d: d.key > d.told[0] / sum(d.told[:3]),
    "less often than in shuffle": lambda d: d.key < d.keys[0],
    "lower than on the ward": lambda d: d.key < d.keys[1],
    "fits an old packet": lambda d: d.key > d.told[0],
    "fits a fresh packet": lambda d: d.key < d.told[0],
    "never films both": lambda d: d.told[0] + d.told[1] == d.told[2],
    "does not change the chance of filming": lambda d: d.keys[0] == prod(1 - p for p in d.told[:2]),
    "sometimes films both": lambda d: d.key == "They are neither",
    "just as often|does not change Theo|None of the": lambda d: d.key is True,
    "not independent|Some of the": lambda d: d.key is False,
    "late more often": lambda d: d.told[1] > d.told[2],
    "music more often": lambda d: d.told[2] > d.told[0] * d.told[1],
    "music less often": lambda d: d.told[2] < d.told[0] * d.told[1],
    "pastry more often": lambda d: d.told[2] / d.told[1] > d.keys[1],
    "pastry less often": lambda d: d.told[2] / d.told[1] < d.keys[1],
    "raises Theo": lambda d: d.keys[1] > d.keys[0] * d.told[2] / d.told[1],
    "lowers Theo": lambda d: d.keys[1] < d.keys[0] * d.told[2] / d.told[1],
    "more than Ada": lambda d: d.key > d.told[0],
    "fewer than Ada": lambda d: d.key < d.told[0],
    "more than either has": lambda d: d.key > max(d.told),
    "real app is right more": lambda d: d.keys[0] > 1 - d.told[2],
    "fake app is right more": lambda d: d.keys[0] < 1 - d.told[2],
    "still needs a scan": lambda d: d.told[2] <= d.keys[1] < d.told[0],
    "needs no scan": lambda d: d.keys[1] < d.told[2] < d.told[0],
    "is above 1": lambda d: d.key > 1,
    "is below 1": lambda d: d.key < 1,
}


def value_of(written):
    top, _, bottom = written.replace(",", "").removesuffix("%").partition(" in ")
    return Fraction(top) / int(bottom or 1) / (100 if "%" in written else 1)


def is_near(written, value):
    return abs(value_of(written) - value) <= abs(value) / 200 + Fraction(1, 10**6)


def figures_of_one_question(problem):
    model, kind = problem.model, problem.ask.type
    rates = [prod(column) for column in zip(*model.observations, strict=True)]
    joints = [prior * rate for prior, rate in zip(model.priors, rates, strict=True)]
    about = joints.index(max(joints)) if kind == "most-likely" else problem.ask.of
    before, after = model.priors[about], joints[about] / sum(joints)
    if kind == "predictive":
        before = sum(map(prod, zip(model.priors, model.next, strict=True)))
        after = sum(map(prod, zip(joints, model.next, strict=True))) / sum(joints)
    key = {"evidence": sum(joints), "joint": joints[about]}.get(kind, after)
    if kind == "solve-for":
        under = problem.ask.under
        inputs = {"prior": model.priors[under], "likelihood": rates[under]}
        key = inputs.get(problem.ask.subject, 1 - rates[under])
    return SimpleNamespace(
        priors=model.priors,
        rates=rates,
        joints=joints,
        evidence=sum(joints),
        next=model.next,
        before=before,
        after=after,
        key=key,
    )


def endings_of(scenario):
    """Return a pattern for each closing sentence, after the position of its part."""
    return {
        (position, ".+".join(map(re.escape, Template.pattern.sub("\0", ending.text).split("\0"))))
        for position, part in enumerate(getattr(scenario, "parts", [scenario]))
        for ending in part.conclusion
    }


@cache
def drawn(id):
    """Return enough draws to show every closing sentence, each as its parts."""
    found, unseen = [], endings_of(BANK[id])
    while len(found) < (60 if id in SINGLE else 15) or (unseen and len(found) < 600):
        found.append(parts := from_bank(id, len(found)).parts)
        unseen = {(n, e) for n, e in unseen if not re.fullmatch(e, parts[n].problem.conclusion)}
    return found, unseen


def assert_true(text, claims, figures):
    for claim, holds in claims.items():
        assert not re.search(claim, text) or holds(figures), (claim, text)
    if change := re.search(rf"from (?:about )?{FIGURE} to about {FIGURE}", text):
        assert is_near(change[1], getattr(figures, "before", value_of(change[1]))), text
        assert is_near(change[2], figures.key), text
        assert (value_of(change[1]) >= value_of(change[2])) or not re.search("falls|lowers", text)
        assert (value_of(change[1]) <= value_of(change[2])) or not re.search("rise|raise", text)
    else:
        assert all(is_near(n, figures.key) for n in re.findall(rf"[Aa]bout €?{FIGURE}", text)), text


@pytest.mark.parametrize("id", BANK)
def test_every_draw_concludes_and_every_closing_sentence_is_reached(id):
    found, unseen = drawn(id)
    concluding = {position for position, _ in endings_of(BANK[id])}

    assert concluding
    assert not unseen
    for parts in found:
        assert {part.position for part in parts if part.problem.conclusion} == concluding
        for problem in (part.problem for part in parts):
            for text in filter(None, [problem.conclusion, *problem.reasons.sentences]):
                assert re.fullmatch(r"[A-Z“].*\.", text), text
                assert not SLIPS_OF_ENGLISH.search(text), text


@pytest.mark.parametrize("id", SINGLE)
def test_what_a_question_concludes_is_true(id):
    for (question,) in drawn(id)[0]:
        problem = question.problem
        assert_true(problem.conclusion, OF_ONE_QUESTION, figures_of_one_question(problem))


@pytest.mark.parametrize("id", SINGLE)
def test_a_starting_chance_is_called_rough_only_where_it_can_be(id):
    exact = {"about ": [], "": []}
    for (question,) in drawn(id)[0]:
        problem = question.problem
        if start := re.search(rf"from (about |){FIGURE} to", problem.conclusion):
            exact[start[1]].append(value_of(start[2]) == figures_of_one_question(problem).before)

    assert all(exact[""])
    assert set(exact["about "]) != {True}


@pytest.mark.parametrize("id", EXERCISES)
def test_what_a_part_concludes_is_true(id):
    for parts in drawn(id)[0]:
        keys, told = by_hand(id, parts), figures_printed(parts)
        for part, key in zip(parts, keys, strict=True):
            figures = SimpleNamespace(key=key, keys=keys, told=told)
            assert_true(part.problem.conclusion, OF_A_PART, figures)


@pytest.mark.parametrize(("ids", "claims"), [(SINGLE, OF_ONE_QUESTION), (EXERCISES, OF_A_PART)])
def test_every_conditional_sentence_has_a_claim_and_every_claim_a_sentence(ids, claims):
    lists = [p.conclusion for id in ids for p in getattr(BANK[id], "parts", [BANK[id]])]
    for ending in (ending for endings in lists if len(endings) > 1 for ending in endings):
        assert re.search("|".join(claims), ending.text), ending.text
    everything = " ".join(ending.text for endings in lists for ending in endings)
    assert [claim for claim in claims if not re.search(claim, everything)] == []


@pytest.mark.parametrize("id", EXERCISES)
def test_a_part_says_no_figure_but_the_printed_ones_and_its_own_key(id):
    for parts in drawn(id)[0]:
        allowed = {0, 1, *figures_printed(parts)}
        for problem in (part.problem for part in parts):
            closing = re.sub(rf"[Aa]bout €?{FIGURE}", "", problem.conclusion)
            said = re.findall(FIGURE, f"{closing} {problem.reasons.given}")
            assert set(map(value_of, said)) <= allowed, said


@pytest.mark.parametrize("id", [id for id in SINGLE if BANK[id].kind != "name-quantity"])
def test_a_likelihood_that_is_not_simply_stated_has_a_reason(id):
    scenario = BANK[id]
    for seen in scenario.given.observations:
        for hypothesis, formula in seen.likelihoods.items():
            assert isinstance(formula, Name) or scenario.hypotheses[hypothesis].reason, hypothesis


def test_levels_follow_the_rule():
    assert {id: s.level for id, s in BANK.items()} == {
        id: level_by_rule(s) for id, s in BANK.items()
    }


@pytest.mark.parametrize("id", ["lottery-message", "inspection-robot", "two-urns"])
def test_a_wrong_method_seldom_passes_where_it_need_not(id):
    questions = [question for (question,) in drawn(id)[0]]

    assert sum(question.is_guessable() for question in questions) < len(questions) / 4


def test_a_blind_tenth_is_not_close_to_the_rate_of_defaults():
    verdicts = [question.grade("0.1").verdict for (question,) in drawn("credit-grades")[0]]

    assert verdicts.count("incorrect") > 0.85 * len(verdicts)


def test_a_half_is_named_as_a_mistake_when_the_host_is_careless():
    assert all(question.grade("0.5").methods for (question,) in drawn("careless-host")[0])
