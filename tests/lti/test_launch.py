"""Who gets in, as whom, and what is turned away."""

import re
from datetime import timedelta
from html import unescape

import jwt
import pytest
from django.test import Client

from bayesquiz.accounts import limits
from bayesquiz.accounts.models import User
from bayesquiz.courses.models import Course, Member
from bayesquiz.lti.models import Identity, Launch, Platform
from tests.lti.campus import SITE, Visitor, field, query_of, refusal
from tests.lti.lms import CLAIM, INSTRUCTOR, LEARNER, MEMBERSHIP, key_pair
from tests.school import DUE, words


def resigned(form, key="first", algorithm="RS256", **changed):
    claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changed
    header = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    secret = {"RS256": key_pair(key)[0], "HS256": "x" * 32, "none": None}[algorithm]
    present = {name: value for name, value in claims.items() if value is not None}
    return form | {"id_token": jwt.encode(present, secret, algorithm, header)}


def test_a_teachers_first_launch_makes_the_course_and_a_set_whose_points_are_the_column(lms):
    tess, cara = Visitor(lms, "tess"), Visitor(lms, "cara")
    assert "A teacher of this course must open" in refusal(cara.launch())

    first = tess.launch(None)
    assert field(first, "ticket")
    picker = tess.choose(first, action="create", title="Probability", time_zone="Europe/Dublin")
    tess.choose(first, action="create", title="Probability", time_zone="Europe/Dublin")  # twice
    form = {"action": "build", "ready_made": "many-hypotheses", "preset": "quiz"}
    assert "A quiz needs a due date" in words(tess.choose(picker, **form))
    form |= {"opens_at": "2027-07-01T08:00"}
    assert "due after it opens" in words(tess.choose(picker, **form, due_at="2027-07-01T07:00"))
    reply = field(tess.choose(picker, **form, due_at="2027-07-01T09:00"), "JWT")
    lms.accept({"JWT": reply})

    course = Course.objects.get(title="Probability")
    [made], [item] = course.assignments.all(), lms.items
    assert (item["title"], item["lineItem"]["scoreMaximum"]) == ("Many hypotheses", 5)
    assert (made.published, made.opens_at.hour, made.due_at.hour) == (True, 7, 8)  # summer time
    claims = jwt.decode(reply, options={"verify_signature": False})
    assert (claims["iss"], claims["sub"], claims["aud"]) == ("client-1", "client-1", [lms.url])
    assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == {"opaque": "Echo me"}
    assert tess.user is None  # choosing signs nobody in
    assert cara.launch().redirect_chain == [(f"/sets/{made.pk}/", 302)]
    assert (cara.member.name, cara.member.email) == ("Cara Cedar", "cara@example.org")
    assert tess.launch().redirect_chain == [(f"/sets/{made.pk}/manage/", 302)]


def test_choosing_publishes_with_a_line_in_the_log_but_never_a_set_past_due(campus, school):
    past = school.assign(published=False, due_at=DUE - timedelta(days=300))
    assert "It is past due" in words(campus.tess.choose(campus.picker, set=past.pk))
    form = {"action": "build", "ready_made": "many-hypotheses", "preset": "homework"}
    page = campus.tess.choose(campus.picker, **form, due_at="2026-07-01T09:00")
    assert "That time has passed" in words(page)
    assert not campus.course.assignments.filter(published=True).exists()

    coming = campus.assign(published=False)
    assert campus.course.assignments.get(published=True) == coming
    assert coming.changes.get().by.identities.get().subject == "tess"


