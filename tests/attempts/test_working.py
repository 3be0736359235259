"""Working on the problem page. The story has 4%, 79% and 5%, so the key is 0.0316 ÷ 0.0796."""

import re
from datetime import timedelta
from fractions import Fraction
from importlib import import_module

import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.utils import timezone

from bayesquiz.attempts import actions
from bayesquiz.attempts.models import Attempt, Draft
from bayesquiz.attempts.state import AttemptState
from tests.assignments.test_parts import BUS_IF_LATE, LATE, with_parts
from tests.attempts.test_secrecy import tomorrow, without_tokens
from tests.school import DUE, close_to, words

RIGHT = (
    "0.04 × 0.79 = 0.0316\n0.96 × 0.05 = 0.048\n0.0316 + 0.048 = 0.0796\n0.0316 ÷ 0.0796 = 0.397"
)
SLIP = "0.04 × 0.79 = 0.0316\n0.96 × 0.05 = 0.48\n0.0316 + 0.48 = 0.5116\n0.0316 ÷ 0.5116 = 0.0618"


def state_of(desk):
    return AttemptState.load(Attempt.objects.get(pk=desk.attempt.pk))


def without_scripts(desk, action, **data):
    return desk.client.post(f"{desk.url}{action}/", data, follow=True).text


def reveal_a_figure(desk):
    desk.post("hint")
    while not (state := state_of(desk)).was_shown_figures:
        desk.post("reveal", step=state.open_steps()[-1])


def test_each_line_has_its_verdict_and_each_mark_its_purpose(desk):
    page = words(desk.post("answer", answer="0.0618", working=SLIP))

    assert "0.04 × 0.79 = 0.0316 Right" in page
    assert "0.96 × 0.05 = 0.48 First wrong line" in page
    assert "0.0316 + 0.48 = 0.5116 Follows on" in page
    assert "Earned" in page
    assert "Not earned" in page
    assert 0 < Fraction(desk.stored("credit")[0]) < 1
    assert f"{SLIP}</textarea>" in desk.page()


def test_a_typed_calculation_earns_marks_for_its_right_pieces(sit):
    desk = sit(method_marks=True)

    page = desk.answer("0.04*0.79/0.96")

    assert "matches no common mistake" not in page
    assert [0 < mark.share < 1 for mark in state_of(desk).method_marks] == [True]


def test_in_a_set_the_marks_that_were_missed_are_no_free_hint(sit):
    desk = sit(tries=2, method_marks=True)
    Attempt.objects.update(assignment_id=1)

    page = desk.answer("0.0316", working="0.04 × 0.79 = 0.0316")

    assert "Earned" in page
    assert "Not earned" not in page
    assert "Not earned" in desk.answer("0.9")


def test_working_stays_text(desk):
    page = desk.answer("0.5", working="<b>1</b></textarea>\0") + desk.page()

    assert "<b>1" not in page
    assert "&lt;b&gt;1&lt;/b&gt;&lt;/textarea&gt;" in page


def test_a_double_click_is_one_try_but_other_working_is_another(sit):
    desk = sit(tries=5)
    desk.answer("0.0618", working=SLIP)
    desk.answer("0.0618", working=SLIP.replace("\n", "\r\n\r\n"))
    desk.answer("0.0618", working=RIGHT)
    desk.answer("0.0618")
    desk.answer("0.0618*1")

    assert desk.stored("uses_try") == [True, True, False, True]


@pytest.mark.parametrize(
    ("answer", "padding"), [("", ""), ("what", ""), ("0.397", "\n1 + 1 = 2" * 5000)]
)
def test_an_answer_that_is_handed_back_gets_no_line_checked(sit, answer, padding):
    desk = sit(tries=1)

    page = desk.answer(answer, working=RIGHT + padding) + desk.page()

    assert desk.stored("uses_try", "marking") == [(False, None)]
    assert "mark correct" not in page
    assert RIGHT in page


def test_a_bare_answer_is_handed_back_alike_whether_right_or_wrong(sit):
    seen = set()
    for text in ("0.397", "0.402", "0.790"):
        desk = sit(tries=1, requires_working=True)
        seen.add(without_tokens(desk.answer(text, working="I guessed")).replace(text, ""))
        assert state_of(desk).tries_left == 1

    [page] = seen
    assert "Working needed" in page
    desk.answer("0.397", working=RIGHT)
    assert desk.outcome == "unaided"


