import csv
import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import escape
from python_calamine import CalamineWorkbook

from bayesquiz.assignments.models import Assignment
from bayesquiz.attempts.models import Draft
from bayesquiz.courses.models import Course
from bayesquiz.demo import simulate_class
from bayesquiz.lab.models import Round
from bayesquiz.reports.insight import insight
from tests.school import DUE, WRONG, words
from tests.tasks import awaited


@pytest.fixture
def table(school):
    """Ana has 1 of 2, Ben is excused, and a third student has an awkward name and no IDs."""
    work = school.assign(title="Final Grade (2)")
    ids = {
        "family_name": "Alder",
        "student_id": "007",
        "login": "aa1",
        "email": "ana@example.org",
        "canvas_id": "88",
    }
    school.course.members.filter(user=school.ana.user).update(name="Aña Alder", **ids)
    school.course.members.filter(user=school.ben.user).update(student_id="008", login="bb2")
    school.enrol("=1+1 {=zed}")
    school.ana.solve(work)
    school.change(work, f"students/{school.ben.member.pk}/override", excused="on")

    def table(kind):
        data = school.teacher.get(f"{school.url}grades/{kind}/").content
        assert data.startswith(b"\xef\xbb\xbf")
        return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))

    return table


def test_the_plain_export(table):
    assert table("csv")[1:] == [
        ["Aña Alder", "007", "aa1", "ana@example.org", "A", "1", "1", "2", "50"],
        ["Ben Birch", "008", "bb2", "", "B", "Excused", "0", "0", ""],
        ["'=1+1 {=zed}", "", "", "", "", "", "0", "0", ""],
    ]


def test_the_workbook_keeps_text_as_text_and_numbers_as_numbers(school, table):
    data = school.teacher.get(f"{school.url}grades/xlsx/").content
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(data))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )

    assert (rows[1][1], rows[1][5], rows[3][0]) == ("007", 1, "=1+1 {=zed}")
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


def test_each_platform_gets_the_layout_it_imports(school, table):
    assert table("canvas")[:4] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Grade 2"],
        ["Points Possible", "", "", "", "", "2"],
        ["Alder, Aña", "88", "007", "aa1", "A", "1"],
        ["Ben Birch", "", "008", "bb2", "B", "EX"],
    ]
    assert table("moodle") == [["ID number", "Final Grade (2) (%)"], ["007", "50"], ["008", ""]]
    assert table("blackboard")[1:] == [["Alder", "Aña", "aa1", "1"], ["", "Ben Birch", "bb2", ""]]
    assert '"aa1","1"' in school.teacher.get(f"{school.url}grades/blackboard/").text
    assert table("brightspace")[:2] == [
        ["OrgDefinedId", "Username", "Final Grade (2) Points Grade", "End-of-Line Indicator"],
        ["#007", "#aa1", "1", "#"],
    ]


def test_a_set_counts_towards_the_total_once_it_is_answered_or_past_due(school):
    work, cai = school.assign(), school.enrol("Cai Cedar")
    school.ana.answer(school.ana.open(work), "no idea")  # which cannot be read
    cai.answer(cai.open(work), WRONG)
    page = school.teacher.reads(f"{school.url}grades/")
    assert "AlderOpened0 of 0 Ben BirchNot started0 of 0 Cai Cedar00 of 2" in page
    school.at(DUE, minutes=2)
    page = school.teacher.reads(f"{school.url}grades/")
    assert "Alder00 of 20% Ben BirchMissed: 00 of 2" in page


def test_a_course_with_no_set_has_an_empty_gradebook(school):
    assert "once there is a published set" in school.teacher.reads(f"{school.url}grades/")


