"""One story with parts (a) to (g), on paper."""

import io
from fractions import Fraction

import pytest
from python_calamine import CalamineWorkbook

from bayesquiz.assignments import building
from bayesquiz.operations.verifying import verify
from tests.paper.room import Room, fields_of, pages_of, workbook
from tests.reports import buses
from tests.school import words
from tests.tasks import awaited

TEXT = buses.SOURCE


class Parts(Room):
    def __init__(self, school, source=TEXT):
        self.school, self.teacher = school, school.teacher
        self.set = buses.assign(school, source=source)
        building.add_item(self.set, "screening")
        self.url = f"/sets/{self.set.pk}/paper/"
        self.print()

    def story(self, person):
        return self.version(person).draws.earliest("pk").question.problem.story

    def fill(self, person, **cells):
        typed = {f"cell-{person.member.pk}-1{letter}": str(text) for letter, text in cells.items()}
        response = self.save(self.grid() | typed)
        if "Replace what was entered?" in response.text:
            digest = response.context["digest"]
            return self.save(fields_of(response) | {"confirmed": digest})
        return response


@pytest.fixture
def room(school):
    return Parts(school)


def test_a_sheet_tells_the_story_once_and_gives_no_key_away(room, school):
    code = room.version(school.ana).code
    sheet, key, solutions = (
        " ".join(pages_of(room.pdf(document, version=code)))
        for document in ("worksheets", "key", "solutions")
    )
    pupils_late = f"{int(buses.late(room.story(school.ana)) * 1000)}"

    assert sheet.count("Of the pupils at a school") == solutions.count("Of the pupils at a") == 1
    assert all(f"({letter})" in sheet for letter in "abcdefg")
    assert "Answer 1b" in sheet
    assert "Answer 2" in sheet
    assert "\\(" not in sheet + key + solutions
    for secret in (f" {pupils_late} ", "shares of different groups"):
        assert [secret in each for each in (sheet, key, solutions)] == [False, True, True]


@pytest.mark.django_db(transaction=True)
def test_staff_give_the_points_for_what_is_not_one_number(room, school):
    story = room.story(school.ana)
    room.fill(school.ana, a="0,5", b=buses.late(story), d="1", e="0", g=".25")

    assert school.score(school.ana) == "3.75"
    assert room.entered(school.ana)[1:] == [
        "0.5",
        str(buses.late(story)),
        "",
        "1",
        "0",
        "",
        "0.25",
        "",
    ]
    assert "waiting" not in school.teacher.reads(f"{school.url}grades/")
    assert not verify().differences


@pytest.mark.parametrize("typed", ["2", "yes", "1/2", "ft"])
def test_points_that_cannot_be_given_are_refused(room, school, typed):
    assert "points as a number from 0 to 1" in words(room.fill(school.ana, d=typed))
    assert school.score(school.ana) == "Not started"


def test_a_wrong_number_is_followed_through_until_it_is_corrected(room, school):
    story = room.story(school.ana)
    slipped = buses.late(story) + Fraction(1, 10)

    page = room.fill(school.ana, b=slipped, c=buses.bus_if_late(story, slipped))
    assert "Follows through" in words(page)
    assert school.score(school.ana) == "1"
    room.fill(school.ana, b=buses.late(story))
    assert school.score(school.ana) == "2"
    room.fill(school.ana, c="FT")
    assert school.score(school.ana) == "3"


def test_the_template_has_a_column_for_each_part_and_reads_back(room, school):
    data = room.teacher.get(f"{room.url}template/").content
    headings, ana, _ben = (
        CalamineWorkbook.from_filelike(io.BytesIO(data))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert headings[4:7] + headings[-1:] == ["Q1a (points of 1)", "Q1b", "Q1c", "Q2"]

    ana[4:6] = 0.5, str(buses.late(room.story(school.ana)))
    room.upload(workbook([headings, ana]))
    assert school.score(school.ana) == "2.5"


@pytest.mark.parametrize("heading", ["1a", "Q1(a)", "Question 1 (A)", "1.a", "1a)", "Q1 part a"])
def test_a_parts_heading_is_read_as_teachers_write_it(room, school, heading):
    room.upload(f"Name,{heading}\nAna Alder,1")
    assert school.score(school.ana) == "1"


def test_one_column_for_a_problem_with_parts_is_explained(room):
    assert "each needs its own column: Q1a, Q1b" in words(room.preview("Name,Q1\nAna Alder,1"))


def test_a_voided_part_is_not_printed_and_the_others_keep_their_letters(room):
    room.set.items.filter(part=0).update(void=True)
    room.print()
    draws = room.set.printings.latest("pk").versions.earliest("pk").draws.order_by("pk")
    assert [str(draw.place) for draw in draws] == [*(f"1{letter}" for letter in "bcdefg"), "2"]


def test_marking_again_rekeys_every_part_and_keeps_the_points_given(school):
    room = Parts(school, TEXT.replace("not bus) = $other", "not bus) = $other / 2"))
    story, sheets = room.story(school.ana), pages_of(room.pdf())
    room.fill(school.ana, a="0.5", b=buses.late(story))
    assert school.score(school.ana) == "0.5"

    room.set.items.filter(scenario="buses").update(source=TEXT)
    preview = awaited(room.teacher.client, room.teacher.get(f"{room.url}mark-again/"))
    assert "keep their key" not in words(preview)
    assert "stay as they are" in words(preview)
    awaited(room.teacher.client, room.teacher.post(f"{room.url}mark-again/", fields_of(preview)))
    assert school.score(school.ana) == "2.5"
    assert pages_of(room.pdf()) == sheets
