import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bayesquiz.api.models import Token
from bayesquiz.assignments.models import Participation
from tests.school import DUE, Person, words


def make(person, name="Notebook"):
    """As somebody from an LMS, who has no password to confirm."""
    person.user.set_unusable_password()
    person.user.save()
    person.client.force_login(person.user)
    return person.post("/accounts/tokens/", {"name": name})


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner_alone(school, client):
    teacher = school.teacher
    secret = re.search(r"<kbd>(.+)</kbd>", make(teacher).text)[1]
    token = Token.objects.get()

    def status():
        return client.get("/api/courses", headers={"Authorization": f"Bearer {secret}"}).status_code

    assert secret not in str(Token.objects.values()) + teacher.get("/accounts/tokens/").text
    assert "token of that name" in words(make(teacher))
    school.ana.post("/accounts/tokens/", {"revoke": token.pk})
    assert status() == 200
    assert "Last used 1 Mar 2027" in teacher.reads("/accounts/tokens/")
    teacher.post("/accounts/tokens/", {"revoke": token.pk})
    assert status() == 401


def test_tokens_are_limited_and_end_with_their_account(school, program):
    caller = program(school.teacher.user)
    pages = [words(make(school.teacher, f"Number {n}")) for n in range(20)]
    assert ["Revoke one first" in page for page in pages] == [False] * 19 + [True]

    school.teacher.user.is_active = False
    school.teacher.user.save()
    assert caller.get("courses").status_code == 401


@pytest.mark.parametrize(
    ("part", "page"), [("roster", "people/"), ("assignments", "grades/"), ("scores", "grades/")]
)
def test_a_token_gets_in_where_its_owner_would(school, program, part, page):
    expected = {
        school.teacher: 200,
        school.enrol("Helper H", role="assistant"): 200,
        school.enrol("Former F", role="assistant", dropped=True): 404,
        school.ana: 403,
        Person("other", is_teacher=True): 404,
        Person("owner", is_teacher=True, is_owner=True): 404,
    }
    path = f"courses/{school.course.pk}/{part}"

    for person, status in expected.items():
        caller = program(person.user)
        assert caller.get(path).status_code == person.get(school.url + page).status_code == status
        assert len(caller.get("courses").json()) == (status == 200)
    assert program().get(path).status_code == school.teacher.get(f"/api/{path}").status_code == 401


def test_scores_are_the_gradebooks(school, program):
    work, caller = school.assign(), program(school.teacher.user)
    school.assign(published=False)
    cat, dan = school.enrol("Cat Cedar", student_id="007"), school.enrol("Dan Damson")
    school.enrol("Gone Gorse", dropped=True)
    school.ana.solve(work)
    Participation.objects.create(assignment=work, member=cat.member, override="1.25")
    Participation.objects.create(assignment=work, member=dan.member, excused=True)
    school.at(DUE, days=1)

    def read(part):
        return caller.get(f"courses/{school.course.pk}/{part}").json()

    assert [
        (row["student"]["name"], cell["points"], cell["excused"], row["possible"], row["percent"])
        for row in read("scores")
        for cell in row["scores"]
    ] == [
        ("Ana Alder", "1", False, "2", "50"),
        ("Ben Birch", None, False, "2", "0"),
        ("Cat Cedar", "1.25", False, "2", "62.5"),
        ("Dan Damson", None, True, "0", None),
    ]
    assert [(row["student_id"], row["dropped"]) for row in read("roster")[2:]] == [
        ("007", False),
        (None, False),
        (None, True),
    ]
    assert [(row["published"], row["possible"], row["due_at"]) for row in read("assignments")] == [
        (True, "2", "2027-03-03T12:00:00Z"),
        (False, "2", "2027-03-03T12:00:00Z"),
    ]


@pytest.mark.parametrize("part", ["roster", "scores"])
def test_a_class_can_be_read_a_few_students_at_a_time(school, program, part):
    work, caller = school.assign(), program(school.teacher.user)
    school.enrol("Zed Ash").solve(work)
    school.ben.solve(work, 2)
    path = f"courses/{school.course.pk}/{part}"
    ana, zed, ben = caller.get(path).json()

    assert "Zed Ash" in str(zed)
    assert caller.get(path, limit=2).json() == [ana, zed]
    assert caller.get(path, offset=2, limit=2).json() == [ben]
    assert caller.get(path, offset=1).json() == [zed, ben]
    assert caller.get(path, offset=10**30, limit=10**30).json() == []
    for bad in ({"limit": 0}, {"offset": -1}, {"limit": "many"}):
        assert caller.get(path, **bad).status_code == 422


def test_no_reply_holds_a_students_key_or_seed(school, program):
    attempt = school.ana.open(school.assign(scenarios=["screening"]))
    caller, course = program(school.teacher.user), f"courses/{school.course.pk}"
    paths = ["courses", *(f"{course}/{part}" for part in ("roster", "assignments", "scores"))]
    replies = "".join(caller.get(path).text for path in paths)

    assert "Ana Alder" in replies
    assert str(attempt.seed) not in replies
    assert attempt.question.key not in replies
    visitor = program()
    with CaptureQueriesContext(connection) as queries:
        visitor.post("solve", visitor.get("generate/screening").json())
    assert [query for query in queries if "attempts_" in query["sql"]] == []
