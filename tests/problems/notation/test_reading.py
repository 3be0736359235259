from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems.notation.expressions import UnreadableError, as_text, evaluate
from problems.notation.parse import AnswerFormat, preview, read, read_formula


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("+0.25", "1/4"),
        ("1/8 ÷ 1/2", "1/4"),
        ("1/8 / 1/2", "1/4"),
        ("3/11 = 0.273", "3/11"),
        ("P(A|B) = 6/22 = 3/11 ≈ 27%", "3/11"),
        ("3/11 (27%)", "3/11"),
        ("0.(27)", "3/11"),
        ("3 of 11", "3/11"),
        ("p1=0.25", "1/4"),
        ("25 Per Cent.", "1/4"),
        ("2.5E-1", "1/4"),
        ("2,5 × 10⁻¹", "1/4"),
        ("2.5 x 10^(-1)", "1/4"),
        ("0.5²", "1/4"),
        ("0.5**2", "1/4"),
        ("2^-2", "1/4"),
        ("¼", "1/4"),
        ("1⁄4", "1/4"),
        ("1 OUT OF 4", "1/4"),
        ("1 over 4", "1/4"),
        ("50% of 0.5", "1/4"),
        ("0.5·0.5", "1/4"),
        ("0.5x0.5", "1/4"),
        ("0·25", "1/4"),
        (",25", "1/4"),
        ("２５％", "1/4"),
        ("٠٫٢٥", "1/4"),
        ("\u200b0.25\u00a0", "1/4"),
        ("Pr(X=1 | Y=2) ≈ 0.25", "1/4"),
        ("p = 1/4", "1/4"),
        ("Answer: about 25%", "1/4"),
        ("~.25", "1/4"),
        ("250/1,000", "1/4"),
        ("1,200/4,800", "1/4"),
        ("250 000 / 1\u202f000\u202f000", "1/4"),
        ("250,000/1,000,000", "1/4"),
        ("25,000%", "1/4"),
        ("1/1,000", "1/1000"),
        ("1,000", "1"),
        ("0.250 0", "1/4"),
        ("0.2525…", "0.2525"),
        ("33 1/3%", "1/3"),
        ("12½%", "1/8"),
        ("1/2(1/2)", "1/4"),
        ("2(0.5)^3", "1/4"),
        ("(0.5)(0.5)(0.5)/(0.5)", "1/4"),
        ("1/4 × 100%", "1/4"),
        ("1 in 1+3", "1/4"),
        ("1 - -0.5^2 - 1", "1/4"),
    ],
)
def test_spellings_of_a_probability(text, value):
    assert read(text).value == Fraction(value)


@pytest.mark.parametrize(
    ("text", "form", "value"),
    [
        ("3:8", AnswerFormat.ODDS, "3/8"),
        ("odds 3:8", AnswerFormat.ODDS, "3/8"),
        ("3 TO 8", AnswerFormat.ODDS, "3/8"),
        ("8 to 3 against", AnswerFormat.ODDS, "3/8"),
        ("3 to 8 in favour", AnswerFormat.ODDS, "3/8"),
        ("odds = 1/2 : 1/4", AnswerFormat.ODDS, "2"),
        ("1½", AnswerFormat.ODDS, "3/2"),
        ("27.3", AnswerFormat.ODDS, "27.3"),
        ("9,600", AnswerFormat.COUNT, "9600"),
        ("9 600", AnswerFormat.COUNT, "9600"),
        ("10,000 × 0,04", AnswerFormat.COUNT, "400"),
        ("4% of 10,000", AnswerFormat.COUNT, "400"),
    ],
)
def test_spellings_of_odds_and_counts(text, form, value):
    assert read(text, form).value == Fraction(value)


@pytest.mark.parametrize(
    ("text", "digits"),
    [("0.4", 1), ("0.40", 2), ("0.040", 2), ("20%", 2), ("2%", 1), ("4.0e-1", 2), ("2/5", 0)],
)
def test_significant_digits(text, digits):
    assert read(text).digits == digits


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("27.3", "Did you mean 27.3%?"),
        ("1.0001", "more than 1"),
        ("1.0000000001", "just over 1"),
        ("120%", "120% is more than 100%"),
        ("-1/4", "less than 0"),
        ("1/2,500", "two ways"),
        ("0.1,0.2", "comma"),
        ("(.5)(.2)/(.5)(.9)", "below the division sign"),
        ("3:8", "odds"),
        ("1/(1-1)", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("0.25^0.5", "whole number"),
        ("(1/4]", "not one number"),
        (")1/4(", "bracket"),
        ("1/4 +", "middle of a calculation"),
        ("1/4 = 0.35", "two sides"),
        ("1/4?", "“?”"),
        ("__import__('os')", "“_”"),
        ("0." + "1" * 199, "200 characters"),
        ("(" * 21 + "1" + ")" * 21, "20 deep"),
        ("((9^99)^99)^99", "too large"),
        ("1×10^-99999", "too large"),
        ("1e-999*" * 5 + "1", "too large"),
    ],
)
def test_unreadable_text_is_told_why(text, cause):
    with pytest.raises(UnreadableError) as refusal:
        read(text)
    assert cause in str(refusal.value)


def test_the_field_says_how_it_reads():
    assert preview("3/11", AnswerFormat.PROBABILITY) == "Reads as about 27.3%"
    assert preview("0,2734", AnswerFormat.PROBABILITY) == "Reads as 27.34%"
    assert "one significant digit" in preview("0.3", AnswerFormat.PROBABILITY)
    assert preview("3:2", AnswerFormat.ODDS) == "Reads as 1.5 to 1"
    assert preview("40*50", AnswerFormat.COUNT) == "Reads as 2,000"


@settings(max_examples=600)
@given(
    st.text("0123456789.,e%‰+-*/^()[]: x½²=in", max_size=30) | st.text(),
    st.sampled_from(AnswerFormat),
)
def test_any_text_is_read_or_explained(text, form):
    assert preview(text, form)


ARITHMETIC = st.recursive(
    st.integers(1, 99).map(lambda n: (str(n), Fraction(n))),
    lambda parts: st.tuples(parts, parts).flatmap(
        lambda pair: st.sampled_from(
            [
                (f"({pair[0][0]} + {pair[1][0]})", pair[0][1] + pair[1][1]),
                (f"[{pair[0][0]} − {pair[1][0]}]", pair[0][1] - pair[1][1]),
                (f"({pair[0][0]} × {pair[1][0]})", pair[0][1] * pair[1][1]),
                *(
                    [(f"({pair[0][0]} ÷ {pair[1][0]})", pair[0][1] / pair[1][1])]
                    if pair[1][1]
                    else []
                ),
            ]
        )
    ),
    max_leaves=8,
)


@given(ARITHMETIC)
def test_arithmetic_keeps_its_value_when_read_and_written_again(example):
    text, value = example
    tree = read_formula(text)

    assert evaluate(tree, {}) == value
    assert evaluate(read_formula(as_text(tree)), {}) == value
