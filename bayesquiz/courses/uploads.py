"""A spreadsheet that is previewed before it is used.

The preview carries the file along in its form, so no copy has to wait on the server.
"""

from base64 import b64decode, b64encode
from typing import NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from bayesquiz.spreadsheets import MAX_BYTES, SpreadsheetError, assumed_encoding
from problems import messages
from problems.decoding import ENCODINGS, samples
from problems.messages import define

_CUT_SHORT = define("upload.cut-short", "The file did not arrive whole. Choose it again.")


class EncodingChoice(NamedTuple):
    assumed: str
    label: str
    refused: str
    """The label of an encoding that was asked for and does not fit the file."""
    options: list[tuple[str, str, str]]
    """Each encoding's name and label, and some of the file's words as it spells them."""


def carried(data: bytes) -> str:
    """Return the value of the preview's field `carried`."""
    return b64encode(data).decode()


def sent_file(request: HttpRequest) -> bytes:
    if isinstance(file := request.FILES.get("file"), UploadedFile):
        return bytes(file.read(MAX_BYTES + 1))
    try:
        return b64decode(request.POST.get("carried", ""))
    except ValueError:
        raise SpreadsheetError(_CUT_SHORT()) from None


def chosen_encoding(request: HttpRequest) -> str:
    encoding = request.POST.get("encoding", "")
    return encoding if encoding in ENCODINGS else ""


def encoding_choice(data: bytes, chosen: str) -> EncodingChoice | None:
    """Return what `courses/encoding.html` shows, or None if the file leaves no doubt."""
    if not (assumed := assumed_encoding(data, chosen)):
        return None
    refused = messages.gettext(ENCODINGS[chosen]) if chosen and chosen != assumed else ""
    options = [
        (name, messages.gettext(ENCODINGS[name]), sample) for name, sample in samples(data).items()
    ]
    return EncodingChoice(assumed, messages.gettext(ENCODINGS[assumed]), refused, options)
