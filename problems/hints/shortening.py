"""Spend the steps on what is difficult, and work the rest into the steps that use them."""

from collections.abc import Mapping
from dataclasses import replace

from problems.hints.steps import HintSteps, Need, Step, multiplied
from problems.messages import gettext as _
from problems.notation import lists
from problems.notation.expressions import (
    Expression,
    Name,
    Number,
    Operation,
    as_text,
    names,
    substitute,
)

_DROPPED_PAST = {Need.COPIED: 0, Need.SMALL: 5, Need.REPEATED: 9, Need.PIECE: 10}
"""Steps of each need go, in this order, if the ladder is still longer than this."""


def shortened(full: HintSteps) -> HintSteps:
    kept = dict(full.steps)
    for need, length in _DROPPED_PAST.items():
        if len(kept) > length:
            used = {name for step in kept.values() for name in full.sources(step.id)}
            kept = {
                id: step
                for id, step in kept.items()
                if step.need is not need or (need is Need.REPEATED and id not in used)
            }

    stands_for: dict[str, Expression] = {}
    unsaid: dict[str, Step] = {}
    """The repeated steps whose values no prompt has supplied yet."""
    steps: dict[str, Step] = {}
    for id, step in full.steps.items():
        expression = step.expression and substitute(step.expression, stands_for)
        if expression and _has_lost_piece(full, step, kept):
            expression = _with_powers(expression)
        if id in kept:
            supplied = [unsaid.pop(name) for name in _inputs(full, step, kept) if name in unsaid]
            prompt = _supplying(step.prompt, supplied, stands_for)
            steps[id], stands_for[id] = (
                replace(step, prompt=prompt, expression=expression),
                Name(id),
            )
        elif step.need is Need.REPEATED:
            stands_for[id], unsaid[id] = full.written(full.values[id]), step
        elif expression:
            stands_for[id] = expression

    def cell(amount: Expression | None) -> Expression | None:
        return amount and substitute(amount, stands_for)

    return replace(
        full,
        steps=steps,
        values={id: value for id, value in full.values.items() if id in steps},
        groups=[substitute(group, stands_for) for group in full.groups],
        joints=list(map(cell, full.joints)),
        total=cell(full.total),
        likelihoods=tuple(map(cell, full.likelihoods)),
    )


def _has_lost_piece(full: HintSteps, step: Step, kept: Mapping[str, Step]) -> bool:
    used = names(step.expression) if step.expression else ()
    return any(name not in kept and full.steps[name].need is Need.PIECE for name in used)


def _with_powers(expression: Expression) -> Expression:
    """Gather the equal factors of a product, so that 0.9 × 0.9 × 0.9^2 is 0.9^4."""

    def factors(part: Expression) -> list[Expression]:
        match part:
            case Operation("×", left, right):
                return factors(left) + factors(right)
            case Operation("^", base, Number(times)) if times > 0:
                return [base] * int(times)
        return [part]

    return multiplied(factors(expression))


def _inputs(full: HintSteps, step: Step, kept: Mapping[str, Step]) -> list[str]:
    """Return what a step uses, looking through the steps that are worked into it."""
    found = []
    for name in names(step.expression) if step.expression else ():
        source = full.steps[name]
        is_inside = name not in kept and source.need is not Need.REPEATED
        found += _inputs(full, source, kept) if is_inside else [name]
    return found


def _supplying(prompt: str, supplied: list[Step], values: Mapping[str, Expression]) -> str:
    """Whoever has done a calculation twice is told how the rest come out."""
    if not supplied:
        return prompt
    figures = lists.with_semicolons(
        _("{value} for “{label}”").format(label=step.about, value=as_text(values[step.id]))
        for step in supplied
    )
    return _("The same working gives {figures}. {prompt}").format(figures=figures, prompt=prompt)
