"""What is typed and not yet sent: across tabs, devices, reloads and the end of the time."""

from datetime import timedelta
from urllib.parse import parse_qs

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from bayesquiz.assignments import syncing
from bayesquiz.attempts.issuing import fresh_variant, issue
from bayesquiz.attempts.models import Draft, Policy, Support
from problems import bank
from tests.browser.conftest import PHONE
from tests.browser.people import (
    PASSWORD,
    another_tab,
    end_sessions,
    press,
    sign_in_beside,
    visit_as,
)
from tests.school import NOON, Person
from tests.support import SCREENING_STEPS, screening


@pytest.fixture
def ana(live_server):
    return Person("ana")


def timed(person, scenario=None):
    now = timezone.now()
    policy = Policy(closes_at=now + timedelta(hours=1), keeps_drafts=True)
    attempt = issue(person.user.pk, fresh_variant(scenario or screening()), policy, now)
    return attempt, f"/problems/{attempt.pk}/"


def handed_in(attempt):
    syncing.hand_in(Draft.objects.all(), timezone.now() + timedelta(hours=2))
    return [answer.text for answer in attempt.submissions.filter(step="answer", action="answer")]


def field(page):
    return page.get_by_label("Your answer")


def type_and_see(page, text, state="Draft saved."):
    page.bring_to_front()
    field(page).fill(text)
    expect(page.locator("#draft-state")).to_contain_text(state)


def cut_off(page):
    page.route("**/draft/", lambda route: route.abort())


@pytest.fixture
def in_a_quiz(visit, school):
    """A page of a 30-minute quiz, whose clock moves only when it is told to."""
    quiz = school.assign("quiz")
    school.ana.post(f"/sets/{quiz.pk}/start/")
    page = visit_as(visit, school.ana, "/healthz", **PHONE)
    page.clock.install(time=NOON)
    page.clock.pause_at(NOON + timedelta(minutes=5))
    page.goto(f"/problems/{school.ana.open(quiz).pk}/")
    return page


def draft_of(text):
    return lambda sent: (
        sent.url.endswith("/draft/") and parse_qs(sent.post_data)["answer"] == [text]
    )


def test_typing_is_saved_every_few_seconds_and_on_turning_to_something_else(in_a_quiz):
    page, sent = in_a_quiz, []
    page.on("request", lambda request: request.url.endswith("/draft/") and sent.append(request))
    type_and_see(page, "0")
    field(page).press_sequentially(".125")
    page.clock.run_for(5000)
    expect(page.locator("#draft-state")).to_have_text("Draft saved.")
    assert Draft.objects.get().text == "0.125"

    field(page).press_sequentially("678")
    press(page, page.locator("#title"))
    expect(page.locator("#draft-state")).to_have_text("Draft saved.")
    assert [parse_qs(each.post_data)["answer"][0] for each in sent] == ["0", "0.125", "0.125678"]


def test_the_last_keystrokes_go_before_time_ends_though_the_server_has_yet_to_reply(in_a_quiz):
    page = in_a_quiz
    page.route("**/draft/", lambda route: None)
    since_received = (
        "performance.now() - (performance.getEntriesByType('navigation')[0]?.responseStart ?? 0)"
    )
    page.clock.fast_forward(round(30 * 60_000 - page.evaluate(since_received) - 4000))
    with page.expect_request(draft_of("0")):
        field(page).fill("0")
    field(page).press_sequentially(".125")

    with page.expect_request(draft_of("0.125")):
        page.clock.run_for(3500)


def test_the_newest_typing_wins_across_tabs(visit, ana):
    attempt, address = timed(ana)
    first = visit_as(visit, ana, address, **PHONE)
    type_and_see(first, "0.99")
    first.goto("/progress/")
    second = another_tab(first, address)
    type_and_see(second, "79/199")
    first.goto(address)
    expect(field(first)).to_have_value("79/199")

    type_and_see(first, "316/796")
    expect(field(second)).to_have_value("316/796")
    assert handed_in(attempt) == ["316/796"]


