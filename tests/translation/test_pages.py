"""Under a pseudo-language, the only English on a page is a scenario's, a user's or a name."""

import os
import re
import shutil
import tomllib
from datetime import timedelta
from functools import cache

import pytest
from bs4 import BeautifulSoup
from django.db import transaction
from django.test import Client

from bayesquiz.accounts.models import User
from bayesquiz.courses.models import Course
from problems import bank
from tests.school import DUE, WRONG
from tests.security.test_permissions import addresses
from tests.sites import ROOT
from tests.tasks import awaited
from tests.translation import catalogue

NAMES = """bayesquiz, quiz, Bayes, Canvas, Moodle, Blackboard, Brightspace, Excel, LMS, LTI, QTI,
    XML, CSV, PDF, API, JSON, TOML, UTC, EST, EDT, URL, ID, xlsx, csv, toml, zip"""
TYPED = "Ana, Alder, Ben, Birch, teacher, Statistics, Week one, Campus"
# Scenarios are in English, and so is what the engine fills into their stories.
FILLED_IN = "that, one, two, three, four, five, six, seven, eight, nine, ten"
NOTATION = "not"  # as in P(not H)
NOT_PROSE = "script, style, code, kbd, samp, pre, textarea, mi, [translate=no], [lang=en]"
SPOKEN = ("aria-label", "title", "placeholder", "alt", "label")


def phrases(text):
    """Return each run of Latin words. A single letter is a symbol."""
    runs = re.findall(r"[a-z]+(?:\s+[a-z]+)*", text.lower())
    return [words for run in runs if (words := tuple(w for w in run.split() if len(w) > 1))]


def strings(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings(part)
    elif isinstance(value, str):
        yield value


@cache
def allowed():
    files = [tomllib.loads(file.read_text("utf-8")) for file in ROOT.glob("problems/bank/*/*.toml")]
    own = [re.sub(r"\$(\{[^}]*\}|\w+)", "|", text) for text in strings(files)]
    return {
        phrase for text in (NAMES, TYPED, FILLED_IN, NOTATION, *own) for phrase in phrases(text)
    }


def is_allowed(words):
    """Whole phrases only, since the bank has most ordinary words somewhere."""
    return not words or any(
        words[:n] in allowed() and is_allowed(words[n:]) for n in range(len(words), 0, -1)
    )


def english_in(html):
    page = BeautifulSoup(html, "html.parser")
    for tag in page.select(f"{NOT_PROSE}, select[name=time_zone]"):
        if tag.name != "html":
            tag.extract()
    texts = [*page.stripped_strings, *(t.get(name, "") for t in page() for name in SPOKEN)]
    texts = [re.sub(r"\S*(://|@)\S+|America/New.York", "", t) for t in texts]
    return {text for text in texts if not all(map(is_allowed, phrases(text)))}


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    if not shutil.which("xgettext"):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("these tests need GNU gettext (on Debian: apt-get install gettext)")
    file, complaints = catalogue.extract(tmp_path_factory.mktemp("source"))
    catalogue.translate(file)
    return file, complaints


@pytest.fixture
def pseudo_language(extracted, settings):
    settings.LOCALE_PATHS, settings.LANGUAGE_CODE = [extracted[0].parents[2]], catalogue.LANGUAGE


def test_xgettext_extracts_the_text_without_complaint(extracted):
    file, complaints = extracted

    assert complaints == ""
    sources = set(re.findall(r"(?m)^#: (\w+)/", file.read_text("utf-8")))
    assert sources == {"bayesquiz", "problems", "templates"}


def test_english_is_told_from_a_scenarios_own_text():
    html = "<p>Ана 4% the test is positive<b>Your test</b><kbd>typed</kbd><i title='Press here'>"

    assert english_in(html) == {"Your test", "Press here"}


def every_page(school):
    work = school.assign(keys="on-request")
    school.extend(work, DUE + timedelta(days=1), school.ana)
    attempt = school.ana.open(work)
    school.ana.answer(attempt, WRONG)
    Course.objects.update(join_code="23456789")
    school.course.refresh_from_db()
    User.objects.filter(pk=school.teacher.user.pk).update(is_owner=True)
    for url in addresses(school, work, attempt).values():
        if url.startswith("/api/"):  # for programs, and documented in English
            continue
        for person in (school.teacher, school.ana, None):
            with transaction.atomic():
                client = Client()
                if person:
                    client.force_login(person.user)
                yield url, awaited(client, client.get(url))
                yield url, client.post(url)  # which shows a form's errors
                transaction.set_rollback(True)
    for link in set(re.findall(r'href="(/learn/[\w-]+/)"', school.ana.get("/learn/").text)):
        yield link, school.ana.get(link)


def every_kind_of_problem(school):
    # Parts come last, since they take up several of a set's numbers.
    scenarios = sorted(bank.scenarios().values(), key=lambda scenario: scenario.kind == "parts")
    kinds = {scenario.kind: scenario.id for scenario in scenarios}
    work = school.assign(scenarios=list(kinds.values()), keys="on-request")
    for number, name in enumerate(kinds.values(), 1):
        attempt = school.ana.open(work, number)
        for text in ("?", "7", WRONG):
            yield name, school.ana.act(attempt, "answer", answer=text)
        yield name, school.ana.act(attempt, "hint", step="asked")
        yield name, school.ana.act(attempt, "solution")
        yield name, school.ana.get(f"/problems/{attempt.pk}/")
        attempt = school.ben.open(work, number)
        yield name, school.ben.act(attempt, "answer", answer=attempt.question.key)


@pytest.mark.parametrize("pages", [every_page, every_kind_of_problem])
def test_no_english_is_left(pseudo_language, school, settings, pages):
    settings.SENDS_EMAIL = True
    left, read = {}, 0
    for where, response in pages(school):
        if response.get("Content-Type", "").startswith("text/html"):
            read += response.status_code == 200
            left = dict.fromkeys(english_in(response.text), where) | left

    assert read > 30
    assert not left, "".join(sorted(f"\n{where}: {text}" for text, where in left.items()))
