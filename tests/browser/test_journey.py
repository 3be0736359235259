import pytest
from playwright.sync_api import expect

from tests.browser import people
from tests.browser.conftest import PHONE
from tests.browser.people import register, sign_in
from tests.support import SCREENING_STEPS

pytestmark = pytest.mark.usefixtures("always_screening")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def answer(page, text):
    page.get_by_label("Your answer").fill(text)
    page.get_by_label("Your answer").press("Enter")


def journey(page, check):
    check(page)
    page.get_by_role("link", name="Start practising").click()
    check(page)
    answer(page, "79%")
    expect(page.locator("#results")).to_contain_text("Were you answering that?")
    press(page, "Hint")
    for step_id, text in SCREENING_STEPS.items():
        step = page.locator(f"#step-{step_id}")
        if step_id == "asked":
            option = page.get_by_role("radio", name=text, exact=True)
            people.press(page, step.locator("label").filter(has=option).locator("span").first)
        else:
            step.get_by_role("textbox").fill(text)
        if step_id in ("asked", "total"):
            check(page)
        people.press(page, step.get_by_role("button", name="Check"))
        expect(step).to_contain_text("Correct")
    expect(page.get_by_role("table")).to_contain_text("9,204")
    press(page, "Show solution")
    expect(page.locator("#solution")).to_contain_text("39.7%")
    check(page)

    page.get_by_role("link", name="Progress", exact=True).click()
    page.get_by_role("link", name="Sign up").click()
    check(page)
    register(page, "robin")
    expect(page.get_by_role("main")).to_contain_text("0 unaided, 1 with hints, 0 not solved")
    expect(page.get_by_role("main")).to_contain_text("Reversing the condition")
    check(page)
    page.get_by_role("link", name="Sensitivity and specificity").click()
    expect(page.locator("#results")).to_contain_text("316/796")


def test_a_guest_goes_from_a_mistake_to_an_account(visit, device, accessible):
    journey(visit(**device), accessible)


def test_the_same_without_javascript(visit):
    journey(visit(java_script_enabled=False, **PHONE), check=lambda page: None)


def test_the_other_pages_are_accessible(visit, device, accessible):
    page = visit(**device)
    for path in ("/topics/", "/progress/", "/nowhere/", "/accounts/login/"):
        page.goto(path)
        accessible(page)
    sign_in(page, "nobody", "nothing")
    expect(page.get_by_role("alert")).to_contain_text("not correct")
    accessible(page)


def test_the_field_shows_its_reading_and_the_verdict_is_announced(visit):
    page = visit("/practice/")
    page.get_by_label("Your answer").fill("3/11")
    expect(page.locator("#answer-reading")).to_have_text("Reads as about 27.3%")
    answer(page, "0.4")
    expect(page.get_by_role("status")).to_contain_text("Close. That is rounded too far.")
    expect(page.get_by_label("Your answer")).to_be_focused()


def test_the_keyboard_follows_the_steps_and_typed_text_stays(visit):
    page = visit("/practice/")
    page.get_by_label("Your answer").fill("half done")
    press(page, "Hint")
    expect(page.locator("#step-asked")).to_be_focused()
    page.get_by_role("button", name="Reveal this step").press("Enter")
    expect(page.locator("#field-likelihood-1")).to_be_focused()
    page.keyboard.type("5%\n")
    expect(page.locator("#field-group-0")).to_be_focused()
    expect(page.get_by_label("Your answer")).to_have_value("half done")


def test_a_phone_has_keys_for_the_symbols(visit):
    page = visit("/practice/", has_touch=True, is_mobile=True)
    page.get_by_label("Your answer").press_sequentially("40")
    page.get_by_role("button", name="Type per cent").tap()

    expect(page.get_by_label("Your answer")).to_have_value("40%")


def test_a_failed_request_says_so_and_keeps_the_answer(visit):
    page = visit("/practice/")
    page.route("**/answer/", lambda route: route.abort())
    answer(page, "79/199")
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(page.get_by_label("Your answer")).to_have_value("79/199")

    page.unroute("**/answer/")
    press(page, "Check")
    expect(page.locator("#results")).to_contain_text("Correct")
    expect(page.locator("#trouble")).to_be_empty()
    page.reload()
    expect(page.locator("#results")).to_contain_text("Correct")


def test_a_tab_left_open_while_signing_up_still_works(visit):
    page = visit("/practice/")
    other = page.context.new_page()
    other.goto("/accounts/signup/")
    register(other, "robin")
    expect(other).to_have_title("Your progress · bayesquiz")

    answer(page, "79/199")
    expect(page.locator("#results")).to_contain_text("Correct")
    press(page, "Another like this")
    expect(page.get_by_label("Your answer")).to_be_empty()


def test_after_going_on_from_a_wrong_step_the_focus_keeps_moving_down(visit):
    page = visit("/practice/")
    press(page, "Hint")
    press(page, "Reveal this step")
    page.locator("#field-likelihood-1").fill("0.5")
    page.keyboard.press("Enter")
    press(page, "Go on with my answer")
    expect(page.locator("#field-group-0")).to_be_focused()
    page.keyboard.type("400\n")

    expect(page.locator("#field-joint-0")).to_be_focused()


def test_typed_text_outlasts_a_visit_to_another_page(visit):
    page = visit("/practice/")
    page.get_by_label("Your answer").fill("316/")
    page.get_by_role("link", name="Learn", exact=True).click()
    page.go_back()

    expect(page.get_by_label("Your answer")).to_have_value("316/")


def test_the_check_of_accessibility_notices_a_fault(visit, accessible):
    page = visit("/")
    page.get_by_role("main").evaluate("main => main.append(document.createElement('button'))")

    with pytest.raises(AssertionError, match="<button>"):
        accessible(page)
