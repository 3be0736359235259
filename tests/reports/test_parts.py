"""Marking explanations, and how a problem with parts shows in the reports."""

import csv
import io
import json
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from bayesquiz.attempts.models import Submission
from bayesquiz.operations.verifying import verify
from bayesquiz.privacy.record import record_of
from bayesquiz.reports.insight import insight
from tests.paper.room import fields_of
from tests.reports import buses
from tests.school import DUE, WRONG, Person, words


class Marker:
    def __init__(self, school, *arguments, **settings):
        self.school, self.person = school, school.teacher
        self.set = buses.assign(school, *arguments, **settings)
        self.item = self.set.items.all()[buses.EXPLANATION - 1]
        self.url = f"/sets/{self.set.pk}/items/{self.item.pk}/explanations/"

    def written(self, student, text="They have different <b>groups</b>."):
        attempt = student.open(self.set, buses.EXPLANATION)
        student.answer(attempt, text)
        return attempt

    def page(self, attempt):
        return self.person.get(self.url, {"answer": attempt.pk})

    def mark(self, attempt, points, comment="", page=None, how="points"):
        form = fields_of(page or self.page(attempt)) | {how: points, "comment": comment}
        return self.person.post(f"{self.url}?answer={attempt.pk}", form, follow=True)


@pytest.fixture
def marker(school):
    return Marker(school)


@pytest.mark.django_db(transaction=True)
def test_marking_goes_from_one_student_to_the_next_and_back(marker, school):
    ana, ben = marker.written(school.ana), marker.written(school.ben, "No idea.")
    for page in (f"/sets/{marker.set.pk}/manage/", f"{school.url}grades/", marker.url):
        assert "2 explanations are waiting" in school.teacher.reads(page)
    shown = words(marker.page(ana))
    assert "They have different <b>groups</b>." in shown
    assert "shares of different groups" in shown
    assert ana.question.problem.story[:30] in shown

    second = marker.mark(ana, "0,75", "Name the groups.")
    assert "Ana Alder has 0.75 of 1." in words(second)
    assert "No idea." in words(second)
    done = marker.mark(ben, "0", page=second, how="tapped")
    assert "Every explanation so far is marked." in words(done)
    assert (school.score(school.ana), school.score(school.ben)) == ("0.75", "0")
    assert "Name the groups." in school.ana.reads(f"/problems/{ana.pk}/")

    marker.mark(ana, "0.25")
    assert school.score(school.ana) == "0.25"
    log = school.teacher.reads(f"/sets/{marker.set.pk}/manage/")
    assert all(f"Ana Alder is given {points} of 1" in log for points in ("0.75", "0.25"))
    assert not verify().differences


def test_a_skipped_answer_comes_round_again(marker, school):
    marker.written(school.ana, "The first.")
    assert "The first." in words(marker.mark(marker.written(school.ben), "1"))


def test_a_score_is_provisional_until_its_explanation_is_marked(marker, school):
    attempt = marker.written(school.ana)

    def flags():
        table = csv.reader(io.StringIO(school.teacher.get(f"{school.url}grades/csv/").text))
        return [
            "(provisional" in school.teacher.reads(f"{school.url}grades/"),
            "is provisional"
            in school.teacher.reads(f"/sets/{marker.set.pk}/students/{school.ana.member.pk}/"),
            [row[-1] for row in table] == ["Provisional in", "Week one", ""],
        ]

    assert all(flags())
    marker.mark(attempt, "0")
    assert not any(flags())


@pytest.mark.parametrize("typed", ["", "1.01", "-1", "1/2", "half", "NaN", "1e0"])
def test_points_that_cannot_be_given_are_handed_back_with_the_comment(marker, school, typed):
    refused = marker.mark(marker.written(school.ana), typed, "Keep this.")
    assert "a number from 0 to 1" in words(refused)
    assert fields_of(refused)["comment"] == "Keep this."
    assert not Submission.objects.filter(action="mark").exists()


def test_two_markers_do_not_overwrite_each_other_unawares(marker, school):
    attempt = marker.written(school.ana)
    teachers_page, marker.person = marker.page(attempt), Person("assistant")
    school.course.members.create(user=marker.person.user, name="Assistant", role="assistant")
    marker.mark(attempt, "1")
    marker.person = school.teacher

    warned = marker.mark(attempt, "0.5", page=teachers_page)
    assert "has changed since you opened it" in words(warned)
    assert school.score(school.ana) == "1"
    marker.mark(attempt, "0.5", page=warned)
    assert school.score(school.ana) == "0.5"


