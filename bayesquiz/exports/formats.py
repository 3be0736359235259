"""The kinds of file that can be written. Nothing here needs Django."""

from collections.abc import Callable, Iterable
from typing import IO, NamedTuple

from bayesquiz.exports import moodle, qti
from bayesquiz.exports.pools import Pool


class Format(NamedTuple):
    platform: str
    ending: str
    media_type: str
    write: Callable[[IO[bytes], str, Iterable[Pool]], None]


FORMATS = {
    "moodle": Format("Moodle", "moodle.xml", "application/xml", moodle.write),
    "qti": Format("Canvas", "qti.zip", "application/zip", qti.write),
}
