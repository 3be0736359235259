"""Signed amounts, head counts, and yes or no: how they are read, judged and shown."""

import pickle
from fractions import Fraction

import pytest

from problems.grading.verdicts import judge, judge_yes_no
from problems.notation.keys import ending_in, written
from problems.notation.parse import AnswerFormat, preview

AMOUNT = AnswerFormat.AMOUNT
ROULETTE = Fraction(-1, 19)  # −0.052631…
VERDICTS = {
    (Fraction(1620), "correct"): [
        *("1620", "$1,620", "£1,620.00", "1 620 €", "1.620,00 €", "EUR 1620", "1620 dollars"),
        *("+1620", "US$ 1620", r"\$1620", "E(gain) = $1620", "0.86 × $2,000 − $100", "1.62k"),
    ],
    (Fraction(1620), "close"): ["1600"],
    (Fraction(1620), "incorrect"): ["-1620", "1720", "1.620", "0"],
    (Fraction(1620), "unreadable"): ["1,620", "1.620 €", "1620 loss", "1620 cents", "$", "5 or 6"],
    (ROULETTE, "correct"): [
        *("-1/19", "−0.053", "- 0,0526", "-$0.053", "$-0.053", "-5.3%", "minus 0.053", "1/-19"),
        *("-1/19 = -0.053", "-1/19 (-0.053)", "35/38 - 37/38", "-0.0526…", "about -0.053 euros"),
    ],
    (ROULETTE, "close"): ["-0.05", "-0.052"],
    (ROULETTE, "incorrect"): ["0.053", "1/19", "-0.06", "0"],
    (ROULETTE, "unreadable"): ["-1/19 = 0.053", "a loss of 0.053"],
    (Fraction(-3, 2), "correct"): ["-1 1/2", "-1½", "-1,50 €", "-$1.50"],
    (Fraction(-2, 3), "correct"): ["-0.666", "-0.67", "-0.66…"],
    (Fraction(8), "correct"): ["8", "8:1", "8 to 1", "0.8/0.1", "8 points"],
    (Fraction(0), "correct"): ["0", "$0.00", "-0", "5 - 5"],
    (Fraction(0), "incorrect"): ["0.001", "-0.001"],
}


@pytest.mark.parametrize(
    ("text", "key", "verdict"),
    [(text, *expected) for expected, texts in VERDICTS.items() for text in texts],
)
def test_an_amount_may_have_a_sign_and_a_currency(text, key, verdict):
    assert judge(text, key, AMOUNT).verdict == verdict


def test_a_wrong_sign_is_pointed_out():
    assert "sign" in judge("0.053", ROULETTE, AMOUNT).message


def test_a_head_count_must_be_exact():
    typed = ["400", "400 people", "401", "399.9", "0.4", "-400"]

    assert [judge(text, Fraction(400), AnswerFormat.COUNT).verdict for text in typed] == [
        *["correct"] * 2,
        *["incorrect"] * 3,
        "unreadable",
    ]


@pytest.mark.parametrize(
    ("verdict", "texts"),
    [
        ("correct", ["no", " No. ", "N", "false", "“no”", "No, they are not", "no because 1 ≠ 2"]),
        ("incorrect", ["yes", "YES!", "y", "True", "yes they are"]),
        ("unreadable", ["", "0", "no idea", "yes or no", "no, yes", "yes/no", "not sure", "no?"]),
    ],
)
def test_yes_or_no_is_read_from_its_first_word(verdict, texts):
    assert {text: judge_yes_no(text, False).verdict for text in texts} == dict.fromkeys(
        texts, verdict
    )


def test_a_preview_is_in_the_form_that_was_asked_for():
    assert preview("-£12.50", AMOUNT) == "Reads as -12.5"
    assert preview("-1/19", AMOUNT) == "Reads as about -0.0526"
    assert preview("£12,345.67", AMOUNT) == "Reads as 12,345.67"
    assert preview("Y", AnswerFormat.YES_NO) == "Reads as yes"


@pytest.mark.parametrize(
    ("key", "answer_format", "is_exact", "shown"),
    [
        (ROULETTE, AMOUNT, True, "-1/19 ≈ -0.0526"),
        (Fraction(1620), AMOUNT, True, "1620"),
        (Fraction(12_345_678), AMOUNT, True, "12345678"),
        (Fraction(1_234_567, 100), AMOUNT, True, "1234567/100 = 12345.67"),
        (Fraction(1200), AnswerFormat.COUNT, True, "1200"),
        (Fraction("0.36787944117144232159"), AnswerFormat.PROBABILITY, False, "0.367879… ≈ 36.8%"),
    ],
)
def test_a_shown_key_can_be_typed_back(key, answer_format, is_exact, shown):
    assert str(ending_in(key, answer_format, is_exact=is_exact)) == shown
    assert judge(shown, key, answer_format).verdict == "correct"


def test_an_irrational_key_is_a_long_decimal():
    over_e = Fraction("0.36787944117144232159")

    assert written(over_e, is_exact=False) == "0.367879441171442"
    assert written(over_e / 10**30, is_exact=False) == "3.67879441171442e-31"


def test_a_grade_can_be_counted_and_sent_to_another_process():
    grade = judge("8", Fraction(8), AMOUNT)

    assert {pickle.loads(pickle.dumps(grade))} == {grade}
