"""From the fields of an exercise in parts to a scenario file's tables, and back.

A field is named by its place in the file. Nothing here can fail.
"""

import re
from typing import Any

from django.utils.datastructures import MultiValueDict

from bayesquiz.authoring.fields import (
    FieldReader,
    conclusion_field,
    flowed,
    lines_of,
    present,
    story_fields,
)
from bayesquiz.authoring.ranges import Table
from problems.scenario.parts_schema import MAX_OPTIONS, MAX_PARTS

BLANK_EXERCISE: Table = {"parts": [{}]}
EVENT_WORDS = ("label", "otherwise", "clause")
REMOVED = "removed."
"""Starts the fields of the part that was last removed, which can still be put back."""

_LEAST_OPTIONS = 3
_BETWEEN_STAGES = re.compile(r"(?:[,;]|->|→)(?![^(){}]*[)}])")
_EQUALS_WHAT = re.compile(r"\s*=?\s*\?$|\s*=$")

Fields = MultiValueDict[str, str]


def has_parts(fields_or_document: "Table | Fields") -> bool:
    return "parts" in fields_or_document


def part_count(fields: Fields) -> int:
    return FieldReader(fields).count("parts", 1, MAX_PARTS)


def option_count(fields: Fields, part: str) -> int:
    return FieldReader(fields).count(f"{part}.options", _LEAST_OPTIONS, MAX_OPTIONS)


def filled_options(fields: Fields, part: str) -> list[str]:
    """Return the options that have anything in them. The file leaves out the others."""
    read = FieldReader(fields)
    options = (f"{part}.options.{n}" for n in range(option_count(fields, part)))
    return [o for o in options if any(read.plain(f"{o}.{k}") for k in ("text", "when", "feedback"))]


def _whole_if_it_is(typed: str) -> int | str:
    return int(typed) if typed.isdecimal() and len(typed) < 13 else typed


def _stages(typed: str) -> list[str]:
    return lines_of(_BETWEEN_STAGES.sub("\n", typed))


def _option(read: FieldReader, name: str) -> Table:
    right = read.text(f"{name}.when") or bool(read.plain(f"{name}.right"))
    words = {key: read.text(f"{name}.{key}") for key in ("text", "feedback")}
    return present(words | {"right": right})


def _of_its_kind(read: FieldReader, name: str, kind: str) -> Table:
    match kind:
        case "tree":
            stages = _stages(read.text(f"{name}.stages"))
            return {"stages": stages, "shown": lines_of(read.text(f"{name}.shown"))}
        case "table":
            return {
                **{key: read.text(f"{name}.{key}") for key in ("rows", "columns")},
                "total": _whole_if_it_is(read.text(f"{name}.total")),
                "shown": lines_of(read.text(f"{name}.shown")),
            }
        case "choice":
            return {
                "options": [_option(read, each) for each in filled_options(read.data, name)],
                "choose": _whole_if_it_is(read.plain(f"{name}.choose")),
                "keep_order": bool(read.plain(f"{name}.keep_order")),
            }
        case "explanation":
            return {"guide": read.text(f"{name}.guide")}
    return {"ask": _EQUALS_WHAT.sub("", read.text(f"{name}.ask"))}


def _part(read: FieldReader, name: str) -> Table:
    kind, points = read.plain(f"{name}.kind"), read.plain(f"{name}.points")
    part: Table = {
        "kind": kind,
        "text": read.text(f"{name}.text"),
        "given": lines_of(read.text(f"{name}.given")),
        "instead": bool(read.plain(f"{name}.instead")),
    }
    extra = {"points": _whole_if_it_is(points)} if points not in ("", "1") else {}
    part |= _of_its_kind(read, name, kind)
    part["reason"] = read.text(f"{name}.reason")
    part["conclusion"] = read.conclusion(f"{name}.conclusion")
    return present(part) | extra


