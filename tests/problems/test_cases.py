from fractions import Fraction

import pytest

from problems.questions import question_for
from problems.scenario.generation import generate
from tests.support import cases, pinned, question_of


def by_id(case):
    return case["id"]


@pytest.mark.parametrize("case", cases("answers"), ids=by_id)
def test_typed_answers_get_their_verdicts(case):
    result = question_of(case).grade(case["answer"])

    assert result.verdict == case["verdict"]
    assert result.value == (case["value"] and Fraction(case["value"]))
    assert set(case["methods"]) <= set(result.methods)
    assert bool(case["methods"]) == bool(result.methods)


@pytest.mark.parametrize("case", cases("worked") + cases("published"), ids=by_id)
def test_books_agree_with_the_key(case):
    question = question_of(case)

    assert question.value == Fraction(case["exact"])
    assert question.grade(case["published"] or case["exact"]).verdict == "correct"


FORECAST = {"forecast": "0.15", "right": "0.89"}
VIRUS = {"prevalence": "0.005", "error": "0.02"}
IN_THE_BANK = {
    "boxes": ("two-boxes", "first", {"hit1": "1", "miss1": "3", "hit2": "4", "miss2": "2"}),
    "suits": ("party-guests", "bride", {"guests": "100", "bride": "40", "hats": "25", "both": "5"}),
    "jury": ("jury-verdict", None, {"guilty": "0.85", "convicted": "0.82", "acquitted": "0.8"}),
    "cancer": (
        "screening",
        None,
        {"prevalence": ".04", "sensitivity": ".79", "specificity": ".95"},
    ),
    "robot": ("inspection-robot", None, {"defective": "0.001", "caught": "0.98", "passed": "0.99"}),
    "urns": ("two-urns", "a", {"red_a": "50", "red_b": "30", "faces": "3"}),
    "recession": ("recession-warning", None, {"prior": "0.2", "hit": "0.8", "false_alarm": "0.1"}),
    "coins": ("two-headed-coin", "fair", {"fair": "1", "trick": "1"}),
    "forecast-joint": ("forecast-and-cloud", None, FORECAST),
    "forecast-inverse": ("was-it-forecast", None, FORECAST | {"extra": "0.03"}),
    "hiv-evidence": ("positive-rate", None, VIRUS),
    "hiv": ("rare-virus", "infected", VIRUS),
}


@pytest.mark.parametrize("case", cases("worked"), ids=by_id)
def test_the_bank_can_draw_each_introductory_problem(case):
    scenario, of, values = IN_THE_BANK[case["id"]]
    problem, expected = generate(pinned(scenario, of, **values), seed=0), question_of(case).model

    assert problem.model.priors == expected.priors
    assert problem.model.observations == expected.observations
    assert question_for(problem).hint_steps().values["answer"] == Fraction(case["exact"])