def test_bad_launches_are_each_refused_with_the_reason(campus):
    campus.assign()
    cara, past = campus.cara, 1_700_000_000
    cases = [
        ({"algorithm": "none"}, 403, "signature"),
        ({"algorithm": "HS256"}, 403, "signature"),
        ({"key": "second"}, 403, "signature"),
        ({"aud": "another-client"}, 403, "for another tool"),
        ({"aud": ["client-1", "other"], "azp": "other"}, 403, "for another tool"),
        ({"iss": "https://lms.invalid"}, 403, "from another LMS"),
        ({f"{CLAIM}deployment_id": "deployment"}, 403, "“deployment” is not registered"),
        ({"exp": past}, 403, "has expired"),
        ({"exp": None}, 400, "has no “exp”"),
        ({"nonce": "another"}, 403, "belongs to another launch"),
        ({"sub": None}, 400, "no usable “sub”"),
        ({"sub": "a\0b"}, 400, "no usable “sub”"),
        ({f"{CLAIM}version": "1.1"}, 400, "no usable “version”"),
        ({f"{CLAIM}message_type": "LtiStartProctoring"}, 400, "no usable “message_type”"),
        ({f"{CLAIM}context": None}, 400, "no usable “context”"),
        ({f"{CLAIM}resource_link": "text"}, 400, "no usable “resource_link”"),
        ({f"{CLAIM}resource_link": None}, 400, "no usable “resource_link”"),
        ({f"{CLAIM}resource_link": {"id": ""}}, 400, "no usable “id”"),
        ({"sub": ""}, 400, "no usable “sub”"),
        ({f"{CLAIM}version": None}, 400, "no usable “version”"),
        ({f"{CLAIM}roles": None}, 400, "no usable “roles”"),
    ]
    form = cara.signed_form()
    for change, status, reason in cases:
        assert reason in refusal(cara.bring(resigned(form, **change)), status), change
    assert "signature" in refusal(cara.bring(form | {"id_token": "not.a.token"}))
    assert "did not begin here" in refusal(cara.bring(form | {"state": "made\0up"}))
    assert "another launch" in refusal(cara.bring(form | {"state": cara.signed_form()["state"]}))
    assert "It said: login_required" in refusal(cara.bring({"error": "login_required"}), 400)
    assert "No LMS is registered" in refusal(cara.get("/lti/login/?iss=x&login_hint=1"), 400)
    assert (cara.user, Identity.objects.filter(subject="cara").exists()) == (None, False)

    assert cara.bring(resigned(form)).status_code == 200
    assert "has been used already" in refusal(cara.bring(form))


def test_a_request_to_choose_must_take_a_link_and_say_how_it_is_shown(campus):
    name = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
    form = campus.tess.signed_form(None)
    good = jwt.decode(form["id_token"], options={"verify_signature": False})[name]
    faults = [
        ("accept_types", ["file"]),
        ("accept_types", "ltiResourceLink"),
        ("accept_presentation_document_targets", []),
        ("deep_link_return_url", None),
    ]
    for part, value in faults:
        page = campus.tess.bring(resigned(form, **{name: good | {part: value}}))
        assert f"no usable “{part}”" in refusal(page, 400)
    page = campus.tess.bring(resigned(form, **{name: None}))
    assert "no usable “deep_linking_settings”" in refusal(page, 400)

    assert "Choose a set" in words(campus.tess.bring(resigned(form)))


def test_a_message_works_once_even_before_its_browser_has_arrived(campus):
    form = campus.cara.signed_form()
    assert Client().post("/lti/launch/", form).status_code == 303
    assert "used already" in refusal(Client().post("/lti/launch/", form))


def test_a_launch_signs_in_only_the_browser_that_began_it(campus, school):
    campus.assign()
    campus.dev.client.force_login(school.ana.user)

    assert "did not begin in this browser" in refusal(campus.dev.bring(campus.cara.signed_form()))
    assert campus.dev.user == school.ana.user
    # Nor is it enough to have begun it: the ticket goes to whoever brought the message.
    form = campus.tess.signed_form()
    ticket = query_of(Client().post("/lti/launch/", form).url)["ticket"]
    for guess in ("", form["state"]):
        refusal(campus.tess.get("/lti/enter/", {"ticket": guess}))
    refusal(Client().post("/lti/choose/", {"ticket": ticket}))
    refusal(campus.tess.get("/lti/enter/", {"ticket": field(campus.picker, "ticket")}))
    assert campus.tess.user is None


def test_two_links_can_be_opened_at_once_and_abandoned_launches_are_cleared(campus, school):
    campus.assign()
    forms = [campus.cara.signed_form() for _ in range(3)]
    assert [campus.cara.bring(form).status_code for form in forms[:2]] == [200, 200]

    school.clock.shift(timedelta(hours=2))
    refusal(campus.tess.choose(campus.picker))
    campus.cara.launch()
    assert Launch.objects.count() == 0


