"""A weak student shows their working, slips, and is helped."""

import pytest
from playwright.sync_api import expect

from bayesquiz.attempts.models import Draft, Submission
from tests.attempts.test_secrecy import tomorrow
from tests.attempts.test_working import RIGHT, SLIP
from tests.browser.conftest import PHONE
from tests.browser.people import press, visit_as

pytestmark = pytest.mark.django_db(transaction=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_keys_type_at_the_caret_and_keep_the_keyboard_up(visit, sit):
    desk = sit(method_marks=True)
    page = visit_as(visit, desk, desk.url, **PHONE)
    working, event = (
        page.get_by_label("Your working", exact=True),
        page.locator(".events button").first,
    )
    working.fill(") = 0.04")
    working.evaluate(
        "field => { field.setSelectionRange(0, 0); field.onblur = () => field.value = '' }"
    )

    press(page, button(page, "Type P, open bracket"))
    press(page, event)

    expect(working).to_be_focused()
    expect(working).to_have_value(f"P({event.get_attribute('data-inserts')}) = 0.04")


def test_a_slip_is_found_and_helped_and_the_last_try_leads_to_a_twin(
    visit, sit, device, accessible
):
    desk = sit(tries=2, requires_working=True, method_marks=True, key_from=tomorrow())
    page = visit_as(visit, desk, desk.url, **device)
    working, answer = (
        page.get_by_label("Your working", exact=True),
        page.get_by_label("Your answer"),
    )
    answer.fill("0.0618")
    answer.press("Enter")
    expect(page.locator("#results")).to_contain_text("Working needed")
    expect(working).to_be_focused()

    working.fill(SLIP)
    page.reload()
    expect(working).to_have_value(SLIP)
    answer.press("Enter")
    expect(page.locator(".first-error")).to_contain_text("0.96 × 0.05 = 0.48")
    press(page, button(page, "Hint"))
    expect(page.locator("#field-joint-1")).to_be_focused()
    accessible(page)

    button(page, "Tree").press("Enter")
    expect(button(page, "Tree")).to_have_attribute("aria-pressed", "true")
    page.reload()
    step = page.locator("#help section > .steps > li").first
    step.get_by_role("textbox").fill("0.96*0.05")
    step.get_by_role("textbox").press("Enter")
    expect(step).to_contain_text("Correct")
    expect(working).to_have_value(SLIP)

    answer.fill("0.5")
    answer.press("Enter")
    expect(page.locator("#results")).to_contain_text("You have no tries left")
    button(page, "Try a twin problem with full help").press("Enter")
    expect(page.get_by_role("link", name="Back to that problem")).to_be_visible()
    expect(page.get_by_role("heading", name="Step by step")).to_be_visible()


def test_the_last_verdict_is_in_view_beside_open_hints(visit, sit):
    desk = sit(tries=3, method_marks=True, key_from=tomorrow())
    desk.answer("0.0618", working=SLIP)
    page = visit_as(visit, desk, desk.url, viewport={"width": 1280, "height": 720})
    answer = page.get_by_label("Your answer")
    button(page, "Hint").click()
    expect(page.locator("#field-joint-1")).to_be_focused()
    answer.fill("0.011")
    answer.press("Enter")
    expect(page.locator("#results")).to_contain_text("Tries left: 1")
    page.locator("#results .actions").scroll_into_view_if_needed()

    answer.fill("0.012")
    answer.press("Enter")

    expect(page.locator("#results")).to_be_focused()
    expect(page.locator("#results > .feedback > p").first).to_be_in_viewport()


def test_working_is_saved_in_a_timed_sets_draft(visit, sit, device):
    desk = sit(keeps_drafts=True, closes_at=tomorrow(), method_marks=True)
    page = visit_as(visit, desk, desk.url, **device)

    page.get_by_label("Your working", exact=True).fill(SLIP)

    expect(page.locator("#draft-state")).to_have_text("Draft saved.")
    assert Draft.objects.get().working == SLIP
    elsewhere = visit_as(visit, desk, desk.url, **device)
    expect(elsewhere.get_by_label("Your working", exact=True)).to_have_value(SLIP)


def test_without_scripts_a_step_is_checked_and_nothing_typed_is_lost(visit, sit, device):
    desk = sit(method_marks=True)
    page = visit_as(visit, desk, desk.url, java_script_enabled=False, **device)
    working, answer = (
        page.get_by_label("Your working", exact=True),
        page.get_by_label("Your answer"),
    )
    working.fill(SLIP)
    answer.fill("0.0618")
    answer.press("Enter")
    button(page, "Hint").press("Enter")

    expect(page.locator("#field-joint-1")).to_be_visible()
    working.fill(RIGHT)
    answer.fill("0.397")
    page.locator("#field-joint-1").fill("480")
    page.locator("#field-joint-1").press("Enter")

    expect(page.locator("#step-joint-1")).to_contain_text("Correct")
    expect(working).to_have_value(RIGHT)
    expect(answer).to_have_value("0.397")
    answer.press("Enter")
    expect(page.locator("#results > .feedback")).to_contain_text("Correct")
    assert Submission.objects.latest("pk").working == RIGHT
