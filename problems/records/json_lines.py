"""Records as JSON text, and results that hold an error in place of raising it."""

import json
from collections.abc import Callable
from typing import Any

from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.model.shorthand import Record, RecordError

MAX_TEXT = 2_000_000

Work = Callable[[Record], Record]


class _DecimalText(str):
    """A JSON number with a point or an exponent, kept as typed: 0.40 is not 0.4."""

    __slots__ = ()  # which keeps a body full of numbers from busying the garbage collector


_DECODER = json.JSONDecoder(parse_float=_DecimalText, parse_constant=str)


def decode(text: str, advice: str = "") -> Any:
    """Return the JSON value or raise RecordError, with the advice if the syntax is at fault."""
    if "\ufffd" in text:
        raise RecordError(_("The text is not valid Unicode. Save it as UTF-8."))
    try:
        # Joining files leaves a byte-order mark at the start of each.
        return _DECODER.decode(text.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        position, cause = error.pos + 1, error.msg
        fault = _("Not valid JSON at character {position:,} ({cause}). {advice}").format(
            position=position, cause=cause, advice=advice
        )
        raise RecordError(fault.rstrip()) from None
    except (RecursionError, ValueError):
        raise RecordError(_("The JSON is nested too deeply or holds too long a number.")) from None


def result_of(work: Work, record: object) -> Record:
    """Return the record's `id`, if it has one, with the work's result or else an `error`."""
    echo: Record = {}
    try:
        if not isinstance(record, dict):
            raise RecordError(_("Expected one JSON object, {…}, for each record."))
        if "id" in record:
            echo["id"] = _echoed(record["id"])
        return echo | work(record)
    except (RecordError, ImpossibleError) as error:
        return echo | {"error": str(error)}


def _echoed(identifier: object) -> object:
    if isinstance(identifier, list | dict | bool):
        raise RecordError(_("“id” must be text or a number."))
    is_short_decimal = isinstance(identifier, _DecimalText) and identifier == str(float(identifier))
    return float(str(identifier)) if is_short_decimal else identifier
