import json
import re
import subprocess
import sys
from html import unescape

import jwt
import pytest
from django.test import Client

from bayesquiz.lti.addresses import origin
from bayesquiz.lti.models import Platform
from tests.lti.campus import field, refusal
from tests.school import Person, words

PAGE = "/lti/platforms/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


@pytest.fixture
def owner(school):
    return Person("owner", is_owner=True)


@pytest.fixture
def moodle(lms):
    """The platform, also answering dynamic registration."""
    lms.about = {
        "issuer": lms.url,
        "registration_endpoint": f"{lms.url}/register",
        "authorization_endpoint": f"{lms.url}/auth",
        "token_endpoint": f"{lms.url}/token",
        "jwks_uri": f"{lms.url}/keys",
    }
    replies = {"/about": lms.about, "/register": {"client_id": "new", TOOL: {"deployment_id": 4}}}
    lms.trouble = lambda request: (200, replies[request.path], {})
    return lms


def paste(owner, lms, about):
    page = owner.post(PAGE, {"action": "invite", "address": f"{lms.url}/my/"})
    link = re.search(r"/lti/register/[^<]+", page.text)[0]
    query = {"openid_configuration": about, "registration_token": "Pass"}
    return lambda: Client().get(link, query)


def test_a_key_is_published_from_the_first_request_and_only_its_public_half(db, client):
    [key] = client.get("/lti/jwks/").json()["keys"]

    assert key.keys() == {"kty", "kid", "alg", "use", "n", "e"}
    assert jwt.PyJWK(key).key.key_size == 2048
    assert client.get("/lti/jwks/").json() == {"keys": [key]}


def test_a_new_key_signs_at_once_and_the_old_one_lasts_one_more_rotation(campus, owner, lms):
    [first] = owner.get("/lti/jwks/").json()["keys"]
    owner.post(PAGE, {"action": "rotate"})
    second, kept = owner.get("/lti/jwks/").json()["keys"]
    reply = field(campus.tess.choose(campus.picker, set=campus.school.assign().pk), "JWT")

    assert kept == first
    assert jwt.decode(reply, jwt.PyJWK(second), audience=lms.url)
    owner.post(PAGE, {"action": "rotate"})
    assert first not in owner.get("/lti/jwks/").json()["keys"]


def test_the_page_gives_canvas_its_json_at_the_public_address(owner, settings):
    settings.PUBLIC_URL = "https://bayes.example.org"
    text = re.search(r'<textarea id="canvas"[^>]*>([^<]*)', owner.get(PAGE).text)[1]
    config = json.loads(unescape(text))

    assert config["oidc_initiation_url"] == "https://bayes.example.org/lti/login/"
    assert config["public_jwk_url"] == "https://bayes.example.org/lti/jwks/"
    assert config["extensions"][0]["domain"] == "bayes.example.org"


def test_a_platform_is_added_by_hand_once_and_removed_only_while_unused(campus, owner, lms):
    details = lms.details | {"action": "add"}
    assert "already exists" in words(owner.post(PAGE, details))
    details["client_id"] = "another"
    assert "starting with https://" in words(owner.post(PAGE, details | {"token_url": "token"}))
    assert owner.post(PAGE, details).status_code == 302

    for platform in Platform.objects.all():
        owner.post(f"{PAGE}{platform.pk}/", {"remove": ""})
    assert Platform.objects.get().client_id == lms.client_id


def test_moodle_registers_itself_with_a_link_that_works_once(owner, moodle):
    follow = paste(owner, moodle, f"{moodle.url}/about")
    assert "is now connected" in words(follow())

    application, added = moodle.requests[-1], Platform.objects.get(client_id="new")
    assert application.headers["Authorization"] == "Bearer Pass"
    assert application.json["redirect_uris"] == ["http://testserver/lti/launch/"]
    assert (added.deployments, added.keys_url) == ("4", f"{moodle.url}/keys")
    assert "has been used" in refusal(follow(), 404)
    assert "is now connected" in words(paste(owner, moodle, f"{moodle.url}/about")())  # an update
    assert Platform.objects.get(client_id="new") == added


def test_a_registration_link_reaches_only_the_lms_it_was_made_for(owner, moodle, elsewhere):
    assert "and no other" in refusal(paste(owner, moodle, f"{elsewhere.url}/about")(), 400)
    follow = paste(owner, moodle, f"{moodle.url}/about")
    moodle.about["registration_endpoint"] = elsewhere.url
    refusal(follow(), 400)
    moodle.about["issuer"] = elsewhere.url
    assert "another site as its issuer" in refusal(follow(), 400)

    assert (elsewhere.requests, Platform.objects.count()) == ([], 1)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTPS://Lms.Example.org:443/a?b", "https://lms.example.org"),
        ("https://lms.example.org:8443", "https://lms.example.org:8443"),
        ("http://localhost:80/", "http://localhost"),
        ("http://lms.example.org/", ""),
        ("http://127.0.0.1.example.org/", ""),
        ("https://lms.example.org@other.example.org/", ""),
        ("https://lms.example.org\\.other.example.org/", ""),
        ("https://lms.example.org; script-src *", ""),
        ("javascript:alert(1)", ""),
    ],
)
def test_an_address_is_read_strictly(url, expected):
    assert origin(url) == expected


def test_starting_the_site_loads_no_lti_library():
    script = (
        "import sys, bayesquiz.wsgi, bayesquiz.urls;"
        "print({'jwt', 'bayesquiz.lti.transport'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
