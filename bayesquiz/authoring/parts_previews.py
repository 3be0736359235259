"""What the editor shows of an exercise in parts: its draws, and notes beside the fields."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from bayesquiz.authoring.ambiguities import strict_lint
from bayesquiz.authoring.fields import lines_of
from bayesquiz.authoring.parts_documents import Fields, document_from
from bayesquiz.authoring.parts_form import PartsForm
from bayesquiz.authoring.previews import for_the_form, source_of, with_steps
from bayesquiz.authoring.ranges import Table
from bayesquiz.authoring.varying import figures_of, untold, with_names
from problems.diagrams.gallery import pictures_of
from problems.exercise import PartProblem
from problems.languages import speaking
from problems.messages import Message
from problems.notation import formatting, inline
from problems.notation.expressions import UnreadableError
from problems.notation.statements import names_in, near_twins, read_statement
from problems.questions.base import Question
from problems.scenario.field_types import MISSING
from problems.scenario.loading import language_of, parse_scenario
from problems.scenario.parts_schema import MAX_GIVENS
from problems.scenario.render import with_any_figures
from problems.scenario.schema import ScenarioError
from problems.scenario.spellings import plain_notation

_WRAPPERS = {"lint.fixed-unusable": "reasons", "parts.in-part": "reason"}


class Note(NamedTuple):
    field: str
    tone: str
    """"fault", "query" or "found"."""
    words: str
    line: str = ""
    """The line that it is about, in a field of several."""


def page_of(fields: Fields, sharing: str, seed: int) -> dict[str, Any]:
    """Return the form as it was typed, and the preview with its ranges put to use."""
    named, marked = with_names(fields)
    document = document_from(named)
    events, notes = _events(fields)
    waiting = {f"parameters.{figure.name}": figure.field for figure in marked}
    form = PartsForm(
        fields,
        sharing,
        [name for name in document.get("parameters", {}) if f"parameters.{name}" not in waiting],
        list(dict.fromkeys([*document.get("events", {}), *events]))[:MAX_GIVENS],
    )
    notes += _unset_mathematics(fields)
    mismatches = [*_left_fixed(named, document), *_untold(fields)]
    notes += mismatches
    page = {"form": form, "notes": notes}
    try:
        report = strict_lint(parse_scenario(source_of(document), id="draft"), seed)
    except ScenarioError as error:
        fault = for_the_form(error.message)
        field = waiting.get(".".join(error.field.split(".")[:2])) or form.field_of(error.field)
        cause = _cause(fault)
        if cause != MISSING():
            notes[:0] = _beside(error, field, str(cause), form, fields, notes)
        if cause.code.startswith("model.undetermined"):
            words = _(
                "Is a given missing? If exactly one of several events happens, say so in a "
                "line such as {variable} in {outcomes}."
            ).format(
                variable=pgettext("the name of an event", "shift"),
                outcomes="{" + pgettext("the names of outcomes", "day, evening, night") + "}",
            )
            notes.append(Note("given", "query", words))
        return page | {"place": form.place_of(field), "fault": cause if field else fault}
    with translation.override(form.spoken):
        draws = [[*map(with_steps, first.parts)] for first in report.samples]
        for draw in draws[0]:
            draw["pictures"] = pictures_of(draw["question"])
    notes += [note for part in report.samples[0].parts for note in _outcome(part)]
    warnings = [*(note.words for note in mismatches), *report.warnings]
    return page | {
        "report": report,
        "warnings": warnings,
        "exercises": draws,
        "spoken": form.spoken,
    }


def _cause(fault: Message) -> Message:
    """Beside its field, a fault needs no word of which part it is in, or that it stops the draw."""
    inner = fault.arguments.get(_WRAPPERS.get(fault.code, ""))
    return _cause(inner) if isinstance(inner, Message) else fault


def _line_at(place: str, fields: Fields) -> str:
    field, _dot, index = place.rpartition(".")
    lines = lines_of(fields.get(field, ""))
    return lines[int(index)] if index.isdecimal() and int(index) < len(lines) else ""


def _beside(
    error: ScenarioError, field: str, words: str, form: PartsForm, fields: Fields, known: list[Note]
) -> list[Note]:
    """Put the fault under its field, and point from any other field that has a line in it."""
    line = _line_at(error.field, fields)
    if any((note.field, note.line, note.tone) == (field, line, "fault") for note in known):
        return []
    others = [
        Note(form.field_of(place), "fault", _("This line is involved."), _line_at(place, fields))
        for place in error.others
        if form.field_of(place) != field
    ]
    return [Note(field, "fault", words, "" if line in words or error.others[1:] else line), *others]


def _events(fields: Fields) -> tuple[list[str], list[Note]]:
    """Read each given alone, so that its names and faults show before the rest is written."""
    found: dict[str, str] = {}
    spoken = language_of(fields.dict())
    notes = []
    for field in (name for name in fields if name.endswith("given") and "removed" not in name):
        for line in lines_of(str(fields[field]))[:MAX_GIVENS]:
            try:
                with speaking(spoken):
                    plain = plain_notation(line)
                for name in names_in(read_statement(with_any_figures(plain))):
                    found.setdefault(name, field)
            except UnreadableError as error:
                notes.append(Note(field, "fault", str(error.message), line))
    names = list(found)[: 2 * MAX_GIVENS]
    for first, second in near_twins(names):
        query = _("“{first}” and “{second}” count as different events. Is one misspelt?")
        notes.append(Note(found[second], "query", query.format(first=first, second=second)))
    if names:
        listed = _("Events found: {names}").format(names=", ".join(names))
        notes.append(Note("given", "found", listed))
    return names, notes


def _unset_mathematics(fields: Fields) -> Iterator[Note]:
    for field in fields:
        for piece in inline.pieces(with_any_figures(str(fields[field]))):
            if isinstance(piece, inline.Inline) and not piece.is_notation:
                words = _("This is not notation, so it is shown as plain text.")
                yield Note(field, "query", words, piece.typed)


def _untold(fields: Fields) -> Iterator[Note]:
    for place in () if fields.get("tree") else untold(fields):
        words = _("The story does not seem to give {figure}.").format(figure=place.written)
        yield Note(place.field, "query", words, place.line)


def _left_fixed(named: Fields, document: Table) -> Iterator[Note]:
    """A story's “the other 85” goes wrong without a sound once its “15” varies."""
    if "parameters" not in document:
        return
    loose = [
        figure.written
        for figure in figures_of(named)
        if not figure.is_given
        and any(place.field in ("story", "table") for place in figure.places.values())
    ]
    if loose:
        words = _(
            "These stay as they are, and no given uses them: {figures}. If one follows from a "
            "number that varies, give it a sum under “Numbers that no given uses”."
        )
        yield Note("varying", "query", words.format(figures=", ".join(loose)))


def _key(part: Question) -> str:
    if part.part_kind == "choice" and isinstance(part.problem, PartProblem):
        options = part.problem.exercise.parts[part.position].options
        return "; ".join(option.text for option in options if option.right)
    if part.blanks and not part.choices:
        return "; ".join(formatting.plain(cell.value) for cell in part.blanks.empty_cells)
    return str(part.shown_key)


def _outcome(part: Question) -> Iterator[Note]:
    field = f"parts.{part.position}"
    if not part.needs_marking:
        with translation.override(part.problem.language):
            key = inline.plain(_key(part))
        yield Note(field, "found", _("The answer in draw 1: {key}").format(key=key))
    if not part.has_route and part.part_kind not in ("choice", "explanation"):
        words = _("No route to this answer was found. It is marked, but has no hints.")
        yield Note(field, "query", words)
