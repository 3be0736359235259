"""One problem throughout: 1% are ill, 90% of them test positive, and so do 9% of the rest.

So the products are 0.009 and 0.0891, their total is 0.0981, and the key is 10/109, about 0.0917.
"""

import json
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from problems import bank, working
from problems.exercise import bare_part
from problems.model.table import Model
from problems.problem import Ask, Given, Phrase, Problem, QuestionType, Wording, plain_next
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.working.marking import (
    MAX_LINE_LENGTH,
    MAX_LINES,
    Marking,
    Stage,
    event_keys,
    mark,
    takes_working,
)

WORDING = Wording(
    "people",
    "who",
    (Phrase("Ill", "they are ill", "are ill"), Phrase("Healthy", "they are well", "are healthy")),
    Phrase("Positive", "the test is positive", "test positive"),
    "Negative",
    plain_next(),
)
RATES = Fraction("0.9"), Fraction("0.09")
MODEL = Model(("ill", "well"), (Fraction("0.01"), Fraction("0.99")), (RATES,))
GIVEN = Given(["1%", None], [["90%", "1 − 91%"]])
STORY = question_for(Problem(MODEL, Ask(QuestionType.POSTERIOR), GIVEN, WORDING))
GIVENS = ["P(ill) = 1%", "P(positive | ill) = 90%", "P(not positive | not ill) = 91%"]
NOTATED = question_for(bare_part(GIVENS, "P(ill | positive)"))
both_models = pytest.mark.parametrize("question", [STORY, NOTATED], ids=["table", "general"])


def verdicts(marking):
    return "".join(line.verdict[0] for line in marking.lines)


def earned(marking):
    return [each.purpose.code.removeprefix("mark.") for each in marking.marks if each.is_earned]


@both_models
@pytest.mark.parametrize(
    "lines",
    [
        ["P(positive) = 0.01 * 0.9 + 0.99 * 0.09 = 0.0981", "P(ill | positive) = 0.009 / 0.0981"],
        ["1000 x 0.01 = 10", "10 x 0.9 = 9", "990 x 0.09 = 89.1", "9 / (9 + 89.1) = 0.0917"],
        ["N(all) = 7300", "N(ill and positive) = 65.7", "N(positive) = 716.13"],
        ["prior odds = 1:99", "LR = 0.9 / 0.09 = 10", "posterior odds = 10/99", "10 / (10 + 99)"],
        ["0.0891 / 0.0981 = 0.9083", "1 - 0.9083 = 0.0917"],
        ["1 / (1 + (0.99 * 0.09) / (0.01 * 0.9)) = 0.0917"],
        ["P(not positive) = 0.01 * 0.1 + 0.99 * 0.91 = 0.9019", "0.009 / (1 - 0.9019)"],
    ],
)
def test_any_valid_route_is_upheld_and_shows_a_method(question, lines):
    marking = mark(question, "0.0917", lines)

    assert (verdicts(marking), marking.credit) == ("c" * len(lines), 1)
    assert marking.shows_method


@pytest.mark.parametrize(
    ("answer", "feedback", "stage", "marks"),
    [
        (
            "0.009/0.94",
            "The top is right. 0.94 is not right for P(Positive).",
            Stage.TOTAL,
            ["product", "numerator"],
        ),
        (
            "0.9*0.01/(0.9*0.01+0.09)",
            "The top is right. 0.09 is only P(Positive | Healthy). "
            "It has to be multiplied by P(Healthy).",
            Stage.PRODUCT,
            ["product", "numerator", "quotient"],
        ),
        (
            "0.9*0.01/(0.9*0.01+0.99*0.91)",
            "The top is right. This needs P(Positive | Healthy), "
            "and 0.91 is the chance of the opposite.",
            Stage.COMPLEMENT,
            ["product", "total", "numerator", "quotient"],
        ),
        (
            "0.01*0.9/(0.01*0.9)",
            "The top is right. The bottom leaves out the people who are healthy and test positive.",
            Stage.TOTAL,
            ["product", "numerator"],
        ),
        (
            "0.0891/0.0981",
            "The bottom is right. 0.0891 is not right for P(Ill and Positive).",
            Stage.NUMERATOR,
            ["product", "total"],
        ),
    ],
)
def test_a_typed_calculation_is_read_by_its_structure(answer, feedback, stage, marks):
    marking = mark(STORY, answer)

    assert (marking.grade.message, marking.broke_at, earned(marking)) == (feedback, stage, marks)
    assert marking.credit == Fraction(len(marks), 6)