def document_from(fields: Fields) -> Table:
    read = FieldReader(fields)
    named = dict.fromkeys(n.split(".")[1] for n in fields if n.startswith("events."))
    events = {
        name: present({key: read.text(f"events.{name}.{key}") for key in EVENT_WORDS})
        for name in named
    }
    document = read.story() | {
        "source": read.plain("source"),
        "tree": _stages(read.text("tree")),
        "skill": read.plain("skill"),
        "given": lines_of(read.text("given")),
        "parameters": {},
        "events": present(events),
        "parts": [_part(read, f"parts.{n}") for n in range(part_count(fields))],
    }
    return present(document | {"parameters": read.parameters()})


def kind_of(part: Table) -> str:
    """A file may leave a part's kind to follow from its keys."""
    by_key = {"ask": "", "stages": "tree", "rows": "table", "options": "choice"}
    implied = (kind for key, kind in (by_key | {"guide": "explanation"}).items() if key in part)
    return part.get("kind") or next(implied, "")


def _part_fields(part: Table) -> Table:
    options, kind = part.get("options", []), kind_of(part).strip().lower()
    fields: Table = {
        "kind": kind if kind in ("tree", "table", "choice", "explanation") else "",
        **{key: flowed(part.get(key, "")) for key in ("text", "guide", "reason")},
        "conclusion": conclusion_field(part.get("conclusion", "")),
        **{key: part.get(key, "") for key in ("ask", "rows", "columns", "total")},
        **{key: part.get(key, "") for key in ("instead", "choose", "keep_order")},
        **{key: "\n".join(part.get(key, [])) for key in ("given", "shown")},
        "points": str(part.get("points", 1)),
        "stages": ", ".join(part.get("stages", [])),
        "options": len(options),
    }
    for n, option in enumerate(options):
        right = option.get("right", False)
        fields[f"options.{n}.{'when' if isinstance(right, str) else 'right'}"] = right
        fields |= {f"options.{n}.{k}": flowed(option.get(k, "")) for k in ("text", "feedback")}
    return fields


def fields_from(document: Table) -> Fields:
    """Return what the form would send. The document loads, or is from `document_from`."""
    fields = story_fields(document) | {
        "source": document.get("source", ""),
        "tree": ", ".join(document.get("tree", [])),
        "skill": document.get("skill", ""),
        "given": "\n".join(document.get("given", [])),
        "parts": len(document["parts"]),
    }
    for name, words in document.get("events", {}).items():
        fields |= {f"events.{name}.{key}": flowed(text) for key, text in words.items()}
    for n, part in enumerate(document["parts"]):
        fields |= {f"parts.{n}.{key}": value for key, value in _part_fields(part).items()}

    def sent(value: Any) -> list[str]:
        return value if isinstance(value, list) else [str(value)]

    return MultiValueDict({name: sent(value) for name, value in present(fields).items()})


def _take(fields: Fields, prefix: str) -> dict[str, str]:
    taken = {n.removeprefix(prefix): str(fields[n]) for n in fields if n.startswith(prefix)}
    for name in taken:
        del fields[prefix + name]
    return taken


def reshape(fields: Fields, request: str) -> None:
    """Add, remove, move or put back a part, or add an option. A position follows the colon."""
    action, _, which = request.partition(":")
    parts = [_take(fields, f"parts.{n}.") for n in range(part_count(fields))]
    at = min(int(which[:2]) if which.isdecimal() else 0, len(parts))
    if action == "add-part" and len(parts) < MAX_PARTS:
        parts.append({})
    elif action == "remove-part" and len(parts) > max(1, at):
        _take(fields, REMOVED)
        for name, value in (parts.pop(at) | {"from": str(at)}).items():
            fields[REMOVED + name] = value
    elif action == "restore-part" and len(parts) < MAX_PARTS:
        parts.insert(at, _take(fields, REMOVED))
    elif action == "move-up" and 0 < at < len(parts):
        parts.insert(at - 1, parts.pop(at))
    fields["parts"] = str(len(parts))
    for n, part in enumerate(parts):
        for name, value in part.items():
            fields[f"parts.{n}.{name}"] = value
    if action == "add-option":
        fields[f"parts.{at}.options"] = str(option_count(fields, f"parts.{at}") + 1)
