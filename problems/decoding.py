"""Bytes to text, for every text file that people give us."""

import logging
import re
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from problems.messages import gettext_noop

ENCODINGS = {
    "windows-1252": gettext_noop("Western European (Windows-1252)"),
    "windows-1250": gettext_noop("Central European (Windows-1250)"),
    "windows-1251": gettext_noop("Cyrillic (Windows-1251)"),
    "windows-1253": gettext_noop("Greek (Windows-1253)"),
    "windows-1254": gettext_noop("Turkish (Windows-1254)"),
    "windows-1255": gettext_noop("Hebrew (Windows-1255)"),
    "windows-1256": gettext_noop("Arabic (Windows-1256)"),
    "windows-1257": gettext_noop("Baltic (Windows-1257)"),
    "windows-1258": gettext_noop("Vietnamese (Windows-1258)"),
    "mac-roman": gettext_noop("Western European (Mac Roman)"),
    "mac-latin2": gettext_noop("Central European (Mac)"),
    "mac-cyrillic": gettext_noop("Cyrillic (Mac)"),
    "cp850": gettext_noop("Western European (MS-DOS 850)"),
    "cp852": gettext_noop("Central European (MS-DOS 852)"),
    "cp866": gettext_noop("Cyrillic (MS-DOS 866)"),
    "iso-8859-2": gettext_noop("Central European (ISO 8859-2)"),
    "koi8-r": gettext_noop("Cyrillic (KOI8-R)"),
    "cp874": gettext_noop("Thai (Windows-874)"),
    "cp932": gettext_noop("Japanese (Shift JIS)"),
    "gb18030": gettext_noop("Simplified Chinese (GB 18030)"),
    "cp950": gettext_noop("Traditional Chinese (Big5)"),
    "cp949": gettext_noop("Korean (Windows-949)"),
}
_USUAL = "windows-1252"
_HOLDS_ANY_BYTE = "mac-roman"  # tried last, so that the library never goes on to guess
_SAMPLE_LINES, _SAMPLE_BYTES, _SAMPLE_WORDS = 3, 1000, 3

# Its one message, that characters were replaced, could now only be about an empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Decoded(NamedTuple):
    text: str
    assumed: str
    """The key of ENCODINGS that was used, or "" if the bytes are Unicode."""


def decoded(data: bytes, encoding: str = "") -> Decoded:
    """Read Unicode as Unicode, and anything else in `encoding`, a key of ENCODINGS, if it fits."""
    tried = ["utf-8", encoding or _USUAL, _HOLDS_ANY_BYTE]
    # Imported here because it is slow to load, and most commands have no need of it.
    found = import_module("bs4").UnicodeDammit(data, user_encodings=tried)
    used = found.original_encoding
    return Decoded(found.unicode_markup or "", used if used in ENCODINGS else "")


def samples(data: bytes) -> dict[str, str]:
    """Return the first few doubtful words in each encoding, for a person to choose between."""
    doubtful = (line for line in data.splitlines() if not line.isascii())
    start = b"\n".join(line[:_SAMPLE_BYTES] for line in islice(doubtful, _SAMPLE_LINES))
    found = {}
    for encoding in ENCODINGS:
        text, assumed = decoded(start, encoding)
        shown = "".join(mark if mark.isprintable() else " " for mark in text)
        words = [word[:20] for word in re.split('[ ,;:|"]', shown) if not word.isascii()]
        found[encoding] = " ".join(words[:_SAMPLE_WORDS]) if assumed == encoding else ""
    return found
