import json

import pytest
from django.test import Client
from django.utils import timezone

from bayesquiz.api.tokens import make_token
from tests.api.test_public import printed


class Program:
    """A caller with no cookies, and a token if it is given a user."""

    def __init__(self, user=None, address="127.0.0.1"):
        self.secret = user and make_token(user, "A test", timezone.localdate())
        headers = {"Authorization": f"Bearer {self.secret}"} if user else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers, REMOTE_ADDR=address)

    def get(self, path, **query):
        return self.client.get(f"/api/{path}", query)

    def post(self, path, body):
        data = body if isinstance(body, str | bytes) else json.dumps(body)
        return self.client.post(f"/api/{path}", data, content_type="application/json")


@pytest.fixture
def program(db):
    return Program


@pytest.fixture
def api(program):
    return program()


@pytest.fixture(params=["command", "api"])
def send(request, api, capsys, tmp_path):
    def through_command(work, records):
        (tmp_path / "in").write_text("\n".join(map(json.dumps, records)))
        return printed(capsys, work, tmp_path / "in")

    if request.param == "command":
        return through_command
    return lambda work, records: api.post(f"{work}/batch", records).json()
