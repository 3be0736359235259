"""Which languages there are, and which one is being spoken. A language is its catalogues."""

import gettext
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH = "en"
CATALOGUES = Path(__file__).parent / "locale"

_spoken: ContextVar[str] = ContextVar("language", default="")
_surrounding: Callable[[], str | None] = lambda: None  # noqa: E731


@cache
def _folders() -> dict[str, str]:
    """Return gettext's name for each language, such as pt_BR, by its tag, pt-br."""
    found = sorted(path.parent.name for path in CATALOGUES.glob("*/LC_MESSAGES"))
    return {ENGLISH: ENGLISH} | {name.lower().replace("_", "-"): name for name in found}


def languages() -> tuple[str, ...]:
    return tuple(_folders())


def nearest_language(tag: str) -> str | None:
    """Return our language for a tag such as "de", "DE-at" or "de_DE", if we have one."""
    tag = tag.strip().lower().replace("_", "-")
    return next((each for each in (tag, tag.partition("-")[0]) if each in _folders()), None)


def follow(surrounding: Callable[[], str | None]) -> None:
    """The site passes a function that knows each request's language."""
    global _surrounding
    _surrounding = surrounding


def language() -> str:
    return _spoken.get() or _surrounding() or ENGLISH


def is_english() -> bool:
    return language() == ENGLISH


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Write and read text in one of `languages` for a while."""
    before = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(before)


@cache
def catalogue(domain: str, language: str) -> gettext.NullTranslations:
    folder = _folders().get(language, ENGLISH)
    return gettext.translation(domain, CATALOGUES, [folder], fallback=folder == ENGLISH)
