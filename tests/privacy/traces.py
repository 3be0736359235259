"""Looking for somebody in the database itself, and leaving traces there to look for."""

import re

from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client

from bayesquiz.lab.models import Round

PASSWORD = "a phrase of my own"


def tables_with(*texts):
    """Search every column of every table, and inside sessions, which are stored packed."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows = cursor.fetchall()
            if table == "django_session":
                rows = [session.get_decoded() for session in Session.objects.all()]
            whole = str(rows).lower()
            # A key or a cipher's text may hold any short word by chance.
            readable = re.sub(r"[\w+/-]{60,}", " ", whole)
            if any(text.lower() in (whole if len(text) > 6 else readable) for text in texts):
                found.add(table)
    return found


def give_password(person):
    person.user.set_password(PASSWORD)
    person.user.save()
    person.client.force_login(person.user)


def leave(person):
    give_password(person)
    response = person.post("/your-data/delete/", {"password": PASSWORD})
    assert response.url.startswith("/your-data/?deleted")


def practise(client=None, answer="0.123"):
    """Return the browser, which is a new guest's unless one is given."""
    client = client or Client()
    address = re.search(r"/problems/\d+/", client.get("/practice/").text)[0]
    if answer:
        assert client.post(f"{address}answer/", {"answer": answer}).status_code == 302
    return client


def state_beliefs(client, count):
    round = Round.objects.latest("pk")
    for seen in range(1, count + 1):
        client.post(f"/lab/rounds/{round.pk}/", {"draws_seen": seen, "percent": 40 + seen})
    return round
