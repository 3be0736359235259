import pytest
from playwright.sync_api import expect

from bayesquiz.accounts.models import User
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses.enrolment import create_course
from tests.browser.people import PASSWORD, sign_in, visit_as
from tests.courses.test_people import ROSTER, bring_in, slips
from tests.school import Person, School

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_teacher_is_asked_before_resetting_or_removing(visit, device, accessible):
    school = School(clock=None)
    school.enrol("Co Teacher", role="teacher")
    bring_in(school, ROSTER)
    before = slips(school)
    page = visit_as(visit, school.teacher, f"{school.url}people/", **device)
    accessible(page)

    page.get_by_role("button", name="Remove Co Teacher").click()
    expect(page.get_by_role("heading", name="Remove Co Teacher?")).to_be_visible()
    accessible(page)
    page.get_by_role("link", name="Cancel").click()
    page.get_by_label("Tick everyone").click()
    page.get_by_role("button", name="Reset their passwords").click()
    page.get_by_text("Make a new account for Ben Birch").click()
    accessible(page)
    assert slips(school) == before
    page.get_by_role("button", name="Make the new slips").click()

    expect(page.locator(".slips b")).to_have_text(["Ben Birch", "Cai Cedar", "Dee Dogwood"])
    assert not school.course.members.filter(dropped=True).exists()


def test_peoples_buttons_lead_through_a_preview(visit, device, accessible):
    def confirm():
        expect(page.locator("button[name=confirmed]")).to_be_visible()
        accessible(page)
        page.locator("button[name=confirmed]").click()
        expect(page.get_by_role("heading", name="People", exact=True)).to_be_visible()

    school = School(clock=None)
    school.enrol("Hal Helper", role="assistant")
    page = visit_as(visit, school.teacher, f"{school.url}people/", **device)

    page.get_by_role("link", name="Ana Alder").click()
    page.get_by_label("Extra time on every").fill("25")
    accessible(page)
    page.keyboard.press("Enter")
    confirm()
    page.get_by_role("checkbox", name="Ben Birch").click()
    page.get_by_role("button", name="Drop them").click()
    confirm()
    accessible(page)
    page.get_by_role("button", name="Bring back Ben Birch").click()
    confirm()
    page.get_by_role("button", name="Make a student of Hal Helper").click()
    confirm()

    assert dict(school.course.students.values_list("name", "extra_time_percent")) == {
        "Ana Alder": 25,
        "Ben Birch": 0,
        "Hal Helper": 0,
    }


def test_signing_in_asks_whose_the_browsers_practice_is(visit, device, accessible):
    User.objects.create_user("robin", password=PASSWORD)
    page = visit("/practice/?scenario=screening", **device)
    page.locator("input[name=answer]").first.fill("1/977")
    with page.expect_response("**/answer/"):
        page.keyboard.press("Enter")
    page.get_by_role("link", name="Sign in").first.click()
    sign_in(page, "Robin")
    offer = page.get_by_text("Somebody practised in this browser")
    expect(offer).to_be_visible()
    accessible(page)

    page.get_by_role("button", name="It is mine").click()

    expect(offer).to_be_hidden()
    assert Attempt.objects.get().student.username == "robin"


def test_a_student_with_a_slip_joins_a_second_course(visit, device, accessible):
    school = School(clock=None)
    bring_in(school, ROSTER)
    username, slip = slips(school)[0]
    other = create_course(Person("other", is_teacher=True).user, "Physics", "UTC")
    other.asks_for = "student_id"
    other.save()
    page = visit(f"/accounts/login/?next=/join/{other.join_code}/", **device)
    sign_in(page, username, slip)

    page.get_by_label("Current password").fill(slip)
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("Type it again").fill(PASSWORD)
    accessible(page)
    page.get_by_role("button", name="Save and go on").click()
    page.get_by_label("Your name").fill("Cai Cedar")
    page.get_by_label("Your student ID").fill("007")
    accessible(page)
    page.get_by_role("button", name="Join", exact=True).click()

    expect(page.get_by_role("heading", name="Your classes")).to_be_visible()
    assert other.students.get().student_id == "007"
