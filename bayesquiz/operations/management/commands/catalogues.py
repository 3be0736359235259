"""For translators: bring the catalogues up to date with the source (docs/languages.md)."""

import ast
import subprocess
import tomllib
from argparse import ArgumentParser
from contextlib import chdir
from functools import partial
from pathlib import Path
from shutil import copytree, ignore_patterns
from tempfile import TemporaryDirectory
from typing import Any

from babel.messages import Catalog
from babel.messages.pofile import write_po
from django.core.management import BaseCommand, call_command
from django.test import override_settings
from django.utils.translation import to_locale

from problems.bank.translation import translated
from problems.languages import CATALOGUES, ENGLISH, languages

ROOT = CATALOGUES.parents[1]
PACKAGES = {"django": "bayesquiz", "engine": "problems", "bank": "problems"}
_ENGINE_KEYWORDS = {
    "define": "2",
    "gettext": "1",
    "gettext_noop": "1",
    "ngettext": "1,2",
    "pgettext": "1c,2",
}
"""Which arguments of each function in `problems.messages` are the message."""


def catalogue_file(domain: str, language: str) -> Path:
    return ROOT / PACKAGES[domain] / "locale" / to_locale(language) / "LC_MESSAGES" / f"{domain}.po"


def extract(folder: Path) -> dict[str, Path]:
    """Write each domain's messages into the folder, untranslated."""
    return {"django": _site(folder), "engine": _engine(folder), "bank": _bank(folder)}


def _imported(path: Path, module: str) -> dict[str, str]:
    """Return what the file imports from the module, by the name that it is called there."""
    imports = (n for n in ast.parse(path.read_bytes()).body if isinstance(n, ast.ImportFrom))
    return {a.asname or a.name: a.name for n in imports if n.module == module for a in n.names}


def _site(folder: Path) -> Path:
    """Django's extractor works in place, so it gets a copy."""
    for name in ("bayesquiz", "templates"):
        copytree(ROOT / name, folder / name, ignore=ignore_patterns("locale", "__pycache__"))
    for path in list(folder.glob("bayesquiz/**/*.py")):
        speaks_through_engine = "gettext" in _imported(path, "problems.messages").values()
        if speaks_through_engine and not _imported(path, "django.utils.translation"):
            path.unlink()
    with chdir(folder), override_settings(LOCALE_PATHS=[folder / "locale"]):
        call_command("makemessages", locale=[ENGLISH], keep_pot=True, verbosity=0)
    return folder / "locale" / "django.pot"


def _engine(folder: Path) -> Path:
    """The site's files use the engine's catalogue too, where they must work without Django."""
    file = folder / "engine.pot"

    def collect(names: dict[str, str], paths: list[Path], *options: str) -> None:
        keywords = (
            f"--keyword={called}:{_ENGINE_KEYWORDS[name]}" for called, name in names.items()
        )
        sources = sorted(path.relative_to(ROOT) for path in paths)
        reading = ("--from-code=UTF-8", "--add-comments=Translators")
        _run("xgettext", *reading, *options, *keywords, "-o", file, *sources)

    collect({name: name for name in _ENGINE_KEYWORDS}, list(ROOT.glob("problems/**/*.py")))
    for path in sorted(ROOT.glob("bayesquiz/**/*.py")):
        imported = _imported(path, "problems.messages").items()
        if names := {called: name for called, name in imported if name in _ENGINE_KEYWORDS}:
            collect(names, [path], "--join-existing", "--keyword=")  # and no other keywords
    return file


def _bank(folder: Path) -> Path:
    def collect(path: Path, field: str, text: str) -> str:
        place = (path.relative_to(ROOT).as_posix(), None)
        found.add(text, context=path.stem, locations=[place], auto_comments=[field])  # type: ignore[list-item]
        return text

    found, file = Catalog(msgid_bugs_address="none"), folder / "bank.pot"
    for path in sorted(ROOT.glob("problems/bank/*/*.toml")):
        translated(tomllib.loads(path.read_text("utf-8")), partial(collect, path))
    for message in found:
        message.flags.clear()  # Babel takes "5% of" for a format.
    with file.open("wb") as stream:
        write_po(stream, found)
    return file


def _run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


class Command(BaseCommand):
    help = "Add new messages to the catalogues, remove those that have gone, and compile them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("language", nargs="*", help="all, unless named; a new one is started")

    def handle(self, *args: Any, **options: Any) -> None:
        with TemporaryDirectory() as folder:
            for domain, template in extract(Path(folder)).items():
                for language in options["language"] or languages()[1:]:
                    file = catalogue_file(domain, language)
                    if not file.exists():
                        file.parent.mkdir(parents=True, exist_ok=True)
                        locale = f"--locale={to_locale(language)}.UTF-8"
                        _run("msginit", "--no-translator", locale, "-i", template, "-o", file)
                    _run("msgmerge", "--quiet", "--previous", "-o", file, file, template)
                    tidy = ("--no-obsolete", "--no-wrap", "--add-location=file")
                    _run("msgattrib", *tidy, "-o", file, file)
                    _run("msgfmt", "-o", file.with_suffix(".mo"), file)
