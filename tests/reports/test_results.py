"""How a set went, and what a class's work says of its mastery and of who is behind."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from bayesquiz.reports.insight import insight
from tests.reports import buses
from tests.school import DUE, WRONG, words
from tests.tasks import awaited


def reversed_condition(attempt):
    return str(attempt.question.model.likelihoods[0])


def with_a_wrong_total(attempt):
    """Return an answer whose products are right, and whose total is twice what it should be."""
    model = attempt.question.model
    (ill, well), (hit, alarm) = model.priors, model.likelihoods
    top, rest = ill * hit, well * alarm
    lines = [
        f"{float(ill)} * {float(hit)} = {float(top)}",
        f"{float(well)} * {float(alarm)} = {float(rest)}",
        f"{float(top)} + {float(rest)} = {float(2 * (top + rest))}",
        f"{float(top)} / {float(2 * (top + rest))} = {float(top / 2 / (top + rest)):.4f}",
    ]
    return {"answer": lines[-1].split()[-1], "working": "\n".join(lines)}


@pytest.fixture
def homework(school):
    """At the first problem, Ana is right at once, Ben after a mistake and a hint, and Cai never.

    Dee does nothing. Eve is right, but has been dropped, and so is the teacher in a trial.
    """
    work, school.cai = school.assign(method_marks=False), school.enrol("Cai Cedar")
    school.enrol("Dee Dogwood")
    for person in (school.ana, school.teacher, eve := school.enrol("Eve Elm")):
        person.solve(work)
    school.standing("drop", eve)
    bens, cais = school.ben.open(work), school.cai.open(work)
    for _ in range(2):
        school.cai.answer(cais, reversed_condition(cais))
    school.ben.answer(bens, reversed_condition(bens))
    school.ben.act(bens, "hint", step="asked")
    school.ben.act(bens, "reveal", step="asked")
    school.ben.answer(bens)
    return work


def follow(school, work, label, others=False):
    """Open the last figure with that label, and return the page's words."""
    page = school.teacher.get(f"/sets/{work.pk}/results/").text
    links = re.findall(rf'href="([^"]+)"><span>{label}</span> <b>[1-9]', page)
    return words(school.teacher.get(unescape(links[-1]) + "&others=yes" * others))


def named(page):
    return re.findall("Alder|Birch|Cedar|Dogwood|Elm", page)


def test_each_problem_has_its_figures(school, homework):
    page = school.teacher.reads(f"/sets/{homework.pk}/results/")

    assert "Students with work here: 3 of 4" in page
    # Ana has 1, Ben 0.8 for his hint, and Cai 0.
    assert "Average mark: 0.6 of 1" in page
    for figure in (
        "Tried it 3 of 4",
        "Right first time 1 of 3",
        "Right in the end 2 of 3",
        "Took hints 1 of 3",
        "Reversing the condition 2 of 3",
        "Saying what is asked 1 of 1",
        "Tried it 0 of 4",
    ):
        assert figure in page


def test_each_figure_leads_to_its_students_and_to_the_rest(school, homework):
    for label, counted, rest in [
        ("Tried it", ["Alder", "Birch", "Cedar"], ["Dogwood"]),
        ("Right first time", ["Alder"], ["Birch", "Cedar"]),
        ("Right in the end", ["Alder", "Birch"], ["Cedar"]),
        ("Took hints", ["Birch"], ["Alder", "Cedar"]),
        ("Reversing the condition", ["Birch", "Cedar"], ["Alder"]),
        ("Saying what is asked", ["Birch"], []),
    ]:
        assert named(follow(school, homework, label)) == counted
        assert named(follow(school, homework, label, others=True)) == rest
    typed = reversed_condition(school.cai.open(homework))
    assert typed in follow(school, homework, "Reversing the condition")


def test_the_average_follows_a_changed_mark(school, homework):
    item = homework.items.first()
    school.change(homework, f"students/{school.cai.member.pk}/items/{item.pk}/mark", points="0.6")

    assert "Average mark: 0.8 of 1" in school.teacher.reads(f"/sets/{homework.pk}/results/")


def test_the_step_at_which_working_breaks_leads_to_the_lines(school):
    work = school.assign()
    attempt = school.ana.open(work)
    sent = with_a_wrong_total(attempt)
    school.ana.act(attempt, "answer", **sent)
    school.ben.answer(school.ben.open(work), WRONG)
    label = attempt.submissions.get().marked.broke_at.label

    # Ben showed nothing, so nobody knows where he went wrong.
    assert school.teacher.reads(f"/sets/{work.pk}/results/").count(f"{label} 1 of 1") == 2
    own = school.teacher.reads(f"/sets/{work.pk}/students/{school.ana.member.pk}/")
    first, _second, total, _last = sent["working"].splitlines()
    for page in (own, follow(school, work, label)):
        assert f"{first} Right" in page
        assert f"{total} First wrong line" in page
        assert "Marks for this try" in page


