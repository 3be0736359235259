"""Which language a page, a job or a message is in."""

from datetime import timedelta

import pytest
from django.core import mail
from django.test import Client, RequestFactory

from bayesquiz.accounts.models import User
from bayesquiz.assignments import confirming
from bayesquiz.courses.models import Course
from bayesquiz.server import web_worker
from bayesquiz.server.messages import Head
from bayesquiz.server.pool import Pool
from tests.attempts.test_path import queries_of
from tests.school import DUE, WRONG, ZONE, words
from tests.tasks import awaited
from tests.translation.readers import language_of, parsed, said, switch, title_in

pytestmark = pytest.mark.django_db


def browser(accepts, **options):
    return Client(headers={"Accept-Language": accepts}, **options)


def fix(school, language):
    form = {"title": "Statistics", "time_zone": ZONE, "language": language}
    assert school.teacher.post(f"{school.url}settings/", form).status_code == 302


@pytest.mark.parametrize(
    ("accepts", "language"),
    [("de-AT,de;q=0.9", "de"), ("it,fr;q=0.8,en;q=0.5", "fr"), ("es-419", "es"), ("it", "en")],
)
@pytest.mark.parametrize("path", ["/", "/nowhere/"])
def test_the_browsers_language_is_the_default(accepts, language, path):
    page = browser(accepts).get(path)

    assert (language_of(page), page["Content-Language"]) == (language, language)
    assert "Accept-Language" in page["Vary"]


@pytest.mark.parametrize("path", ["/calculator/?mode=test", "/nowhere/"])
def test_a_guest_switches_and_stays_on_the_page(path):
    guest = browser("de", enforce_csrf_checks=True)
    place = parsed(guest.get(path)).select_one("[name=place]")["value"]

    reply = guest.post("/language/", {"language": "fr", "place": place})

    assert reply.url == path
    assert language_of(guest.get(path)) == "fr"
    assert reply.cookies["language"]["max-age"] == 365 * 24 * 3600


def test_the_switch_takes_only_our_languages_pages_and_forms(client):
    odd = client.post("/language/", {"language": "xx", "place": "//elsewhere.example/"})
    foreign = client.post("/language/", {"language": "de"}, headers={"Origin": "http://a.example"})

    assert (odd.url, foreign.status_code) == ("/", 400)
    assert "language" not in client.cookies


def test_an_account_takes_its_language_to_another_device(school):
    school.ana.user.set_password("urn of many colours")
    school.ana.user.save()
    school.ana.client.force_login(school.ana.user)
    switch(school.ana, "es")
    other = browser("de")

    other.post("/accounts/login/", {"login": "ana", "password": "urn of many colours"})

    assert language_of(other.get("/classes/")) == "es"


def test_a_page_that_would_lose_something_switches_in_a_new_tab(client):
    came_from = {"Referer": "http://testserver/accounts/login/?next=/classes/"}
    pages = client.get("/"), client.get("/accounts/login/")
    reply = client.post("/accounts/login/", headers=came_from)

    forms = [parsed(page).select_one(".languages") for page in (*pages, reply)]

    assert [form.get("target") for form in forms] == [None, "_blank", "_blank"]
    assert forms[2].input["value"] == "/accounts/login/?next=/classes/"


def test_a_course_fixes_its_pages_and_problems_and_says_so(school):
    work, ana = school.assign(), school.ana
    begun = ana.open(work)
    switch(ana, "fr")

    fix(school, "de")

    for path in (f"/sets/{work.pk}/", f"/problems/{begun.pk}/"):
        page = ana.get(path)
        assert language_of(page) == "de"
        assert title_in("de", "clinic-test") in words(page)
        assert not parsed(page).select(".languages")
        note = said("de", "This course’s teacher has chosen the language of its pages.")
        assert note in parsed(page).footer.text
    assert said("de", "Not right") in ana.answer(begun, WRONG)
    assert language_of(ana.get("/practice/")) == "fr"
    assert language_of(school.teacher.get(f"{school.url}slips/")) == "de"

    fix(school, "")

    assert language_of(ana.get(f"/problems/{begun.pk}/")) == "fr"


def test_a_courses_language_is_copied_with_it(school):
    fix(school, "es")

    school.teacher.post(f"{school.url}copy/", {"title": "Again", "days": 7})

    assert Course.objects.get(title="Again").language == "es"


def test_a_language_costs_an_answer_no_query(school):
    work = school.assign()

    def cost(person):
        attempt = person.open(work)
        return len(queries_of(lambda: person.answer(attempt, WRONG)))

    in_english = cost(school.ana)
    switch(school.ben, "fr")
    assert cost(school.ben) == in_english
    fix(school, "de")
    assert cost(school.enrol("Zoe")) == in_english


def test_the_worker_answers_in_the_language_of_the_request(school, monkeypatch):
    work, teacher = school.assign(), school.teacher
    school.ana.solve(work)
    monkeypatch.setattr(confirming, "PARTICIPATIONS_AT_ONCE", 0)
    switch(teacher, "fr")

    asked = teacher.post(
        f"/sets/{work.pk}/items/{work.items.first().pk}/change/", {"points": "2,5"}
    )

    assert asked.url.startswith("/jobs/")
    preview = awaited(teacher.client, asked)
    assert language_of(preview) == "fr"
    assert "2,5" in words(preview)


def test_the_log_and_the_set_follow_their_reader(school):
    switch(school.teacher, "de")
    work = school.assign(scenarios=())
    school.teacher.post(f"/sets/{work.pk}/bank/", {"add": "screening", "scenario": "screening"})
    school.change(work, f"items/{work.items.get().pk}/change", points="2,5")
    school.extend(work, DUE + timedelta(days=1), school.ana)

    for language, points, day in [("fr", "2,5", "jeu 4 mar"), ("en", "2.5", "Thu 4 Mar 2027")]:
        switch(school.teacher, language)
        log = school.teacher.reads(f"/sets/{work.pk}/manage/")
        assert log.count(title_in(language, "screening")) > 1
        assert title_in("de", "screening") not in log
        assert points in log
        assert day in log


def test_a_password_is_reset_in_the_language_that_it_was_asked_in(settings):
    settings.SENDS_EMAIL, settings.PUBLIC_URL = True, "http://testserver"
    User.objects.create_user("ana", "ana@example.org", "urn of many colours")

    for language in ("en", "es"):
        browser(language).post("/accounts/reset/", {"email": "ana@example.org"})

    english, spanish = mail.outbox
    assert english.subject != spanish.subject
    assert "contraseña" in spanish.body


@pytest.mark.parametrize(
    "told", [{"HTTP_ACCEPT_LANGUAGE": "it,de-CH;q=0.8"}, {"HTTP_COOKIE": "a=b; language=de"}]
)
def test_the_fronts_own_refusals_are_in_the_language(told, monkeypatch):
    monkeypatch.setattr(web_worker, "close_old_connections", lambda: None)
    head, pool = Head(RequestFactory().post("/lab/", **told).environ), Pool()
    pool._apologies = web_worker.apologies()

    assert said("de", "That is too much to send") in web_worker._limit(head).refusal.body.decode()
    assert pool._broken_off(head).body.decode() == said(
        "de", "The server broke off. Try again. An answer that is sent twice counts only once."
    )
