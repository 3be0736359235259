from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bayesquiz.assignments import changes, proposals
from bayesquiz.assignments.models import Assignment, Extension, Participation
from bayesquiz.assignments.ready_made import READY_MADE
from tests.school import DUE, NOON, WRONG, close_to, local, words


@pytest.fixture
def work(school):
    """Ana is close on the first problem and right on the second. Ben is close on the first."""
    work = school.assign()
    for person in (school.ana, school.ben):
        attempt = person.open(work)
        person.answer(attempt, close_to(attempt))
    school.ana.solve(work, 2)
    return work


def scores(school):
    return school.score(school.ana), school.score(school.ben)


def undo_latest(school, work):
    school.change(work, f"log/{work.changes.first().pk}/undo")


def test_a_regrade_is_previewed_logged_and_undone(school, work):
    form = school.settings_form(work, close_credit=90)
    preview = words(school.teacher.post(f"/sets/{work.pk}/settings/", form))
    assert "Ana Alder1.51.9" in preview
    assert (scores(school), work.changes.count()) == (("1.5", "0.5"), 0)

    for _ in range(2):
        school.change(work, "settings", **form)
    assert (scores(school), work.changes.count()) == (("1.9", "0.9"), 1)
    assert "close answer, in per cent: 50 → 90" in school.teacher.reads(f"/sets/{work.pk}/manage/")
    undo_latest(school, work)
    assert (scores(school), work.changes.count()) == (("1.5", "0.5"), 2)


def test_a_preview_leaves_nothing_behind(school, work):
    cai = school.enrol("Cai Cedar")
    school.teacher.post(f"/sets/{work.pk}/students/{cai.member.pk}/override/", {"override": "2"})
    school.teacher.post(f"/sets/{work.pk}/extend/", {"until": local(DUE), "members": cai.member.pk})

    assert (Participation.objects.count(), Extension.objects.count()) == (2, 0)


def test_an_override_survives_regrading_and_more_work(school, work):
    school.change(
        work, f"students/{school.ben.member.pk}/override", override="1.75", reason="On paper"
    )
    override = work.changes.first()
    school.set(work, close_credit=0)
    school.ben.solve(work, 2)
    assert scores(school) == ("1", "1.75")
    assert "1.75 of 2, set by your teacher" in school.ben.reads("/classes/")

    school.change(work, f"log/{override.pk}/undo")
    assert scores(school) == ("1", "1")


def test_voiding_takes_a_problem_out_of_score_and_total(school, work):
    school.change(work, f"items/{work.items.first().pk}/change", void="yes")
    assert scores(school) == ("1", "0")
    assert "1 of 1" in school.ana.reads("/classes/")
    undo_latest(school, work)
    assert scores(school) == ("1.5", "0.5")


def test_points_and_dates_can_be_undone(school, work):
    school.change(work, f"items/{work.items.first().pk}/change", points="2.5")
    assert scores(school) == ("2.25", "1.25")
    undo_latest(school, work)
    school.set(work, due_at="2027-04-01T09:00")
    undo_latest(school, work)

    assert scores(school) == ("1.5", "0.5")
    assert Assignment.objects.get().due_at == DUE


def test_an_undo_does_not_trample_a_later_change(school, work):
    school.set(work, close_credit=60)
    first = work.changes.first()
    school.set(work, close_credit=70)

    assert (
        school.teacher.post(f"/sets/{work.pk}/log/{first.pk}/undo/", {"confirmed": ""}).status_code
        == 409
    )
    assert scores(school) == ("1.7", "0.7")
    assert school.teacher.reads(f"/sets/{work.pk}/manage/").count("Undo") == 1


def test_more_tries_reopen_a_problem_but_count_no_answer_sent_after_the_end(school):
    work, ana = school.assign(tries=1), school.ana
    attempt = ana.open(work)
    ana.answer(attempt, WRONG)
    ana.answer(attempt)
    school.set(work, tries=2)
    assert school.score(ana) == "0"
    ana.answer(attempt)
    assert school.score(ana) == "1"


