"""Check a scenario with parts, as far as can be done before any numbers are drawn."""

from itertools import chain
from string import Template

from problems.curriculum import SKILLS
from problems.messages import define
from problems.notation.expressions import UnreadableError, names
from problems.notation.statements import names_in, read_statement, read_term
from problems.scenario.field_types import MISSING
from problems.scenario.parts_schema import PartsScenario, PartTable, is_yes_or_no
from problems.scenario.render import with_any_figures
from problems.scenario.validate import (
    NOT_A_PARAMETER,
    NOT_STATED,
    Faults,
    common_faults,
    deducible,
    unknown,
    unreachable,
)

MAX_POINTS = 100

_KEYS = {
    "number": ("ask",),
    "yes-no": ("ask",),
    "tree": ("stages",),
    "table": ("rows", "columns"),
    "choice": ("options",),
    "explanation": (),
}
_OPTIONAL_KEYS = {
    "tree": ("shown",),
    "table": ("shown", "total"),
    "choice": ("choose", "keep_order"),
    "explanation": ("guide",),
}

_NOT_A_SKILL = define("parts.not-a-skill", "This must be one of {options}.")
_OTHER_KIND = define("parts.other-kind", "This does not go with a part of kind {kind}.")
_BAD_POINTS = define("parts.bad-points", "Give more than 0 points, and at most {limit}.")
_NO_GIVENS = define("parts.no-givens", "Say what is given, here or for the whole story.")
_UNREADABLE = define("parts.unreadable", "“{line}” cannot be read. {reason}")
_NO_RIGHT_OPTION = define("parts.no-right-option", "Mark an option as right.")
_NO_WRONG_OPTION = define("parts.no-wrong-option", "At least one option must be wrong.")
_TOO_MANY_RIGHT = define("parts.too-many-right", "At most three options can be right.")
_NOT_YES_OR_NO = define(
    "parts.not-yes-or-no", "Write true, false, or something to decide, such as P(A) > P(B)."
)
_NOT_A_CONDITION = define(
    "parts.not-a-condition", "Write a condition that is true or false, such as P(A) > 0.5."
)
_TREE_OR_TABLE = define("parts.tree-or-table", "A story can have a tree or a table, but not both.")
_UNKNOWN_EVENT = define("parts.unknown-event", "No given mentions “{name}”.")


def parts_faults(scenario: PartsScenario) -> Faults:
    yield from common_faults(scenario)
    if scenario.skill and scenario.skill not in SKILLS:
        yield "skill", _NOT_A_SKILL(options=", ".join(SKILLS))
    if scenario.tree and scenario.table:
        yield "tree", _TREE_OR_TABLE()
    if scenario.tree and not scenario.given:
        yield "given", _NO_GIVENS()
    for position, part in enumerate(scenario.parts):
        for key, message in _part_faults(part):
            yield f"parts.{position}.{key}", message
        if scenario.terms_of(position) and not scenario.givens_of(position):
            yield f"parts.{position}.given" if part.instead else "given", _NO_GIVENS()
        if part.total is not None:
            field = f"parts.{position}.total"
            yield from unknown(field, names(part.total), scenario.parameters, NOT_A_PARAMETER)
    yield from _notation_faults(scenario)


def _part_faults(part: PartTable) -> Faults:
    own = (*_KEYS[part.kind], *_OPTIONAL_KEYS.get(part.kind, ()))
    for key in dict.fromkeys(chain(*_KEYS.values(), *_OPTIONAL_KEYS.values())):
        if getattr(part, key) and key not in own:
            yield key, _OTHER_KIND(kind=part.kind)
    yield from ((key, MISSING()) for key in _KEYS[part.kind] if not getattr(part, key))
    if not 0 < part.points <= MAX_POINTS:
        yield "points", _BAD_POINTS(limit=MAX_POINTS)
    yield from unreachable("conclusion", [ending.when for ending in part.conclusion])
    if part.options:
        if not any(option.right for option in part.options):
            yield "options", _NO_RIGHT_OPTION()
        if part.right_options >= len(part.options):
            yield "options", _NO_WRONG_OPTION()
        if part.right_options > 3:
            yield "options", _TOO_MANY_RIGHT()


def _notation_faults(scenario: PartsScenario) -> Faults:
    # A cell that comes filled in can be the only place where a figure is stated.
    has_cells = scenario.tree or any(part.shown for part in scenario.parts)
    stated = scenario.parameters if has_cells else deducible(scenario)
    mentioned: set[str] = set()
    for field, line in scenario.notation.items():
        used, is_given = Template(line).get_identifiers(), "given" in field.split(".")
        yield from unknown(field, used, scenario.parameters, NOT_A_PARAMETER)
        if is_given:
            yield from unknown(field, used, stated, NOT_STATED)
        try:
            read = (read_statement if is_given else read_term)(with_any_figures(line))
        except UnreadableError as error:
            yield field, _UNREADABLE(line=line, reason=error.message)
            continue
        mentioned.update(name.casefold() for name in names_in(read))
        if field.endswith(".right") and not is_yes_or_no(line):
            yield field, _NOT_YES_OR_NO()
        if field.endswith(".when") and not is_yes_or_no(line):
            yield field, _NOT_A_CONDITION()
    for name in scenario.events:
        if name.casefold() not in mentioned:
            yield f"events.{name}", _UNKNOWN_EVENT(name=name)