@both_models
@pytest.mark.parametrize("label", [True, False])
def test_a_slip_in_arithmetic_is_found_and_followed_and_costs_only_the_answer(question, label):
    lines = [
        ("P(ill and positive)", "0.01 * 0.9 = 0.009"),
        ("P(not ill and positive)", "0.99 * 0.09 = 0.0691"),
        ("P(positive)", "0.009 + 0.0691 = 0.0781"),
        ("P(ill | positive)", "0.009 / 0.0781 = 0.115"),
    ]
    marking = mark(question, "0.115", [" = ".join(line[not label :]) for line in lines])

    assert (verdicts(marking), marking.first_error) == ("ciff", 1)
    assert (marking.broke_at, marking.wrong_value_of) == (Stage.ARITHMETIC, Fraction("0.0891"))
    assert marking.credit == Fraction(5, 6)


@both_models
def test_a_true_sum_is_wrong_once_it_is_used_for_something_else(question):
    lines = ["0.01 * 0.9 = 0.009", "0.99 * 0.91 = 0.9009"]
    used = [*lines, "0.009 + 0.9009 = 0.9099", "0.009 / 0.9099 = 0.00989"]

    assert verdicts(mark(question, "0.5", lines)) == "cc"
    assert verdicts(mark(question, "0.00989", used)) == "ciff"


@both_models
@pytest.mark.parametrize(
    "lines",
    [
        GIVENS,
        ["P(not ill) = 0.99", "P(positive | not ill) = 1 - 0.91 = 0.09"],
        ["P(ill and not positive) = 0.01 * 0.1 = 0.001"],
        ["0.01 * 0.9 = 0.009", "0.01 * 0.1 = 0.001", "0.99 * 0.09", "0.99 * 0.91"],
        ["P(positive) = 0.0981", "P(positive) = 0.2", "P(positive) = 0.05"],
        ["P(ill | positive) = 0.0917"],
        ["P(ill | positive) = P(ill) * P(positive | ill) / P(positive)"],
        ["P(ill and positive) = 0.3", "P(positive) = 0.6", "P(ill | positive) = 0.3 / 0.6"],
        ["P(ill and positive) = 0.1", "P(not ill and positive) = 0.1", "P(positive) = 0.1 + 0.1"],
        ["P(ill and positive) = 0.009 = 0.09 = 0.9"],
    ],
)
def test_working_that_shows_no_method_earns_nothing(question, lines):
    assert mark(question, "0.5", lines).credit == 0


@both_models
def test_a_repeat_earns_no_more(question):
    line = "P(ill and positive) = 0.01 * 0.9 = 0.009"

    assert {mark(question, "0.5", [line] * n).credit for n in (1, 4)} == {Fraction(1, 6)}


def test_a_full_tree_earns_its_marks_once_it_is_built_on():
    tree = ["0.01 * 0.9 = 0.009", "0.01 * 0.1 = 0.001", "0.99 * 0.09 = 0.0891", "0.99 * 0.91"]

    assert earned(mark(STORY, "0.0981", [*tree, "0.009 + 0.0891 = 0.0981"])) == [
        "product",
        "product",
        "total",
    ]


