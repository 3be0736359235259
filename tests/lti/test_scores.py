"""What reaches the LMS's gradebook, and when."""

import threading
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from bayesquiz.assignments import building
from bayesquiz.courses.models import Course
from bayesquiz.lti import passback, pausing, transport
from bayesquiz.lti.models import LineItem, Platform
from bayesquiz.reports.gradebook import gradebook
from tests.lti.campus import field
from tests.lti.lms import LEARNER
from tests.paper.room import Room, fields_of
from tests.reports import buses
from tests.school import DUE, NOON, WRONG, Person

AGS = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
CANVAS = "https://canvas.instructure.com/lti/submission"


@pytest.fixture
def work(campus):
    """Two problems of a point each, with both students in from the LMS."""
    work = campus.assign()
    campus.cara.launch()
    campus.dev.launch()
    campus.wait()
    return work


def is_score(request, subject=None):
    return request.path.endswith("/scores") and subject in (None, request.json["userId"])


def test_the_gradebooks_score_goes_back_after_every_kind_of_change(campus, lms, school, work):
    cara, (first, second) = campus.cara, work.items.all()

    def sent():
        campus.wait()
        return lms.grade("cara")

    assert sent() == "nothing sent"
    cara.solve(work)
    assert sent() == (1, 2)
    school.change(work, f"items/{first.pk}/change", points="2.5")
    assert sent() == (2.5, 3.5)
    school.change(work, f"items/{second.pk}/change", void="yes")
    assert sent() == (2.5, 2.5)
    campus.override(work, cara, override="0.75")
    assert sent() == (0.75, 2.5)
    campus.override(work, cara, excused="on")
    assert sent() is None
    assert "excuse them there too" in campus.status()
    school.change(work, f"log/{work.changes.first().pk}/undo")
    assert sent() == (0.75, 2.5)
    assert "Up to date. Sent: 1." in campus.status()
    school.change(work, f"items/{first.pk}/change", void="yes")
    assert sent() is None
    campus.wait(days=1)
    assert (len(lms.scores), lms.grade("dev")) == (7, "nothing sent")


def test_one_problems_mark_and_full_credit_go_back_too(campus, lms, school, work):
    first, second = work.items.all()
    member = school.course.students.get(name__startswith="Cara")
    school.change(work, f"students/{member.pk}/items/{first.pk}/mark", points="0.5")
    campus.wait()
    assert lms.grade("cara") == (0.5, 2)

    school.change(work, f"items/{second.pk}/change", void="credit")
    campus.wait()
    assert lms.grade("cara") == (1.5, 2)


def test_a_score_carries_the_time_of_its_answer_not_of_its_sending(campus, lms, school, work):
    school.at(DUE, seconds=-1)
    campus.cara.launch()
    attempt = campus.cara.open(work, 2)
    campus.cara.solve(work)
    school.at(DUE, hours=1)
    campus.cara.answer(attempt)  # too late to count
    campus.wait()

    [score] = [score for score in lms.scores if score["userId"] == "cara"]
    assert datetime.fromisoformat(score["submission"]["submittedAt"]) == DUE - timedelta(seconds=1)
    assert datetime.fromisoformat(score["timestamp"]) == timezone.now()


def test_answers_entered_from_paper_go_back_and_are_not_late(campus, lms, school):
    campus.cara.launch()
    room = Room(school)
    lms.accept({"JWT": field(campus.tess.choose(campus.picker, set=room.set.pk), "JWT")})
    campus.wait(days=3)
    campus.cara.launch()
    room.type(campus.cara, *room.keys(campus.cara))
    campus.wait()

    assert lms.grade("cara") == (2, 2)
    assert datetime.fromisoformat(lms.scores[-1]["submission"]["submittedAt"]) == DUE


def test_a_quiz_is_held_then_sent_with_its_drafts_though_nobody_visits(campus, lms, school):
    quiz, cara = campus.assign("quiz"), campus.cara
    cara.launch()
    campus.dev.launch()
    cara.post(f"/sets/{quiz.pk}/start/")
    cara.solve(quiz)
    unsent = cara.open(quiz, 2)
    cara.act(unsent, "draft", answer=unsent.question.key)
    campus.override(quiz, campus.dev, override="1")
    campus.wait()
    status = campus.status()
    assert "Unsent: 2. Held back" in status
    assert "Try now" not in status
    assert "I deleted it" not in status

    school.at(DUE, seconds=-10)
    campus.wait()
    assert lms.scores == []
    campus.wait(minutes=5)
    assert (lms.grade("cara"), lms.grade("dev")) == ((2, 2), (1, 2))


