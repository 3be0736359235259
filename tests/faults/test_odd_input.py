"""Input that one database or the other cannot hold must be a server error on neither."""

import re

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from django.db import transaction

from tests.security.test_permissions import addresses

ODD = ["a\0b", "x" * 1100, "9" * 30]


def forms_on(response):
    """Yield each form's address and its fields as they start, with the blank ones filled in."""
    if response.status_code == 200 and "html" in response["Content-Type"]:
        forms = BeautifulSoup(response.text, "html.parser", parse_only=SoupStrainer("form"))
        for form in forms.select("form"):
            fields = {f["name"]: f.get("value") or "1" for f in form.select("[name]")}
            token = fields.pop("csrfmiddlewaretoken", None)
            yield "post" if token else "get", form.get("action", ""), fields


@pytest.fixture
def faults(school, settings):
    """Yield a way to send a request as the teacher. None may get a server error."""
    settings.SENDS_EMAIL = True
    school.teacher.user.is_owner = True
    school.teacher.user.save()
    client, found = school.teacher.client, []
    cookies, client.raise_request_exception = dict(client.cookies), False

    def send(method, url, data=None):
        with transaction.atomic():
            response = getattr(client, method)(url, data)
            transaction.set_rollback(True)
        client.cookies.update(cookies)
        if response.status_code >= 500:
            found.append((method, url[:80], str(data)[:200], repr(response.exc_info)[:200]))
        return response

    yield send
    assert found == []


@pytest.fixture
def urls(school):
    work = school.assign()
    school.ana.solve(work)
    return addresses(school, work, school.teacher.open(work))


def test_odd_text_and_huge_numbers_in_addresses(faults, urls):
    for route, url in urls.items():
        parts = url.split("/")
        for index in (n for n, part in enumerate(route.split("/")) if re.match("<", part)):
            for odd in ODD[2:] if parts[index].isdecimal() else ODD:
                odd_url = "/".join([*parts[:index], odd.replace("\0", "%00"), *parts[index + 1 :]])
                faults("get", odd_url)
                faults("post", odd_url)


def test_odd_text_in_each_field_of_each_form(faults, urls):
    seen = set()
    for url in urls.values():
        for method, action, fields in forms_on(faults("get", url)):
            # The editor and the calculator store nothing as typed, and have very many fields.
            for name in fields if len(fields) < 20 else ():
                if (target := action.partition("#")[0] or url, name) not in seen:
                    seen.add((target, name))
                    for odd in (ODD[0], "9" * 1100):  # which is both long and a huge number
                        faults(method, target, fields | {name: odd})
    assert len(seen) > 50
