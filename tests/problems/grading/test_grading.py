from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems.grading.fairness import passing_methods
from tests.support import question, question_of, record


def unfair_methods(asked, coincides=()):
    return passing_methods(asked.query, asked.methods(), coincides)


def with_key(key):
    """The evidence is certain, so the key is the prior."""
    return question(f"{key} {1 - Fraction(key)}", "1 1")


@pytest.mark.parametrize(
    ("key", "text", "verdict"),
    [
        ("0.4", "402/1000", "correct"),  # the band's edge, which counts
        ("0.4", "40201/100000", "close"),
        ("0.4", "408/1000", "close"),  # four bands
        ("0.4", "40801/100000", "incorrect"),
        ("0.99", "9905/10000", "correct"),  # near 1 the band narrows
        ("0.99", "9906/10000", "close"),
        ("0.105", "0.10", "correct"),  # a tie may round either way
        ("0.105", "0.11", "correct"),
        ("0.105", "11/100", "incorrect"),  # a fraction is not a rounding
        ("0.1079", "0.107", "correct"),  # cut at three digits
        ("0.2079", "0.20", "close"),  # cut at two
        ("0.0196", "2%", "close"),
        ("0.999", "1", "incorrect"),
        ("0.999", "1.0", "close"),
        ("0.001", "0.00", "incorrect"),
        ("1", "100%", "correct"),
        ("1", "0.999", "incorrect"),
        ("0", "0", "correct"),
    ],
)
def test_the_edges_of_each_rule(key, text, verdict):
    assert with_key(key).grade(text).verdict == verdict


@settings(max_examples=400)
@given(st.integers(1, 9999), st.integers(1, 4), st.integers(-3, 3))
def test_correct_means_what_the_rule_says(ten_thousandths, places, offset):
    key, unit = Fraction(ten_thousandths, 10_000), Fraction(1, 10**places)
    digits = min(max(round(key / unit) + offset, 1), 10**places - 1)
    value, significant = digits * unit, len(str(digits))
    expected = (
        abs(value - key) <= min(key / 200, (1 - key) / 20)
        or (significant >= 2 and abs(value - key) <= unit / 2)
        or (significant >= 3 and value <= key < value + unit)
    )

    assert (with_key(key).grade(f"0.{digits:0{places}}").verdict == "correct") == expected


def test_odds_have_no_upper_bound():
    odds = question("0.9 0.1", "0.8 0.3", kind="odds")  # 72 to 3

    assert [odds.grade(text).verdict for text in ("24:1", "24", "24.1", "24.2", "1:24")] == [
        "correct", "correct", "correct", "close", "incorrect",
    ]  # fmt: skip


def test_odds_to_one_may_be_rounded_like_a_decimal():
    odds = question("0.5 0.5", "0.75 0.2", kind="odds")

    assert {odds.grade(text).verdict for text in ("3.8", "3.8 to 1", "3.8:1", "(3.8)")} == {
        "correct"
    }


def test_rounding_the_joints_first_is_close_and_says_so():
    # 0.0316 and 0.048 become 0.03 and 0.05.
    result = question("0.04 0.96", "0.79 0.05").grade("3/8")

    assert result.verdict == "close"
    assert "2 decimal places" in result.message


THREE = ("0.5 0.3 0.2", "0.1 0.2 0.9")  # joints 0.05, 0.06, 0.18
TWO = ("0.2 0.8", "0.7 0.1")  # joints 0.14, 0.08


@pytest.mark.parametrize(
    ("rows", "asked", "text", "method"),
    [
        (THREE, {}, "5/11", "hypothesis-left-out"),
        (THREE, {}, "1/12", "ignored-prior"),
        (THREE, {"kind": "evidence"}, "0.40", "unweighted-average"),
        (THREE, {"kind": "evidence"}, "0.23", "hypothesis-left-out"),
        (TWO, {"kind": "evidence"}, "0.80", "likelihood-sum"),
        (TWO, {"kind": "evidence"}, "0.86", "swapped-error-rate"),
        (TWO, {"kind": "joint"}, "0.044", "assumed-independent"),
        (TWO, {"kind": "joint"}, "7/11", "posterior-for-joint"),
        (TWO, {"kind": "joint"}, "0.90", "added-not-multiplied"),
        (TWO, {"kind": "odds"}, "7:1", "ignored-prior"),
        (TWO, {"kind": "odds"}, "4:7", "odds-reversed"),
        (TWO, {"kind": "odds"}, "7/11", "probability-for-odds"),
        (TWO, {"kind": "odds"}, "1.4", "probability-times-ratio"),
        (TWO, {"kind": "predictive", "next": "0.7 0.1"}, "0.22", "prediction-from-prior"),
        (TWO, {"kind": "predictive", "next": "0.7 0.1"}, "0.70", "likeliest-only"),
        (TWO, {"kind": "predictive", "next": "0.7 0.1"}, "0.106", "unscaled-prediction"),
        ((*TWO, "0.5 0.3"), {}, "7/11", "first-observation-only"),
    ],
)
def test_wrong_methods_of_other_shapes(rows, asked, text, method):
    result = question(*rows, **asked).grade(text)

    assert result.verdict == "incorrect"
    assert method in result.methods


def test_draws_treated_as_replaced():
    # Two reds from 3 of 4, or from 2 of 4.
    given = record("1/2 1/2", "3/4 2/4", "2/3 1/3")
    given["alone"] = [given["observations"][0]] * 2

    assert question_of(given).grade("9/13").methods == ("with-replacement",)
    assert "last-observation-only" in question_of(given).grade("3/5").methods


def test_an_unreadable_answer_is_told_the_same_whatever_the_key():
    assert with_key("0.273").grade("27.3") == with_key("0.9").grade("27.3")


def test_a_variant_is_unfair_if_a_rounded_wrong_method_passes():
    # The key is 0.6 × 0.7 / (0.42 + 0.4 × 0.46) = 0.6954, which rounds to the likelihood.
    assert "inverse" in unfair_methods(question("0.6 0.4", "0.7 0.46"))


def test_methods_that_land_on_the_key_by_nature_are_exempt():
    boxes = question("1/2 1/2", "1/4 2/3")

    assert ("ignored-prior", boxes.value) in [method[:2] for method in boxes.methods()]
    assert unfair_methods(boxes) == []


def test_coincides_excuses_only_an_exact_match():
    assert "prior-only" in unfair_methods(question("0.3 0.7", "0.8 0.8"))
    assert "prior-only" not in unfair_methods(question("0.3 0.7", "0.8 0.8"), ("prior-only",))
    assert "prior-only" in unfair_methods(question("0.3 0.7", "0.8 0.801"), ("prior-only",))


def test_fifty_fifty_in_the_monty_hall_problem_is_named():
    doors = question("1/3 1/3 1/3", "1 1/2 0")

    assert doors.grade("50%").methods[0] == "elimination-only"
