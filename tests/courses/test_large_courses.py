"""A large course's lists come in pages, and its rosters are read by the worker."""

import re
from unittest.mock import patch

import pytest

from bayesquiz.courses import roster_views
from tests.courses.test_people import ROSTER, bring_in
from tests.school import Person, words
from tests.tasks import awaited


@pytest.fixture
def pages_of_two(monkeypatch):
    monkeypatch.setattr("bayesquiz.courses.listing._ON_A_PAGE", 2)


def followed(school, path, link):
    """Return the page that the link with these words leads to."""
    address = re.search(rf'href="([^"#]*)[^>]*>{link}<', school.teacher.get(path).text)[1]
    return school.teacher.get(address)


def test_people_come_in_pages_by_family_name_and_namesakes_are_found_across_them(
    school, pages_of_two
):
    school.enrol("Zed Ash")
    school.enrol("Cat Cedar", family_name="Elm")
    school.course.members.create(user=Person("other").user, name="ben birch")
    people = f"{school.url}people/"

    def rows(page):
        return re.findall(r'<th scope="row"><a[^>]*>(\w+ \w+)', page.text)

    first = school.teacher.get(people)
    assert rows(first) == ["Ana Alder", "Zed Ash"]
    assert rows(followed(school, people, "Ben Birch …")) == ["Ben Birch", "ben birch"]
    assert rows(followed(school, people, "Cat Cedar …")) == ["Cat Cedar"]
    assert rows(school.teacher.get(people, {"page": "x"})) == rows(first)
    assert "Students: 5" in words(first)
    assert "<li>Ben Birch (ben)</li><li>ben birch (other)</li>" in first.text


def test_those_who_were_dropped_have_pages_of_their_own(school, pages_of_two):
    for name in ("Dan Damson", "Eve Elm", "Fay Fir"):
        school.enrol(name, dropped=True)

    page = words(followed(school, f"{school.url}people/", "Fay Fir …"))

    assert re.findall(r"Bring back (\w+)", page) == ["Fay"]
    assert "Ana Alder" in page


def test_slips_come_in_pages(school, pages_of_two):
    bring_in(school, f"{ROSTER}Eve Elm,009,\n")
    slips = f"{school.url}slips/"

    assert re.findall(r"<kbd>(\w+)\.", school.teacher.get(slips).text) == ["cai", "dee"]
    assert re.findall(r"<kbd>(\w+)\.", followed(school, slips, "Eve Elm …").text) == ["eve"]


def test_a_long_roster_is_not_even_read_until_the_worker_has_it(school, monkeypatch):
    monkeypatch.setattr(roster_views, "_BYTES_READ_AT_ONCE", len(ROSTER) - 1)

    with patch.object(roster_views.rosters, "read_grid") as read:
        waiting = school.teacher.post(f"{school.url}roster/", {"pasted": ROSTER})

    read.assert_not_called()
    assert "Checking the roster" in school.teacher.reads(waiting.url)
    assert "New: 2." in words(awaited(school.teacher.client, waiting))
