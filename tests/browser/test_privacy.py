import json

import pytest
from playwright.sync_api import expect

from tests.browser.people import visit_as
from tests.privacy.traces import PASSWORD, give_password
from tests.school import School

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_student_leaves_and_the_teacher_winds_the_course_up(visit, device, accessible):
    def follow(page, name, role="link"):
        with page.expect_navigation():
            page.get_by_role(role, name=name).click()
        accessible(page)

    school = School(clock=None)
    school.ana.solve(school.assign(due_at=None, keys="on-request"))
    give_password(school.ana)
    page = visit_as(visit, school.ana, "/accounts/", **device)
    follow(page, "Download or delete your data")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download your data").click()
    assert json.loads(download.value.path().read_bytes())["courses"][0]["name"] == "Ana Alder"
    follow(page, "Delete your account")
    page.get_by_label("Your password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your account has been deleted")).to_be_visible()

    page = visit_as(visit, school.teacher, school.url, **device)
    follow(page, "See what the course has kept")
    follow(page, "Erase their work")
    follow(page, "Erase for good", "button")
    expect(page.get_by_text("Their work was erased from: Week one")).to_be_visible()
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("button", name="Archive the course").click()
    follow(page, "Make the change", "button")
    follow(page, "Classes")
    page.get_by_text("Archived courses").click()
    page.get_by_role("link", name="Statistics").click()
    follow(page, "Settings")
    follow(page, "Delete the course")
    page.get_by_label("Type “Statistics”").fill("Statistics")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="The course is deleted")).to_be_visible()
