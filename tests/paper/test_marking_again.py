"""A scenario is corrected after its sheets have been printed."""

import re
from fractions import Fraction

import pytest

from bayesquiz.assignments import building
from bayesquiz.paper.models import Draw
from bayesquiz.paper.regrading import find_printed
from problems import bank
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from tests.authoring.test_editor import save
from tests.paper.room import Room, fields_of, pages_of
from tests.school import WRONG, words

DRY = "given.observations.0.likelihoods.1"
SLIP = {DRY: "80%"}  # the story says 20%


def right_answer(story):
    rain, wet, dry = map(int, re.findall(r"(\d+)%", story))
    return Fraction(rain * wet, rain * wet + (100 - rain) * dry)


class Corrected(Room):
    def __init__(self, school):
        self.own = save(school.teacher, **SLIP)
        super().__init__(school, "homework", [])
        school.teacher.post(f"/sets/{self.set.pk}/bank/", {"scenario": self.own.slug})
        building.add_item(self.set, "screening")
        self.print()
        self.editor, self.again = f"/scenarios/{self.own.pk}/", f"{self.url}mark-again/"

    def edit(self, **changed):
        save(self.teacher, at=self.editor, **changed)
        return self.teacher.reads(self.editor)

    def take_new_version(self):
        self.school.change(self.set, "arrange", action=f"update:{self.set.items.first().pk}")

    def answer_rightly(self, person):
        self.type(
            person, str(right_answer(self.question(person).problem.story)), self.keys(person)[1]
        )

    def mark_again(self):
        preview = self.teacher.get(self.again)
        self.teacher.post(self.again, fields_of(preview))
        return words(preview)


@pytest.fixture
def room(school):
    return Corrected(school)


def test_every_page_says_that_the_sheets_keep_the_old_key_until_they_are_marked_again(room, school):
    pages = [room.editor, room.url, f"{room.url}answers/", f"/sets/{room.set.pk}/manage/"]
    pages.append(f"/sets/{room.set.pk}/items/{room.set.items.first().pk}/preview/")

    def notices():
        return ["still marked by the old version" in room.teacher.reads(page) for page in pages]

    sheets = pages_of(room.pdf())
    room.edit(title="Only the title", **SLIP)
    assert not any(notices())
    room.edit()
    assert all(notices())

    assert "Keys that change: 3" in room.mark_again()
    room.answer_rightly(school.ana)
    assert school.score(school.ana) == "2"
    assert not any(notices())
    assert pages_of(room.pdf()) == sheets


def test_answers_already_entered_are_marked_again_and_that_can_be_taken_back(room, school):
    ana, ben = school.ana, school.ben
    room.answer_rightly(ana)
    room.type(ben, WRONG)
    untouched = room.attempts(ana)[1]
    assert "keeps the old version" in room.edit()
    room.take_new_version()

    assert "Scores that change: 1 StudentScore nowAfter Ana Alder12" in room.teacher.reads(
        room.again
    )
    assert school.score(ana) == "1"
    room.mark_again()
    room.mark_again()
    assert (school.score(ana), school.score(ben), room.attempts(ana)[1]) == ("2", "0", untouched)
    assert [line for line in room.log() if "again" in line[0]] == [
        ("Marked paper again with corrected keys. Sheets: 3.", 1)
    ]

    room.edit(**SLIP)
    room.take_new_version()
    room.mark_again()
    assert school.score(ana) == "1"


def test_sheets_that_ask_something_else_keep_their_key(room):
    before = list(Draw.objects.order_by("pk").values())
    room.edit(**{"ask.of": "1"})

    assert "Sheets that keep their key for “A full café”: 3." in room.mark_again()
    assert list(Draw.objects.order_by("pk").values()) == before


def test_a_confirmation_is_for_the_version_that_was_previewed(room, school):
    room.edit()
    preview, keys = room.teacher.get(room.again), room.keys(school.ana)
    room.edit(**{DRY: "30%"})

    assert "changed since your preview" in words(room.teacher.post(room.again, fields_of(preview)))
    assert room.keys(school.ana) == keys


def test_a_printed_draw_is_found_however_many_before_it_were_rejected(room):
    """The slip makes most draws impossible, so the corrected scenario's seeds give other ones."""
    sound = room.own.source.replace('"80%"', '"20%"').replace('"90%"', '"90%", "40%", "55%"')
    slip = parse_scenario(sound.replace('dry = "20%"', 'dry = "rain * 7"'), id="own-1")
    corrected, moved = parse_scenario(sound, id="own-1"), 0
    for seed in range(25):
        printed = question_for(generate(slip, seed))
        moved += generate(corrected, seed).story != printed.problem.story

        assert find_printed(corrected, seed, printed).value == right_answer(printed.problem.story)
    assert moved > 10


def test_an_unchanged_scenario_retells_each_of_its_problems():
    for scenario in bank.scenarios().values():
        printed = question_for(generate(scenario, 1))

        assert find_printed(scenario, 1, printed).key == printed.key