def test_a_right_answer_earns_everything_beside_wrong_working():
    marking = mark(STORY, "0.0917", ["P(positive) = 0.5"])

    assert (marking.credit, verdicts(marking), marking.shows_method) == (1, "i", False)


@pytest.mark.parametrize("answer", ["0.0917", "10/109", "0.0917 * 1", "0.09 + 0.0017"])
def test_the_key_alone_is_no_method(answer):
    marking = mark(STORY, answer)

    assert (marking.credit, marking.shows_method) == (1, False)


def test_a_wrong_fraction_by_itself_is_only_a_number():
    assert mark(STORY, "9/1000").credit == 0


def test_an_empty_answer_is_taken_only_from_a_last_line_that_is_labelled_as_it():
    assert mark(STORY, "", ["P(ill | positive) = 0.009 / 0.0981", "= 9.2%"]).credit == 1
    assert mark(STORY, "", ["0.0917"]).grade.verdict == "unreadable"


@pytest.mark.parametrize("label", ["P(ill | positive) = ", "", "P(well | positive) = 1 - "])
def test_guesses_in_the_working_cannot_find_the_key_for_another_try(label):
    guesses = [f"{label}0.0{n}" for n in range(50, 100)]

    assert "c" in verdicts(mark(STORY, "0.5", guesses))
    assert "c" not in verdicts(mark(STORY, "0.5", guesses, is_guarded=True))


def test_no_feedback_holds_a_value_that_the_student_did_not_write():
    lines = ["P(ill and positive) = 0.01 + 0.9", "P(positive) = 0.3", "P(ill | positive) = 0.6"]
    marking = mark(STORY, "0.6", lines)
    said = [*(line.feedback for line in marking.lines), *(each.purpose for each in marking.marks)]

    assert set(re.findall(r"\d+\.\d+", " ".join(map(str, said)))) == {"0.3", "0.6"}


def test_a_line_about_another_part_says_which_key_it_would_test():
    first, *_ = question_for(generate(bank.scenarios()["two-alarms"], 0)).parts
    later = next(part for part in first.parts if part.text.ask == "P(first or second)")
    earlier = next(part for part in first.parts if part.text.ask == "P(first and second)")

    assert later.position in mark(earlier, "0.5", ["P(first or second) = 0.3"]).tells_of
    assert later.position not in mark(earlier, "0.5", ["P(first) = 0.3"]).tells_of


def test_an_equation_in_the_unknown_earns_a_mark():
    ask = Ask(QuestionType.SOLVE_FOR, subject="prior")
    question = question_for(Problem.bare(MODEL, ask))

    marking = mark(question, "0.3", ["0.9x / (0.9x + 0.09(1 - x)) = 10/109"])

    assert (verdicts(marking), earned(marking)) == ("c", ["equation"])


def test_lines_beside_a_yes_or_no_are_checked_and_earn_nothing():
    question = question_for(bare_part(GIVENS, "independent(ill, positive)", "yes-no"))

    marking = mark(
        question, "yes", ["P(ill) * P(positive) = 0.000981", "independent(ill, positive)"]
    )

    assert (verdicts(marking), marking.credit, takes_working(question)) == ("ci", 0, False)


@pytest.mark.parametrize("lines", [["1"] * (MAX_LINES + 1), ["1" * (MAX_LINE_LENGTH + 1)]])
def test_working_past_a_limit_is_refused_with_the_limit(lines):
    grade = mark(STORY, "0.0917", lines).grade

    assert grade.verdict == "unreadable"
    assert re.search(rf"at most ({MAX_LINES} lines|{MAX_LINE_LENGTH} characters)", grade.message)


def test_working_too_intricate_to_check_leaves_the_answer_graded():
    marking = mark(STORY, "0.0917", [" + ".join(["0.01 * 0.5"] * 70)] * MAX_LINES)

    assert (marking.credit, marking.lines[0].feedback.code) == (1, "working.too-much")


