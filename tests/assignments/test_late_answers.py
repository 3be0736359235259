"""An answer counts from its arrival, and a deadline that moves past it lets it count."""

from datetime import timedelta

import pytest

from bayesquiz.assignments import syncing
from bayesquiz.assignments.models import Participation
from bayesquiz.attempts import actions
from tests.school import DUE, NOON, WRONG, local, words

HOUR_LATER = DUE + timedelta(hours=1)


def test_the_whole_of_the_minute_that_is_shown_counts(school):
    work, ana = school.assign(), school.ana
    school.set(work, due_at="2027-03-05T23:59")
    work.refresh_from_db()
    first, second = ana.open(work), ana.open(work, 2)
    midnight = work.due_at.replace(second=0, microsecond=0) + timedelta(minutes=1)
    school.at(midnight, seconds=-1)
    assert "Correct" in ana.answer(first)
    school.at(midnight)

    assert "arrived after the deadline" in ana.answer(second)
    assert "Due Fri 5 Mar 2027, 23:59" in ana.reads("/classes/")


@pytest.mark.parametrize("preset", ["homework", "quiz"])
@pytest.mark.parametrize("how", ["extend", "settings"])
def test_moving_the_deadline_past_a_late_answer_credits_it_until_undone(school, preset, how):
    work, ana = school.assign(preset), school.ana
    school.at(DUE, minutes=-10)
    ana.post(f"/sets/{work.pk}/start/")
    attempt = ana.open(work)
    school.at(DUE, minutes=5)
    ana.answer(attempt)
    assert Participation.objects.get().late_answers == 1
    assert "came after the deadline" in ana.reads(f"/sets/{work.pk}/")
    school.at(DUE, days=1)
    ana.act(attempt, "solution")
    form = {"until": local(HOUR_LATER), "members": ana.member.pk}
    form = form if how == "extend" else school.settings_form(work, due_at=HOUR_LATER)

    assert "Ana Alder01" in words(school.teacher.post(f"/sets/{work.pk}/{how}/", form))
    school.change(work, how, **form)
    assert (school.score(ana), Participation.objects.get().late_answers) == ("1", 0)
    assert "Correct" in ana.reads(f"/problems/{attempt.pk}/")
    school.change(work, f"log/{work.changes.first().pk}/undo")
    assert (school.score(ana), Participation.objects.get().late_answers) == ("0", 1)


def test_a_sets_results_lead_to_a_late_answer_until_it_counts(school):
    work, ana = school.assign(), school.ana
    attempt, results = ana.open(work), f"/sets/{work.pk}/results/"
    school.at(DUE, minutes=5)
    ana.answer(attempt)
    page = school.teacher.reads(results)

    assert "Students with work here: 1 of 2" in page
    assert "to accept theirs. Ana Alder" in page
    assert "Tried it 0 of 2" in page
    school.extend(work, HOUR_LATER, ana)
    page = school.teacher.reads(results)
    assert "came late" not in page
    assert "Tried it 1 of 2" in page


def test_a_late_answer_that_followed_the_key_never_counts(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    school.at(DUE, minutes=5)
    ana.act(attempt, "solution")
    ana.answer(attempt)
    school.extend(work, HOUR_LATER, ana)

    assert (school.score(ana), Participation.objects.get().late_answers) == ("0", 0)


def test_late_answers_count_only_as_far_as_the_tries_go(school):
    work, ana = school.assign(tries=2), school.ana
    attempt = ana.open(work)
    school.at(DUE, minutes=5)
    for text in (WRONG, "0.000002", None):
        ana.answer(attempt, text)
    school.extend(work, HOUR_LATER, ana)

    assert school.score(ana) == "0"


@pytest.mark.parametrize("held", [True, False])
@pytest.mark.parametrize(("draft", "sent", "score"), [("19", None, "1"), (None, WRONG, "0")])
def test_an_answer_that_waited_in_a_queue_replaces_the_draft(school, held, draft, sent, score):
    quiz, ana = school.assign("quiz", feedback_held=held), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    attempt = ana.open(quiz)
    ana.act(attempt, "draft", answer=draft or attempt.question.key)
    school.at(NOON, minutes=31)
    school.score(ana)  # hands the draft in
    arrived = NOON + timedelta(minutes=29, seconds=39)
    actions.take_answer(ana.user.pk, attempt.pk, "answer", sent or attempt.question.key, arrived)
    syncing.rescore(attempt)

    assert school.score(ana) == score
    assert "gave way to the answer that you sent" in ana.reads(f"/problems/{attempt.pk}/")


def test_a_draft_is_handed_in_though_the_course_was_archived_meanwhile(school):
    quiz, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    attempt = ana.open(quiz)
    ana.act(attempt, "draft", answer=attempt.question.key)
    school.teacher.post(f"{school.url}archive/", {"archived": "yes", "confirmed": ""})
    school.at(NOON, minutes=31)

    assert school.score(ana) == "1"
