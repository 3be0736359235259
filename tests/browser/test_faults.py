"""What a student sees when the site cannot save."""

from subprocess import DEVNULL

from django.db import connection
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.faults.full_disk import Disk
from tests.faults.load import answers_in
from tests.faults.script import scratch_site


def test_an_answer_that_cannot_be_saved_is_kept_on_the_page_to_send_again(browser, accessible):
    """SQLite's disk fills up. PostgreSQL goes away."""
    with (
        Disk() as disk,
        scratch_site(connection.vendor, disk.folder) as (site, cluster),
        site.start(stdout=DEVNULL, stderr=DEVNULL),
    ):
        scripted, plain = pages = [
            browser.new_page(java_script_enabled=on, **PHONE) for on in (True, False)
        ]
        for page in pages:
            page.goto(f"{site.address}/practice/?scenario=screening")
            page.get_by_label("Your answer").fill("1/977")

        with cluster.stopped() if cluster else disk.full(site, None):
            for page in pages:
                with page.expect_response("**/answer/") as reply:
                    page.get_by_label("Your answer").press("Enter")
                assert reply.value.status == 503
                expect(page.get_by_role("main")).to_contain_text("cannot save anything just now")
            expect(scripted.get_by_label("Your answer")).to_have_value("1/977")
            expect(plain.locator("kbd")).to_have_text("1/977")
            accessible(scripted)
        scripted.get_by_label("Your answer").press("Enter")
        plain.get_by_role("button", name="Send it again").click()

        for page in pages:
            expect(page.locator("#results .feedback kbd")).to_have_text("1/977")
            page.close()
        assert sorted(answers_in(site).values()) == [1, 1]
