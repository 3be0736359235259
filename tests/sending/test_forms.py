"""The server's part in forms that are sent twice, or after the session has ended."""

import copy
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve, reverse

from bayesquiz.accounts.models import User
from bayesquiz.courses.models import Course
from bayesquiz.sending import once
from bayesquiz.sending.models import Receipt
from problems import bank
from tests.school import NOON

TOKEN = "csrfmiddlewaretoken"
SIGN_UP = {"username": "robin", "password1": "urn of colours", "password2": "urn of colours"}
COURSE = {"title": 'Odds & "ends" <b>', "time_zone": "UTC"}


def browser(user=None):
    client = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
    if user:
        client.force_login(user)
    return client


def hidden_fields(response):
    inputs = BeautifulSoup(response.text.partition("</main>")[0], "html.parser").select(
        "input[type=hidden]"
    )
    return {field["name"]: field["value"] for field in inputs}


def filled_in(client, path, fields):
    return {TOKEN: hidden_fields(client.get(path))[TOKEN]} | fields


@pytest.fixture
def creating(school):
    client, path = browser(school.teacher.user), reverse("new_course")
    return client, path, filled_in(client, path, COURSE)


def created():
    return Course.objects.filter(title=COURSE["title"]).count()


@pytest.mark.parametrize("first_reply", ["lost", "received"])
def test_a_second_sign_up_gets_the_first_ones_session(db, first_reply):
    client = browser()
    form = filled_in(client, "/accounts/signup/", SIGN_UP)
    before = copy.deepcopy(client.cookies)
    first = client.post("/accounts/signup/", form)
    if first_reply == "lost":
        client.cookies = before
    second = client.post("/accounts/signup/", form)

    assert (second.status_code, second["Location"]) == (302, first["Location"])
    assert second.cookies.output() == first.cookies.output()
    assert client.get("/accounts/").wsgi_request.user == User.objects.get()
    assert client.session.session_key not in str(list(Receipt.objects.values()))


@pytest.mark.parametrize("has_cookie", [True, False])
def test_another_browser_that_sends_the_same_form_gets_no_session(db, has_cookie):
    client, other = browser(), browser()
    form = filled_in(client, "/accounts/signup/", SIGN_UP)
    client.post("/accounts/signup/", form)
    if has_cookie:
        other.get("/accounts/signup/")

    assert other.post("/accounts/signup/", form).status_code == 403
    assert "sessionid" not in other.cookies


def test_a_form_counts_again_from_a_fresh_page_or_after_a_minute(school, creating):
    client, path, form = creating
    assert client.post(path, form)["Location"] == client.post(path, form)["Location"]
    assert created() == 1
    school.at(NOON, seconds=61)
    client.post(path, form)
    assert created() == 2
    client.post(path, filled_in(client, path, COURSE))
    assert (created(), Receipt.objects.count()) == (3, 1)


def test_going_back_to_a_form_after_sending_another_is_a_new_wish(creating):
    client, path, form = creating
    for title in (COURSE["title"], "Another", COURSE["title"]):
        client.post(path, form | {"title": title})

    assert created() == 2


@pytest.mark.parametrize(("first", "courses"), [("finishes", 1), ("died", 2)])
def test_a_second_sending_waits_for_the_first(school, creating, monkeypatch, first, courses):
    client, path, form = creating
    client.post(path, form)
    reply = Receipt.objects.get().reply
    Receipt.objects.update(reply="")

    def meanwhile(seconds):
        school.clock.shift(timedelta(seconds=3))
        Receipt.objects.update(reply=reply if first == "finishes" else "")

    monkeypatch.setattr(once.time, "sleep", meanwhile)
    assert client.post(path, form).status_code == 302
    assert created() == courses


def test_another_file_of_the_same_name_is_another_form(school):
    client = browser(school.teacher.user)
    form = filled_in(client, "/scenarios/", {})
    for slug in ("screening", "clinic-test"):
        upload = SimpleUploadedFile("mine.toml", bank.source(slug).encode())
        client.post("/scenarios/", form | {"file": upload})

    assert school.teacher.user.scenarios.count() == 2


def test_a_form_sent_signed_out_is_handed_back_and_goes_through_later(school, creating):
    client, path, form = creating
    Session.objects.all().delete()
    refusal = client.post(path, form)
    assert (refusal.status_code, created()) == (403, 0)
    assert "no-store" in refusal["Cache-Control"]

    client.force_login(school.teacher.user)
    client.post(path, hidden_fields(refusal))
    assert created() == 1


def test_a_password_is_not_handed_back(school):
    client = browser(school.ana.user)
    form = filled_in(client, "/accounts/", {"oldpassword": "hush", "password1": "hush hush"})
    Session.objects.all().delete()
    refusal = client.post("/accounts/", form)

    assert "asked for any password" in refusal.text
    assert "hush" not in refusal.text


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "null", ""])
def test_another_sites_form_is_not_offered_for_sending(creating, origin):
    client, path, _ = creating
    refusal = client.post(path, COURSE, headers={"Origin": origin})

    assert (refusal.status_code, hidden_fields(refusal), created()) == (403, {}, 0)


def test_a_fragment_is_never_the_sign_in_page(db):
    reply = Client().post(reverse("preview_scenario"), headers={"HX-Request": "true"})

    assert (reply.status_code, reply["Content-Type"]) == (403, "text/plain; charset=utf-8")
    assert reply["X-Sign-In"].startswith("/accounts/login/")


def test_the_reply_does_not_say_whether_a_problem_exists(desk):
    real, missing = (Client().get(path) for path in (desk.url, "/problems/987654321/"))

    assert real.status_code == missing.status_code == 404
    assert real.text == missing.text.replace("987654321", str(desk.attempt.pk))


def test_a_repeatable_view_runs_each_time_and_leaves_no_receipt(creating, monkeypatch):
    client, path, form = creating
    view = resolve(path).func
    monkeypatch.setattr(view, "__dict__", vars(view).copy())
    once.repeatable(view)
    for _ in range(2):
        client.post(path, form)

    assert (created(), Receipt.objects.count()) == (2, 0)
