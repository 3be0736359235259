"""Each platform's verdict, set beside ours."""

import re
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest

from bayesquiz.exports.pools import ExportError
from problems import bank
from problems.notation.inline import plain
from problems.questions import question_for
from tests.exports.examples import exported, own
from tests.support import draws


def rounded(value, digits, rounding=ROUND_HALF_UP):
    """As a student writes it, trailing zeros and all."""
    number = Context(prec=digits, rounding=rounding).divide(value.numerator, value.denominator)
    return f"{number:.{digits - 1}e}"


def typed(lms_question, text):
    return f"{Decimal(text) * lms_question.factor:f}"


def we_accept(question, text):
    """A platform sees only the value, so it cannot tell 0.4 from 0.40 or 0.400."""
    value = Fraction(text)
    shortest = max(2, len(Decimal(text).normalize().as_tuple().digits))
    return question.grade(rounded(value, shortest)).verdict == "correct"


def check_marking(question, lms_question):
    key = question.value
    if question.answer_format == "count" or not key:
        assert lms_question.passes(str(key))
        assert not lms_question.passes(str(key + 1))
        return
    for digits in range(2, 11):
        for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN):
            text = rounded(key, digits, rounding)
            as_asked = Fraction(text) != 1 or question.answer_format != "probability" or key == 1
            assert lms_question.passes(typed(lms_question, text)) == as_asked, text
    wrong = [method.value for method in question.methods()]
    nearby = [key * (1 + Fraction(thousandths, 1000)) for thousandths in (-30, -7, -2, 2, 7, 30)]
    texts = {rounded(value, digits) for value in wrong + nearby for digits in (1, 2, 3)}
    for text in texts | {rounded(key, digits, ROUND_DOWN) for digits in (2, 3)}:
        assert lms_question.passes(typed(lms_question, text)) == we_accept(question, text), text
    for text in (rounded(value, 10) for value in wrong):
        assert we_accept(question, text) or not lms_question.passes(typed(lms_question, text)), text


@pytest.mark.parametrize("family", sorted({one.family for one in bank.scenarios().values()}))
def test_verdicts_agree_with_ours_over_the_whole_bank(platform, family):
    scenarios = [one for one in bank.scenarios().values() if one.family == family]
    drawn = [
        question_for(problem)
        for one in scenarios
        for problem in draws(one, 4 if len(one.outline) == 1 else 1)
    ]
    problems = [
        part for first in drawn for part in first.parts if not (part.blanks or part.needs_marking)
    ]

    for question, lms_question in zip(problems, exported(platform, *problems), strict=True):
        assert " ".join(plain(question.problem.story).split()) in lms_question.text
        assert plain(question.problem.question) in lms_question.text
        assert all(section.title in lms_question.solution for section in question.solution())
        if not question.choices:
            check_marking(question, lms_question)
            continue
        assert [words for words, *_ in lms_question.options] == [
            plain(str(c)) for c in question.choices
        ]
        for choice, (_, right, feedback) in zip(
            question.choices, lms_question.options, strict=True
        ):
            grade = question.grade(choice.id)
            assert right == (grade.verdict == "correct")
            assert right or feedback == plain(grade.message)


@pytest.mark.parametrize(
    "figures",
    [
        ("0.000000002", "0.79", "0.05"),
        ("1/10^18", "0.79", "0.05"),
        ("0.00002", "0.79", "0.05"),
        ("0.04", "0.79", "0.00013"),
        ("0.02", "0.79", "0.0000001"),
        ("0.7", "0.79", "0.00001", "odds"),
        ("0.00002", "0.79", "0.05", "odds"),
        ("0.00000002", "0.79", "0.05", "odds"),
    ],
)
def test_tiny_huge_and_nearly_certain_keys_survive(platform, figures):
    question = own(*figures)

    check_marking(question, *exported(platform, question))


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("0.396985", True),
        ("0.395", True),  # exactly 0.5% under 79/199
        ("0.3949", False),
        ("0.3989", True),
        ("0.399", False),  # between the band and the key rounded to two digits
        ("0.40", True),
        ("0.401", False),
        ("0.39", False),
        ("0.79", False),
        ("0", False),
    ],
)
def test_the_band_and_the_rounded_key_pass_but_not_the_gap_between(platform, answer, right):
    [lms_question] = exported(platform, own())

    assert lms_question.passes(typed(lms_question, answer)) == right


