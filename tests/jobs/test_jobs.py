import re
from itertools import count
from urllib.parse import urljoin

import pytest
from django.test import Client
from django_tasks_db.models import DBTaskResult

from bayesquiz.assignments import confirming
from bayesquiz.jobs import deferring
from bayesquiz.jobs.models import Job
from bayesquiz.reports import views as reports
from tests.school import NOON, words
from tests.tasks import awaited, run_tasks


@pytest.fixture
def work(school, monkeypatch):
    """A set that Ana has begun, in a class that counts as large."""
    work = school.assign()
    school.ana.solve(work)
    monkeypatch.setattr(reports, "_CELLS_EXPORTED_AT_ONCE", 0)
    monkeypatch.setattr(confirming, "PARTICIPATIONS_AT_ONCE", 0)
    return work


def test_a_long_export_waits_for_the_worker_is_asked_once_and_is_forgotten(school, work):
    teacher = school.teacher
    url, again = (teacher.get(f"{school.url}grades/csv/").url for _ in range(2))

    assert url == again
    assert "Waiting for its turn" in teacher.reads(url)
    assert run_tasks() == 1
    assert teacher.get(url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert teacher.get(url)["Refresh"] == f"0; url={url}file/"
    file = teacher.get(f"{url}file/")
    assert "statistics-grades.csv" in file["Content-Disposition"]
    assert re.search(r"Ana Alder,.*,1,", file.text)
    school.at(NOON, minutes=61)
    run_tasks()
    assert teacher.get(url).status_code == 404


def test_a_long_regrade_is_previewed_and_confirmed_through_the_worker(school, work):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(school.teacher.user)

    def form_on(page):
        return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))

    change = f"/sets/{work.pk}/items/{work.items.first().pk}/change/"
    asked = browser.post(change, form_on(browser.get(f"/sets/{work.pk}/manage/")) | {"points": 3})
    preview = awaited(browser, asked)
    assert ("Ana Alder" in words(preview), school.score(school.ana)) == (True, "1")

    confirmation = form_on(preview) | {"confirmed": ""}
    passed_on = browser.post(asked.url, confirmation)
    assert (passed_on.status_code, passed_on.url) == (307, change)
    assert (
        awaited(browser, browser.post(change, confirmation))["Location"]
        == f"/sets/{work.pk}/manage/"
    )
    assert school.score(school.ana) == "3"


def test_a_filter_on_a_finished_page_is_applied(school, work, monkeypatch):
    monkeypatch.setattr(reports, "_CELLS_SHOWN_AT_ONCE", 0)
    teacher = school.teacher
    asked = teacher.get(f"{school.url}grades/")
    tab = re.search(r'href="([^"]*)">B<', awaited(teacher.client, asked).text)[1]

    passed_on = teacher.get(urljoin(asked.url, tab))
    assert passed_on.get("Location") == f"{school.url}grades/?section=B"
    shown = words(awaited(teacher.client, teacher.get(passed_on.url)))
    assert ("Ben Birch" in shown, "Ana Alder" in shown) == (True, False)


def test_access_is_checked_again_when_the_job_runs(school, work):
    helper = school.enrol("Helper H", role="assistant")
    asked = helper.get(f"{school.url}grades/csv/")
    helper.member.delete()

    assert awaited(helper.client, asked).status_code == 404


def test_a_job_that_fails_says_so(school, work, monkeypatch):
    asked = school.teacher.get(f"{school.url}grades/csv/")
    monkeypatch.setattr(reports, "gradebook", None)

    response = awaited(school.teacher.client, asked)
    assert (response.status_code, "went wrong" in response.text) == (500, True)


def test_a_job_that_keeps_killing_the_worker_is_given_up(school, work):
    asked = school.teacher.get(f"{school.url}grades/csv/")
    DBTaskResult.objects.update(worker_ids=["first", "second"])

    assert awaited(school.teacher.client, asked).status_code == 500


def test_one_person_cannot_fill_the_queue(school, work):
    kinds = ["csv", "xlsx", "canvas", "moodle", "blackboard", "brightspace"]

    statuses = [school.teacher.get(f"{school.url}grades/{kind}/").status_code for kind in kinds]
    assert statuses == [302] * 5 + [429]


def test_a_job_s_page_follows_its_progress(school, work, monkeypatch):
    url, seen = school.teacher.get(f"{school.url}grades/csv/").url, []

    def export(book, kind):
        for _ in deferring.counted("abcd", 4):
            seen.append(Job.objects.get().percent)
        seen.append(re.search(r"\d+% done", school.teacher.reads(url))[0])
        return b""

    monkeypatch.setattr(reports.exports, "export", export)
    monkeypatch.setattr(deferring, "monotonic", count(step=2).__next__)
    run_tasks()
    assert seen == [0, 25, 50, 75, "75% done"]