def test_only_the_pages_that_need_it_may_be_framed(campus, lms):
    campus.assign()
    address = lms.click("cara", 0)
    notice = campus.cara.get(address, headers={"Sec-Fetch-Dest": "iframe"})

    assert 'target="_blank"' in notice.text
    assert not notice.cookies
    assert "X-Frame-Options" not in campus.picker
    assert f"frame-ancestors {lms.url}" in campus.picker["Content-Security-Policy"].split("; ")
    page = campus.cara.launch()
    assert page["X-Frame-Options"] == "DENY"
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    assert {cookie["samesite"] for cookie in campus.cara.client.cookies.values()} == {"Lax"}


def test_a_launch_begun_in_a_waiting_frame_lasts_and_opens_only_from_that_frame(campus, school):
    work, cara = campus.assign(), campus.cara

    def ticket():
        address = f"{campus.lms.click('cara', 0)}&frame_secret=hers"
        redirect = cara.get(address, headers={"Sec-Fetch-Dest": "iframe"})
        return field(cara.bring(campus.lms.authorise(query_of(redirect.url))), "ticket")

    def enter(ticket, secret="hers", site=SITE):
        form = {"ticket": ticket, "frame_secret": secret}
        return cara.post("/lti/enter/", form, headers={"Origin": site})

    refusal(enter(ticket(), secret="another"))
    refusal(enter(ticket(), site=campus.lms.url))
    refusal(cara.get("/lti/enter/", {"ticket": ticket(), "frame_secret": "hers"}))
    assert cara.user is None

    kept = ticket()
    school.clock.shift(timedelta(minutes=50))
    enter(kept)
    assert cara.get(f"/sets/{work.pk}/").status_code == 200
    refusal(enter(kept))


def test_a_safari_that_does_not_say_it_is_in_a_frame_is_offered_a_window_once(lms, client):
    safari = {"User-Agent": "Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 Version/15.6"}
    notice = client.get(lms.click("cara", 0), headers=safari)
    link = unescape(re.search(r'href="([^"]*)" target="_blank"', notice.text)[1])

    assert client.get(link, headers=safari).url.startswith(f"{lms.url}/auth?")


def test_a_person_is_an_issuer_a_client_and_a_subject_and_never_an_address(campus, lms, school):
    User.objects.filter(pk=school.ana.user.pk).update(email="cara@example.org", username="cara")
    Member.objects.filter(pk=school.ana.member.pk).update(email="cara@example.org")
    campus.cara.launch()
    cara = campus.cara.user
    assert cara != school.ana.user

    Platform.objects.update(deployments="deployment-1\ndeployment-2")
    lms.deployment = "deployment-2"
    campus.tess.choose(campus.tess.launch(None), action="create", title="Two", time_zone="UTC")
    campus.cara.launch()
    assert (campus.cara.user, cara.memberships.count()) == (cara, 2)

    lms.client_id = "client-2"
    Platform.objects.create(**lms.details)
    campus.tess.choose(campus.tess.launch(None), action="create", title="Three", time_zone="UTC")
    campus.cara.launch()
    assert campus.cara.user not in (cara, school.ana.user)


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["Learner"], "student"),
        (
            [LEARNER, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
            "student",
        ),
        ([LEARNER, f"{MEMBERSHIP}/Learner#Instructor"], "student"),
        ([INSTRUCTOR, f"{MEMBERSHIP}/Instructor#TeachingAssistant"], "assistant"),
        ([f"{MEMBERSHIP}#Mentor"], None),
    ],
)
def test_only_a_role_in_the_course_counts(campus, lms, roles, role):
    lms.enrol("someone", "Some One", roles)
    someone = Visitor(lms, "someone")
    someone.launch()

    assert (someone.user and someone.member.role) == role
    refusal(someone.launch(None))


def test_a_teacher_in_the_lms_has_rights_in_that_course_alone(campus, lms, school):
    work = campus.assign()
    page = campus.tess.launch(course="course-2")  # a copy, whose link names the first one's set
    picker = campus.tess.choose(page, action="create", title="Next term", time_zone="UTC")
    other = Course.objects.get(title="Next term")

    assert "leads to no set of this course" in words(campus.tess.choose(picker, set=work.pk))
    assert campus.tess.get("/courses/new/").status_code == 403
    campus.cara.launch(course="course-2")
    assert campus.cara.get(f"/sets/{work.pk}/").status_code == 404
    campus.tess.choose(picker, action="build", ready_made="many-hypotheses", preset="homework")
    theirs = other.assignments.get()
    assert campus.cara.launch(course="course-2").redirect_chain == [(f"/sets/{theirs.pk}/", 302)]