def test_sums_that_show_no_method_use_a_try_and_leave_the_problem_open(sit):
    desk = sit(tries=2, requires_working=True)

    assert "does not show the sums" in desk.answer("0.397", working="1 + 1 = 2")
    desk.answer("0.397", working=RIGHT)

    assert desk.stored("verdict", "share", "uses_try") == [
        ("partial", "1/4", True),
        ("correct", "", True),
    ]


def test_held_verdicts_say_nothing_of_lines_or_marks(sit):
    desk = sit(tries=1, support="none", verdicts_from=tomorrow(), method_marks=True)

    page = words(desk.post("answer", answer="0.0618", working=SLIP))

    assert "".join(SLIP.splitlines()) in page
    assert "arned" not in page
    with time_machine.travel(tomorrow()):
        assert "First wrong line" in desk.page()


def test_a_free_try_in_a_quiz_checks_no_line(sit):
    desk = sit(tries=1, is_quiz=True, closes_at=tomorrow())
    Attempt.objects.update(assignment_id=1)

    page = desk.answer("0.402", working=RIGHT.replace("0.397", "0.402"))

    assert desk.stored("verdict", "uses_try") == [("close", False)]
    assert "mark correct" not in page
    assert "mark correct" in desk.answer("0.9")


def test_no_line_tests_the_key_of_a_part_that_is_still_open(school):
    ana, work = school.ana, with_parts(school, tries=3, method_marks=True)
    attempt, pages = ana.open(work, BUS_IF_LATE), []
    for total in ("0.18", "0.19"):
        line = f"P(late) = {total}"
        page = words(ana.act(attempt, "answer", answer=f"0.01{total[-1]}", working=line))
        pages.append(page.split("Tries left")[0].replace(total[-1], ""))

    assert pages[0] == pages[1]
    assert "You will see how when you have finished" in pages[0]
    ana.act(ana.open(work, LATE), "solution", gives_up_parts="yes")
    school.at(DUE, days=9)
    assert "P(late) = 0.19 First wrong line" in ana.reads(f"/problems/{attempt.pk}/")


def test_the_score_does_not_test_the_key_of_a_part_that_is_still_open(school):
    work, seen = with_parts(school, tries=3, method_marks=True), []
    for person, total in ((school.ana, "0.18"), (school.ben, "0.19")):
        attempt = person.open(work, BUS_IF_LATE)
        person.act(attempt, "answer", answer="0.011", working=f"0.12 / {total}")
        pages = person.reads(f"/sets/{work.pk}/"), person.reads("/classes/")
        seen.append([page.replace(person.user.username, "") for page in pages])

    assert school.score(school.ana) != school.score(school.ben)
    assert seen[0] == seen[1]
    assert all("0 of 8, with any marks for method to come" in page for page in seen[0])
    school.at(DUE, seconds=1)
    for path in (f"/sets/{work.pk}/", "/classes/"):
        assert f"{school.score(school.ana)} of 8" in school.ana.reads(path)


def test_figures_copied_from_hints_earn_no_method_marks(sit):
    desk = sit(method_marks=True)
    desk.answer("0.0618", working=SLIP)
    reveal_a_figure(desk)

    page = desk.answer("0.9", working=RIGHT.rsplit("\n", 1)[0])

    assert "earns no method marks" in page
    assert [mark.aided for mark in state_of(desk).method_marks] == [False]


def test_a_draft_keeps_working_which_earns_marks_without_an_answer(sit):
    desk = sit(keeps_drafts=True, closes_at=tomorrow(), method_marks=True)
    products = RIGHT.rsplit("\n", 2)[0]
    desk.post("draft", answer="", working=products)

    assert f"{products}</textarea>" in desk.page()
    state = actions.hand_in_draft(desk.attempt.pk, timezone.now() + timedelta(days=2))
    assert [0 < mark.share < 1 for mark in state.method_marks] == [True]


def test_what_is_handed_back_replaces_an_older_draft(sit):
    desk = sit(keeps_drafts=True, closes_at=tomorrow())
    without_scripts(desk, "draft", answer="", working="0.04")

    assert f"{SLIP}</textarea>" in without_scripts(desk, "answer", answer="oops", working=SLIP)
    assert Draft.objects.get().working == SLIP


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("pressed", [{"step": "asked"}, {"enter": ""}])
def test_without_scripts_checking_a_step_keeps_the_answer_and_working(sit, timed, pressed):
    desk = sit(keeps_drafts=timed, closes_at=tomorrow())
    typed = {"answer": "0.06", "working": SLIP}
    without_scripts(desk, "hint", answer="0.0", working="0.04")
    choice = state_of(desk).hint_steps.steps["asked"].right_choice.id

    page = without_scripts(
        desk, "answer", in_one_form="yes", **typed, **pressed, **{"step-asked": choice}
    )

    assert desk.stored("step", "verdict")[-1] == ("asked", "correct")
    assert 'value="0.06"' in page
    assert f"{SLIP}</textarea>" in page


