import io
import json
import os
from contextlib import nullcontext
from unittest.mock import MagicMock, Mock

import pytest
import segno
from django.core.exceptions import ImproperlyConfigured

from bayesquiz import cli
from bayesquiz.cli import serve
from bayesquiz.common.gateway import guarded
from bayesquiz.config import network
from bayesquiz.config.addresses import proxy_networks, public_origin
from tests.sites import Site

DEPLOYED = """
import json
from django.core.management import call_command
from django.test import RequestFactory
from bayesquiz.operations.starting import prepare
from bayesquiz.wsgi import application

def ask(path, **environ):
    replies = []
    application(RequestFactory().get(path, **environ).environ, lambda *sent: replies.append(sent))
    return int(replies[0][0][:3]), dict(replies[0][1])

call_command("check", deploy=True, fail_level="WARNING")
prepare(None)
proxied = {"HTTP_HOST": "quiz.example.org", "HTTP_X_FORWARDED_PROTO": "https"}
print(json.dumps({
    "proxied": ask("/practice/", **proxied),
    "plain": ask("/learn/?a=1", HTTP_HOST="quiz.example.org"),
    "other host": ask("/learn/", **proxied | {"HTTP_HOST": "other.example.org"}),
    "other proxy": ask("/learn/", REMOTE_ADDR="192.0.2.9", **proxied),
    "health": ask("/healthz", HTTP_HOST="192.0.2.5:8000", REMOTE_ADDR="192.0.2.9"),
}))
"""


def test_one_setting_makes_a_site_fit_for_https(tmp_path):
    site = Site(tmp_path)
    site.env["BAYESQUIZ_PUBLIC_URL"] = "https://Quiz.Example.org/"
    replies = json.loads(site.python(DEPLOYED).splitlines()[-1])

    statuses = {name: status for name, (status, _) in replies.items()}
    assert statuses == {
        "proxied": 200,
        "plain": 301,
        "other host": 400,
        "other proxy": 400,
        "health": 200,
    }
    headers = replies["proxied"][1]
    assert headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    assert headers["Set-Cookie"].strip().startswith("sessionid=")
    assert "Secure" in headers["Set-Cookie"]
    assert replies["plain"][1]["Location"] == "https://quiz.example.org/learn/?a=1"


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Quiz.example.org:443/ ", "https://quiz.example.org"),
        ("http://[2001:DB8::1]:8000", "http://[2001:db8::1]:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_an_address_is_spelt_as_a_browser_spells_it(typed, origin):
    assert public_origin(typed)[0] == origin


@pytest.mark.parametrize(
    "typed",
    ["a.org", "a.org:80", "https://", "https://a.org/quiz", "ftp://a.org", "https://a.org:x",
     "https://me:pw@a.org", "https://[::1", "https://a b.org", "https://*.a.org", "https://a..org"],
)  # fmt: skip
def test_a_malformed_address_is_explained(typed):
    with pytest.raises(ImproperlyConfigured, match="must be like https://quiz"):
        public_origin(typed)


def seen(**environ):
    """What Django would be told, or the status if the request does not reach it."""
    reply, django = Mock(), Mock()
    guarded(django)({"wsgi.url_scheme": "http", "REMOTE_ADDR": "10.0.0.5"} | environ, reply)
    if not django.called:
        return reply.call_args[0][0]
    return django.call_args[0][0]["wsgi.url_scheme"], django.call_args[0][0]["REMOTE_ADDR"]


def test_only_the_proxy_is_believed_and_only_about_what_it_saw(settings):
    visitor = {"HTTP_X_FORWARDED_FOR": "192.0.2.1, 198.51.100.7"}
    assert seen(HTTP_X_FORWARDED_PROTO="https", **visitor) == ("http", "10.0.0.5")
    settings.TRUSTED_PROXY = proxy_networks(["10.0.0.0/24"])
    assert seen(HTTP_X_FORWARDED_PROTO="https", **visitor) == ("https", "198.51.100.7")
    assert seen(HTTP_X_FORWARDED_FOR="unknown") == ("http", "10.0.0.5")
    assert seen(REMOTE_ADDR="10.0.1.5", **visitor) == ("http", "10.0.1.5")


@pytest.fixture
def share(db, monkeypatch, settings):
    """Run `serve --share` on a machine with these interfaces, short of listening."""

    def site(operation):
        settings.PUBLIC_URL = os.environ["BAYESQUIZ_PUBLIC_URL"]
        return nullcontext(Mock(prepare=lambda now: None))

    def unbound(*address):
        listener = MagicMock(getsockname=lambda: address)
        listener.__enter__.return_value = listener
        return listener

    here = nullcontext(Mock(submit=lambda job, url: Mock(result=lambda: job(url))))
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(serve, "_listen", unbound)
    monkeypatch.setattr("bayesquiz.cli.opening.site", site)
    monkeypatch.setattr(serve, "ProcessPoolExecutor", lambda *options: here)
    monkeypatch.setattr(serve, "supervised_worker", nullcontext)
    monkeypatch.setattr(serve, "serve", Mock())

    def share(**interfaces):
        monkeypatch.setattr(network, "_interfaces", lambda: list(interfaces.items()))
        return cli.main(["serve", "--share"])

    return share


def test_sharing_prints_the_address_and_puts_it_on_invitations(share, school, capsys):
    share(lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.20")
    printed, code = capsys.readouterr().out, io.StringIO()
    segno.make_qr("http://192.168.1.20:8000/").terminal(code, compact=True)

    assert serve.serve.call_args.args[0].getsockname() == ("0.0.0.0", 8000)
    assert f"{code.getvalue()}bayesquiz is at http://192.168.1.20:8000/" in printed
    page = school.teacher.client.get(f"/courses/{school.course.pk}/invite/", HTTP_HOST="localhost")
    assert "http://192.168.1.20:8000/join/" in page.text
    assert "only on this computer" not in page.text


def test_sharing_needs_a_network(share, capsys):
    assert share(lo="127.0.0.1") == 1
    assert "on no network" in capsys.readouterr().err


def test_interfaces_are_read_from_the_system():
    assert "127.0.0.1" in [address for _, address in network._interfaces()]