def test_students_work_cannot_be_removed(school, work):
    for action, status in (("delete", 403), ("withdraw", 409)):
        form = {"action": action, "confirmed": ""}
        assert school.teacher.post(f"/sets/{work.pk}/arrange/", form).status_code == status
    assert scores(school) == ("1.5", "0.5")


def test_removing_an_unopened_problem_is_previewed_logged_and_undone(school):
    quiz = school.assign("quiz")
    school.change(quiz, f"students/{school.ana.member.pk}/override", override="2")
    school.at(DUE, hours=1)
    form = {"action": f"remove:{quiz.items.first().pk}"}

    assert "Ana Alder21" in words(school.teacher.post(f"/sets/{quiz.pk}/arrange/", form))
    school.change(quiz, "arrange", **form)
    assert school.score(school.ana) == "1"
    undo_latest(school, quiz)
    assert school.score(school.ana) == "2"


def test_publishing_a_set_that_is_past_due_asks_first(school):
    work = school.assign(published=False, due_at=DUE.replace(year=2026))
    preview = words(school.teacher.post(f"/sets/{work.pk}/arrange/", {"action": "publish"}))

    assert "counts as missed and lowers the total of these students. Ana Alder" in preview
    assert not Assignment.objects.get().published


def test_an_undone_line_has_no_undo_button(school, work):
    school.set(work, close_credit=60)
    undo_latest(school, work)
    page = school.teacher.get(f"/sets/{work.pk}/manage/").text

    assert (page.count(">Undo<"), page.count("Undone.")) == (1, 1)


def test_a_drop_is_previewed_logged_and_undone(school, work):
    form = {"action": "drop", "member": school.ana.member.pk}
    preview = words(school.teacher.post(f"{school.url}people/standing/", form))
    assert "Ana Alder1.5Not in the gradebook" in preview
    assert school.course.students.count() == 2
    school.standing("drop", school.ana)
    assert "Their work is kept. Ana Alder." in school.teacher.reads(school.url)
    change = school.course.changes.get()
    school.teacher.post(f"{school.url}log/{change.pk}/undo/", {"confirmed": ""})

    assert scores(school) == ("1.5", "0.5")


def test_an_assistant_made_a_student_again_has_their_marks(school, work):
    school.course.members.filter(pk=school.ana.member.pk).update(role="assistant")
    school.standing("student", school.ana)

    assert scores(school) == ("1.5", "0.5")


def test_archiving_hides_no_solution_that_a_student_had_and_gives_no_new_tries(school):
    work, ana = school.assign(keys="on-request", tries=1), school.ana
    solved, failed = ana.open(work), ana.open(work, 2)
    ana.answer(solved)
    ana.answer(failed, WRONG)
    school.teacher.post(f"{school.url}archive/", {"archived": "yes", "confirmed": ""})
    assert "The answer:" in ana.reads(f"/problems/{solved.pk}/")
    assert "Worked solution" in words(ana.act(failed, "solution"))
    school.teacher.post(f"{school.url}archive/", {"archived": "no", "confirmed": ""})

    assert ana.open(work, 2) == failed


def test_a_preview_writes_nothing_and_so_holds_no_lock(school, work):
    with CaptureQueriesContext(connection) as queries:
        proposal = proposals.extension(work, [school.ana.member], [], DUE.replace(month=4), None)
        assert changes.preview(school.course, work, proposal, NOON).effects

    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"opens_at": "2028-01-01T00:00"}, "due after it opens"),
        ({"late_until": "2027-01-01T00:00"}, "after the due date"),
        ({"feedback_held": True}, "Hints give feedback"),
        ({"due_at": None}, "never closes"),
        ({"due_at": "9999-12-31T23:00"}, "Check the year"),
        ({"hint_cost": 101}, "less than or equal to 100"),
    ],
)
def test_settings_that_cannot_work_are_explained(school, changed, message):
    work = school.assign()

    assert message in words(
        school.teacher.post(f"/sets/{work.pk}/settings/", school.settings_form(work, **changed))
    )


