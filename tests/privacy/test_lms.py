"""An LMS is no way round an archive, and joining accounts leaves no name behind."""

from bayesquiz.lti import tasks
from tests.lti.campus import Visitor, refusal
from tests.privacy.traces import PASSWORD, give_password, leave, tables_with
from tests.school import words


def test_an_lms_changes_nothing_in_an_archived_course(campus, school, lms):
    work = campus.assign()
    campus.cara.launch()
    campus.cara.solve(work)
    school.teacher.post(f"{school.url}archive/", {"archived": "yes", "confirmed": ""})
    members = set(school.course.members.values_list())
    lms.enrol("eve", "Eve Elm")

    assert "archived" in refusal(Visitor(lms, "eve").launch())
    assert "archived" in refusal(campus.tess.choose(campus.picker, set=work.pk))
    assert "1 of 2" in words(campus.cara.launch())
    assert campus.tess.launch().status_code == 200
    assert "This course is archived" in campus.tess.reads(school.url)
    tasks.read_course.call(campus.context.pk)

    assert set(school.course.members.values_list()) == members


def test_joined_accounts_are_deleted_as_one(campus, school):
    campus.assign()
    campus.cara.launch()
    give_password(school.ana)
    assert (
        campus.cara.post("/lti/account/", {"login": "ana", "password": PASSWORD}).url == "/classes/"
    )

    leave(school.ana)

    assert tables_with("Cedar", "cara.") == set()
