import pytest
from playwright.sync_api import expect

from tests.browser.people import press, visit_as
from tests.reports import buses
from tests.school import School

pytestmark = pytest.mark.django_db(transaction=True)


def test_marking_by_keyboard_and_by_tap_then_correcting(browser, visit, device, accessible):
    school = School(clock=None)
    work = buses.assign(school, due_at=None, keys="on-request")
    for student, text in ((school.ana, "The groups differ."), (school.ben, "No idea.")):
        student.answer(student.open(work, buses.EXPLANATION), text)
    page = visit_as(visit, school.teacher, f"{school.url}grades/", **device)
    accessible(page)

    page.get_by_role("link", name="Mark explanations").click()
    accessible(page)
    page.get_by_role("link", name="Start marking").press("Enter")
    expect(page.get_by_text("The groups differ.")).to_be_visible()
    accessible(page)
    if device.get("has_touch"):
        page.get_by_label("Points").tap()
    expect(page.get_by_label("Points")).to_be_focused()
    page.keyboard.type("0.5")
    page.keyboard.press("Tab")
    page.keyboard.type("Say which groups.\n")
    expect(page.get_by_text("Ana Alder has 0.5 of 1.")).to_be_visible()
    press(page, page.get_by_role("button", name="0.25", exact=True))
    expect(page.get_by_text("Every explanation so far is marked.")).to_be_visible()

    page.get_by_role("link", name="Ana Alder").press("Enter")
    expect(page.get_by_label("Comment")).to_have_value("Say which groups.")
    page.get_by_role("button", name="1", exact=True).press("Enter")
    expect(page.get_by_text("Ana Alder has 1 of 1.")).to_be_visible()
    assert (school.score(school.ana), school.score(school.ben)) == ("1", "0.25")
