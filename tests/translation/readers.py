"""Reading the site in another language."""

from bs4 import BeautifulSoup
from django.utils import translation

from problems import bank
from problems.languages import ENGLISH, languages, speaking

OTHERS = [language for language in languages() if language != ENGLISH]


def said(language, english):
    """Return one of the site's messages, which the language must have translated."""
    with translation.override(language):
        words = translation.gettext(english)
    assert words != english
    return words


def title_in(language, scenario):
    with speaking(language):
        return bank.scenarios()[scenario].title


def switch(person, language):
    return person.client.post("/language/", {"language": language, "place": "/"})


def parsed(response):
    return BeautifulSoup(response.text, "html.parser")


def language_of(response):
    return parsed(response).html["lang"][:2]
