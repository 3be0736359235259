from bayesquiz.lti import transport
from bayesquiz.lti.models import Context
from tests.lti.campus import Visitor
from tests.lti.lms import CLAIM, INSTRUCTOR, LEARNER
from tests.tasks import run_tasks

AGS = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
NRPS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


def names(course, **which):
    return set(
        course.members.filter(user__identities__isnull=False, **which).values_list(
            "name", flat=True
        )
    )


def test_the_roster_is_read_page_by_page_with_roles_in_either_spelling(campus, lms):
    for number in range(120):
        lms.enrol(
            f"s{number}", f"Student {number}", ["Learner"], lis_person_sourcedid=f"00{number}"
        )
    lms.enrol("s7", "Student 7", ["Learner"], lis_person_sourcedid="007")  # in two sections
    lms.enrol("ivy", None, ["Instructor"], given_name="Ivy", family_name="van Ash")
    lms.enrol("away", "Not Active", status="Inactive")
    lms.enrol("parent", "A Parent", ["Mentor"])
    lms.enrol("test", "Test Student", ["Learner", TEST_USER])
    campus.wait()

    students = {f"Student {number}" for number in range(120)} | {"Cara Cedar", "Dev Dogwood"}
    assert names(campus.course, role="student") == students
    assert names(campus.course, role="teacher") == {"Tess Teal", "Ivy van Ash"}
    assert campus.course.members.get(name="Student 7").student_id == "007"
    assert "Last read Mon 1 Mar 2027" in campus.status()
    seventh = Visitor(lms, "s7")
    seventh.launch(**{f"{CLAIM}lis": {"person_sourcedid": "$Person.sourcedId"}})  # Canvas's blank
    assert seventh.member.student_id == "007"
    campus.press("roster")
    assert campus.course.members.count() == 124 + 3


def test_leaving_drops_a_student_and_coming_back_finds_their_work(campus, lms, school):
    work, cara = campus.assign(), campus.cara
    cara.launch()
    cara.solve(work)
    lms.unenrol("cara")
    campus.wait()

    assert names(campus.course, dropped=True) == {"Cara Cedar"}
    assert cara.get(f"/sets/{work.pk}/").status_code == 404
    assert school.ana.get(f"/sets/{work.pk}/").status_code == 200  # she was never the LMS's
    lms.enrol("cara")
    campus.press("roster")
    assert (school.score(cara), cara.member.name) == ("1", "Cara Cedar")


def test_a_teacher_who_leaves_loses_the_course_but_one_never_enrolled_does_not(campus, lms):
    campus.wait()
    lms.enrol("admin", "Site Admin", [INSTRUCTOR])
    Visitor(lms, "admin").launch()
    lms.unenrol("admin")
    lms.unenrol("tess")
    campus.wait()

    assert names(campus.course, dropped=True) == {"Tess Teal"}


def test_moodles_non_editing_teacher_is_not_made_a_student_by_the_roster(campus, lms):
    campus.wait()
    campus.dev.launch(**{f"{CLAIM}roles": [INSTRUCTOR]})
    for _ in range(2):
        campus.press("roster")
        assert names(campus.course, role="teacher") == {"Tess Teal", "Dev Dogwood"}

    lms.unenrol("dev")
    lms.members[0]["roles"] = [LEARNER]  # Tess, whose role has really changed
    campus.press("roster")
    assert names(campus.course, role="student") == {"Tess Teal", "Cara Cedar"}
    assert names(campus.course, dropped=True) == {"Dev Dogwood"}


def test_a_roster_that_breaks_off_changes_nothing(campus, lms, elsewhere, monkeypatch):
    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 40_000)
    campus.wait()
    lms.members = [{"user_id": n, "roles": ["Learner"]} for n in range(60)]
    again, away = (f'<{url}/members?Page=Pg50>; rel="next"' for url in (lms.url, elsewhere.url))
    cases = [
        ((503, "<p>Back soon</p>", {}), "The LMS answered 503 Service Unavailable."),
        ((None, "", {}), "There was no answer"),
        ((200, {"error": "no members here"}, {}), "could not be read"),
        ((200, "<p>Sign in</p>", {}), "could not be read"),
        ((200, {"members": []}, {"Link": again}), "no last page"),
        ((200, {"members": []}, {"Link": away}), "not one of its registered"),
        ((302, "", {"Location": elsewhere.url}), "The LMS answered 302"),
        ((200, {"members": [], "padding": "x" * 50_000}, {}), "too long"),
    ]
    for second_page, reason in cases:
        lms.trouble = lambda request, reply=second_page: "Page" in request.get_data and reply
        campus.press("roster")

        assert reason in campus.status()
        assert names(campus.course, dropped=False) == {"Tess Teal", "Cara Cedar", "Dev Dogwood"}
    assert elsewhere.requests == []


def test_moodles_roster_is_read_as_soon_as_the_first_activity_is_chosen(lms):
    services, tess = "/mod/lti/services.php", Visitor(lms, "tess")
    roster = f"{services}/CourseSection/12/bindings/7/memberships"
    lms.trouble = lambda request: request.path == roster and (200, {"members": lms.members}, {})
    told = {NRPS: {}, AGS: {"lineitems": f"{lms.url}{services}/12/lineitems?type_id=7"}}
    tess.choose(tess.launch(None, **told), action="create", title="New", time_zone="UTC")
    run_tasks()

    assert names(Context.objects.get().course, role="student") == {"Cara Cedar", "Dev Dogwood"}


def test_a_roster_not_named_at_first_is_read_once_a_link_names_it(lms):
    tess = Visitor(lms, "tess")
    tess.choose(tess.launch(None, **{NRPS: {}}), action="create", title="New", time_zone="UTC")
    course = Context.objects.get().course
    tess.launch(**{NRPS: {}})
    assert "has not said where its roster is" in tess.reads(f"/courses/{course.pk}/lms/")

    tess.launch()
    run_tasks()
    assert names(course, role="student") == {"Cara Cedar", "Dev Dogwood"}