@pytest.mark.parametrize("reloads", [True, False], ids=["reloading", "retrying"])
def test_a_phone_that_comes_back_online_does_not_undo_later_typing_elsewhere(visit, ana, reloads):
    attempt, address = timed(ana)
    phone = visit_as(visit, ana, address, **PHONE)
    cut_off(phone)
    type_and_see(phone, "0.99", "NOT saved")
    type_and_see(visit_as(visit, ana, address), "79/199")
    if reloads:
        phone.reload()
    phone.unroute("**/draft/")

    expect(field(phone)).to_have_value("79/199")
    assert handed_in(attempt) == ["79/199"]


def test_a_choice_that_failed_to_send_survives_a_reload(visit, ana):
    attempt, address = timed(ana, bank.scenarios()["test-leaflet"])
    page = visit_as(visit, ana, address, **PHONE)
    cut_off(page)
    option = page.locator("#your-answer label").nth(1)
    press(page, option.locator("span").first)
    expect(page.locator("#draft-state")).to_contain_text("NOT saved")
    page.reload()
    page.unroute("**/draft/")

    expect(option.get_by_role("radio")).to_be_checked()
    expect(page.locator("#draft-state")).to_have_text("Draft saved.")
    assert handed_in(attempt) == [option.get_by_role("radio").get_attribute("value")]


def test_an_answer_typed_in_the_last_step_is_a_draft(visit, ana):
    attempt, address = timed(ana)
    for step in SCREENING_STEPS:
        ana.act(attempt, "hint", step=step)
    page = visit_as(visit, ana, address, **PHONE)
    last = page.locator("#step-answer")
    last.get_by_role("textbox").press_sequentially("79/199")

    expect(last).to_contain_text("Draft saved.")
    expect(page.locator("#answer")).to_have_value("79/199")
    assert handed_in(attempt) == ["79/199"]


def test_a_draft_is_saved_as_soon_as_the_student_has_signed_in_again(visit, ana):
    ana.user.set_password(PASSWORD)
    ana.user.save()
    ana.client.force_login(ana.user)
    attempt, address = timed(ana)
    page = visit_as(visit, ana, address, **PHONE)
    end_sessions()
    type_and_see(page, "79/199", "you are not signed in")
    sign_in_beside(page, "ana")

    expect(page.locator("#draft-state")).to_have_text("Draft saved.")
    assert handed_in(attempt) == ["79/199"]


@pytest.mark.parametrize("is_timed", [True, False], ids=["timed", "untimed"])
def test_without_javascript_the_answer_field_keeps_its_text_through_the_hints(visit, ana, is_timed):
    address = timed(ana)[1] if is_timed else "/practice/?scenario=screening"
    page = visit_as(visit, ana, address, java_script_enabled=False, **PHONE)
    field(page).fill("316/")
    press(page, page.get_by_role("button", name="Hint"))
    press(page, page.get_by_role("button", name="Reveal this step"))
    expect(page.locator("#step-likelihood-1")).to_be_visible()
    expect(field(page)).to_have_value("316/")

    field(page).fill("1/977")
    field(page).press("Enter")
    expect(page.locator("#results kbd")).to_have_text("1/977")
    expect(field(page)).to_have_value("1/977")


def test_the_button_that_hands_in_fits_one_line_on_a_phone(visit, ana):
    now = timezone.now()
    policy = Policy(support=Support.NONE, verdicts_from=now + timedelta(hours=1))
    attempt = issue(ana.user.pk, fresh_variant(screening()), policy, now)
    page = visit_as(visit, ana, f"/problems/{attempt.pk}/", **PHONE)
    lines = page.get_by_role("button", name="Hand in").evaluate(
        "button => { const words = new Range(); words.selectNodeContents(button);"
        " return new Set([...words.getClientRects()].map(box => box.top)).size }"
    )

    assert lines == 1