def test_links_copied_in_the_lms_lead_to_the_copies_of_their_sets_term_after_term(campus, lms):
    campus.assign(title="Later", due_at=DUE + timedelta(days=1))
    campus.assign(title="Sooner")
    source = campus.course
    for term in ("spring", "autumn"):
        page = campus.tess.launch(course=term)
        campus.tess.choose(page, action="copy", source=source.pk, title=term, days=182)
        source = Course.objects.get(title=term)
        for link, title in enumerate(["Later", "Sooner"]):
            expected = f"/sets/{source.assignments.get(title=title).pk}/manage/"
            assert campus.tess.launch(link, course=term).redirect_chain[-1][0] == expected

    lms.enrol("ivy", "Ivy Ash", [INSTRUCTOR])
    ivy = Visitor(lms, "ivy")
    ivy.choose(ivy.launch(course="hers"), action="copy", source=source.pk, title="Hers", days=0)
    assert not Course.objects.filter(title="Hers").exists()


def test_a_platform_whose_keys_are_down_is_asked_once_not_at_every_launch(lms):
    lms.trouble = lambda request: (503, "<p>Down</p>", {})
    for _ in range(2):
        assert "keys could not be fetched" in refusal(Visitor(lms, "cara").launch(), 502)

    assert len(lms.requests) == 1


def test_a_course_is_linked_only_with_its_fresh_code(lms, school):
    tess = Visitor(lms, "tess")
    code = school.teacher.get(f"{school.url}lms/").text.split("kbd>")[1].removesuffix("</")
    school.clock.shift(timedelta(minutes=61))
    page = tess.launch(None)

    assert "over an hour old" in words(tess.choose(page, action="link", code=code))
    assert "Say which course" in words(tess.choose(page, action="link", course=school.course.pk))
    assert school.course.members.count() == 3


def test_a_removed_teachers_code_links_nothing(lms, school):
    tess, leaver = Visitor(lms, "tess"), school.enrol("Lee Larch", role="teacher")
    code = leaver.get(f"{school.url}lms/").text.split("kbd>")[1].removesuffix("</")
    Member.objects.filter(pk=leaver.member.pk).update(dropped=True)

    assert "That code is wrong" in words(tess.choose(tess.launch(None), action="link", code=code))


def test_a_platforms_new_key_is_fetched_but_a_stranger_cannot_cause_a_flood(campus, lms, school):
    lms.key_name = "second"
    for _ in range(3):
        refusal(campus.cara.launch())
    school.clock.shift(timedelta(seconds=11))

    assert campus.cara.launch().status_code == 200
    assert [request.path for request in lms.requests] == ["/keys", "/keys"]


def test_names_stay_text_and_may_be_withheld(campus, lms):
    lms.enrol("shy")
    shy = Visitor(lms, "shy")
    shy.launch(**{f"{CLAIM}custom": []})
    page = campus.cara.launch(name="<b>Cara\0</b>" + "x" * 300)

    assert shy.member.name == shy.user.username
    assert "&lt;b&gt;Cara&lt;/b&gt;" in page.text
    assert len(campus.cara.member.name) == 150


def test_an_unpublished_set_and_a_switched_off_platform_say_so(campus, school):
    work = campus.assign()
    school.teacher.post(f"/sets/{work.pk}/arrange/", {"action": "withdraw"})
    assert "not published this set yet" in refusal(campus.cara.launch())

    form = campus.cara.signed_form()
    Platform.objects.update(enabled=False)
    refusal(campus.cara.bring(form))
    refusal(campus.cara.get(campus.lms.click("cara", 0)), 400)


def test_a_flood_of_logins_is_refused(lms, monkeypatch):
    monkeypatch.setattr(limits.LAUNCHES, "most", 2)
    statuses = [Client().get(lms.click("cara", 0)).status_code for _ in range(3)]
    assert statuses == [302, 302, 429]
