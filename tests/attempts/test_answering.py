"""Stored work never changes, and each answer counts once."""

from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import OperationalError

from bayesquiz.attempts import actions
from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.attempts.state import AttemptState
from problems import bank
from tests.support import SCREENING_STEPS


def test_a_wrong_answer_is_diagnosed_in_the_storys_terms(desk):
    reply = desk.answer("79%")

    assert "Reversing the condition" in reply
    assert "79% is the probability that the test is positive, given that the person has" in reply
    assert "<html" not in reply
    assert desk.outcome == "open"


def test_a_right_answer_ends_the_problem_and_keeps_the_history(desk):
    desk.answer("79%")
    desk.answer(" 0,40 ")

    page = desk.page()
    assert desk.outcome == "unaided"
    assert desk.stored("text", "verdict", "value") == [
        ("79%", "incorrect", "79/100"),
        (" 0,40 ", "correct", "2/5"),
    ]
    assert "<kbd>79%</kbd>" in page
    assert 'name="answer"' not in page


def test_the_steps_solve_it_with_hints(desk):
    desk.post("hint", step="asked")
    for step, text in SCREENING_STEPS.items():
        desk.answer(text, step=step)

    assert desk.stored("verdict") == [""] + ["correct"] * len(SCREENING_STEPS)
    assert desk.outcome == "hinted"


def test_a_student_can_go_on_from_a_wrong_step_and_is_told_where_it_was(desk):
    desk.post("hint", step="asked")
    for step in list(SCREENING_STEPS)[:4]:
        desk.post("reveal", step=step)

    assert "Go on with my answer" in desk.answer("500", step="joint-1")
    desk.post("hint", step="total")
    assert "The slip is in step 5" in desk.answer("816", step="total")
    assert "The slip is in step 5" in desk.answer("316/816")
    assert "The slip is in" not in desk.answer("480", step="joint-1")
    assert "Correct" in desk.answer("796", step="total")


def test_seeing_the_solution_first_is_not_solving(desk):
    assert "<mn>796</mn>" in desk.post("solution").text
    assert "not taking answers" in desk.answer("79/199")
    assert desk.outcome == "unsolved"


def test_revealing_the_last_ratio_is_not_solving(desk):
    desk.post("hint", step="asked")
    for step in SCREENING_STEPS:
        desk.post("reveal", step=step)
    desk.answer("79/199")

    assert desk.outcome == "unsolved"


def test_help_after_solving_takes_nothing_away(desk):
    desk.answer("79/199")
    desk.post("hint", step="asked")
    desk.post("solution")

    assert desk.outcome == "unaided"


def test_which_answers_use_a_try(sit):
    desk = sit(tries=9)
    typed = {
        "forty": False,  # unreadable
        "0.4": False,  # the first close answer
        "79%": True,
        "0.790": False,  # a repeat
        "0.403": True,  # a second close answer
        ".4": False,  # a repeat
        "0.40": True,  # the same value with another verdict
    }
    for text in typed:
        desk.answer(text)

    assert desk.stored("text", "uses_try") == list(typed.items())
    assert desk.outcome == "unaided"


def test_a_double_click_counts_once(desk):
    for _ in range(2):
        desk.post("hint", step="asked")
    for _ in range(2):
        desk.post("reveal", step="asked")
    replies = [desk.answer("0.4") for _ in range(2)]
    for _ in range(2):
        desk.post("solution")

    assert desk.stored("action") == ["hint", "reveal", "answer", "solution"]
    assert all("rounded too far" in reply for reply in replies)


def test_a_stale_tab_loses_nothing_and_changes_nothing(desk):
    desk.answer("79/199")

    headline, _, earlier = desk.answer("0.5").partition("Earlier tries")
    assert ("Correct" in headline, "0.5" in headline, "not marked" in earlier) == (
        True,
        False,
        True,
    )
    assert desk.stored("text", "uses_try") == [("79/199", True), ("0.5", False)]
    assert desk.outcome == "unaided"


@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (RuntimeError, 500)])
def test_no_verdict_is_sent_for_an_answer_that_was_not_stored(desk, error, status):
    desk.client.raise_request_exception = False
    with patch("bayesquiz.attempts.models.Submission.save", side_effect=error):
        response = desk.client.post(f"{desk.url}answer/", {"answer": "79/199"})

    assert response.status_code == status
    assert "You typed: <kbd>79/199</kbd>" in response.text
    assert "Correct" not in response.text
    assert desk.outcome == "new"


def test_a_refused_form_hands_back_the_answer(desk):
    desk.client.handler.enforce_csrf_checks = True
    response = desk.client.post(f"{desk.url}answer/", {"answer": "79/199"})

    assert response.status_code == 403
    assert "You typed: <kbd>79/199</kbd>" in response.text


def test_issued_work_outlives_its_scenario(desk):
    with patch.object(bank, "scenarios", dict):
        assert "sensitivity of 0.79" in desk.page()
        assert "Step 1 of 7" in desk.post("hint", step="asked").text
        assert "Correct" in desk.answer("79/199")


def test_attempts_and_submissions_cannot_be_edited(desk):
    desk.answer("0.5")
    for stored in (Attempt.objects.get(), Submission.objects.get()):
        with pytest.raises(TypeError, match="never edited"):
            stored.save()


def test_outcomes_can_be_rebuilt_from_submissions(sit):
    desks = [sit(), sit(), sit(), sit(tries=1)]
    desks[1].post("hint", step="asked")
    for desk, text in zip(desks, ("79/199", "79/199", "0.9", "0.9"), strict=True):
        desk.answer(text)

    for attempt in Attempt.objects.all():
        summary = AttemptState(attempt, attempt.submissions.order_by("pk")).summary
        assert summary.items() <= vars(attempt).items()
    rebuilt = [
        AttemptState(a, a.submissions.order_by("pk")).outcome
        for a in Attempt.objects.order_by("pk")
    ]
    assert rebuilt == [desk.outcome for desk in desks] == ["unaided", "hinted", "open", "unsolved"]


def test_typed_markup_stays_text(desk):
    markup = '"><script>alert(1)</script>'
    for page in (desk.answer(markup), desk.page()):
        assert "&lt;script&gt;alert(1)" in page
        assert "<script>alert" not in page
    reading = desk.client.get("/reading/probability/", {"answer": markup})
    assert reading["Content-Type"].startswith("text/plain")


def test_an_enormous_answer_is_refused_and_costs_nothing(desk):
    assert "longer than 200" in desk.answer("1" * 100_000)
    assert desk.stored("text", "uses_try") == [("1" * 1000, False)]


def test_a_flood_of_answers_is_refused_but_the_solution_still_opens(desk, monkeypatch):
    monkeypatch.setattr(actions, "MAX_ANSWERS", 2)
    statuses = [desk.post("answer", answer=f"1/{n}").status_code for n in (5, 6, 7)]

    assert statuses == [200, 200, 429]
    assert "Worked solution" in desk.post("solution").text


def test_queries_do_not_grow_with_the_history(desk, django_assert_max_num_queries):
    for n in range(5, 25):
        desk.answer(f"1/{n}")
    with django_assert_max_num_queries(12):  # four of them stand for the transaction
        desk.answer("1/30")


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")

    assert "No changes detected" in capsys.readouterr().out