def test_an_outage_in_mid_passback_backs_off_and_ends_on_the_latest_score(campus, lms, work):
    campus.cara.solve(work)
    campus.dev.solve(work)
    tries = []

    def down_after_one(request):
        if lms.scores and is_score(request):
            tries.append(timezone.now())
            return 503, "<p>Maintenance</p>", {}
        return None

    lms.trouble = down_after_one
    for _ in range(16):
        campus.wait()
    assert [(later - first).seconds for first, later in pairwise(tries)] == [10, 20, 40, 80]
    assert "Unsent: 1. The LMS answered 503 Service Unavailable. It will be" in campus.status()

    campus.cara.solve(work, 2)
    campus.dev.solve(work, 2)
    lms.trouble = lambda request: None
    campus.wait(hours=1)  # any token from before has expired
    assert (lms.grade("cara"), lms.grade("dev")) == ((2, 2), (2, 2))
    assert "Up to date" in campus.status()


def test_a_score_that_arrived_unacknowledged_is_put_right(campus, lms, work):
    campus.override(work, campus.cara, override="1")
    campus.wait()
    lms.trouble = lambda request: is_score(request) and lms.serve(request) and (None, "", {})
    campus.override(work, campus.cara, override="2")
    campus.wait()
    assert lms.grade("cara") == (2, 2)

    lms.trouble = lambda request: None
    campus.override(work, campus.cara, override="1")
    campus.wait()
    assert lms.grade("cara") == (1, 2)


def test_moodles_refusal_of_a_second_score_in_one_second_is_waited_out(campus, lms, work):
    campus.cara.solve(work)
    campus.wait()
    campus.cara.solve(work, 2)
    passback.sweep(LineItem.objects.all())
    assert (lms.grade("cara"), "409" in campus.status()) == ((1, 2), True)

    campus.wait()
    assert lms.grade("cara") == (2, 2)


@pytest.mark.parametrize("status", [422, 404])
def test_one_students_refusal_holds_up_nobody_and_can_be_retried(campus, lms, work, status):
    campus.cara.solve(work)
    campus.dev.solve(work)
    refusal = (status, {"errors": {"type": "bad", "message": "<b>User</b> is no student"}}, {})
    lms.trouble = lambda request: is_score(request, "cara") and refusal
    for _ in range(3):
        campus.wait()

    assert (lms.grade("cara"), lms.grade("dev")) == ("nothing sent", (1, 2))
    page = campus.status()
    assert f"said “<b>User</b> is no student” (error {status}). It will be tried again.Cara" in page
    assert "Try now" in page
    for _ in range(3):
        campus.wait(minutes=10)
    campus.dev.solve(work, 2)
    campus.wait()
    assert lms.grade("dev") == (2, 2)  # at once, though Cara's wait has grown
    lms.trouble = lambda request: None
    campus.press(f"retry:{LineItem.objects.get().pk}")
    assert (lms.grade("cara"), len(lms.scores)) == ((1, 2), 3)
    campus.wait()
    campus.press(f"resend:{LineItem.objects.get().pk}")
    assert len(lms.scores) == 5


def test_canvass_limit_on_attempts_does_not_freeze_the_first_score(campus, lms, work):
    def one_attempt(request):
        if not is_score(request) or not lms.scores:
            return None
        is_new = request.json.get(CANVAS, {}).get("new_submission", True)
        return is_new and (422, {"errors": {"message": "No attempts are left"}}, {})

    lms.trouble = one_attempt
    for number in (1, 2):
        campus.cara.solve(work, number)
        campus.wait()
        assert lms.grade("cara") == (number, 2)
    campus.override(work, campus.cara, excused="on")
    campus.wait()

    assert lms.grade("cara") is None
    assert CANVAS not in lms.scores[0]  # or Canvas would show nothing as handed in


def test_a_fault_of_ours_in_one_set_stops_no_other(campus, lms, work, monkeypatch):
    other, standings = campus.assign(), passback.standings
    campus.cara.launch(1)
    campus.cara.solve(work)
    campus.cara.solve(other)
    monkeypatch.setattr(
        passback,
        "standings",
        lambda item, now: standings(None if item.assignment == work else item, now),
    )
    campus.wait()

    assert (lms.grade("cara"), lms.grade("cara", 1)) == ("nothing sent", (1, 2))
    assert "Something went wrong on our side" in campus.status()


