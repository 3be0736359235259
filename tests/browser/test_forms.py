"""Any form, pressed twice or sent after the session has ended, with and without JavaScript."""

import re

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from bayesquiz.accounts.models import User
from bayesquiz.attempts.issuing import fresh_variant, issue
from bayesquiz.attempts.models import Attempt, Policy, Submission
from bayesquiz.courses.models import Course
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.people import (
    PASSWORD,
    another_tab,
    end_sessions,
    press,
    press_twice,
    sign_in,
    sign_in_beside,
    slow_down,
)
from tests.support import screening

either_way = pytest.mark.parametrize("scripts", [True, False], ids=["javascript", "plain"])


@pytest.fixture
def robin(live_server):
    return User.objects.create_user("robin", password=PASSWORD, is_teacher=True)


@pytest.fixture
def as_robin(visit, robin):
    def arrive(path, scripts=True, device=PHONE):
        page = visit(f"/accounts/login/?next={path}", java_script_enabled=scripts, **device)
        sign_in(page, "robin")
        page.wait_for_url(lambda url: "login" not in url)
        return page

    return arrive


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def main(page):
    return page.get_by_role("main")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["finger", "mouse"])
def test_the_last_option_pressed_is_sent_whether_by_its_circle_or_its_words(visit, device):
    page = visit("/practice/?scenario=test-leaflet", **device)
    options = page.locator("#your-answer label")
    wanted = options.nth(2).get_by_role("radio").get_attribute("value")
    press(page, options.first.get_by_role("radio"))
    press(page, options.nth(2).locator("span").first)
    press(page, button(page, "Check"))

    expect(page.locator("#results .feedback")).to_be_visible()
    assert Submission.objects.get().text == wanted


# On a 300 ms link, the second press comes before the first reply, or between it and the next page.
@pytest.mark.parametrize(("scripts", "apart"), [(False, 150), (False, 550), (True, 550)])
def test_signing_up_twice_signs_the_guest_in_with_their_work(visit, scripts, apart):
    page = visit("/practice/", java_script_enabled=scripts, **DESKTOP)
    page.goto("/accounts/signup/")
    page.get_by_label("Username").fill("robin")
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("Type it again").fill(PASSWORD)
    slow_down(page)
    press_twice(page, button(page, "Sign up"), apart)

    expect(page).to_have_title("Your progress · bayesquiz")
    expect(page.get_by_role("banner")).to_contain_text("robin")
    assert Attempt.objects.get().student.username == "robin"


@either_way
def test_changing_the_password_twice_says_so_and_stays_signed_in(as_robin, robin, scripts):
    page = as_robin("/accounts/", scripts)
    form = page.locator("form", has=page.get_by_label("Type it again"))
    form.get_by_label("Current password").fill(PASSWORD)
    form.get_by_label("Choose a password").fill("another long phrase")
    form.get_by_label("Type it again").fill("another long phrase")
    slow_down(page)
    press_twice(page, form.get_by_role("button"), 200)

    expect(page).to_have_url(re.compile(r"\?changed$"))
    expect(page.get_by_role("banner")).to_contain_text("robin")
    assert User.objects.get().check_password("another long phrase")


def test_deleting_an_account_twice_ends_at_the_confirmation(as_robin):
    page = as_robin(reverse("delete_account"), scripts=False)
    page.get_by_label("password").fill(PASSWORD)
    slow_down(page)
    press_twice(page, main(page).get_by_role("button"), 200)

    expect(page).to_have_url(re.compile(r"\?deleted$"))  # the first is abandoned
    assert not User.objects.exists()


@pytest.mark.usefixtures("always_screening")  # so that both pages have one layout
def test_the_second_half_of_a_double_click_presses_nothing_on_the_next_page(visit):
    page = visit("/practice/", reads_each_page=False, viewport={"width": 1280, "height": 1400})
    # The browser's clock, held still, makes the two presses a double click on any machine.
    page.clock.set_fixed_time(timezone.now())
    skip = button(page, "Skip").bounding_box()
    spot = skip["x"] + skip["width"] / 2, skip["y"] + skip["height"] / 2
    with page.expect_navigation():
        page.mouse.click(*spot)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.mouse.click(*spot)
    page.wait_for_timeout(300)

    assert button(page, "Skip").bounding_box() == skip
    assert sent == []


@either_way
def test_an_answer_waits_while_the_student_signs_in_again(as_robin, robin, scripts, accessible):
    attempt = issue(robin.pk, fresh_variant(screening()), Policy(), timezone.now())
    page = as_robin(f"/problems/{attempt.pk}/", scripts)
    page.get_by_label("Your answer").fill("316 / 796")
    end_sessions()
    press(page, button(page, "Check"))
    expect(main(page)).to_contain_text("You are not signed in")
    sign_in_beside(page, "robin")
    assert not attempt.submissions.exists()

    if scripts:
        expect(page.get_by_role("alert")).to_contain_text("You are signed in again")
        accessible(page)
        press(page, button(page, "Check"))
    else:
        press(page, button(page, "Send it again"))
        expect(main(page)).to_contain_text("you have signed in again")
        press(page, button(page, "Send it again"))
    expect(page.locator("#results .mark")).to_have_text("Correct")


@pytest.mark.parametrize("ending", ["expired", "cleared"])
def test_the_editor_loses_nothing_when_the_session_ends(as_robin, robin, ending, accessible):
    page = as_robin("/scenarios/new/")
    page.context.clear_cookies() if ending == "cleared" else end_sessions()
    page.get_by_label("Title").fill("Late buses")
    page.get_by_label("Story", exact=True).fill('It "snows".\n\nThe <bus> is late.')
    expect(page.locator("#trouble")).to_contain_text("You are not signed in")
    expect(page.get_by_label("Password")).to_have_count(0)
    press(page, page.locator("#trouble").get_by_text("You are not signed in"))
    press(page, button(page, "Save"))
    expect(main(page)).to_contain_text("What you sent is kept on this page")
    accessible(page)
    sign_in_beside(page, "robin")
    expect(page.get_by_role("heading")).to_have_text("You are signed in again")
    press(page, button(page, "Send it again"))

    expect(page.get_by_label("Story", exact=True)).to_have_value(
        'It "snows".\n\nThe <bus> is late.'
    )
    assert robin.scenarios.get().title == "Late buses"


@either_way
def test_a_form_still_goes_through_after_signing_in_on_another_tab(as_robin, scripts):
    page = as_robin(reverse("new_course"), scripts)
    main(page).get_by_role("textbox").first.fill("Statistics")
    end_sessions()
    other = another_tab(page, "/accounts/login/")
    sign_in(other, "robin")
    expect(other.get_by_role("banner")).to_contain_text("robin")
    page.bring_to_front()
    press(page, main(page).get_by_role("button"))
    if not scripts:
        press(page, button(page, "Send it again"))

    page.wait_for_url("**/courses/*/**")
    expect(main(page)).to_contain_text("Statistics")
    assert Course.objects.get().title == "Statistics"


def test_after_the_session_has_ended_links_and_buttons_lead_to_signing_in(as_robin):
    problem = as_robin("/practice/")
    data = another_tab(problem, reverse("your_data"))
    end_sessions()

    press(data, data.get_by_role("link", name="Download your data"))
    expect(main(data).get_by_role("link", name="sign in")).to_be_visible()
    problem.bring_to_front()
    press(problem, button(problem, "Skip"))
    expect(problem.get_by_role("heading")).to_have_text("You are not signed in")