@pytest.mark.parametrize("name", READY_MADE)
def test_every_ready_made_set_can_be_published_and_solved(school, name):
    school.teacher.post(f"{school.url}sets/new/", {"ready_made": name, "preset": "homework"})
    work = Assignment.objects.get(title=str(READY_MADE[name].title))
    assert school.ana.get(f"/sets/{work.pk}/").status_code == 404
    school.teacher.post(f"/sets/{work.pk}/arrange/", {"action": "publish"})
    points = 0
    for number in range(1, work.items.count() + 1):
        attempt = school.ana.open(work, number)
        school.ana.answer(attempt)
        points += 0 if attempt.needs_marking else attempt.question.points

    assert Fraction(school.score(school.ana)) == points >= 5


def test_a_set_cannot_rest_on_problems_that_a_wrong_method_passes(school):
    work = school.assign(scenarios=["two-boxes", "two-sweets"], published=False)
    url = f"/sets/{work.pk}/"
    assert school.teacher.post(f"{url}arrange/", {"action": "publish"}).status_code == 409
    school.teacher.post(f"{url}bank/", {"scenario": "clinic-test"})
    assert school.teacher.post(f"{url}arrange/", {"action": "publish"}).status_code == 302


def test_a_preview_warns_of_what_no_undo_can_take_back(school, work):
    typo = school.settings_form(work, due_at="2027-02-03T07:00")
    preview = words(school.teacher.post(f"/sets/{work.pk}/settings/", typo))

    assert "It closes at once for these students. Ana Alder, Ben Birch." in preview
    assert "no undo can take back. Ana Alder, Ben Birch." in preview


def test_an_undo_cannot_bring_back_settings_that_clash(school):
    quiz = school.assign("quiz")
    school.set(quiz, feedback_held=False)
    first = quiz.changes.first()
    school.set(quiz, hints=True)
    response = school.teacher.post(f"/sets/{quiz.pk}/log/{first.pk}/undo/", {"confirmed": ""})

    assert (response.status_code, "Hints give feedback" in response.text) == (409, True)


@pytest.mark.parametrize(
    "changed", [{"minutes": 60}, {"fresh_on_retry": True}, {"opens_at": "2027-03-02T07:00"}]
)
def test_the_shape_of_a_set_is_fixed_once_students_have_started(school, work, changed):
    response = school.teacher.post(
        f"/sets/{work.pk}/settings/", school.settings_form(work, **changed)
    )

    assert "Students have started" in words(response)


def test_turning_hints_off_closes_those_already_open(school):
    work = school.assign()
    attempt = school.ana.open(work)
    school.ana.act(attempt, "hint", step="asked")
    school.set(work, hints=False, feedback_held=True)

    assert school.ana.act(attempt, "reveal", step="asked").status_code == 403
    assert "Step 1" not in school.ana.reads(f"/problems/{attempt.pk}/")


def test_adding_a_problem_to_a_set_in_use_is_previewed_and_can_be_undone(school, work):
    preview = words(school.teacher.post(f"/sets/{work.pk}/bank/", {"scenario": "two-urns"}))
    assert ("out of 3, in place of 2" in preview, work.items.count()) == (True, 2)
    school.change(work, "bank", scenario="two-urns")
    assert "1.5 of 3" in school.ana.reads("/classes/")
    undo_latest(school, work)
    assert "1.5 of 2" in school.ana.reads("/classes/")


def test_an_override_never_exceeds_what_is_possible(school, work):
    url = f"students/{school.ben.member.pk}/override"
    assert "out of 2" in words(school.teacher.post(f"/sets/{work.pk}/{url}/", {"override": "50"}))
    school.change(work, url, override="2")
    school.change(work, f"items/{work.items.first().pk}/change", void="yes")
    assert school.score(school.ben) == "1"
    undo_latest(school, work)
    assert school.score(school.ben) == "2"


def test_the_preview_counts_a_draft_that_the_change_would_hand_in(school):
    quiz, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    attempt = ana.open(quiz)
    school.at(NOON, minutes=20)
    ana.act(attempt, "draft", answer=attempt.question.key)
    form = school.settings_form(quiz, minutes=10)
    preview = words(school.teacher.post(f"/sets/{quiz.pk}/settings/", form))
    assert school.score(ana) == "0"
    school.set(quiz, minutes=10)

    assert school.score(ana) == "1"
    assert "Scores that change: 1" in preview