def test_a_platform_that_hangs_is_given_up_on(campus, lms, work, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.2)
    over = threading.Event()
    lms.trouble = lambda request: over.wait(30) and (None, "", {})
    campus.cara.solve(work)
    campus.wait()
    over.set()

    assert f"There was no answer from {lms.url}" in campus.status()


def test_scores_go_only_to_a_registered_address(campus, lms, elsewhere):
    work = campus.assign()
    campus.cara.launch(**{AGS: {"lineitem": f"{elsewhere.url}/column"}})
    campus.cara.solve(work)
    campus.wait()

    assert f"an address at {elsewhere.url}, which is not one of its" in campus.status()
    assert elsewhere.requests == []
    Platform.objects.update(other_addresses=elsewhere.url)
    campus.wait()
    assert [request.path for request in elsewhere.requests] == ["/column/scores"]


def test_a_second_worker_leaves_a_line_item_to_the_one_that_has_it(campus, lms, work):
    campus.cara.solve(work)
    LineItem.objects.update(busy_until=timezone.now() + timedelta(seconds=15))
    campus.wait()
    assert lms.scores == []
    campus.wait()  # that worker has died
    assert lms.grade("cara") == (1, 2)


def test_a_column_is_found_though_nobody_has_followed_its_link(campus, lms, work):
    other = campus.assign()
    campus.cara.solve(other)
    assert "No column is known" in campus.status()
    campus.wait(minutes=2)
    campus.wait()

    assert lms.grade("cara", 1) == (1, 2)


def test_a_link_that_an_earlier_site_made_is_not_taken_for_a_set_with_the_same_id(campus, lms):
    work = campus.assign()
    Platform.objects.update(mark="afresh")
    campus.cara.launch()
    campus.cara.solve(work)
    campus.wait(minutes=2)

    assert (len(lms.columns), LineItem.objects.count()) == (1, 0)


def test_a_link_given_to_another_set_keeps_no_old_score(campus, lms, school, work):
    campus.cara.solve(work)
    campus.wait()
    campus.assign()
    lms.items[0], lms.columns = lms.items.pop(), lms.columns[:1]
    campus.dev.launch()
    campus.wait()

    assert lms.grade("cara") is None


def test_a_teachers_change_to_a_quiet_set_goes_at_once(campus, lms, school, work):
    school.at(NOON, days=20)
    campus.cara.launch()
    campus.wait()
    campus.override(work, campus.cara, override="2")
    campus.wait()

    assert lms.grade("cara") == (2, 2)


def test_answering_touches_neither_the_lms_nor_the_queue(campus, lms, work):
    attempt, calls = campus.cara.open(work), len(lms.requests)
    with CaptureQueriesContext(connection) as queries:
        assert "Correct" in campus.cara.answer(attempt)

    assert [q["sql"] for q in queries if "lti_" in q["sql"] or "django_tasks" in q["sql"]] == []
    assert len(lms.requests) == calls


def test_looking_for_changes_takes_no_more_queries_in_a_larger_class(campus, lms, work):
    def queries():
        campus.wait()
        with CaptureQueriesContext(connection) as made:
            passback.sweep(LineItem.objects.all())
        return len(made)

    few = queries()
    for number in range(20):
        lms.enrol(f"s{number}", roles=[LEARNER])
    campus.press("roster")
    for member in campus.course.students:
        work.participations.create(member=member, override=1)
    assert (queries(), len(lms.scores)) == (few, 22)


def test_the_queue_holds_one_sweep_and_empties_when_nothing_is_linked(campus, lms, school, work):
    campus.wait(hours=1)
    campus.cara.launch()
    campus.cara.solve(work)
    campus.wait()
    campus.wait(minutes=1)
    assert DBTaskResult.objects.count() == 1

    campus.press("disconnect")
    campus.wait()
    assert (DBTaskResult.objects.count(), school.score(campus.cara)) == (0, "1")


def test_opening_a_problem_is_no_grade_but_a_wrong_answer_is(campus, lms, work):
    campus.cara.open(work)
    campus.dev.answer(campus.dev.open(work), WRONG)
    campus.wait()

    assert (lms.grade("cara"), lms.grade("dev")) == ("nothing sent", (0, 2))


def test_a_missed_set_lowers_the_total_there_as_here_until_it_is_extended(
    campus, lms, school, work
):
    missed = campus.assign()
    campus.cara.launch(1)
    campus.cara.solve(work)
    school.at(DUE, minutes=2)
    campus.wait()

    assert (lms.grade("cara"), lms.grade("cara", 1)) == ((1, 2), (0, 2))
    rows = gradebook(campus.course, timezone.now()).rows
    assert [row.percent for row in rows if row.student.name == "Cara Cedar"] == [Decimal(25)]
    cara = campus.course.members.get(name="Cara Cedar")
    until = "2027-03-20T12:00"
    school.change(missed, "extend", until=until, members=[cara.pk], section="")
    campus.wait()
    assert (lms.grade("cara", 1), lms.grade("dev", 1)) == (None, (0, 2))


