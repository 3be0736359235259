"""Answers with words, restatements and other notations in them. Values are worked out by hand."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems import bank, grade
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, is_calculation, read, read_answer
from problems.questions import question_for
from problems.scenario.generation import generate

PROBABILITIES = {
    "3/11": r"""
        3/11 (0.273) ¦ 27.3% (3/11) ¦ 0.273 (3/11) ¦ 3/11(27%) ¦ 3/11(0.273) ¦ 30/110 (3/11)
        3/11 [0.27] ¦ 3/11 (0,273) ¦ 3/11 (≈0.273) ¦ 3/11 (= 27.3%) ¦ 3/11 (about 27%) ¦ 3/11 (~27%)
        3/11 (or 27%) ¦ 3/11 (i.e. 0.273) ¦ 3/11 (0.273, 27.3%) ¦ 3/11 (0.273 or 27%)
        3/11 (0.273) (27.3%) ¦ 3/11 = 0.273 (27.3%) ¦ 0.273 = 3/11 ¦ 27% or 3/11 ¦ 3/11, 0.273
        3/11; 27% ¦ 3/11, i.e. 27% ¦ 3/11, or about 27% ¦ 3/11 which is roughly 0.27 ¦ 3/11 → 27%
        3/11 => 0.273 ¦ 3/11 ~ .27 ¦ 3/11 ≅ 0.273 ¦ 3/11 27% ¦ 0.273 3/11 ¦ 3/11 (0.273).
        3/11 = 0.2727... ¦ 3/11 (0.2727…) ¦ 3/11 = 0.273 (3 d.p.) ¦ 3 in 11 (27%) ¦ 1 - 8/11 (0.273)
        (1/8)/(11/24) (27.3%) ¦ 0.273 ((1/8)/(11/24)) ¦ 3/11 × 100 = 27.3% ¦ 3/11 (27% chance)
        P(A|B) = P(B|A)P(A)/P(B) = 3/11 ¦ The probability is 3/11. ¦ I think it’s 3/11 ¦ "3/11"
        P(A, B) = 3/11 ¦ P(rain or snow) = 3/11 ¦ P(A|B): 3/11 ¦ So the answer is 3/11
        box 1 = 3/11 ¦ 3/11 about 27% ¦ there is a 3/11 chance that she is ill ¦ 3/11 of them
        three out of eleven ¦ three elevenths ¦ 3/11ths ¦ 3 chances in 11 ¦ a 3-in-11 chance
        3 out of every 11 people ¦ 3 of the 11 ¦ ³⁄₁₁ ¦ 3\11 ¦ 3➗11 ¦ 3 ∕ 11 ¦ probability of 3/11
        \frac{3}{11} ¦ $\dfrac{3}{11}$ ¦ \(\frac{3}{11} \approx 0.273\) ¦ \frac{3}{11} (27\%)
        \frac{\frac{1}{4}\cdot\frac12}{\frac{1}{8} + \frac{1}{3}} ¦ \boxed{\frac{3}{11}}
        P(A \mid B) = \frac{3}{11} ¦ {1/8}/{11/24} ¦ 0.\overline{27} ¦ 0.\dot{2}\dot{7} ¦ 0.2̅7̅
        0.2̇7̇ ¦ 27.(27)% ¦ 0,(27) ¦ 0.2727 recurring ¦ 3/11 = 0.(27) ¦ 0.(27) (27%)
    """,
    "0.273": r"""
        %27.3 ¦ 2.73 e-1 ¦ 2.73*10^{-1} ¦ 2.73 \times 10^{-1} ¦ 2.73 x 10-1 ¦ 27.3\% ¦ 0{,}273
        0.273 (27%) ¦ 0.273 27% ¦ 0.273 (0.27) ¦ 0.273 (to 3 s.f.) ¦ 0.273 to 3 decimal places
        0.273 3dp ¦ 0.273 (rounded) ¦ 0.273 approx. ¦ O.273 ¦ 0. 273 ¦ 0.273! ¦ around 27.3 pct
        a 27.3% chance of rain ¦ 27.3% of the time ¦ 27.3% likely ¦ zero point two seven three
        twenty-seven point three percent ¦ 273 per thousand ¦ 273 per 1,000 ¦ 0.273 as a decimal
    """,
    "0.27": "0.27 or 27% ¦ 27% (0.27) ¦ 27 in a hundred ¦ twenty seven per cent ¦ 0.27 or so",
    "0.2727": "27.27...% ¦ 27.27%… ¦ 0,2727... ¦ 0.2727 ...",
    "1/6": r"""
        1/6 = 0.1(6) ¦ 0.1(6) = 1/6 ¦ 0.1\bar{6} ¦ 0.16̇ ¦ 16.(6)% ¦ 0.166 repeating ¦ one sixth
        0.33... × 0.5 ¦ 1 - 0.8(3) ¦ 1/3! × 1 ¦ 16.66% recurring
    """,
    "1/30": "0.0(3) ¦ 3.(3)%",
    "5/6": "0.8(3) ¦ 0,8(3) ¦ 83.(3)%",
    "1/2": "fifty-fifty ¦ half ¦ a half ¦ 1/2 (0.5) ¦ 0.5 (50%) ¦ (0.5) (1)",
    "1/4": "0.5(0.5) ¦ (1/2)(0.5) ¦ 0.5(1-0.5) ¦ half of 0.5 ¦ a quarter ¦ 1/3(3/4)",
    "9/40": "0.25 of 0.9 ¦ 0,25 of 0,9 ¦ 9 of 40 cases",
    "1/8": "0.5ˆ3 ¦ 0.5^{3} ¦ 0.5 (0.25) ¦ 1/2 (1/4) ¦ 1/2(0.25) ¦ 0.5 ✖️ 0.25 ¦ 0,5 \u0445 0,25",
    "2/3": "0.5(1)/(0.5(1) + 0.5(0.5)) ¦ two-thirds ¦ 0.6 recurring ¦ 0.6r",
    "3/10": r"""
        C(3,2)/C(5,2) ¦ 3C2/5C2 ¦ (3 choose 2)/(5 choose 2) ¦ nCr(3, 2)/nCr(5, 2) ¦ ³C₂/⁵C₂
        \frac{\binom{3}{2}}{\binom{5}{2}} ¦ =COMBIN(3;2)/COMBIN(5;2) ¦ 3P2/5P2 ¦ ₃C₂ / ₅C₂
        3/(5!/(2!3!)) ¦ C(3,2)/C(5,2) = 0.3 ¦ C(3,1)C(2,2)/C(5,3) ¦ {3 \choose 2}/{5 \choose 2}
    """,
    "3/8": "C(3,2)(0.5)^3 ¦ C(3,2) 0.5^3 ¦ 0.5^3 C(3,2) ¦ 3C2 × 0.5² × 0.5",
    "1/2000": """
        50 per 100,000 ¦ 50 per 100 000 ¦ 50 cases per 100,000 people ¦ 50 per 100k ¦ 500 ppm
        5 in 10,000 ¦ 5/10,000 ¦ one in two thousand ¦ 500 in a million ¦ 1 in 2 thousand
        50 per 100'000 ¦ fifty per hundred thousand ¦ 1 in 2,000 (0.05%)
    """,
}
ODDS = {
    "3/8": """
        3:8 (0.375) ¦ 3:8(0.375) ¦ 3-8 ¦ 3–8 ¦ 3-to-8 ¦ three to eight ¦ 0.375 (3:8) ¦ 6:16 or 3:8
        odds of 3 to 8 ¦ the odds are 3:8 ¦ odds against: 8:3 ¦ 3:8 (1:2.7) ¦ 3:8 = 1 to 2.67
    """,
    "1": "evens ¦ 1:1",
}
COUNTS = {
    "9600": "9,600 people ¦ 9600 healthy women ¦ nine thousand six hundred ¦ 0.96(10000)",
    "2000": "2,000... ¦ 2k",
    "10": "C(5,2) ¦ 5!/(2!(5-2)!) ¦ 10.0 ¦ 1000 (0.01)",
}


def each(texts):
    return [text.strip() for line in texts.strip().splitlines() for text in line.split("¦")]


@pytest.mark.parametrize(
    ("form", "value", "texts"),
    [
        pytest.param(form, value, texts, id=f"{form} {value}")
        for form, table in zip(AnswerFormat, (PROBABILITIES, ODDS, COUNTS), strict=False)
        for value, texts in table.items()
    ],
)
def test_every_way_of_writing_a_value_is_read_as_it(form, value, texts):
    def reading(text):
        try:
            return read(text, form).value
        except UnreadableError as error:
            return str(error)

    assert {text: reading(text) for text in each(texts) if reading(text) != Fraction(value)} == {}


def asked(key, kind="posterior"):
    """A problem with this key, whose wrong methods land far from it."""
    odds = Fraction(key) if kind == "odds" else Fraction(key) / (1 - Fraction(key))
    return {
        "priors": {"a": "1/2", "b": "1/2"},
        "observations": [{"a": str(odds / (odds + 1) / 3), "b": str(1 / (odds + 1) / 3)}],
        "question": {"kind": kind, "of": "a"},
    }


@pytest.mark.parametrize(
    ("text", "form", "readings"),
    [
        ("0.1(6)", AnswerFormat.PROBABILITY, ["0.6", "1/6"]),
        ("0,1(6)", AnswerFormat.PROBABILITY, ["0.6", "1/6"]),
        ("0.08(3)", AnswerFormat.PROBABILITY, ["0.24", "1/12"]),
        ("0.5(2)", AnswerFormat.PROBABILITY, ["1", "47/90"]),
        ("0.27 recurring", AnswerFormat.PROBABILITY, ["0.2727", "0.27777"]),
        ("50 per 100.000", AnswerFormat.PROBABILITY, ["0.5", "0.0005"]),
        ("1/2(0.5)", AnswerFormat.PROBABILITY, ["multiplying", "same value"]),
        ("3/11 (0.28)", AnswerFormat.PROBABILITY, ["multiplying", "same value"]),
        ("0.5 (0.5)", AnswerFormat.PROBABILITY, ["multiplying", "same value"]),
        ("0.9(90%)", AnswerFormat.PROBABILITY, ["multiplying", "same value"]),
        ("(3/11) (0.273)", AnswerFormat.PROBABILITY, ["multiplying", "same value"]),
        ("50/50", AnswerFormat.PROBABILITY, ["1 ", "0.5"]),
        ("3/11 - 27%", AnswerFormat.PROBABILITY, ["calculation", "written twice"]),
        ("0.27/27%", AnswerFormat.PROBABILITY, ["calculation", "written twice"]),
        ("8-3", AnswerFormat.ODDS, ["5", "8/3"]),
        ("1.000", AnswerFormat.COUNT, ["1 ", "1000"]),
        ("400 out of 10,000", AnswerFormat.COUNT, ["count", "rate"]),
        ("400 (4%)", AnswerFormat.COUNT, ["multiplying", "same value"]),
    ],
)
def test_two_honest_readings_are_both_named(text, form, readings):
    with pytest.raises(UnreadableError) as query:
        read_answer(text, form)

    assert all(reading in str(query.value) for reading in readings)


@pytest.mark.parametrize("key", ["1/6", "3/5", "3/11"])
def test_the_key_never_settles_a_doubt(key):
    assert grade(asked(key), "0.1(6)").verdict == "unreadable"


def test_two_values_or_a_qualified_one_earn_nothing():
    offers = """
        0.27 or 0.73 ¦ 0.73 or 0.27 ¦ 0.27 or 0.28 ¦ 3/11 or 0.3 ¦ 3/11, 8/11 ¦ 3/11; 1/4
        3/11 (73%) ¦ 3/11 (or 8/11) ¦ 8/11 (i.e. 0.273) ¦ 3/11 = 0.273 or 0.5 ¦ 0.273 0.73
        maybe 3 in 4 or x = 0.273 ¦ half or 0.273 ¦ one half = 0.273 ¦ C(3,2)/C(5,2) = 0.273
        P(A) = 0.5, P(B) = 0.273 ¦ not 0.273 ¦ less than 0.273 ¦ 0.273 or more ¦ 0.273 squared
        0.273 +- 0.1 ¦ 0.273 (0.27 or 0.5) ¦ 1 - P(A) = 0.273 ¦ 3/11 (0.273) (0.5) ¦ it is not 3/11
        3 out of 11 million ¦ 0.273 procent ¦ 3/11 and 8/11 ¦ maybe 1 = 3/11 ¦ 0.273 (not 0.3)
    """

    assert [text for text in each(offers) if grade(asked("3/11"), text).verdict == "correct"] == []


@pytest.mark.parametrize(
    ("key", "kind", "text", "verdict"),
    [
        ("8/107", "posterior", "1 in 13", "correct"),
        ("8/107", "posterior", "about one in thirteen", "correct"),
        ("8/107", "posterior", "1 in 13 (7.5%)", "correct"),
        ("8/107", "posterior", "75 per 1,000", "correct"),
        ("8/107", "posterior", "1 in 12", "incorrect"),
        ("8/107", "posterior", "1 in 15", "incorrect"),
        ("8/107", "posterior", "1/13", "incorrect"),
        ("1/2224", "posterior", "1 in 2200", "correct"),
        ("3/11", "posterior", "1 in 3.7", "correct"),
        ("3/11", "posterior", "1/3.7", "correct"),
        ("3/11", "posterior", "27 out of 100", "correct"),
        ("3/11", "posterior", "1 in 4", "close"),
        ("3/5", "posterior", "1 in 2", "incorrect"),
        ("99/100", "posterior", "1 in 1.0", "incorrect"),
        ("2/3", "posterior", "0.66...", "correct"),
        ("3/8", "odds", "1 to 2.7", "correct"),
        ("3/8", "odds", "2.7 to 1 against", "correct"),
        ("3/8", "odds", "2.7 to 1", "incorrect"),
        ("107/8", "odds", "13:1", "correct"),
        ("8/107", "odds", "1:13", "correct"),
    ],
)
def test_the_one_figure_of_a_rate_may_be_rounded_like_a_decimal(key, kind, text, verdict):
    assert grade(asked(key, kind), text).verdict == verdict


def test_a_figure_cut_short_is_correct_only_where_three_digits_lead_to_it():
    # 0.2 / 0.3 leaves nothing to round, but 1/9 over 1/6 is worked as 0.111 / 0.167 = 0.6647.
    in_tenths = asked("2/3") | {"observations": [{"a": "0.4", "b": "0.2"}]}

    assert "cut short" in grade(in_tenths, "0.66").message
    assert grade(in_tenths, "0.66").verdict == "close"
    assert grade(asked("2/3"), "0.66").verdict == "correct"


def test_a_rate_that_comes_of_carrying_two_digits_is_told_so():
    # The joints are 0.01246 and 0.1542, and 0.012 / 0.17 is 1 in 14.2.
    result = grade(asked("8/107"), "1 in 14")

    assert result.verdict == "close"
    assert "two significant digits along the way" in result.message


def test_a_mistake_that_gives_just_the_key_to_one_digit_is_named():
    # The key is 0.725, and the priors alone predict 0.2 × 0.5 + 0.8 × 0.75 = 0.7.
    question = question_for(generate(bank.scenarios()["next-toss"], 1))
    result = question.grade("0.7")

    assert question.value == Fraction("0.725")
    assert question.grade("0.70").methods == ("prediction-from-prior",)
    assert question.grade("0.70").message in result.message
    assert (result.verdict, result.methods) == ("close", ())
    assert grade(asked("0.725"), "0.7").message.startswith("That is rounded too far.")


def test_one_in_n_is_too_round_if_a_wrong_method_gives_it_too():
    # The posterior is 1 in 10.37, and the prior 1 in 10.
    record = asked("1/2") | {
        "priors": {"a": "0.1", "b": "0.9"},
        "observations": [{"a": "0.48", "b": "0.5"}],
    }

    assert grade(record, "1 in 10").verdict == "close"
    assert grade(record, "1 in 10.4").verdict == "correct"


@pytest.mark.parametrize(
    "text", ["200!*" * 39 + "1", "C(99999999,9999999)", "999P999", "1/9999999!*1"]
)
def test_huge_counts_are_refused(text):
    with pytest.raises(UnreadableError, match="too large"):
        read(text)


@pytest.mark.parametrize(
    ("text", "calculated"),
    [("C(3,2)/C(5,2)", True), ("C(3,2)/C(5,2) = 0.3", False), (r"\frac{3}{11} (27%)", False)],
)
def test_combinations_are_working_and_not_a_final_number(text, calculated):
    assert is_calculation(text, AnswerFormat.PROBABILITY) == calculated


PIECES = [
    *"0136.,()[]{}/:-=%! c^",
    "...",
    " or ",
    " in ",
    r"\frac",
    r"\bar",
    "half",
    " r",
    "\u0305",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(AnswerFormat))
def test_any_mixture_is_a_possible_value_or_is_explained(text, form):
    with suppress(UnreadableError):
        assert read(text, form).value >= 0
