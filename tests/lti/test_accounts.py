"""An account with a password is joined to an LMS's person only by somebody who can prove both."""

from datetime import timedelta

import pytest

from bayesquiz.courses import slips
from tests.lti.campus import Visitor
from tests.paper.room import Room
from tests.school import NOON, words


@pytest.fixture
def ana(school):
    school.ana.user.set_password("her own phrase")
    school.ana.user.save()
    school.ana.client.force_login(school.ana.user)
    return school.ana


def join(visitor, password="her own phrase", login="ana", query=""):
    return visitor.post(f"/lti/account/{query}", {"login": login, "password": password})


def test_a_browser_left_signed_in_becomes_the_launchers_and_attaches_nothing(campus, ana):
    work, cara = campus.assign(), campus.cara
    cara.client.force_login(ana.user)

    page = cara.launch()

    assert "You are signed in as Cara Cedar, through Campus" in words(page)
    assert f'href="/sets/{work.pk}/">Continue' in page.text
    assert "not correct" in words(join(cara, "a guess"))
    assert (cara.user != ana.user, ana.user.identities.count()) == (True, 0)
    assert cara.client.session.get_expire_at_browser_close()
    assert cara.launch().redirect_chain == [(f"/sets/{work.pk}/", 302)]  # asked only once
    assert cara.client.session.get_expire_at_browser_close()


def test_joining_keeps_the_work_of_both_accounts_and_sends_it(campus, ana, school, lms):
    first, second, cara = campus.assign(), campus.assign(), campus.cara
    ana.solve(first)
    cara.launch(1)
    cara.solve(second)
    campus.wait(minutes=3)
    assert "Unsent: 1. Not known to the LMS" in campus.status()

    assert join(cara, query="?next=//elsewhere.invalid/").url == "/classes/"
    campus.wait()

    assert cara.user == ana.user
    assert [school.score(ana, column) for column in (0, 1)] == ["1", "1"]
    assert [lms.grade("cara", link) for link in (0, 1)] == [(1, 2), (1, 2)]
    assert cara.get(f"/problems/{cara.open(second).pk}/").status_code == 200
    again = Visitor(lms, "cara")
    again.launch()
    assert again.user == ana.user
    campus.dev.launch()
    assert "joined to somebody else" in words(join(campus.dev))


def test_an_account_that_a_teachers_slip_still_opens_is_not_joined(campus, ana, school):
    school.course.members.filter(pk=ana.member.pk).update(slip_made_at=NOON)
    printed = slips.slip_password("ana", NOON)
    ana.user.set_password(printed)
    ana.user.save()
    campus.cara.launch()

    assert "a password of your own first" in words(join(campus.cara, printed))
    assert ana.user.identities.count() == 0


def test_joining_keeps_what_was_entered_from_paper(campus, ana, school):
    campus.cara.launch()
    room = Room(school)
    room.type(campus.cara, *room.keys(campus.cara))
    typed = room.entered(campus.cara)

    join(campus.cara)

    assert (school.score(ana), room.entered(ana)) == ("2", typed)


def test_accounts_are_not_joined_if_that_would_lose_work(campus, ana, school):
    work = campus.assign()
    ana.solve(work)
    campus.cara.launch()
    campus.cara.solve(work, 2)

    assert "Both accounts have work" in words(join(campus.cara))
    assert (school.score(ana), school.score(campus.cara)) == ("1", "1")


def test_a_teacher_keeps_their_own_account_and_its_rights(campus, school):
    school.teacher.user.set_password("a teacher’s phrase")
    school.teacher.user.save()
    campus.tess.launch()

    join(campus.tess, "a teacher’s phrase", "teacher")

    assert [member.user for member in school.course.members.filter(role="teacher")] == [
        school.teacher.user
    ]
    assert campus.tess.get("/courses/new/").status_code == 200


def test_a_session_found_later_cannot_be_made_permanent(campus, ana, school):
    campus.cara.launch()
    school.clock.shift(timedelta(minutes=11))

    assert "follow a link from the LMS again" in words(join(campus.cara))
    assert ana.user.identities.count() == 0
    page = campus.cara.reads("/accounts/")
    assert ("Sign out" in page, "Change password" in page) == (True, False)
