"""What staff can do about one problem: its mark, a late answer, its tries, and full credit."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from bayesquiz.assignments import building
from bayesquiz.assignments.models import Adjustment, Participation
from bayesquiz.operations.verifying import repair, verify
from bayesquiz.privacy.erasing import erase, erase_kept_work
from tests.paper.room import Room
from tests.school import DUE, NOON, WRONG, words


def path(work, person, action, number=1):
    return f"students/{person.member.pk}/items/{work.items.all()[number - 1].pk}/{action}"


def give(school, work, person, points, number=1, **more):
    school.change(work, path(work, person, "mark", number), points=points, **more)


def offer(school, work, person):
    """Return what the button for a late answer would send, if the student's work has one."""
    page = school.teacher.get(f"/sets/{work.pk}/students/{person.member.pk}/")
    field = BeautifulSoup(page.text, "html.parser").select_one("[name=sent_at]")
    return field and {"sent_at": field["value"]}


def accept(school, work, person):
    school.change(work, path(work, person, "accept"), **offer(school, work, person))


def change_item(school, work, number=1, **data):
    school.change(work, f"items/{work.items.all()[number - 1].pk}/change", **data)


def undo(school, work):
    school.change(work, f"log/{work.changes.first().pk}/undo")


def test_a_changed_mark_reaches_the_student_and_exports_until_it_is_undone(school):
    work, ana = school.assign(), school.ana
    ana.answer(ana.open(work), WRONG)
    ana.solve(work, 2)
    give(school, work, ana, "0.75", reason="Showed me her tree")

    page = ana.reads(f"/sets/{work.pk}/")
    assert "1.75 of 2" in page
    assert "0.75 of 1. The teacher changed this mark." in page
    assert "her tree" not in page
    assert "1.75" in school.teacher.get(f"{school.url}grades/csv/").text
    log = school.teacher.reads(f"/sets/{work.pk}/manage/")
    assert f"Ana Alder is given 0.75 of 1 for “{work.items.first()}”. Showed me her tree" in log
    assert "Scores changed: 1." in log
    undo(school, work)
    assert school.score(ana) == "1"
    undo(school, work)
    assert school.score(ana) == "1.75"
    give(school, work, ana, "")
    assert school.score(ana) == "1"


def test_a_changed_mark_can_be_lower_and_follows_the_problems_points(school):
    work, ana = school.assign(), school.ana
    ana.solve(work)
    give(school, work, ana, "0.25")
    change_item(school, work, points="4")
    assert school.score(ana) == "1"

    give(school, work, ana, "0")
    assert school.score(ana) == "0"


