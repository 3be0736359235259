from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.test import Client
from django.utils import timezone

from bayesquiz.accounts.models import User
from bayesquiz.attempts.models import Attempt

pytestmark = pytest.mark.django_db
PASSWORD = "urn of many colours"
OFFER = "Somebody practised in this browser"


def sign_up(client, name="Robin", **more):
    return client.post(
        "/accounts/signup/", {"username": name, "password1": PASSWORD, "password2": PASSWORD} | more
    )


def sign_in(client, name="Robin", password=PASSWORD):
    return client.post("/accounts/login/", {"login": name, "password": password})


def work_as_guest(client):
    client.get("/practice/")
    url = f"/problems/{Attempt.objects.latest('pk').pk}/"
    client.post(f"{url}answer/", {"answer": "1/977"})
    return url


def test_signing_up_needs_no_email_and_keeps_a_guests_work(client):
    url = work_as_guest(client)

    assert client.get(sign_up(client).url).url == "/progress/"
    assert "1/977" in client.get(url).text
    assert User.objects.get().password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")


def test_signing_in_adds_a_guests_work_to_the_account_when_asked_to(client):
    home = Client()
    first = work_as_guest(home)
    sign_up(home)
    second = work_as_guest(client)
    sign_in(client, "robin")
    before = client.get("/progress/").text
    assert (first in before, second in before, OFFER in before) == (True, False, True)

    after = client.post(
        "/accounts/guest-work/", {"mine": "yes", "next": "/progress/"}, follow=True
    ).text

    assert (first in after, second in after, OFFER in after) == (True, True, False)


@pytest.mark.parametrize("way", ["ignores the offer", "declines it", "signs up"])
def test_a_guests_work_waits_for_them_while_somebody_else_uses_the_computer(client, way):
    url = work_as_guest(client)
    if way == "signs up":
        assert "is not mine" in client.get("/accounts/signup/").text
        sign_up(client, not_mine="on")
    else:
        sign_up(Client())
        sign_in(client)
    if way == "declines it":
        client.post("/accounts/guest-work/", {"mine": "no"})
    assert (OFFER in client.get("/progress/").text) == (way == "ignores the offer")
    assert not Attempt.objects.filter(student__is_guest=False).exists()

    client.post("/accounts/logout/")

    assert "1/977" in client.get(url).text


def test_a_guest_who_only_opened_a_problem_is_not_asked_about(client):
    client.get("/practice/")
    assert "is not mine" not in client.get("/accounts/signup/").text
    sign_up(Client())
    sign_in(client)

    assert OFFER not in client.get("/progress/").text


def test_the_next_person_at_the_computer_sees_nothing(client):
    url = work_as_guest(client)
    sign_up(client)
    client.post("/accounts/logout/")

    assert client.get(url).status_code == 404
    assert client.get("/accounts/").status_code == 302


def test_an_expired_session_opens_nothing(client):
    url = work_as_guest(client)
    with time_machine.travel(timezone.now() + timedelta(days=366)):
        assert client.get(url).status_code == 404


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Robin", "ROBIN"),
        ("Ömer", "ömer"),
        ("Élodie", "e\N{COMBINING ACUTE ACCENT}lodie"),
        ("Ирина", "ирина"),
        ("Οδυσσέας", "ΟΔΥΣΣΈΑΣ"),
        ("İpek", "ipek"),
        ("Işık", "ışık"),
        ("Weiß", "WEISS"),
    ],
)
def test_a_name_is_one_account_in_any_case(client, name, other):
    sign_up(Client(), name)

    assert "already exists" in sign_up(client, other).text
    assert sign_in(client, other).status_code == 302


def test_accounts_made_under_two_spellings_of_a_name_both_sign_in_after_upgrading():
    for name in ("Élodie", "élodie", "Ömer"):
        User.objects.create_user(name, password=f"{PASSWORD} {name}")
    User.objects.update(folded_username="")
    migration = import_module("bayesquiz.accounts.migrations.0005_fold_usernames")
    migration.fold(apps, SimpleNamespace(connection=connection))

    meant = {"Élodie": "Élodie", "élodie": "élodie", "éLODIE": "élodie", "ömer": "Ömer"}
    for typed, name in meant.items():
        assert sign_in(Client(), typed, f"{PASSWORD} {name}").status_code == 302
    assert sign_in(Client(), "Élodie", f"{PASSWORD} élodie").status_code == 200


def test_a_password_can_be_changed(client):
    sign_up(client)
    new = "a different long phrase"
    response = client.post(
        "/accounts/", {"oldpassword": PASSWORD, "password1": new, "password2": new}, follow=True
    )

    assert "Your password is changed" in response.text
    assert sign_in(Client(), password=new).status_code == 302


def test_guessing_locks_one_account_but_not_the_class(client):
    sign_up(Client())
    sign_up(Client(), "Sam")
    statuses = [sign_in(client, password=f"guess {n}").status_code for n in range(11)]

    assert statuses == [200] * 10 + [429]
    assert sign_in(client, "Sam").status_code == 302


def test_a_classmates_guesses_do_not_lock_out_a_browser_that_has_signed_in_before():
    phone, shared, classmate = Client(), Client(), Client()
    sign_up(phone)
    sign_up(classmate, "Sam")
    sign_in(shared)
    for browser in (phone, shared, classmate):
        browser.post("/accounts/logout/")

    for browser in (classmate, shared):
        statuses = [sign_in(browser, password="a guess").status_code for _ in range(11)]
        assert statuses == [200] * 10 + [429]

    assert sign_in(phone).status_code == 302
    assert sign_in(classmate).status_code == 429


def test_a_new_password_leaves_only_the_browser_that_chose_it_known(client):
    earlier, new = Client(), "a different long phrase"
    sign_up(client)
    sign_in(earlier)
    client.post("/accounts/", {"oldpassword": PASSWORD, "password1": new, "password2": new})
    client.post("/accounts/logout/")
    for _ in range(10):
        sign_in(Client(), password="a guess")

    assert [sign_in(b, password=new).status_code for b in (earlier, client)] == [429, 302]
