import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from bayesquiz.attempts.issuing import fresh_variant
from bayesquiz.attempts.models import Support
from bayesquiz.practice import choosing
from bayesquiz.practice.tutor import Plan, Reason
from tests.support import screening

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
PATIENCE = 30_000  # milliseconds, which only a failing test uses up, however busy the machine is
# Playwright presses on a new page before anyone could read it, which passes for a double click.
FORGET_THE_LAST_PRESS = "try { sessionStorage.removeItem('press') } catch {}"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Chromium would start processes for its address bar and a spare tab with every visitor. The last
# two lines are what Playwright turns off, since this option replaces its own.
UNUSED = """WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess RenderDocument
    AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades PaintHolding
    LensOverlay MediaRouter OptimizationHints NetworkTimeServiceQuerying PreconnectToSearch"""
LEAN = ["--disable-gpu", f"--disable-features={','.join(UNUSED.split())}"]
# Copying what passed out of the page costs more than checking it.
VIOLATIONS = """async () => {
    const rules = {"target-size": {enabled: true}};
    const {violations} = await axe.run({rules, resultTypes: ["violations"]});
    return violations.flatMap(rule => rule.nodes.map(node => [node.html, node.failureSummary]));
}"""


@pytest.fixture(scope="package")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (chromium := next(filter(None, found), None)):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("these tests need Chromium on PATH (on Debian: apt-get install chromium)")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop here
        expect.set_options(timeout=PATIENCE)
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET + LEAN)


@pytest.fixture
def visit(browser, live_server):
    """Open a page in a fresh browser. A script error or a blocked resource fails the test."""
    contexts, complaints = [], []

    def visit(path="/", *, reads_each_page=True, **options):
        contexts.append(browser.new_context(base_url=live_server.url, **options))
        if reads_each_page:
            contexts[-1].add_init_script(FORGET_THE_LAST_PRESS)
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: "Content Security" in line.text and complaints.append(line))
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def device():
    """Each kind of database takes one device. Plain `pytest` is SQLite, so the desktop."""
    return DESKTOP if connection.vendor == "sqlite" else PHONE


@pytest.fixture
def always_screening(monkeypatch):
    plan = Plan(fresh_variant(screening()), Support.OFFER, Reason("asked"))
    monkeypatch.setattr(choosing, "plan_next", lambda past, now: plan)


@pytest.fixture
def accessible():
    def check(page):
        if page.evaluate("!window.axe"):
            page.evaluate(Axe().axe_script)
        assert page.evaluate(VIOLATIONS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    return check
