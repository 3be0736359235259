"""What each LMS would make of its grade file."""

import csv
import io
import re

import pytest

from tests.school import DUE, words

PLATFORMS = ("canvas", "moodle", "blackboard", "brightspace")


def table(school, kind, **query):
    data = school.teacher.get(f"{school.url}grades/{kind}/", query).content
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def beside(school, kind):
    """Return the words beside the download."""
    page = school.teacher.get(f"{school.url}grades/")
    page.content = re.search(f'<details id="{kind}">.*?</details>', page.content.decode(), re.S)[0]
    return words(page)


def describe(person, **details):
    type(person.member).objects.filter(pk=person.member.pk).update(**details)


@pytest.fixture
def known(school):
    describe(school.ana, login="ana", email="ana@example.org")
    describe(school.ben, login="ben", email="ben@example.org")


def test_moodle_gets_percentages_with_the_steps_that_import_them(school, known):
    five = school.assign(title="Five", scenarios=["clinic-test"])
    five.items.update(points=5)
    three = school.assign(title="Three", scenarios=["clinic-test", "screening", "which-press"])
    school.change(five, f"students/{school.ana.member.pk}/override", override="3.5")
    school.ana.solve(three)

    assert table(school, "moodle") == [
        ["Email address", "Five (%)", "Three (%)"],
        ["ana@example.org", "70", "33.33333"],
        ["ben@example.org", "", ""],
    ]
    steps = beside(school, "moodle")
    assert "Set Map to to Email address." in steps
    assert "Five: 62.500Three: leave it unticked" in steps


@pytest.mark.parametrize("kind", PLATFORMS)
def test_an_unanswered_set_is_no_grade_until_it_is_due_and_then_zero(school, known, kind):
    def grades():
        return [row[-2 if kind == "brightspace" else -1] for row in table(school, kind)[-2:]]

    school.ana.open(school.assign())
    assert grades() == ["", ""]
    school.at(DUE, minutes=2)
    assert grades() == ["0", "0"]


@pytest.mark.parametrize("kind", PLATFORMS)
def test_marks_that_students_may_not_see_yet_stay_out_of_an_lms(school, known, kind):
    school.assign(title="Homework")
    quiz = school.assign("quiz", title="Secret")
    school.ana.post(f"/sets/{quiz.pk}/start/")
    school.ana.solve(quiz)

    assert "Secret" not in str(table(school, kind))
    assert "until their marks are released to students:Secret" in beside(school, kind)
    assert table(school, "csv")[1][6] == "1"
    school.at(DUE, minutes=2)
    assert "Secret" in str(table(school, kind)[0])


def test_a_class_that_joined_by_code_is_told_why_there_is_no_file(school):
    school.assign()
    page = school.teacher.get(f"{school.url}grades/moodle/")

    assert "Content-Disposition" not in page
    for said in (words(page), beside(school, "moodle")):
        assert "Students left out: 2." in said
        assert "Ana Alder, Ben Birch" in said
        assert "Settings can ask students who join" in said
        assert "Download the Moodle file" not in said

    describe(school.ana, student_id="007")
    assert table(school, "moodle") == [["ID number", "Week one (%)"], ["007", ""]]
    assert "by “ID number”, which most have here, and these have none. Ben Birch" in beside(
        school, "moodle"
    )


def test_students_whom_an_lms_would_confuse_get_nobody_elses_grade(school, known):
    school.assign()
    school.enrol("Cai Cedar", email="ANA@example.org", section="B")
    school.enrol("Twin Birch", section="B")
    school.course.members.filter(name="Twin Birch").update(name="Ben Birch")

    assert [row[0] for row in table(school, "moodle", section="B")[1:]] == ["ben@example.org"]
    assert "taken for one another: 2." in beside(school, "moodle")
    # Canvas would look the second Ben up by name, and might find the first.
    assert [row[3] for row in table(school, "canvas") if row[0] == "Ben Birch"] == ["ben"]


def test_titles_are_fitted_to_what_each_lms_allows(school, known):
    titles = ["Section", "ID", "Student", 'P(A|B) = 1/2, "50%" <*+>', "%", "week [1]", "Week [1]"]
    for title in titles:
        school.assign(title=title)

    assert table(school, "canvas")[0][5:8] == ["Section - 2", "ID - 2", "Student - 2"]
    names = ["P(A B) 1 2 50", "Set", "week [1]", "Week [1] - 2"]
    assert table(school, "brightspace")[0][5:-1] == [f"{name} Points Grade" for name in names]
    assert table(school, "blackboard")[0][-2:] == [
        "week 1 [Total Pts: 2 Score]",
        "Week 1 - 2 [Total Pts: 2 Score]",
    ]


def test_only_the_file_for_people_follows_the_language(school, known):
    five = school.assign(title="Five", scenarios=["clinic-test"])
    five.items.update(points=5)
    school.change(five, f"students/{school.ana.member.pk}/override", override="3.5")
    english = [table(school, kind) for kind in PLATFORMS]
    school.teacher.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    text = school.teacher.get(f"{school.url}grades/csv/").content.decode("utf-8-sig")
    headings, ana, _ben = csv.reader(io.StringIO(text), delimiter=";")

    assert [table(school, kind) for kind in PLATFORMS] == english
    assert "Per cent" not in headings
    assert ana[-4:] == ["3,5", "3,5", "5", "70"]