def test_only_this_questions_answers_can_be_marked_and_not_in_an_archived_course(marker, school):
    attempt, other = marker.written(school.ana), school.ana.open(marker.set, buses.LATE)
    assert marker.page(other).status_code == 404
    page = marker.page(attempt)
    type(school.course).objects.update(archived_at=timezone.now())
    assert marker.mark(attempt, "1", page=page).status_code == 403


def test_a_mark_given_after_the_due_date_is_not_late_and_waits_for_the_release(school):
    marker = Marker(school, feedback_held=True, hints=False)
    attempt = marker.written(school.ana)
    marker.mark(attempt, "0.5", "Secret for now.")

    def downloaded():
        return json.dumps(record_of(school.ana.user, timezone.now()), default=str)

    assert "different <b>groups" in downloaded()
    assert "Complete the tree." in downloaded()
    assert "Secret for now." not in downloaded() + school.ana.reads(f"/problems/{attempt.pk}/")
    school.at(DUE, days=1)
    assert "Secret for now." in downloaded()
    marker.mark(attempt, "1")
    assert school.score(school.ana) == "1"


def test_the_work_page_shows_the_story_once_each_cells_verdict_and_follow_through(marker, school):
    ana = school.ana
    tree, late, reverse = (ana.open(marker.set, number) for number in (1, 2, 3))
    story, blanks = tree.question.problem.story, tree.question.blanks
    slipped = buses.late(story) + Fraction(1, 10)
    ana.answer(late, str(slipped))
    ana.answer(reverse, str(buses.bus_if_late(story, slipped)))
    cells = {f"cell-{cell.id}": cell.key for cell in blanks.empty_cells}
    ana.act(tree, "answer", **cells | {next(reversed(cells)): WRONG})

    page = school.teacher.get(f"/sets/{marker.set.pk}/students/{ana.member.pk}/")
    assert words(page).count("Of the pupils at a school") == 1
    assert "Correct, following their own earlier answer" in words(page)
    theirs = BeautifulSoup(page.text, "html.parser").select_one(".rows .blanks").get_text()
    assert (theirs.count("Right"), theirs.count("Not right")) == (4, 1)


def test_insight_says_how_each_part_went(marker, school):
    for student in (school.ana, school.ben):
        attempt = student.open(marker.set, buses.BUS_IF_LATE)
        story = attempt.question.problem.story
        answer = buses.bus_if_late(story) if student is school.ana else buses.rates(story)[1]
        student.answer(attempt, str(answer))
    marker.written(school.ana)

    found = insight(school.course, marker.set, timezone.now())
    [part] = found.parts
    assert part[:3] == ("Buses and lateness (c)", 1, 2)
    assert found.mistakes[0].label in part.detail
    assert "Part by part" in school.teacher.reads(f"{school.url}insight/", set=marker.set.pk)


def test_a_derived_hint_step_is_reported_in_words(marker, school):
    for number in (buses.TREE, buses.INDEPENDENT, buses.TABLE):  # or they would lock the steps
        other = school.ana.open(marker.set, number)
        typed = other.question.blanks.unpack(other.question.key)
        school.ana.act(other, "answer", **{f"cell-{id}": text for id, text in typed.items()})
    attempt = school.ana.open(marker.set, buses.LATE)
    asked, step, *_rest = attempt.question.hint_steps().steps.values()
    for each in (asked, step):
        school.ana.act(attempt, "hint", step=each.id)
    school.ana.act(attempt, "answer", step=step.id, answer=WRONG)

    [share] = insight(school.course, marker.set, timezone.now()).steps
    assert share[:3] == (step.label, 1, 1)
    page = school.teacher.reads(f"/sets/{marker.set.pk}/students/{school.ana.member.pk}/")
    assert step.prompt in page


def test_an_explanation_whose_mark_was_changed_leaves_the_queue(marker, school):
    attempt, work = marker.written(school.ana), f"students/{school.ana.member.pk}"
    school.change(marker.set, f"{work}/items/{marker.item.pk}/mark", points="1")

    assert "to be marked" not in school.teacher.reads(f"/sets/{marker.set.pk}/manage/")
    assert f"/{work}/" in school.teacher.get(marker.url, {"answer": attempt.pk}).url
    school.change(marker.set, f"{work}/items/{marker.item.pk}/mark")
    assert "to be marked" in school.teacher.reads(f"/sets/{marker.set.pk}/manage/")
