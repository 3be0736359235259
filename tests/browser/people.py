"""Ways to be somebody in a browser, and to act as people do."""

import time

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.browser.conftest import PHONE

PASSWORD = "urn of many colours"


def sign_in(page, username, password=PASSWORD):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").press("Enter")


def register(page, username, button="Sign up"):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("Type it again").fill(PASSWORD)
    page.get_by_role("button", name=button, exact=True).press("Enter")


def visit_as(visit, person, path, **options):
    """Open a page with the session of a `tests.school.Person`."""
    page, name = visit("/healthz", **options), settings.SESSION_COOKIE_NAME
    session = person.client.cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "url": page.url}])
    page.goto(path)
    return page


def _is_phone(page):
    return page.viewport_size == PHONE["viewport"]


def press(page, words):
    """Press on the words themselves: with a finger if the device has a screen for it."""
    if _is_phone(page):
        words.tap()
    else:
        words.click()


def press_twice(page, control, apart):
    """Press one spot twice, some milliseconds apart, whatever has come to be there."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    once = page.touchscreen.tap if _is_phone(page) else page.mouse.click
    once(*spot)
    time.sleep(apart / 1000)
    once(*spot)


def slow_down(page, milliseconds=300):
    link = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", link | {"latency": milliseconds})


def another_tab(page, path):
    tab = page.context.new_page()
    tab.goto(path)
    return tab


def end_sessions():
    Session.objects.update(expire_date=timezone.now())


def sign_in_beside(page, username):
    """Follow the page's offer of a tab to sign in, and come back."""
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in, in a new tab").first.click()
    tab = opened.value
    tab.get_by_label("Username").fill(username)
    tab.get_by_label("Password").fill(PASSWORD)
    with page.context.expect_event("response", lambda reply: reply.url.endswith("/again/")):
        tab.get_by_role("button", name="Sign in").click(no_wait_after=True)
    page.bring_to_front()
