import sys

from bayesquiz.assignments.models import Item
from bayesquiz.paper import printing
from bayesquiz.paper.models import Version
from problems import bank
from tests.paper.room import Room, fields_of, pages_of
from tests.school import words


def test_each_student_gets_a_named_sheet_and_the_key_is_apart(room, school):
    ana, ben, spare = pages_of(room.pdf())
    for page, person in ((ana, school.ana), (ben, school.ben), (spare, None)):
        assert room.version(person).code in page
        assert room.question(person).problem.story.split("\n")[0].replace(" ", "") in page.replace(
            " ", ""
        )
        assert "≈" not in page
    assert ("Ana Alder" in ana, "Ben Birch" in ben, "Student ID" in spare) == (True, True, True)
    assert room.keys(school.ana)[0] != room.keys(school.ben)[0]
    [key] = pages_of(room.pdf("key"))
    assert room.keys(school.ben)[1].replace("/", "") in key.replace(" ", "")
    only_ben = " ".join(
        pages_of(room.pdf("solutions", version=room.version(school.ben).code.lower()))
    )
    assert ("Ben Birch" in only_ben, "Ana Alder" in only_ben) == (True, False)
    assert b"has no version" in room.pdf(version="XXXXX")


def test_reprinting_gives_the_same_bytes_whatever_has_changed(room, school, monkeypatch):
    before = [room.pdf(document) for document in ("worksheets", "key", "solutions")]
    school.set(room.set, title="Renamed", final_number=True)
    Item.objects.update(points=7)
    room.set.items.first().delete()
    school.course.members.update(name="Someone Else")
    monkeypatch.setattr(bank, "scenarios", dict)
    assert [room.pdf(document) for document in ("worksheets", "key", "solutions")] == before


def test_a_second_click_prints_nothing_more(room):
    form = fields_of(room.teacher.get(room.url)) | {"who": "none", "spares": 2}
    room.teacher.post(room.url, form)
    room.teacher.post(room.url, form)
    assert Version.objects.count() == 3 + 2


def test_a_latecomer_gets_a_sheet_and_nobody_else_a_second(room, school):
    assert "nobody to print for" in words(room.print("new", spares=0))
    cy = school.enrol("Cy Cedar")
    room.print("new", spares=0)
    assert list(room.set.printings.last().versions.values_list("name", flat=True)) == ["Cy Cedar"]
    assert room.entered(cy)[0] == room.version(cy).code


def test_with_two_versions_printed_for_a_student_neither_is_assumed(room, school):
    room.print("section:A", spares=0)
    assert room.entered(school.ana)[0] == ""
    assert "Give the version code" in words(room.type(school.ana, "0.5"))

    room.teacher.post(f"{room.url}{room.set.printings.last().pk}/discard/")
    assert room.entered(school.ana)[0] == room.version(school.ana).code


def test_a_printing_with_answers_cannot_be_discarded(room, school):
    room.type(school.ana, "0.5")
    assert room.teacher.post(f"{room.url}{room.set.printings.get().pk}/discard/").status_code == 403
    assert Version.objects.count() == 3


def test_a_mastery_set_is_refused(school):
    room = Room(school, "mastery")
    assert "A mastery set cannot be printed" in room.teacher.reads(room.url)
    assert not Version.objects.exists()


def test_too_large_a_printing_is_refused(room, monkeypatch):
    monkeypatch.setattr(printing, "MAX_PROBLEMS", 7)
    assert "Print a section at a time" in words(room.print(spares=2))


def test_without_the_extra_the_page_says_so_and_answers_are_still_taken(room, school, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert ".[pdf]" in room.teacher.reads(room.url)
    assert b".[pdf]" in room.pdf()
    room.type(school.ana, *room.keys(school.ana))
    assert school.score(school.ana) == "2"


def test_a_printing_that_was_cut_off_is_not_offered_and_is_finished_by_a_repeat(room, school):
    version = room.version(school.ben)
    version.draws.all().delete()
    assert "still being made" in room.teacher.reads(room.url)
    assert "not all made" in room.teacher.reads(f"{room.url}{version.printing_id}/pdf/")

    room.teacher.post(room.url, {"who": "all", "spares": 1, "after": ""})
    assert [version.draws.count() for version in Version.objects.all()] == [2, 2, 2]
