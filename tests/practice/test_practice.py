from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from bayesquiz.attempts.models import Attempt
from bayesquiz.practice.progress import progress_of
from bayesquiz.practice.tutor import why_chosen
from problems import bank

pytestmark = pytest.mark.django_db


def test_a_newcomer_gets_a_numeric_problem_at_once_and_again_on_reload(client):
    pages = [client.get("/practice/").text for _ in range(2)]

    problem = Attempt.objects.get().question.problem
    assert problem.level == 1
    assert all('type="text" id="answer" name="answer"' in page for page in pages)


def test_a_family_and_level_can_be_picked(client):
    client.get("/practice/")
    client.get("/practice/", {"family": "coins", "level": "3"})

    assert Attempt.objects.values_list("family", "level").latest("pk") == ("coins", 3)
    assert client.get("/practice/", {"family": "none"}).status_code == 404
    assert client.get("/practice/", {"level": "9"}).status_code == 404


def test_another_like_this_issues_one_problem_however_often_it_is_clicked(desk):
    url = f"/practice/after/{desk.attempt.pk}/"
    targets = {desk.client.post(url, {"like": ""}).url for _ in range(2)}

    assert list(Attempt.objects.values_list("scenario", flat=True)) == ["screening"] * 2
    assert targets == {f"/problems/{Attempt.objects.latest('pk').pk}/"}


def test_after_a_solved_problem_practice_moves_on(desk):
    desk.answer("79/199")
    desk.client.get("/practice/")

    assert Attempt.objects.latest("pk").scenario != "screening"


def test_progress_sums_up_by_family_by_week_and_by_mistake(sit, student):
    with time_machine.travel(timezone.now() - timedelta(days=8)):
        old = sit()
        old.answer("79%")
        old.answer("0.790")
    hinted, unaided, coins = sit(), sit(), sit(bank.scenarios()["next-toss"])
    sit()  # never started, so not counted
    hinted.post("hint", step="asked")
    for text in ("4%", "79%", "79/199"):
        hinted.answer(text)
    unaided.answer("79/199")
    coins.post("solution")

    def counts(tallies):
        return {t.label: (t.unaided, t.hinted, t.unsolved) for t in tallies if t.total}

    progress = progress_of(student.pk, timezone.now())
    assert counts(progress.families) == {"Diagnostic tests": (1, 1, 1), "Coins": (0, 0, 1)}
    assert counts(progress.weeks) == {"The last 7 days": (1, 1, 1), "7 to 13 days ago": (0, 0, 1)}
    assert [(mistake.title, mistake.problems) for mistake in progress.mistakes] == [
        ("Reversing the condition", 2),
        ("Ignoring the evidence", 1),
    ]
    assert old.url in unaided.client.get("/progress/").text


def test_progress_takes_the_same_queries_for_a_long_record(sit, django_assert_max_num_queries):
    for _ in range(20):
        desk = sit()
        desk.answer("79%")
    with django_assert_max_num_queries(10):
        assert "Older" in desk.client.get("/progress/").text


def test_looking_around_makes_no_guest(client, django_user_model):
    assert "Nothing here yet" in client.get("/progress/").text
    assert "Start practising" in client.get("/").text
    assert "level=3" in client.get("/topics/").text
    assert not django_user_model.objects.exists()


def latest():
    return Attempt.objects.latest("pk")


def solve_and_move_on(client):
    attempt = latest()
    client.post(f"/problems/{attempt.pk}/answer/", {"answer": attempt.question.key})
    return client.post(f"/practice/after/{attempt.pk}/", follow=True)


def test_a_picked_skill_is_left_once_it_is_mastered_and_the_student_is_told(client):
    client.get("/practice/", {"skill": "bayes"})
    pages = []
    while latest().skill == "bayes" and len(pages) < 8:
        pages.append(solve_and_move_on(client).text)

    assert 3 <= len(pages) <= 5
    assert ["You have mastered" in page for page in pages] == [False] * (len(pages) - 1) + [True]
    onward = latest()
    client.get("/practice/")
    assert latest() == onward

    client.get("/practice/", {"skill": "bayes"})  # picked again on purpose, it stays
    solve_and_move_on(client)
    assert latest().skill == "bayes"


def test_a_new_pick_holds_even_if_the_open_problem_fits_it(client):
    client.get("/practice/", {"scenario": "screening"})
    family = latest().family
    for _ in range(2):  # the second is a reload
        client.get("/practice/", {"family": family})
    for _ in range(3):
        client.post(f"/practice/after/{latest().pk}/")

    assert list(Attempt.objects.values_list("family", flat=True)) == [family] * 5


def test_the_tutor_takes_over_from_a_pick_unless_its_problem_is_half_done(client):
    client.get("/practice/", {"skill": "bayes"})
    client.get("/practice/")
    assert latest().skill == "conditional"

    client.get("/practice/", {"skill": "bayes"})
    begun = latest()
    client.post(f"/problems/{begun.pk}/answer/", {"answer": "0.000001"})
    client.get("/practice/")
    assert latest() == begun
    assert 'href="/practice/?choose"' in client.get("/topics/").text
    client.get("/practice/?choose")
    assert "You asked for" not in why_chosen(latest())


def test_a_guess_alone_is_not_a_problem_left_unsolved(desk, student):
    desk.post("guess", guess="80")
    desk.client.post(f"/practice/after/{desk.attempt.pk}/")

    assert progress_of(student.pk, timezone.now()).overall.total == 0
    assert "Not solved" not in desk.client.get("/progress/").text
