from collections import Counter
from fractions import Fraction

import pytest

from problems import bank
from problems.grading.verdicts import judge
from problems.records.operations import grade
from tests.problems.grading import by_hand
from tests.support import first_from_bank, question, record

SCENARIOS = list(bank.scenarios().values())


def drawn(scenario):
    count = 2 if scenario.kind == "parts" else 8
    return [part for question in first_from_bank(scenario.id, count) for part in question.parts]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.id)
def test_carrying_three_digits_along_any_route_is_correct(scenario):
    for asked in drawn(scenario):
        for route, value in by_hand.answers(asked, 3).items():
            for text in (by_hand.typed(value, digits) for digits in (2, 3, 5)):
                assert asked.grade(text).verdict == "correct", (route, asked.key, text)


def test_carrying_two_digits_is_said_to_be_the_cause():
    found = Counter()
    for asked in (asked for s in SCENARIOS if s.kind != "parts" for asked in drawn(s)):
        for value in by_hand.answers(asked, 2).values():
            result = asked.grade(by_hand.typed(value, 2))
            if result.verdict != "correct" and not result.methods:
                found[result.verdict, "two significant digits" in result.message] += 1

    assert found["close", True] > max(100, 0.98 * found.total())


def test_only_what_a_route_gives_is_accepted_outside_the_band():
    sixths = question("1/6 5/6", "1/6 1/2", "1/6 1/2", kind="joint")

    # The key is 1/216 ≈ 0.00463, and 0.167 × 0.167 × 0.167 is 0.00466.
    assert judge("0.00466", sixths.value, sixths.answer_format).verdict == "close"
    assert sixths.grade("0.00466").verdict == "correct"
    assert sixths.grade("0.00468").verdict == "close"
    assert sixths.grade("0.00460").verdict == "close"


@pytest.mark.parametrize(
    "problem",
    [
        record("1/6 5/6", "1/6 1/2", "1/6 1/2", kind="joint"),
        {
            "given": ["P(a) = 1/6", "P(b | a) = 1/6", "P(c | a and b) = 1/6"],
            "ask": "P(a and b and c)",
        },
    ],
)
def test_both_forms_of_record_allow_for_rounding_on_the_way(problem):
    assert grade(problem, "0.00466").verdict == "correct"
    # 0.17 × 0.17 × 0.17 is 0.004913.
    assert grade(problem, "0.0049").verdict == "close"
    assert "two significant digits" in grade(problem, "0.0049").message


def test_a_draw_is_unfair_if_a_wrong_method_could_be_taken_for_rounding():
    # The key is 0.00463, rounding on the way gives 0.00466, and the evidence is 0.0046574.
    asked = question("1/6 5/6", "1/6 1/100", "1/6 1/300", kind="joint")

    assert judge("0.00466", asked.value, asked.answer_format).verdict != "correct"
    assert "probability of the evidence" in str(asked.unfairness())


@pytest.mark.parametrize(
    ("text", "methods"), [("0.9", ("inverse",)), ("0.90", ()), ("1", ()), ("0.8", ())]
)
def test_a_mistake_rounded_to_one_digit_is_named(text, methods):
    result = question("0.2 0.8", "0.88 0.33").grade(text)

    assert result.verdict == "incorrect"
    assert result.methods == methods


def test_a_table_too_large_to_work_by_hand_keeps_the_plain_rule():
    asked = question("1/2 1/2", *["1/3 1/3"] * 300)

    assert asked.value == Fraction(1, 2)
    assert asked.grade("0.504").verdict == "close"
