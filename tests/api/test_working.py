"""Records with working, through the library, the commands and the API."""

import json
import pickle
import sys
from fractions import Fraction

import pytest

import problems
from bayesquiz.api import schemas, sizes
from bayesquiz.cli import main
from problems.working.marking import MAX_LINE_LENGTH, MAX_LINES
from tests.api.test_notated_records import SCREENING

SHORTHAND = {
    "priors": {"ill": "1%", "well": "99%"},
    "observations": [{"ill": "90%", "well": "9%"}],
    "question": {"kind": "posterior", "of": "ill"},
}
SLIPPED = {
    "working": [
        "P(ill and positive) = 0.01 * 0.9 = 0.009",
        "",
        "P(positive) = 0.009 + 0.99 * 0.09 = 0.18",
        "P(ill | positive) = 0.009 / 0.18 = 0.05",
    ],
    "answer": "0.05",
}
VERDICTS = ["correct", "unreadable", "incorrect", "follows"]

either_form = pytest.mark.parametrize("problem", [SCREENING, SHORTHAND], ids=["given", "priors"])


@either_form
def test_every_interface_marks_working_alike(send, problem):
    [result], graded = send("grade", [problem | SLIPPED]), problems.grade(problem | SLIPPED)
    earned = [Fraction(mark["share"]) for mark in result["marks"] if mark["earned"]]

    assert result["lines"] == list(graded.lines) == VERDICTS
    assert result["line_feedback"] == list(graded.line_feedback)
    assert result["line_feedback"][2]
    assert 0 < Fraction(result["credit"]) == graded.credit == sum(earned) < 1
    assert schemas.Graded(**result).model_dump(exclude_unset=True) == result


@either_form
def test_a_result_without_working_has_credit_and_no_lines(send, problem):
    answers = ["10/109", "0.09", "0.5", "no idea"]
    results = send("grade", [problem | {"answer": answer, "working": None} for answer in answers])

    assert [result["credit"] for result in results] == ["1", "0", "0", "0"]
    assert {*results[2]} == {"verdict", "value", "methods", "message", "credit"}


@either_form
def test_empty_working_has_no_verdicts(send, problem):
    [result] = send("grade", [problem | {"answer": "10/109", "working": []}])

    assert (result["lines"], result["line_feedback"], result["credit"]) == ([], [], "1")


@either_form
def test_the_last_line_may_stand_for_the_answer(send, problem):
    lines = ["P(positive) = 0.0981", "P(ill | positive) = 0.009 / 0.0981 = 0.0917"]
    whole, cut_off = send("grade", [problem | {"working": lines}, problem | {"working": lines[:1]}])

    assert (whole["verdict"], whole["credit"]) == ("correct", "1")
    assert (cut_off["verdict"], cut_off["lines"]) == ("unreadable", ["correct"])


def test_questions_without_method_marks_still_give_a_verdict_for_each_line(send):
    choice = SHORTHAND | {"question": {"kind": "most-likely"}, "answer": "well"}
    yes_no = SCREENING | {"ask": "independent(ill, positive)", "answer": False}
    results = send("grade", [each | {"working": ["hmm", 0.5]} for each in (choice, yes_no)])

    assert [(len(result["lines"]), result["credit"]) for result in results] == [(2, "1")] * 2


@pytest.mark.parametrize(
    ("working", "cause"),
    [
        ("P(positive) = 0.0981", "“working” must be a list"),
        ({"1": "0.5"}, "“working” must be a list"),
        (["0.5", None], "working[1] must be text"),
        ([["0.5"]], "working[0] must be text"),
        ([True], "working[0] must be text"),
        (["1 = 1"] * (MAX_LINES + 1), f"more than {MAX_LINES} lines"),
        (["", "1" * (MAX_LINE_LENGTH + 1)], f"working[1] is longer than {MAX_LINE_LENGTH:,}"),
    ],
)
def test_malformed_working_is_an_error_for_that_record_alone(send, working, cause):
    good = SCREENING | {"answer": "10/109"}
    bad, after = send("grade", [good | {"working": working}, good])

    assert cause in bad["error"]
    assert after["credit"] == "1"


def test_a_terminal_gets_each_line_in_words(capsys, monkeypatch, tmp_path):
    (tmp_path / "in").write_text(json.dumps(SCREENING | SLIPPED))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    main(["grade", str(tmp_path / "in")])
    _, *lines, credit = capsys.readouterr().out.splitlines()

    assert [line.split()[2] for line in lines] == [f"{verdict}." for verdict in VERDICTS]
    assert credit == f"  credit: {problems.grade(SCREENING | SLIPPED).credit}"


def test_working_that_is_passed_in_replaces_the_records_own():
    graded = problems.grade(SCREENING | SLIPPED, working=["P(positive) = 0.0981"])

    assert graded.lines == ("correct",)
    assert pickle.loads(pickle.dumps(graded)) == graded


def test_a_drawn_problem_takes_working():
    variant = problems.generate("two-boxes", seed=1)  # 3 of 12 counters are blue, and 7 of 9
    graded = variant.grade("0.5", working=["1/2 * 3/12 = 1/8", "1/2 * 7/9 = 7/18"])

    assert graded.lines == ("correct", "correct")
    assert 0 < graded.credit < 1


@pytest.mark.parametrize(
    ("answer", "taken"), [("1 in 1000", 2), ("0.2 * 0.001", 2), ("1/1000", 6), ("0.001", 6)]
)
def test_a_wrong_calculation_takes_up_room_in_a_batch(api, monkeypatch, answer, taken):
    monkeypatch.setattr(sizes, "MAX_BATCH_SIZE", 1_800)

    results = api.post("grade/batch", [SHORTHAND | {"answer": answer}] * 6).json()

    assert [result["verdict"] for result in results[:taken]] == ["incorrect"] * taken
    assert all("Send it again" in result["error"] for result in results[taken:])


def test_working_takes_up_room_in_a_batch(api):
    plain, worked = SHORTHAND | {"answer": "0.05"}, SHORTHAND | SLIPPED
    taken = [
        sum("error" not in result for result in api.post("grade/batch", [each] * 100).json())
        for each in (plain, worked)
    ]

    assert taken[0] == 100
    assert 60 <= taken[1] < 70
