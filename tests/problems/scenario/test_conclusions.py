import json
from dataclasses import replace
from fractions import Fraction

import pytest

from problems import bank
from problems.exercise import NO_REASONS
from problems.notation.parse import AnswerFormat
from problems.problem import Problem
from problems.scenario.conclusions import as_money, rounded
from problems.scenario.generation import generate, illustrate
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import ScenarioError

SNOW = """
title = "A late bus"
story = "It snows on $snow of days. The bus is late on 90% of those, and on time on 80% of others."
ask = { kind = "posterior", of = ["snow"], text = "It is late. Is it snowing?" }
parameters = { snow = ["10%", "40%"] }
hypotheses.snow = { label = "Snow", clause = "it snows", plural = "are snowy" }
hypotheses.dry = { label = "Dry", clause = "it is dry", plural = "are dry", reason = "Not $snow." }
evidence = { label = "Late", otherwise = "On time", clause = "it is late", plural = "are late" }
given.priors = { snow = "snow" }
given.observations = [{ likelihoods = { snow = "90%", dry = "1 - 80%" } }]
"""
COVER = """
title = "Cover"
story = "With probability $chance you pay €250."
given = ["P(damage) = $chance", "bill := 250 * damage"]
parameters = { chance = ["0.05", "0.2"] }

[[parts]]
text = "What is the expected bill?"
ask = "E(bill)"
reason = "You pay only $chance of the time."
"""


def conclusions(source):
    scenario = parse_scenario(source, id="draft")
    return {generate(scenario, seed).conclusion for seed in range(12)}


def test_the_first_sentence_whose_condition_holds_is_used():
    endings = """conclusion = [
        { when = "answer > 1/2", text = "From $before to $after: $asked." },
        { when = "snow > 0", text = "Only $answer." },
        { text = "Never." },
    ]"""

    # 36 of 48 late days are snowy, or 9 of 27.
    assert conclusions(SNOW + endings) == {"From 40% to 75%: it snows.", "Only 33.3%."}


def test_no_sentence_stands_if_no_condition_holds():
    assert conclusions(SNOW + 'conclusion = [{ when = "after < before", text = "No." }]') == {""}


def test_a_parameter_keeps_its_name():
    source = SNOW.replace("$snow", "$before").replace("{ snow = [", "{ before = [")
    source = source.replace('snow = "snow"', 'snow = "1 - before"') + 'conclusion = "$before."'

    assert conclusions(source) == {"10%.", "40%."}


def test_a_part_decides_in_the_notation_and_writes_money_in_full():
    endings = (
        'conclusion = [{ when = "E(bill) < 20", text = "Only €$money." }, { text = "$answer." }]'
    )

    assert conclusions(COVER + endings) == {"Only €12.50.", "50."}


def test_reasons_are_filled_in_and_kept_by_hypothesis():
    problem = illustrate(parse_scenario(SNOW, id="draft"), {"snow": Fraction(1, 10)})
    part = illustrate(parse_scenario(COVER, id="draft"), {"chance": Fraction(1, 5)})

    assert [problem.reasons.likelihood(n) for n in (0, 1)] == ["", "Not 10%."]
    assert part.reasons.given == "You pay only 0.2 of the time."


@pytest.mark.parametrize(
    ("source", "field"),
    [
        (SNOW + 'conclusion = "$answr."', "conclusion.0.text"),
        (SNOW + 'conclusion = [{ when = "answr < 1", text = "A." }]', "conclusion.0.when"),
        (SNOW + 'conclusion = [{ text = "A." }, { text = "B." }]', "conclusion.0.when"),
        (SNOW.replace("Not $snow", "It is $answer"), "hypotheses.dry.reason"),
        (COVER + 'conclusion = [{ when = "E(bill)", text = "A." }]', "parts.0.conclusion.0.when"),
        (COVER.replace("only $chance", "$answer"), "parts.0.reason"),
    ],
)
def test_a_fault_is_refused_with_its_field(source, field):
    with pytest.raises(ScenarioError) as raised:
        parse_scenario(source, id="draft")

    assert raised.value.field == field


def test_figures_are_short_and_never_round_to_certainty():
    assert [rounded(Fraction(n)) for n in ("2/3", "1/10", "0.99996", "1", "0")] == [
        "66.7%",
        "10%",
        "99.996%",
        "100%",
        "0%",
    ]
    assert rounded(Fraction(3, 7), AnswerFormat.ODDS) == "3:7"
    assert rounded(Fraction("1234.4"), AnswerFormat.AMOUNT) == "1,234"
    assert [as_money(Fraction(n)) for n in ("1200", "0.125", "-3.5")] == ["1,200", "0.13", "−3.50"]


def test_a_conclusion_moves_no_numbers():
    scenario = bank.scenarios()["three-bags"]
    silent = scenario.model_copy(update={"conclusion": []})
    for seed in range(20):
        assert replace(generate(scenario, seed), conclusion="") == generate(silent, seed)


@pytest.mark.parametrize("id", ["monty-hall", "insure-or-not"])
def test_a_snapshot_keeps_both_and_an_older_one_opens_without_them(id):
    problem = generate(bank.scenarios()[id], 1)
    stored = json.loads(json.dumps(problem.snapshot()))
    assert Problem.from_snapshot(stored) == problem
    assert problem.conclusion
    assert problem.reasons.sentences

    for table in stored.get("parts", [stored]):
        for key in ("conclusion", "reason", "reasons"):
            table.pop(key, None)
    older = Problem.from_snapshot(stored)

    assert (older.story, older.conclusion, older.reasons) == (problem.story, "", NO_REASONS)
