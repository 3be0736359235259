"""Each platform's verdict, set beside ours."""

import re
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest

from bayesquiz.exports.quiz import ExportError
from problems import bank
from problems.kinds import rules_for
from tests.exports.examples import exported, own
from tests.support import draws


def rounded(value, digits, rounding=ROUND_HALF_UP):
    """As a student writes it, trailing zeros and all."""
    number = Context(prec=digits, rounding=rounding).divide(value.numerator, value.denominator)
    return f"{number:.{digits - 1}e}"


def typed(question, text):
    return f"{Decimal(text) * question.factor:f}"


def we_accept(rules, text):
    """A platform sees only the value, so it cannot tell 0.4 from 0.40 or 0.400."""
    value = Fraction(text)
    shortest = max(2, len(Decimal(text).normalize().as_tuple().digits))
    return rules.grade(rounded(value, shortest)).verdict == "correct"


def check_marking(rules, question):
    key = rules.value
    for digits in range(2, 11):
        for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN):
            text = rounded(key, digits, rounding)
            as_asked = Fraction(text) != 1 or rules.form == "odds" or key == 1
            assert question.passes(typed(question, text)) == as_asked, text
    wrong = [method.value for method in rules.methods()]
    nearby = [key * (1 + Fraction(thousandths, 1000)) for thousandths in (-30, -7, -2, 2, 7, 30)]
    texts = {rounded(value, digits) for value in wrong + nearby for digits in (1, 2, 3)}
    for text in texts | {rounded(key, digits, ROUND_DOWN) for digits in (2, 3)}:
        assert question.passes(typed(question, text)) == we_accept(rules, text), text
    for text in (rounded(value, 10) for value in wrong):
        assert we_accept(rules, text) or not question.passes(typed(question, text)), text


@pytest.mark.parametrize("family", sorted({one.family for one in bank.scenarios().values()}))
def test_verdicts_agree_with_ours_over_the_whole_bank(platform, family):
    scenarios = [one for one in bank.scenarios().values() if one.family == family]
    problems = [rules_for(problem) for one in scenarios for problem in draws(one, 4)]

    for rules, question in zip(problems, exported(platform, *problems), strict=True):
        assert " ".join(rules.problem.story.split()) in question.text
        assert rules.problem.question in question.text
        assert all(section.title in question.solution for section in rules.solution())
        if not rules.choices:
            check_marking(rules, question)
            continue
        assert [words for words, *_ in question.options] == list(map(str, rules.choices))
        for choice, (_, right, feedback) in zip(rules.choices, question.options, strict=True):
            grade = rules.grade(choice.id)
            assert right == (grade.verdict == "correct")
            assert right or feedback == grade.message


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
    rules = own(*figures)

    check_marking(rules, *exported(platform, rules))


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
    [question] = exported(platform, own())

    assert question.passes(typed(question, answer)) == right


def test_canvas_does_not_round_a_wrong_method_into_the_range():
    # Leaving out the other prior gives about 0.044%, just over 0.5% from the key.
    for thousandths in range(5020, 5160, 4):
        rules = own(f"{thousandths}/1000000", "0.079", "0.9")
        [question] = exported("qti", rules)
        [value] = [m.value for m in rules.methods() if m.slug == "unweighted-alternative"]

        if rules.grade(str(value)).verdict != "correct":
            assert not question.passes(typed(question, rounded(value, 10)))
        assert question.passes(typed(question, rounded(rules.value, 10)))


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
    [question] = exported("moodle", own("0.03"))  # 237/722 is 0.328…

    assert question.match("0.3") == (False, "That is rounded too far. Give more digits.")


def test_moodle_shows_a_readable_key():
    [question] = exported("moodle", own())

    assert next(text for text, _, right, _ in question.answers if right) == "0.397"


def test_moodle_does_not_read_a_wrong_fraction_as_whole_odds():
    [question] = exported("moodle", own("0.25", "0.9", "0.1", "odds"))  # 1:3 times 9

    assert [question.passes(text) for text in ("3", "3.0", "3:1")] == [True] * 3
    assert [question.passes(text) for text in ("3/4", "3:4", "3:9")] == [False] * 3
    assert "Odds compare the cases for" in question.match("3/4")[1]


def test_moodle_gives_the_mark_for_a_right_fraction_that_is_handed_in():
    # Of 1,000 people, 18 test positive with the condition and 153 without it.
    [question] = exported("moodle", own("0.1", "0.18", "0.17"))

    assert [question.passes(text) for text in ("2/19", "18/171", "10.5%")] == [True] * 3
    assert [question.passes(text) for text in ("3/19", "2/17", "2:19", "10.5", "2")] == [False] * 5


def test_moodle_gives_the_mark_for_right_odds_written_either_way():
    [question] = exported("moodle", own("0.1", "0.18", "0.17", "odds"))

    assert [question.passes(text) for text in ("2:17", "2/17", "2:19")] == [True, True, False]


def test_canvas_has_wrong_methods_in_its_feedback_alone():
    [question] = exported("qti", own())

    assert question.ranges == [(Decimal("39.5"), Decimal("39.8969")), (40, 40)]
    assert re.search(r"If you gave 3\.16: .* Did you stop there\?", question.mistakes)


@pytest.mark.parametrize("figures", [("1/10^17", "1/10^17", "0.05"), ("0.02", "0.79", "1/10^14")])
def test_a_key_beyond_floating_point_is_refused(platform, figures):
    with pytest.raises(ExportError, match="too small, too large or too near 1"):
        exported(platform, own(*figures))


def test_a_key_of_zero_is_exact_in_moodle_and_refused_for_canvas():
    methods = "inverse ignored-prior joint odds-for-probability unweighted-alternative"
    rules = own(hit="0", more=f"coincides = {[*methods.split(), 'swapped-error-rate']}")
    [question] = exported("moodle", rules)

    assert (question.passes("0"), question.passes("0.000001")) == (True, False)
    with pytest.raises(ExportError, match="Canvas reads any words as 0"):
        exported("qti", rules)