def test_hints_start_at_the_first_error(desk):
    desk.answer("0.0618", working=SLIP)

    page = desk.post("hint").text
    desk.post("hint")

    assert desk.stored("action", "step")[1:] == [("hint", "joint-1")]
    assert "Earlier steps" in page
    assert "Correct" in desk.answer("480", step="joint-1")


def test_switching_route_changes_the_steps_but_not_their_cost(sit):
    desk = sit(approach="formula")
    assert desk.post("route", approach="counts").status_code == 403
    reveal_a_figure(desk)
    assert state_of(desk).hint_steps.population is None

    for approach in ("odds", "tree", "counts", "counts"):
        assert desk.post("route", approach=approach).status_code == 200

    assert desk.post("route", approach="magic").status_code == 403
    assert desk.stored("action").count("route") == 3
    assert state_of(desk).hint_steps.population
    desk.answer("0.397")
    assert desk.outcome == "hinted"


def test_hints_begun_before_there_were_routes_keep_their_steps(sit):
    begun, untouched = sit(), sit()
    begun.attempt.submissions.create(at=timezone.now(), action="hint", step="asked")
    Attempt.objects.filter(pk=begun.attempt.pk).update(outcome="open")

    migration = import_module("bayesquiz.attempts.migrations.0009_keep_begun_steps")
    migration.keep_begun_steps(apps, connection.schema_editor())

    assert "Step 1 of 10" in begun.page()
    assert "Step 1 of 7" in untouched.post("hint").text


def test_the_solution_can_be_read_by_each_route(desk):
    desk.answer("0.397")
    desk.post("solution")

    pages = {words(desk.post("route", approach=way)) for way in ("counts", "tree", "formula")}

    assert len(pages) == 3
    assert desk.outcome == "unaided"


def test_staff_are_not_told_that_an_answer_without_working_was_unreadable(school):
    work, ana = school.assign(requires_working=True), school.ana
    ana.answer(ana.open(work), "0.123")

    assert "Not marked 0.123" in school.teacher.reads(f"/sets/{work.pk}/students/{ana.member.pk}/")


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("0.0316/0.0796", "correct"),
        ("3.16% ÷ 7.96%", "correct"),
        ("0.04*0.79/0.0796 = 0.397", "correct"),
        ("0.0316/0.94", "incorrect"),
        ("79/199", "unreadable"),
        ("1/2.52", "unreadable"),
        ("79/199 = 0.397", "unreadable"),
    ],
)
def test_a_division_in_the_answer_box_is_working_but_a_plain_fraction_is_not(sit, answer, verdict):
    desk = sit(tries=2, requires_working=True, method_marks=True)

    desk.answer(answer)

    assert desk.stored("verdict") == [verdict]
    assert bool(state_of(desk).method_marks) == (verdict == "incorrect")


def test_log_odds_meet_a_requirement_for_working_and_a_wrong_answer_beside_them_costs_a_try(sit):
    desk, working = sit(tries=2, requires_working=True), "ln(4/96) + ln(79/5) = -0.418"

    desk.answer("0.5", working=working)
    desk.answer("0.397", working=working)

    assert desk.stored("verdict", "uses_try") == [("incorrect", True), ("correct", True)]


def test_the_score_does_not_check_the_lines_of_a_free_try_in_a_quiz(school):
    work = school.assign("quiz", feedback_held=False, minutes=30, tries=1, close_credit=0)
    seen = []
    for person, is_right in ((school.ana, True), (school.ben, False)):
        person.post(f"/sets/{work.pk}/start/")
        attempt = person.open(work)
        model = attempt.question.model
        line = f"({model.priors[0]}) * ({model.likelihoods[0]})" if is_right else "1 + 1 = 2"
        person.act(attempt, "answer", answer=close_to(attempt), working=line)
        assert attempt.submissions.get().uses_try is False
        pages = person.reads(f"/sets/{work.pk}/"), person.reads("/classes/")
        seen.append([re.findall(r"[\d.]+ of \d+\b.{0,35}", page) for page in pages])

    assert school.score(school.ana) != school.score(school.ben)
    assert seen[0] == seen[1]
    assert all("with any marks for method to come" in str(found) for found in seen[0])
    school.at(timezone.now(), minutes=31)
    for path in (f"/sets/{work.pk}/", "/classes/"):
        assert f"{school.score(school.ana)} of 2" in school.ana.reads(path)
