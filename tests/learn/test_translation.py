"""The lessons, the calculator, the lab and the scripts hold no words that a translator misses."""

import gettext
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.utils.translation import trans_real

import bayesquiz
from bayesquiz.learn.lessons import LESSONS


@pytest.fixture
def shouting(monkeypatch):
    """A language that is English in capitals, with placeholders and markup left alone."""

    def shout(text):
        parts = re.split(r"(%\(\w+\)s|\{[^}]*\}|<[^>]*>|&\w+;)", text)
        return "".join(part if index % 2 else part.upper() for index, part in enumerate(parts))

    def shout_labels(_, context, text):
        return shout(text) if context == "label" else text

    monkeypatch.setattr(gettext.NullTranslations, "gettext", lambda _, text: shout(text))
    monkeypatch.setattr(gettext.NullTranslations, "pgettext", shout_labels)
    catalogue = trans_real.DjangoTranslation
    monkeypatch.setattr(catalogue, "gettext", lambda _, text: shout(text))
    monkeypatch.setattr(catalogue, "ngettext", lambda _, one, many, n: shout((one, many)[n != 1]))


@pytest.mark.parametrize(
    ("address", "parts"),
    [
        *((f"/learn/{slug}/", "h1, .lesson > .story, form, .finding") for slug in LESSONS),
        ("/learn/", "main"),
        ("/lab/", "main"),
        ("/calculator/", ".tabs, form, summary, thead"),
        ("/calculator/?mode=rates", ".tabs, form, summary, thead"),
    ],
)
def test_the_words_of_a_page_follow_the_language(db, client, shouting, address, parts):
    page = BeautifulSoup(client.get(address).text, "html.parser")
    for picture in page.select("figure"):  # it is labelled in its scenario's own words
        picture.decompose()
    for name in page.select("form [lang]"):  # each language is offered in its own words
        name.decompose()
    text = " ".join(part.get_text() for part in page.select(parts))
    assert text.isupper(), re.findall("[a-z]+", text)


def test_the_page_holds_every_phrase_that_a_script_asks_for(db, client):
    page = BeautifulSoup(client.get("/learn/").text, "html.parser")
    scripts = "".join(path.read_text() for path in Path(bayesquiz.__file__).parent.rglob("*.js"))
    wanted = {f"data-phrase-{name}" for name in re.findall(r'phrase\("([\w-]+)"', scripts)}
    assert wanted
    assert wanted <= page.select_one("meta[name=phrases]").attrs.keys()