def test_each_part_has_its_own_figures_and_an_unmarked_explanation_no_average(school):
    work = buses.assign(school)
    attempt = school.ana.open(work, buses.BUS_IF_LATE)
    school.ana.answer(attempt)
    school.ana.answer(school.ana.open(work, buses.EXPLANATION), "They differ.")

    page = school.teacher.reads(f"/sets/{work.pk}/results/")
    assert (page.count("Tried it 1 of 2"), page.count("Right first time 1 of 1")) == (2, 1)
    assert page.count("Average mark") == 1
    assert "1 explanation is waiting" in page


def test_queries_do_not_grow_with_the_class(school, homework):
    results = f"/sets/{homework.pk}/results/"

    def counts():
        found = []
        for path in (results, f"{results}students/?figure=mistake:inverse"):
            with CaptureQueriesContext(connection) as queries:
                assert school.teacher.get(path).status_code == 200
            found.append(len(queries))
        return found

    few = counts()
    for number in range(3):
        attempt = (pupil := school.enrol(f"Pupil{number} X")).open(homework)
        pupil.answer(attempt, reversed_condition(attempt))
        pupil.act(attempt, "hint", step="asked")
        pupil.act(attempt, "reveal", step="asked")
    assert counts() == few


def test_a_large_set_is_left_to_the_worker(school, homework, monkeypatch):
    monkeypatch.setattr("bayesquiz.reports.result_views._ATTEMPTS_AT_ONCE", 1)
    asked = school.teacher.get(f"/sets/{homework.pk}/results/")

    assert asked.status_code == 302
    assert "Tried it 3 of 4" in words(awaited(school.teacher.client, asked))


def skills(school):
    return insight(school.course, None, timezone.now()).skills


def test_mastery_has_no_percentage_until_half_have_done_five_problems(school):
    people = school.ana, school.ben, school.enrol("Cai Cedar")

    def fail(*those):
        work = school.assign(scenarios=["screening"])
        for person in those:
            person.answer(person.open(work), WRONG)

    fail(*people)
    page = school.teacher.reads(f"{school.url}insight/")
    assert "Too early to say Right first time: 0 of 3 problems." in page
    assert "11%" not in page
    for _ in range(3):
        fail(*people[:2])
    fail(school.ana)
    assert [skill.percent for skill in skills(school)] == [None]
    fail(school.ben)
    # Failure after failure settles where k = 0.1 + 0.9 * 0.1k / (0.1k + 0.85(1 - k)).
    assert [(skill.percent, skill.estimated) for skill in skills(school)] == [(11, 2)]


def test_mastery_that_came_quickly_is_enough_work(school):
    for _ in range(3):
        school.ana.solve(school.assign(scenarios=["screening"]))

    [skill] = skills(school)
    assert (skill.mastered, skill.right, skill.percent > 95) == (1, 3, True)


def test_a_story_with_parts_is_one_problem_towards_mastery(school):
    work = school.assign(scenarios=["two-alarms"])
    for number in (1, 2):
        school.ana.solve(work, number)

    assert [(skill.right, skill.problems) for skill in skills(school)] == [(1, 1)]


def test_who_is_behind_allows_for_overrides_excuses_and_extensions(school):
    work = school.assign()
    names = "Half", "Low", "Raised", "Lowered", "Excused", "Extended"
    half, low, raised, lowered, excused, extended = (school.enrol(f"{n} X") for n in names)
    for person in (school.ana, half, lowered):
        person.solve(work)
    for person in (low, raised, extended):
        person.answer(person.open(work), WRONG)
    school.change(work, f"students/{raised.member.pk}/override", override="1")
    school.change(work, f"students/{lowered.member.pk}/override", override="0.99")
    school.change(work, f"students/{excused.member.pk}/override", excused="on")
    school.extend(work, DUE + timedelta(days=5), extended)
    school.at(DUE, days=1)

    listed = insight(school.course, None, timezone.now()).needing_help
    assert {student.name: why[:10] for student, why in listed} == {
        "Ben Birch": "Sets past ",
        "Low X": "Under half",
        "Lowered X": "Under half",
    }