@pytest.mark.parametrize("line", ["½" * 990, "1;" * 495], ids=["signs", "claims"])
def test_working_that_is_slow_to_read_counts_towards_the_limit(line):
    marking = mark(STORY, "0.0917", [line] * MAX_LINES)

    assert (marking.credit, marking.lines[0].feedback.code) == (1, "working.too-much")


def test_a_hundred_ordinary_lines_are_all_checked():
    lines = ["P(ill and positive) = 0.01 * 0.9 = 0.009"] * MAX_LINES

    assert verdicts(mark(STORY, "0.0917", lines)) == "c" * MAX_LINES


def test_a_model_of_many_hypotheses_is_marked_as_one_against_the_rest():
    count = 500
    rates = (Fraction(1, 2), *[Fraction(1, 10)] * (count - 1))
    model = Model(tuple(f"c{n}" for n in range(count)), (Fraction(1, count),) * count, (rates,))
    question = question_for(Problem.bare(model, Ask(QuestionType.POSTERIOR)))

    lines = ["P(c0 and E) = 0.002 * 0.5 = 0.001", "P(E) = 0.001 + 0.998 * 0.1", "P(c7) = 0.1"]

    assert verdicts(mark(question, "0.5", lines)) == "cci"


def test_every_event_key_in_the_bank_can_be_read_back():
    for scenario in bank.scenarios().values():
        for question in filter(takes_working, question_for(generate(scenario, 0)).parts):
            keys = event_keys(question)
            assert keys, scenario.id
            if isinstance(question.problem, Problem):
                marking = mark(question, "0.5", [f"P({text}) = 0.123" for _, text in keys[:3]])
                assert "u" not in verdicts(marking), scenario.id


def test_a_stored_marking_comes_back_whole_and_can_be_shown_by_a_fresh_process():
    marking = mark(STORY, "0.2", ["P(positive) = 0.01 * 0.9", "P(x) = 1", "0.01 * 0.9 = 0.09"])
    stored = json.dumps(marking.to_json())
    show = (
        "import json, sys; from problems.working.marking import Marking;"
        "marking = Marking.from_json(json.load(sys.stdin), None);"
        "print(*(line.feedback for line in marking.lines), *(m.purpose for m in marking.marks))"
    )

    shown = subprocess.run(
        [sys.executable, "-c", show], input=stored, capture_output=True, text=True, check=True
    )

    assert Marking.from_json(json.loads(stored), marking.grade) == marking
    assert "The total leaves out the people who are healthy and test positive." in shown.stdout


def test_every_message_is_defined_where_a_fresh_process_finds_it():
    files = Path(working.__file__).parent.glob("*.py")

    assert [file.name for file in files if "define(" in file.read_text("utf-8")] == ["messages.py"]


def test_equal_priors_do_not_turn_products_into_a_route_by_odds():
    rates = Fraction(6, 10), Fraction(3, 11)
    model = Model(("first", "second"), (Fraction(1, 2),) * 2, (rates,))
    question = question_for(Problem.bare(model, Ask(QuestionType.POSTERIOR)))
    lines = ["0.5 * 0.6 = 0.3", "0.5 * 3/11 = 3/22", "0.3 + 3/11 = 63/110", "0.3 / (63/110)"]

    marking = mark(question, "0.524", lines)

    assert earned(marking) == ["product", "product", "numerator", "quotient"]
    assert (verdicts(marking), marking.broke_at) == ("ccif", Stage.TOTAL)


def test_a_head_count_from_a_table_is_followed_into_the_quotient():
    model = Model(
        ("bus", "walk"), (Fraction(2, 5), Fraction(3, 5)), ((Fraction(3, 8), Fraction(1, 10)),)
    )
    given = Given(["80", "120"], [["30", "12"]], total="200")
    question = question_for(Problem(model, Ask(QuestionType.POSTERIOR), given, WORDING))

    marking = mark(question, "30/52", ["30 + 12 = 52"])

    assert (verdicts(marking), earned(marking)) == ("i", ["total", "numerator", "quotient"])
    assert mark(question, "30/42").shows_method


