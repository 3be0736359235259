"""Every language has every message of today's source, with the same placeholders."""

import os
import re
import shutil
import tomllib
from io import StringIO
from string import Template

import pytest
from babel.messages.pofile import read_po

from bayesquiz.operations.management.commands.catalogues import PACKAGES, catalogue_file, extract
from problems import bank
from problems.languages import languages

_PLACEHOLDER = re.compile(r"%\(\w+\)\w|%[sd]|\{\w*(?:[:!][^{}]*)?\}|</?\w+")
_FILLED_BY_THE_ENGINE = {"asked", "legend", "sentence", "answer", "before", "after", "money"}

every_catalogue = pytest.mark.parametrize(
    ("domain", "language"), [(domain, each) for domain in PACKAGES for each in languages()[1:]]
)


def messages_in(file):
    text = file.read_text("utf-8").replace("INTEGER; plural=EXPRESSION", "2; plural=(n != 1)")
    found = read_po(StringIO(text), abort_invalid=True)
    assert not found.obsolete
    return {(message.context, message.id): message for message in found if message.id}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    if not shutil.which("xgettext"):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("these tests need GNU gettext (on Debian: apt-get install gettext)")
    files = extract(tmp_path_factory.mktemp("messages"))
    return {domain: messages_in(file) for domain, file in files.items()}


def test_a_message_is_in_the_catalogue_that_its_file_reads(source):
    def domains(start):
        return [
            d for d, found in source.items() if any(str(id).startswith(start) for _, id in found)
        ]

    assert domains("Write one letter.") == ["engine"]
    assert domains("No row of headings was found.") == ["engine"]
    assert domains("Cell {cell} of") == ["django"]  # from the same file as the last


def forms(text):
    return text if isinstance(text, tuple) else (text,)


def placeholders(text, scenario=None):
    """A scenario's settings are left out, as each language has the words that its grammar needs."""
    if not scenario:
        return set(_PLACEHOLDER.findall(text.replace("%%", "")))
    document = tomllib.loads(bank.source(scenario))
    figures = {*document.get("parameters", ()), *_FILLED_BY_THE_ENGINE}
    return set(Template(text).get_identifiers()) & figures - {*document.get("settings", [{}])[0]}


def keeps_placeholders(message, scenario=None):
    """Only a plural's last form must have them all: the first may say “one” for {count}."""
    english = [placeholders(text, scenario) for text in forms(message.id)]
    *first, last = (placeholders(text, scenario) for text in forms(message.string))
    return last == english[-1] and all(each in english for each in first)


@every_catalogue
def test_a_catalogue_is_whole_and_up_to_date(source, domain, language):
    translated = messages_in(catalogue_file(domain, language))

    assert translated.keys() == source[domain].keys(), "run: python manage.py catalogues"
    assert [key for key, m in translated.items() if m.fuzzy or not all(forms(m.string))] == []
    assert [
        message.string
        for message in translated.values()
        if not keeps_placeholders(message, message.context if domain == "bank" else None)
    ] == []