def test_a_clock_that_runs_out_with_nothing_typed_is_a_zero(campus, lms):
    timed = campus.assign(minutes=10, due_at=None, keys="never")
    campus.cara.launch()
    campus.cara.post(f"/sets/{timed.pk}/start/")
    campus.wait(minutes=9)
    assert lms.grade("cara") == "nothing sent"
    campus.wait(minutes=3)
    assert lms.grade("cara") == (0, 2)


def test_no_zeros_go_for_paper_not_yet_entered_or_for_a_past_term(campus, lms, school, work):
    campus.assign(online=False)
    campus.cara.launch(1)
    Course.objects.update(archived_at=timezone.now())
    campus.wait(days=3)
    assert lms.scores == []

    Course.objects.update(archived_at=None)
    campus.wait(minutes=5)
    assert (lms.grade("cara"), lms.grade("cara", 1)) == ((0, 2), "nothing sent")


def test_a_paused_site_sends_nothing_until_its_owner_resumes(campus, lms, school, work):
    campus.dev.solve(work)
    campus.wait()
    campus.wait(minutes=1)
    campus.cara.solve(work)
    assert pausing.pause(timezone.now()) == 1
    lms.gradebook |= {("0", "cara"): (2, 2), ("0", "dev"): (2, 2)}  # from the site that ran on
    campus.cara.launch()
    campus.press(f"retry:{LineItem.objects.get().pk}")
    campus.wait(hours=1)

    assert lms.grade("cara") == (2, 2)
    assert "Unsent: 1. Sending is paused" in campus.status()
    assert "restored from a backup" in school.teacher.reads(f"{school.url}grades/")
    assert school.teacher.post("/lti/platforms/", {"action": "resume"}).status_code == 403

    owner = Person("owner", is_owner=True)
    assert "resume sending" in owner.reads("/lti/platforms/")
    owner.post("/lti/platforms/", {"action": "resume"})
    campus.wait()
    campus.wait(minutes=1)
    assert (lms.grade("cara"), lms.grade("dev")) == ((1, 2), (2, 2))
    assert "shows another grade: 1.Dev Dogwood" in campus.status()


def test_a_grade_typed_in_the_lms_over_ours_is_not_called_up_to_date(campus, lms, work):
    lms.typed = {("0", "cara"): (10, 100), ("0", "dev"): (50, 100)}
    campus.cara.solve(work)
    campus.dev.solve(work)
    campus.wait()
    campus.wait(minutes=1)
    status = campus.status()
    assert ("shows another grade: 1.Cara Cedar" in status, "Up to date" in status) == (True, False)

    lms.typed = {}
    campus.press(f"compare:{LineItem.objects.get().pk}")
    assert "Up to date" in campus.status()
    lms.trouble = lambda request: request.path.endswith("/results") and (401, "<p>No</p>", {})
    campus.press(f"compare:{LineItem.objects.get().pk}")
    assert "could not be read back" in campus.status()


def test_a_set_whose_scores_are_sent_is_in_no_file_to_import(campus, school, work):
    school.assign(title="Unlinked")
    page = school.teacher.reads(f"{school.url}grades/")

    assert "would hide every later change:Week one" in page
    heading = school.teacher.get(f"{school.url}grades/moodle/").text.splitlines()[0]
    assert heading.endswith("Email address,Unlinked (%)")


def test_a_score_is_sent_as_provisional_and_again_once_its_explanation_is_marked(
    campus, lms, school, work
):
    building.add_item(work, "buses", buses.FILE.read_text())
    item, cara = work.items.last(), campus.cara
    cara.solve(work)
    attempt = cara.open(work, 2 + buses.EXPLANATION)
    cara.answer(attempt, "Because.")

    def last_sent():
        campus.wait()
        score = [request.json for request in lms.requests if is_score(request, "cara")][-1]
        return score["scoreGiven"], "Provisional" in score.get("comment", "")

    assert last_sent() == (1, True)
    page = f"/sets/{work.pk}/items/{item.pk}/explanations/?answer={attempt.pk}"
    school.teacher.post(page, fields_of(school.teacher.get(page)) | {"points": "0"})
    assert last_sent() == (1, False)
