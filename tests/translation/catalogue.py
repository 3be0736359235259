"""A pseudo-language, made as a translator would make a real one: from the extracted catalogue."""

import re
import shutil
import subprocess
from contextlib import chdir
from io import StringIO
from string import ascii_letters

from django.core.management import call_command
from django.core.management.commands import makemessages
from django.test import override_settings

from tests.sites import ROOT

# Django's and allauth's own Bulgarian has no Latin letters, so any that show were not translated.
LANGUAGE = "bg"
_CYRILLIC = str.maketrans(ascii_letters, "абвгдежзийклмнопрстуфхцчшщАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩ")
_NOT_WORDS = re.compile(r"(\\.|%\(\w+\)\w|%[sd]|\{[^{}]*\}|<[^<>]*>|&\w+;)")


class Extract(makemessages.Command):
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=define:2"]


def extract(folder):
    """Return the catalogue's file, and whatever xgettext complained of."""
    for name in ("bayesquiz", "problems", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    said = StringIO()
    with chdir(folder), override_settings(LOCALE_PATHS=[folder / "locale"]):
        call_command(Extract(), locale=[LANGUAGE], no_wrap=True, verbosity=1, stdout=said)
    complaints = said.getvalue().replace(f"processing locale {LANGUAGE}", "").strip()
    return folder / "locale" / LANGUAGE / "LC_MESSAGES/django.po", complaints


def _in_cyrillic(found):
    parts = _NOT_WORDS.split(found[0])
    parts[::2] = [part.translate(_CYRILLIC) for part in parts[::2]]
    return "".join(parts)


def translate(catalogue):
    """Write every message in Cyrillic letters, and compile the result beside the catalogue."""
    english = subprocess.check_output(["msgen", "--no-wrap", catalogue], encoding="utf-8")
    header, _, entries = english.partition("\n\n")
    entries = re.sub(
        r'(?m)^(msgstr\S* )((?:".*"\n)+)',
        lambda entry: entry[1] + re.sub(r"(?s).+", _in_cyrillic, entry[2]),
        entries,
    )
    command = ["msgfmt", "--use-fuzzy", "-o", catalogue.with_suffix(".mo"), "-"]
    subprocess.run(command, input=f"{header}\n\n{entries}", encoding="utf-8", check=True)
