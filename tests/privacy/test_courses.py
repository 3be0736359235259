"""Archiving a course, and deleting one."""

from unittest.mock import patch

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from bayesquiz.accounts.models import User
from bayesquiz.assignments import syncing
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses import slips, staff
from bayesquiz.courses.enrolment import create_course
from bayesquiz.courses.models import Course
from bayesquiz.privacy import course_deletion
from tests.paper.room import Room
from tests.privacy.traces import give_password, practise
from tests.school import DUE, NOON, WRONG, Person, words
from tests.security.test_permissions import addresses
from tests.tasks import run_tasks


def archive(school, archived="yes"):
    form = {"archived": archived, "confirmed": ""}
    assert school.teacher.post(f"{school.url}archive/", form).url == school.url
    school.at(timezone.now(), seconds=1)


def delete(school, typed="statistics"):
    return words(school.teacher.post(f"{school.url}delete/", {"typed": typed}))


def test_an_archived_course_refuses_every_post_but_these(school):
    work = school.assign()
    school.set(work, close_credit=60)
    urls = addresses(school, work, school.ana.open(work))
    archive(school)

    taken = set()
    for route, url in urls.items():
        if route.startswith(("/courses/<", "/sets/")):
            assert school.teacher.get(url).status_code in (200, 302, 403, 405), route
            if school.teacher.post(url, {"archived": "yes"}).status_code not in (403, 405):
                taken.add(route.split("/")[-2])

    assert taken == {"archive", "delete", "copy", "export", "erase"}


def test_nobody_joins_an_archived_course(school):
    me = school.teacher.user.memberships.get()
    invitation, newcomer = staff.invite(me, "teacher", NOON), Person("new")
    archive(school)

    refusal = newcomer.post(f"/join/{school.course.join_code}/", {"name": "New"})
    newcomer.post(invitation)

    assert "archived" in refusal.text
    assert not newcomer.user.memberships.exists()


@pytest.mark.parametrize("keys", ["on-request", "after-close"])
def test_archiving_shuts_open_work_and_bringing_it_back_finds_it_unspoilt(school, keys):
    work, ana = school.assign(keys=keys), school.ana
    ana.solve(work)
    unsolved = ana.open(work, 2)
    ana.answer(unsolved, WRONG)

    archive(school)

    assert "it is not marked" in ana.answer(unsolved)
    assert ana.act(unsolved, "solution").status_code == 403
    assert school.score(ana) == "1"
    classes = ana.reads("/classes/")
    assert "Archived courses Your past workWeek one" in classes
    assert "Open now" not in classes
    assert "1 of 2" in ana.reads(f"/sets/{work.pk}/")
    assert "Not right" in ana.reads(f"/problems/{unsolved.pk}/")

    archive(school, "no")

    assert "Correct" in ana.answer(unsolved)
    assert school.score(ana) == "2"


def test_archiving_releases_no_held_mark_and_hides_no_released_key(school):
    quiz, ana = school.assign("quiz"), school.ana
    over = school.assign(due_at=NOON)
    past = ana.open(over)
    ana.post(f"/sets/{quiz.pk}/start/")
    ana.solve(quiz)
    school.at(NOON, minutes=1)

    archive(school)

    assert "Marks to come" in ana.reads(f"/sets/{quiz.pk}/")
    assert ana.act(past, "solution").status_code == 200
    school.at(DUE, seconds=1)
    assert "1 of 2" in ana.reads(f"/sets/{quiz.pk}/")


def test_archiving_that_is_cut_off_is_finished_by_the_worker(school):
    attempt = school.ana.open(school.assign())
    with patch.object(syncing, "sync", side_effect=OSError), pytest.raises(OSError):  # noqa: PT011
        archive(school)

    school.at(NOON, minutes=3)
    run_tasks()

    assert "it is not marked" in school.ana.answer(attempt)


def test_deleting_takes_the_title_and_offers_the_gradebook(school):
    assert f"{school.url}grades/xlsx/" in school.teacher.get(f"{school.url}delete/").text
    assert "Nothing has been deleted" in delete(school, "Maths")
    run_tasks()
    assert school.teacher.get(school.url).status_code == 200


def test_deleting_leaves_only_what_was_not_the_courses(school):
    other = create_course(school.teacher.user, "Another", "UTC")
    made = slips.create_accounts([("idle", ""), ("keen", ""), ("busy", "")], NOON)
    for user in made:
        school.course.members.create(user=user, name=user.username, slip_made_at=NOON)
    _, keen, busy = made
    other.members.create(user=busy, name="Busy")
    keens = Client()
    keens.force_login(keen)
    practise(keens)
    give_password(school.ana)
    practise(school.ana.client)
    room = Room(school)
    room.type(school.ana, "0.1", code=room.version(school.ana).code)
    room.type(school.ana, "0.2")
    school.ben.solve(room.set)
    school.ben.post(f"{school.url}lab/")
    school.teacher.solve(room.set)
    school.teacher.post(f"/sets/{room.set.pk}/restart/")
    school.extend(room.set, DUE.replace(day=9), school.ben)

    assert "The course is deleted" in delete(school)

    assert school.teacher.get(school.url).status_code == 404
    assert "Statistics" not in school.ana.reads("/classes/")
    run_tasks()
    assert list(Course.objects.all()) == [other]
    assert set(User.objects.all()) == {
        school.teacher.user,
        school.ana.user,
        school.ben.user,
        keen,
        busy,
    }
    owners = Attempt.objects.values_list("student", flat=True)
    assert sorted(owners) == sorted([keen.pk, school.ana.user.pk])
    for app in ("assignments", "paper", "lab"):
        assert [m for m in apps.get_app_config(app).get_models() if m.objects.exists()] == []


def test_a_deletion_that_fails_is_tried_again(school):
    delete(school)
    with patch.object(course_deletion, "delete_people", side_effect=OSError):
        run_tasks()
    assert Course.objects.exists()

    school.at(NOON, minutes=11)
    run_tasks()

    assert not Course.objects.exists()


def test_deleting_a_linked_course_takes_the_accounts_that_the_lms_made(campus, school, lms):
    work = campus.assign()
    campus.cara.launch()
    campus.cara.solve(work)
    campus.wait(minutes=3)

    delete(school)
    campus.wait()

    assert [i.subject for i in campus.context.platform.identities.all()] == ["tess"]
    assert lms.grade("cara", 0) == (1, 2)
    assert campus.cara.launch().status_code == 403
