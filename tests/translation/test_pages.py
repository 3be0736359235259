"""On a German page, every word is from a German catalogue, or a user's, or a name."""

import re
from datetime import timedelta
from functools import cache
from pathlib import Path

import allauth
import django
import pytest
from babel.messages.mofile import read_mo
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

NAMES = """bayesquiz, quiz, Bayes, Canvas, Moodle, Blackboard, Brightspace, Excel, LMS, LTI, QTI,
    XML, CSV, PDF, API, JSON, TOML, UTC, EST, EDT, URL, ID, xlsx, csv, toml, zip, English"""
TYPED = "Ana, Alder, Ben, Birch, teacher, Statistics, Week one, Campus"
NOT_PROSE = "script, style, code, kbd, samp, pre, textarea, mi, [translate=no], [lang=en]"
SPOKEN = ("aria-label", "title", "placeholder", "alt", "label")
CATALOGUES = [
    *ROOT.glob("*/locale/de/LC_MESSAGES/*.mo"),
    *Path(django.__file__).parent.glob("conf/locale/de/*/*.mo"),
    *Path(django.__file__).parent.glob("contrib/[ah]u*/locale/de/*/*.mo"),
    *Path(allauth.__file__).parent.glob("locale/de/*/*.mo"),
]
# Placeholders, markup and the notation's own names are English in every language.
NOT_WORDS = r"\$\{[^}]*\}|\$\w+|%\(\w+\)\w|\{[^{}]*\}|<(kbd|code)>.*?</\1>|<[^<>]*>"


def words_in(text):
    """A single letter is a symbol."""
    return set(re.findall(r"[a-zß-ÿ]{2,}", text.lower()))


@cache
def german():
    texts = [NAMES, TYPED]
    for path in CATALOGUES:
        with path.open("rb") as file:
            for message in filter(lambda each: each.id, read_mo(file)):
                texts += message.string if message.pluralizable else [message.string]
    return words_in(re.sub(NOT_WORDS, " ", "\n".join(texts)))


def english_in(html):
    page = BeautifulSoup(html, "html.parser")
    is_editing_english = page.select("select[name=language] [value=en][selected]")
    spoken = set(SPOKEN) - {"placeholder"} if is_editing_english else SPOKEN  # its examples
    for tag in page.select(f"{NOT_PROSE}, select:is([name=time_zone], [name=language])"):
        tag.extract()
    texts = [*page.stripped_strings, *(t.get(name, "") for t in page() for name in spoken)]
    texts = [re.sub(r"\S*(://|@|\$)\S+|America/New.York", "", t) for t in texts]
    return {f"{sorted(odd)} in {text}" for text in texts if (odd := words_in(text) - german())}


def commas_for_points(html):
    """Django writes a float with a decimal comma, which a browser cannot read."""
    names = "x y x1 x2 y1 y2 cx cy r width height offset opacity style min max step id"
    return set(re.findall(rf' (?:{"|".join(names.split())})="[^"]*\d,\d[^"]*"', html))


def test_english_and_commas_are_found():
    html = "<p>Ana 4 % richtig<b>Your Test</b><kbd>typed</kbd><rect x='0' title='Press' y=\"1,5\">"

    assert english_in(html) == {"['your'] in Your Test", "['press'] in Press"}
    assert commas_for_points(html) == {' y="1,5"'}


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
                client = Client(headers={"Accept-Language": "de"})
                if person:
                    client.force_login(person.user)
                yield url, awaited(client, client.get(url))
                yield url, client.post(url, {"language": "de"})  # which shows a form's errors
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
def test_no_english_is_left(school, settings, pages):
    for person in (school.ana, school.ben):
        person.client.cookies["language"] = "de"
    settings.SENDS_EMAIL = True
    left, read = {}, 0
    for where, response in pages(school):
        if response.get("Content-Type", "").startswith("text/html"):
            read += response.status_code == 200
            left = (
                dict.fromkeys(english_in(response.text) | commas_for_points(response.text), where)
                | left
            )

    assert read > 30
    assert not left, "".join(sorted(f"\n{where}: {text}" for text, where in left.items()))