def test_a_late_answer_is_flagged_until_an_extension_makes_it_count(school):
    work = school.assign()
    attempt = school.ana.open(work)
    school.at(DUE, minutes=5)
    school.ana.answer(attempt)
    grades, own = f"{school.url}grades/", f"/sets/{work.pk}/students/{school.ana.member.pk}/"

    assert "Alder0† (a late answer is not marked)0 of 2" in school.teacher.reads(grades)
    assert "came late and are not marked: 1." in school.teacher.reads(own)
    assert "came late, and is not marked" in school.teacher.reads(own)
    school.extend(work, DUE + timedelta(hours=1), school.ana)
    assert "Alder11 of 2" in school.teacher.reads(grades)
    assert not re.search("not marked|not counted", school.teacher.reads(own))


def test_namesakes_are_told_apart(school):
    work = school.assign()
    for person, number in ((school.ana, "101"), (school.ben, "102")):
        school.course.members.filter(user=person.user).update(name="Wei Zhang", student_id=number)
    school.at(DUE, days=1)

    for page in ("grades", "insight"):
        shown = school.teacher.reads(f"{school.url}{page}/")
        assert ("Wei Zhang (101)" in shown, "Wei Zhang (102)" in shown) == (True, True)
    work_page = f"/sets/{work.pk}/students/{school.ben.member.pk}/"
    assert "Wei Zhang (102)" in school.teacher.reads(work_page)


def test_markup_in_any_name_stays_text(school):
    bold = '<u>"x"</u>'
    work = school.assign(title=bold)
    Course.objects.update(title=bold)
    school.course.members.update(name=bold, section=bold, student_id=bold)
    attempt = school.ana.open(work)
    school.ana.answer(attempt, bold)
    school.change(work, f"students/{school.ana.member.pk}/override", override="1", reason=bold)
    school.at(DUE, days=1)
    paths = [f"{school.url}{page}" for page in ("", "people/", "grades/", "insight/", "projector/")]
    paths += [
        f"/sets/{work.pk}/{page}/"
        for page in ("manage", "extend", f"students/{school.ana.member.pk}")
    ]
    pages = [school.teacher.get(path).text for path in paths]
    pages += [school.ana.get(path).text for path in ("/classes/", f"/problems/{attempt.pk}/")]

    assert all("&lt;u&gt;" in page and "<u>" not in page for page in pages)


@pytest.fixture
def struggling(school):
    """Ana reverses the condition three times and reveals a step. Ben does nothing."""
    work = school.assign(scenarios=["clinic-test", "screening", "recession-warning"])
    for number in (1, 2, 3):
        attempt = school.ana.open(work, number)
        school.ana.answer(attempt, str(attempt.question.model.likelihoods[0]))
    school.ana.act(attempt, "hint", step="asked")
    school.ana.act(attempt, "reveal", step="asked")
    steps = attempt.question.hint_steps()
    second = list(steps.steps)[1]
    school.ana.act(attempt, "answer", step=second, answer=str(steps.values[second]))
    school.at(DUE, days=1)
    return work


def test_insight_counts_mistakes_steps_skills_and_who_needs_help(school, struggling):
    found = insight(school.course, struggling, timezone.now())

    assert [share[:3] for share in found.mistakes] == [("Reversing the condition", 1, 1)]
    assert [share[:3] for share in found.steps] == [
        ("Saying what is asked", 1, 1),
        ("Counting a group", 0, 1),
    ]
    assert [share.label for share in found.skills] == ["Bayes’ rule", "Base rates and error rates"]
    [(ana, why), (ben, why_ben)] = found.needing_help
    assert (ana.name, "mistake: Reversing the condition" in why) == ("Ana Alder", True)
    assert (ben.name, "not started" in why_ben) == ("Ben Birch", True)


def test_one_click_makes_a_set_on_which_the_commonest_mistake_shows(school, struggling):
    for _ in range(2):
        school.teacher.post(f"{school.url}follow-up/", {"mistake": "inverse"})
    follow_up = Assignment.objects.get(published=False)

    assert follow_up.items.count() == 4
    assert all(school.teacher.open(follow_up, n).question.exposes("inverse") for n in range(1, 5))