def test_only_a_better_answer_sent_afterwards_replaces_a_changed_mark(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    give(school, work, ana, "0.5")
    school.at(NOON, minutes=1)
    ana.answer(attempt, WRONG)
    assert school.score(ana) == "0.5"
    ana.answer(attempt)
    assert school.score(ana) == "1"
    assert "changed this mark" not in ana.reads(f"/sets/{work.pk}/")

    school.at(NOON, minutes=2)
    give(school, work, ana, "0.5")
    assert school.score(ana) == "0.5"


def test_taking_back_the_mark_of_a_student_who_never_started_leaves_them_not_started(school):
    work = school.assign()
    give(school, work, school.ben, "1")
    assert school.score(school.ben) == "1"
    undo(school, work)

    assert school.score(school.ben) == "Not started"
    assert not work.begun


@pytest.mark.parametrize(
    ("points", "message"),
    [("1.01", "This problem is out of 1."), ("-1", "greater than"), ("half", "Enter a number")],
)
def test_a_mark_that_the_problem_cannot_have_is_handed_back(school, points, message):
    work = school.assign()
    url = f"/sets/{work.pk}/{path(work, school.ana, 'mark')}/"

    assert message in words(school.teacher.post(url, {"points": points, "confirmed": ""}))
    assert not Adjustment.objects.exists()


def test_a_changed_mark_is_held_with_the_rest(school):
    work, ana = school.assign("quiz"), school.ana
    ana.post(f"/sets/{work.pk}/start/")
    give(school, work, ana, "0.75")
    assert "0.75" not in ana.reads(f"/sets/{work.pk}/") + ana.reads("/classes/")

    school.at(DUE, minutes=2)
    assert "0.75 of 2" in ana.reads(f"/sets/{work.pk}/")


def test_a_changed_mark_outlasts_a_correction_on_paper(school):
    room, ana = Room(school), school.ana
    room.type(ana, WRONG, WRONG)
    give(school, room.set, ana, "0.5")
    school.at(NOON, minutes=1)
    room.type(ana, "0.000002", room.keys(ana)[1])

    assert school.score(ana) == "1.5"


def test_an_assistant_changes_marks_but_not_in_an_archived_course(school):
    work, helper = school.assign(), school.enrol("Helper H", role="assistant")
    url, form = f"/sets/{work.pk}/{path(work, school.ana, 'mark')}/", {"confirmed": ""}
    helper.post(url, form | {"points": "1"})
    school.teacher.post(f"{school.url}archive/", form | {"archived": "yes"})

    assert helper.post(url, form | {"points": "0"}).status_code == 403
    assert school.score(school.ana) == "1"


@pytest.mark.parametrize("preset", ["homework", "quiz"])
def test_accepting_a_late_answer_marks_it_and_nothing_else(school, preset):
    work, ana = school.assign(preset), school.ana
    school.at(DUE, minutes=-10)
    ana.post(f"/sets/{work.pk}/start/")
    first, second = ana.open(work), ana.open(work, 2)
    assert not offer(school, work, ana)
    school.at(DUE, minutes=5, microseconds=1234)
    ana.answer(first)
    ana.answer(second)
    school.at(DUE, hours=1)
    accept(school, work, ana)

    assert (school.score(ana), Participation.objects.get().late_answers) == ("1", 1)
    page = ana.reads(f"/sets/{work.pk}/")
    assert "Correct. The teacher accepted a late answer." in page
    assert "It has closed." in page
    undo(school, work)
    assert school.score(ana) == "0"
    undo(school, work)
    assert school.score(ana) == "1"


def test_accepting_a_late_answer_lifts_its_penalty(school):
    work, ana = school.assign(late_until=DUE + timedelta(days=1)), school.ana
    school.at(DUE, hours=1)
    ana.solve(work)
    ana.solve(work, 2)
    assert school.score(ana) == "1.6"
    accept(school, work, ana)

    assert school.score(ana) == "1.8"


def test_an_answer_sent_after_the_one_that_staff_saw_is_not_accepted_with_it(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    school.at(DUE, minutes=5)
    ana.answer(attempt, WRONG)
    seen = offer(school, work, ana)
    school.at(DUE, minutes=6)
    ana.answer(attempt)
    school.change(work, path(work, ana, "accept"), **seen)

    assert school.score(ana) == "0"
    assert offer(school, work, ana)


def test_an_answer_sent_after_opening_the_solution_cannot_be_accepted(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    school.at(DUE, minutes=5)
    ana.act(attempt, "solution")
    ana.answer(attempt)
    assert not offer(school, work, ana)
    school.change(work, path(work, ana, "accept"), sent_at=timezone.now().isoformat())

    assert school.score(ana) == "0"


@pytest.mark.parametrize("fresh_on_retry", [False, True])
def test_one_problem_can_have_more_tries_than_the_rest(school, fresh_on_retry):
    work, ana = school.assign(tries=1, fresh_on_retry=fresh_on_retry), school.ana
    for number in (1, 2):
        ana.answer(ana.open(work, number), WRONG)
    change_item(school, work, tries=2)
    assert ana.reads(f"/sets/{work.pk}/").count("This one has 2 tries.") == 1
    for number in (1, 2):
        ana.solve(work, number)
    assert school.score(ana) == "1"

    change_item(school, work, tries="")
    assert (school.score(ana), work.items.first().tries) == ("1", None)


def test_full_credit_goes_to_all_who_take_the_set_and_stays_in_the_total(school):
    work, ana, ben = school.assign(), school.ana, school.ben
    ana.answer(ana.open(work), WRONG)
    change_item(school, work, void="credit")
    assert (school.score(ana), school.score(ben)) == ("1", "Not started")
    assert ben.open(work) is None
    ben.open(work, 2)
    assert "1 of 2" in ben.reads("/classes/")

    change_item(school, work, void="yes")
    assert "0 of 1" in ben.reads("/classes/")
    undo(school, work)
    assert "1 of 2" in ben.reads("/classes/")
    change_item(school, work, void="no")
    assert "0 of 2" in ben.reads("/classes/")


@pytest.mark.parametrize("preset", ["homework", "quiz"])
def test_full_credit_can_be_taken_when_no_problem_is_left_to_open(school, preset):
    work, ana = school.assign(preset, ["screening"]), school.ana
    change_item(school, work, void="credit")
    assert "Take the points" in ana.reads(f"/sets/{work.pk}/")
    ana.post(f"/sets/{work.pk}/start/")

    assert school.score(ana) == "1"
    assert "Take the points" not in ana.reads(f"/sets/{work.pk}/")


def test_a_copy_keeps_the_rules_and_tries_but_no_mark_or_voided_problem(school):
    work = school.assign(method_marks=False, requires_working=True, approach="tree")
    change_item(school, work, tries=7)
    change_item(school, work, 2, void="credit")
    give(school, work, school.ana, "1")
    copy = building.copy_course(school.course, school.teacher.user, "Next", 364).assignments.get()

    assert (copy.method_marks, copy.requires_working, copy.approach) == (False, True, "tree")
    assert [item.tries for item in copy.items.all()] == [7]
    assert not copy.adjustments.exists()


@pytest.mark.django_db(transaction=True)
def test_verify_rebuilds_scores_with_all_that_staff_have_changed(school):
    work = school.assign()
    give(school, work, school.ana, "0.5")
    attempt = school.ben.open(work)
    school.at(DUE, minutes=5)
    school.ben.answer(attempt)
    accept(school, work, school.ben)
    change_item(school, work, 2, void="credit")
    assert verify().differences == []
    Participation.objects.update(earned=0)
    repair(verify().differences)

    assert (school.score(school.ana), school.score(school.ben)) == ("1.5", "2")


def test_erasing_a_student_takes_their_marks_and_the_reasons_for_them(school):
    work = school.assign()
    give(school, work, school.ana, "0.5", reason="Was in hospital")
    give(school, work, school.ben, "1", reason="Worked with Ana Alder")
    erase(school.ana.user, timezone.now())
    assert school.score(school.ana) == "0.5"  # the course keeps it until its teacher agrees
    erase_kept_work(school.course.members.get(pk=school.ana.member.pk), timezone.now())

    log = school.teacher.reads(f"/sets/{work.pk}/manage/")
    assert "hospital" not in str(work.changes.values())
    assert "Worked with [name deleted]" in log
    assert [row.member for row in Adjustment.objects.all()] == [school.ben.member]
    undo(school, work)
    assert school.score(school.ben) == "Not started"