def test_canvas_does_not_round_a_wrong_method_into_the_range():
    # Leaving out the other prior gives about 0.044%, just over 0.5% from the key.
    for thousandths in range(5020, 5160, 4):
        question = own(f"{thousandths}/1000000", "0.079", "0.9")
        [lms_question] = exported("qti", question)
        [value] = [m.value for m in question.methods() if m.slug == "unweighted-alternative"]

        if question.grade(str(value)).verdict != "correct":
            assert not lms_question.passes(typed(lms_question, rounded(value, 10)))
        assert lms_question.passes(typed(lms_question, rounded(question.value, 10)))


@pytest.mark.parametrize(
    ("answer", "feedback"),
    [
        ("0.79", "79% is the probability that Ill, given that Ill. Were you answering that?"),
        ("0.0316", "Did you stop there?"),
        ("0.032", "Did you stop there?"),
        ("0.60", "Did you work out the opposite outcome?"),
        ("0.392", "That is near"),
        ("39.7", "Did you give a fraction or a percentage?"),
        ("237/597", "it may stop at a fraction’s line"),
        ("0.55", "That is not the answer."),
    ],
)
def test_moodle_names_the_mistake_and_gives_nothing_for_it(answer, feedback):
    right, given = exported("moodle", own())[0].match(answer)

    assert not right
    assert feedback in given


def test_moodle_says_when_an_answer_is_rounded_too_far():
    [lms_question] = exported("moodle", own("0.03"))  # 237/722 is 0.328…

    assert lms_question.match("0.3") == (False, "That is rounded too far. Give more digits.")


def test_moodle_shows_a_readable_key():
    [lms_question] = exported("moodle", own())

    assert next(text for text, _, right, _ in lms_question.answers if right) == "0.397"


def test_moodle_does_not_read_a_wrong_fraction_as_whole_odds():
    [lms_question] = exported("moodle", own("0.25", "0.9", "0.1", "odds"))  # 1:3 times 9

    assert [lms_question.passes(text) for text in ("3", "3.0", "3:1")] == [True] * 3
    assert [lms_question.passes(text) for text in ("3/4", "3:4", "3:9")] == [False] * 3
    assert "Odds compare the cases for" in lms_question.match("3/4")[1]


def test_moodle_gives_the_mark_for_a_right_fraction_that_is_handed_in():
    # Of 1,000 people, 18 test positive with the condition and 153 without it.
    [lms_question] = exported("moodle", own("0.1", "0.18", "0.17"))

    assert [lms_question.passes(text) for text in ("2/19", "18/171", "10.5%")] == [True] * 3
    assert [lms_question.passes(text) for text in ("3/19", "2/17", "2:19", "10.5", "2")] == [
        False
    ] * 5


def test_moodle_gives_the_mark_for_right_odds_written_either_way():
    [lms_question] = exported("moodle", own("0.1", "0.18", "0.17", "odds"))

    assert [lms_question.passes(text) for text in ("2:17", "2/17", "2:19")] == [True, True, False]


def test_canvas_has_wrong_methods_in_its_feedback_alone():
    [lms_question] = exported("qti", own())

    assert lms_question.ranges == [(Decimal("39.5"), Decimal("39.8969")), (40, 40)]
    assert re.search(r"If you gave 3\.16: .* Did you stop there\?", lms_question.mistakes)


@pytest.mark.parametrize("figures", [("1/10^17", "1/10^17", "0.05"), ("0.02", "0.79", "1/10^14")])
def test_a_key_beyond_floating_point_is_refused(platform, figures):
    with pytest.raises(ExportError, match="too small, too large or too near 1"):
        exported(platform, own(*figures))


def test_a_key_of_zero_is_exact_and_canvas_takes_no_words_for_it():
    methods = "inverse ignored-prior joint odds-for-probability unweighted-alternative"
    question = own(hit="0", more=f"coincides = {[*methods.split(), 'swapped-error-rate']}")
    [lms_question] = exported("moodle", question)

    assert (lms_question.passes("0"), lms_question.passes("0.000001")) == (True, False)
    [in_canvas] = exported("qti", question)
    assert list(map(in_canvas.passes, ("0", "0.0", "no idea"))) == [True, True, False]
