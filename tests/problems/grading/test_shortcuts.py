from dataclasses import replace

import pytest

from problems import bank
from problems.questions import question_for
from problems.scenario.lint import lint
from problems.scenario.loading import parse_scenario
from problems.scenario.shortcuts import shortcuts
from tests.support import draws, first_from_bank

TEST = """
title = "A test"
story = "Of all people $prior are ill. It finds $hit of them, and flags $alarm of the rest. {more}"
cases = "people"
ask = {{ kind = "{kind}", {of} text = "What is the probability?" }}
hypotheses.ill = {{ label = "Ill", clause = "she is ill", plural = "are ill" }}
hypotheses.well = {{ label = "Well", clause = "she is well", plural = "are well" }}
evidence = {{ label = "Flag", otherwise = "None", clause = "it flags", plural = "are flagged" }}
given.priors.ill = "prior"
given.observations = [{{ likelihoods = {{ ill = "hit", well = "alarm" }} }}]

[parameters]
prior = {{ from = "{low}", to = "{high}", step = "0.1%", show = "percent" }}
hit = {{ from = "60%", to = "90%", step = "1%", show = "percent" }}
alarm = {{ from = "2%", to = "8%", step = "1%", show = "percent" }}
overall = {{ formula = "prior * hit + (1 - prior) * alarm", show = "percent" }}
"""
PARTS = """
title = "Two events"
story = "A has probability $a, and B has probability $b. They are independent."
given = ["P(A) = $a", "P(B) = $b", "independent(A, B)"]
parts = [{ text = "Find P(A).", ask = "P(A)" }, { text = "Find both.", ask = "P(A and B)" }]

[parameters]
a = { from = "0.21", to = "0.44" }
b = { from = "0.25", to = "0.33" }
"""


def warnings(source):
    return " ".join(map(str, lint(parse_scenario(source, id="trial")).warnings))


def a_test(kind="posterior", low="6%", high="60%", more=""):
    of = 'of = ["ill"],' if kind == "posterior" else ""
    return TEST.format(kind=kind, of=of, low=low, high=high, more=more)


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        (
            a_test(low="0.1%", high="0.5%"),
            "“Not weighting the alternative” would be marked correct",
        ),
        (a_test("evidence", low="4%", high="8%"), "A blind answer of 0.1 "),
        (
            a_test("evidence", more="It flags $overall in all."),
            "prints a figure that is the answer",
        ),
        (PARTS, "Part (a): The story prints a figure"),
        (PARTS, "Part (b): A blind answer of 0.1 "),
    ],
    ids=["wrong method", "blind answer", "printed key", "printed in a part", "blind in a part"],
)
def test_lint_warns_of_a_shortcut(source, warning):
    assert warning in warnings(source)
    assert warning not in warnings(a_test("evidence"))


def test_a_word_that_appears_only_with_its_choice_is_a_shortcut():
    def telling(problem):
        is_planted = problem.ask.subject == "independence"
        return replace(problem, story=problem.story + " She says: independent." * is_planted)

    problems = map(telling, draws(bank.scenarios()["expert-report"], 60))

    (found,) = shortcuts(list(map(question_for, problems)))

    assert "“independent”" in str(found)


@pytest.mark.parametrize("scenario", bank.scenarios().values(), ids=lambda scenario: scenario.id)
def test_no_scenario_in_the_bank_has_a_shortcut(scenario):
    drawn = [question.parts for question in first_from_bank(scenario.id, 40)]

    assert [str(found) for part in zip(*drawn, strict=True) for found in shortcuts(part)] == []
