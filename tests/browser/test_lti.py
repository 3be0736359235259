"""The whole round trip in a frame of another site, where the browser sends none of our cookies."""

import re
from contextlib import closing
from urllib.parse import urlencode

from django.utils import timezone
from playwright.sync_api import expect

from bayesquiz.attempts.models import Attempt
from bayesquiz.lti import tasks
from bayesquiz.lti.models import Platform
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.people import visit_as
from tests.lti.lms import INSTRUCTOR, Lms
from tests.school import Person
from tests.tasks import run_tasks


def test_register_deep_link_launch_roster_and_score(visit, live_server, accessible, monkeypatch):
    monkeypatch.setattr(tasks, "SWEEP_SECONDS", 3600)  # the test says when
    with closing(Lms(live_server.url)) as lms:
        lms.enrol("tess", "Tess Teal", [INSTRUCTOR])
        lms.enrol("cara", "Cara Cedar")
        lms.enrol("dev", "Dev Dogwood")

        def in_a_frame(subject, link, device):
            page = visit(
                f"{lms.url}/course?{urlencode({'frame': lms.click(subject, link)})}", **device
            )
            return page, page.frame_locator("iframe")

        def in_a_window(subject, device):
            page, frame = in_a_frame(subject, 0, device)
            with page.context.expect_page() as opened:
                frame.get_by_role("link", name="Open in a new window").click()
            expect(opened.value.get_by_role("heading", level=1)).to_have_text("Many hypotheses")
            return opened.value

        owner = visit_as(visit, Person("owner", is_owner=True), "/accounts/teachers/", **PHONE)
        owner.get_by_role("link", name="Connect Canvas, Moodle or another LMS").click()
        accessible(owner)
        for name, value in lms.details.items():
            if name != "enabled":
                owner.fill(f"#add [name={name}]", value)
        owner.get_by_role("button", name="Add the LMS").click()
        expect(owner.get_by_role("link", name="Campus")).to_be_visible()

        _, frame = in_a_frame("tess", None, DESKTOP)
        frame.get_by_role("button", name="Create the course").click()
        frame.get_by_label("Many hypotheses").check()
        frame.get_by_role("button", name="Make it and choose it").click()
        expect(frame.get_by_text("Added to the course")).to_be_visible()
        picker = visit(lms.click("tess"), **PHONE)
        expect(picker.get_by_role("button", name="Choose Many")).to_be_visible()
        accessible(picker)

        cara = in_a_window("cara", PHONE)
        cara.get_by_role("button", name="Open").first.click()
        cara.get_by_label("Your answer").fill(Attempt.objects.get().question.key)
        cara.keyboard.press("Enter")
        expect(cara.get_by_text("Correct", exact=True).first).to_be_visible()
        tasks.keep_sending(timezone.now())
        run_tasks()
        assert (lms.grade("cara"), lms.grade("dev")) == ((1, 5), "nothing sent")

        # Under our own host name, as this browser gives another site's frames no storage.
        campus = lms.url.replace("127.0.0.1", "localhost")
        Platform.objects.update(other_addresses=campus)
        reader = visit("/healthz", **PHONE)
        reader.clock.install()
        reader.goto(f"{campus}/course?{urlencode({'frame': lms.click('dev', 0)})}")
        reader.clock.fast_forward("04:00")
        button = reader.frame_locator("iframe").get_by_role("button", name="Open in a new window")
        expect(button).to_be_visible()
        lms.clicks.clear()  # as Canvas does after five minutes
        with reader.context.expect_page() as opened:
            button.click()
        expect(opened.value.get_by_role("heading", level=1)).to_have_text("Many hypotheses")

        tess = in_a_window("tess", PHONE)
        tess.get_by_role("link", name="People").click()
        expect(tess.get_by_role("rowheader")).to_have_text(["Cara Cedar", "Dev Dogwood"])
        tess.get_by_role("link", name="LMS").click()
        expect(tess.get_by_text(re.compile(r"Up to date. Sent: 1"))).to_be_visible()
        accessible(tess)