def test_a_wrong_result_of_one_is_not_excused_by_a_later_one():
    lines = ["0.01 / 0.01 = 1", "0.9 / 0.09 = 10", "1 * 10 = 10", "10 / (1 + 10) = 0.909"]

    assert mark(STORY, "0.909", lines).first_error == 0


def test_the_stand_in_for_an_unknown_input_earns_nothing():
    question = question_for(generate(bank.scenarios()["fraud-threshold"], 2))

    assert mark(question, "0.335", ["P(fraud) = 1/2", "P(honest) = 1/2"]).credit == 0


@pytest.mark.parametrize(
    "line",
    [
        "0.01*0.9=0.009 0.99*0.09=0.0891 0.009/0.0981=0.0917",
        "I did 0.01 times 0.9 and got 0.009, then 0.99 times 0.09 which is 0.0891, and divided",
        "TP=.009, FP=.0891, PPV=TP/(TP+FP)=.0917",
    ],
)
def test_working_in_the_students_own_layout_counts_as_shown_beside_a_right_answer(line):
    assert mark(STORY, "0.0917", [line]).shows_method
    assert not mark(STORY, "0.0917", ["I used 0.01, 0.9 and 0.09 and got 0.0917"]).shows_method


def test_one_may_be_added_to_the_odds_without_showing_it():
    assert verdicts(mark(STORY, "0.0917", ["1/99 * 10 = 0.101", "0.101/1.101"])) == "cc"


def test_a_chain_keeps_its_marks_beside_a_stray_line_and_a_miscopied_answer():
    lines = ["0.01 x 0.9 = 0.009", "0.99 x 0.09 = 0.0891", "total = 0.0981", "0.009 / 0.0981"]

    assert mark(STORY, "0.0719", [*lines, "1 + 1 = 2"]).credit == Fraction(5, 6)


@pytest.mark.parametrize("answer", ["0.0917", "0.0925"], ids=["right", "close"])
@pytest.mark.parametrize(
    "working",
    [
        "ln(1/99) + ln(10) = -2.293; 1/(1 + e^2.293)",
        "logit = ln(0.01/0.99) + ln(0.9/0.09)",
        "log odds before: -4.595\nevidence adds 2.303\nthat leaves -2.293",
        "10 log(1/99) + 10 log(90/9) = -9.96 dB",
        "sqrt(0.01^2 * 0.81) / (0.01 * 0.9 + 0.99 * 0.09)",
        "a = 0.01, b = 0.9, c = 0.09\nab / (ab + (1-a)c)",
    ],
)
def test_sums_that_cannot_be_read_count_as_shown_if_they_are_of_this_story(answer, working):
    assert mark(STORY, answer, working.splitlines()).shows_method


@pytest.mark.parametrize(
    "working",
    [
        "ln(0.0917) = -2.389",
        "sqrt(0.00841) = 9.17%",
        "ln(7) + ln(3) = 3.04",
        "P(ill) = 1/100\nP(positive | ill) = 90/100",
        "1 + 1 = 2",
        "0.01 + 0.9 = 0.91",
    ],
)
def test_the_key_dressed_up_or_the_story_copied_is_not_shown_working(working):
    assert not mark(STORY, "0.0917", working.splitlines()).shows_method


def test_sums_that_cannot_be_read_earn_nothing_for_a_wrong_answer():
    assert mark(STORY, "0.5", ["ln(0.01/0.99) + ln(0.9/0.09)"]).credit == 0


@pytest.mark.parametrize("line", ["1% of 90% is 0.9%", "1% of 90% is 0.9% and 9% of 99% is 8.91%"])
def test_percentages_of_percentages_are_checked(line):
    assert verdicts(mark(STORY, "0.5", [line])) == "c"