def test_an_archived_course_offers_nothing_that_would_be_refused(school, struggling):
    def offered():
        pages = (f"{school.url}insight/", f"/sets/{struggling.pk}/students/{school.ana.member.pk}/")
        text = "".join(school.teacher.get(page).text for page in pages)
        return [path in text for path in ("/follow-up/", "/override/", "/extend/")]

    assert offered() == [True] * 3
    Course.objects.update(archived_at=timezone.now())
    assert offered() == [False] * 3


def test_the_drafts_of_a_whole_class_are_handed_in_by_the_worker(school, monkeypatch):
    monkeypatch.setattr("bayesquiz.reports.gradebook._DRAFTS_AT_ONCE", 1)
    quiz = school.assign("quiz")
    for person in (school.ana, school.ben):
        person.post(f"/sets/{quiz.pk}/start/")
        attempt = person.open(quiz)
        person.act(attempt, "draft", answer=attempt.question.key)
    school.at(DUE, days=1)

    asked = [school.teacher.get(f"{school.url}{p}/") for p in ("grades", "grades/csv", "insight")]
    assert ([page.status_code for page in asked], Draft.objects.count()) == ([302] * 3, 2)
    assert "Ana Alder11 of 2" in words(awaited(school.teacher.client, asked[0]))


def test_the_projector_has_the_class_lab_and_no_names(school, struggling):
    def play(person, start):
        person.post(start)
        game = Round.objects.latest("pk")
        for seen in range(1, 5):
            person.post(f"/lab/rounds/{game.pk}/", {"draws_seen": seen, "percent": 40 + seen})

    play(school.enrol("Dee Dogwood"), "/lab/start/")  # her own practice
    for person in (school.ana, school.ben, school.enrol("Cai Cedar")):
        play(person, f"{school.url}lab/")
    page = school.teacher.reads(f"{school.url}projector/")

    assert "From 3 students" in page
    assert "Reversing the condition" in page
    assert not any(name in page for name in ("Alder", "Birch", "Cedar"))


def test_queries_do_not_grow_with_the_class(school):
    work = school.assign()
    paths = [
        f"{school.url}{page}" for page in ("", "people/", "grades/", "grades/xlsx/", "insight/")
    ]

    def counts(percent):
        found = []
        work.changes.all().delete()  # the log costs queries by its own length
        for request in [
            *(
                lambda path=path: school.teacher.get(path)
                for path in (*paths, f"/sets/{work.pk}/manage/")
            ),
            lambda: school.set(work, hint_cost=percent),
        ]:
            with CaptureQueriesContext(connection) as queries:
                request()
            found.append(len(queries))
        return found

    def add_students(numbers):
        for number in numbers:
            pupil = school.enrol(f"Pupil{number} X")
            pupil.solve(work)
            pupil.answer(pupil.open(work, 2), WRONG)

    add_students(range(2))
    few = counts(30)
    add_students(range(2, 14))
    assert [max(pair) for pair in zip(counts(40), few, strict=True)] == few


def test_the_demo_class_is_labelled_and_has_something_to_show(db, client):
    username, password = simulate_class(timezone.now())["teacher"]
    client.post("/accounts/login/", {"login": username, "password": password})
    course = Course.objects.get()
    page = client.get(f"/courses/{course.pk}/insight/").text

    assert all(
        name.startswith("Simulated") for name in course.students.values_list("name", flat=True)
    )
    assert "Make a follow-up set" in page
    assert "Too early to say" in page
    assert "with enough work" in page
    assert "From 24 students" in page
    assert "Questions (3)" in page
    results = "".join(client.get(f"/sets/{a.pk}/results/").text for a in course.assignments.all())
    assert all(text in results for text in ("Part (b)", "figure=break", "figure=step"))


def test_a_students_work_shows_the_words_of_the_choice_that_they_made(school):
    homework = school.assign("homework", ["test-leaflet"])
    attempt = school.ana.open(homework)
    choice = attempt.question.choices[0]
    school.ana.answer(attempt, choice.id)

    page = school.teacher.get(f"/sets/{homework.pk}/students/{school.ana.member.pk}/")

    assert f"<kbd>{escape(choice)}</kbd>" in page.text
