import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from bayesquiz.accounts import limits
from bayesquiz.accounts.models import RateCounter, User
from tests.school import NOON, words

WRONG = {"login": "robin", "password": "a guess"}
ROSTER = {"pasted": "Cai Cedar", "carried": ""}


@pytest.mark.django_db(transaction=True)
def test_requests_at_the_same_moment_are_all_counted():
    limit = limits.Limit("a test", 50)

    def allowed(_):
        try:
            limit.spend("someone")
        except limits.TooManyError:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(allowed, range(80))) == 50
    assert RateCounter.objects.get().used == 80


def test_counting_keeps_no_address(db):
    limits.GUESTS.spend("192.0.2.1")

    [kept] = RateCounter.objects.values()
    assert "192.0" not in kept["id"]


@pytest.mark.parametrize(
    ("name", "send"),
    [
        ("SIGN_INS", lambda s: Client().post("/accounts/login/", WRONG)),
        ("WRONG_PASSWORDS", lambda s: Client().post("/accounts/login/", WRONG)),
        ("PASSWORD_CHECKS", lambda s: s.ana.post("/accounts/", {"oldpassword": "a guess"})),
        ("PASSWORD_CHECKS", lambda s: s.ana.post("/accounts/email/", {"password": "a guess"})),
        ("PASSWORD_CHECKS", lambda s: s.ana.post("/accounts/tokens/", {"password": "a guess"})),
        ("SIGN_UPS", lambda s: Client().post("/accounts/signup/", {"username": "sam"})),
        ("GUESTS", lambda s: Client().get("/practice/")),
        ("GUESTS", lambda s: Client().post("/lab/start/")),
        ("RESETS", lambda s: Client().post("/accounts/reset/", {"email": "a@example.org"})),
        ("RESET_MAILS", lambda s: Client().post("/accounts/reset/", {"email": "a@example.org"})),
        ("CODES", lambda s: s.ana.get("/join/GUESS/")),
        ("CODES_TOGETHER", lambda s: s.ana.get("/join/GUESS/")),
        ("LAB_ROUNDS", lambda s: s.ana.post("/lab/start/")),
        ("LAB_ROUNDS", lambda s: s.ana.post(f"{s.url}lab/")),
        ("UPLOADS", lambda s: s.teacher.post(f"{s.url}roster/", ROSTER)),
        ("TEACHERS_WORK", lambda s: s.teacher.post(f"{s.url}roster/", ROSTER)),
        ("UPLOADS", lambda s: s.teacher.post("/scenarios/", {"file": io.BytesIO(b"title")})),
        ("TEACHERS_WORK", lambda s: s.teacher.post("/scenarios/preview/")),
        ("FIGURES", lambda s: s.ana.get("/calculator/")),
        ("FIGURES", lambda s: s.ana.get("/lab/simulate/")),
        ("VISITORS_FIGURES", lambda s: Client().get("/learn/base-rates/")),
        ("API", lambda s: Client().get("/api/scenarios")),
    ],
)
def test_each_limit_refuses_and_then_lifts(school, settings, monkeypatch, name, send):
    settings.SENDS_EMAIL, settings.PUBLIC_URL = True, "http://testserver"
    limit = getattr(limits, name)
    monkeypatch.setattr(limit, "most", 2)

    assert [send(school).status_code == 429 for _ in range(3)] == [False, False, True]
    school.at(NOON, minutes=limit.minutes)
    assert send(school).status_code != 429


def test_a_refusal_says_how_long_to_wait(school, monkeypatch):
    monkeypatch.setattr(limits.GUESTS, "most", 0)
    assert Client().get("/practice/")["Retry-After"] == "600"
    school.at(NOON, minutes=9)

    assert "Wait 1 minute, then" in Client().get("/practice/").text
    in_place = Client().get("/practice/", headers={"HX-Request": "true"})
    assert in_place.text == "Too many requests. Wait 1 minute, then try again."
    assert not User.objects.filter(is_guest=True).exists()


def test_heavy_figures_use_up_one_students_allowance_and_nobody_elses(school, monkeypatch):
    monkeypatch.setattr(limits.FIGURES, "most", 5)
    many = {"mode": "rates"} | {f"rate{n}_{h}": "1/2" for n in range(1, 16) for h in (1, 2)}

    assert [school.ana.get("/calculator/", many).status_code for _ in range(3)] == [200, 200, 429]
    assert school.ben.get("/calculator/").status_code == 200
    assert Client().get("/calculator/").status_code == 200


def test_one_machines_ipv6_addresses_count_together(db, monkeypatch):
    monkeypatch.setattr(limits.GUESTS, "most", 1)
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "192.0.2.1", "::ffff:192.0.2.1"]

    statuses = [Client(REMOTE_ADDR=each).post("/lab/start/").status_code for each in addresses]
    assert statuses == [302, 429, 302, 302, 429]


def test_three_hundred_students_behind_one_address_start_and_join_in_one_minute(school, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed
    client, password = Client(), "urn of many colours"
    for n in range(300):
        client.cookies.clear()
        new = {"username": f"pupil{n}", "password1": password, "password2": password}
        assert client.get("/lab/").status_code == 200
        assert client.post("/lab/start/").status_code == 302
        assert client.post("/accounts/signup/", new).status_code == 302
        joined = client.post(f"/join/{school.course.join_code}/", {"name": f"Pupil {n}"})
        assert joined.status_code == 302

    assert "Pupil 299" in words(school.teacher.get(f"{school.url}people/"))


def test_signing_in_costs_little_beyond_the_hash(db, client, django_assert_max_num_queries):
    User.objects.create_user("Robin", password="right")
    with django_assert_max_num_queries(15) as done:  # four of them stand for transactions
        assert client.post("/accounts/login/", WRONG | {"password": "right"}).status_code == 302

    writes = [q["sql"] for q in done if q["sql"].split()[0] in ("INSERT", "UPDATE", "DELETE")]
    # The time of signing in, and the session: Django makes it, and then fills it.
    assert len([sql for sql in writes if "accounts_ratecounter" not in sql]) == 3


def test_a_problem_and_its_answer_are_not_counted(desk):
    desk.page()
    desk.answer("1/977")

    assert (desk.stored("text"), RateCounter.objects.count()) == (["1/977"], 0)


def test_a_flood_of_new_problems_is_refused_and_the_one_in_hand_stays_open(school, monkeypatch):
    monkeypatch.setattr(limits.PROBLEMS, "most", 20)
    picks = [f"/practice/?scenario={name}" for name in ("screening", "clinic-test")]

    assert [school.ana.get(picks[n % 2]).status_code for n in range(40)] == [200] * 39 + [429]
    assert [school.ana.get(pick).status_code for pick in picks] == [200, 429]
    assert school.ben.get(picks[1]).status_code == 200
    school.at(NOON, minutes=1)
    assert school.ana.get(picks[1]).status_code == 200
