"""Which help would show a key that can still earn marks: another part's, or a box's."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from bayesquiz.attempts.state import AttemptState
from problems.hints.steps import ANSWER
from problems.questions.base import Question
from problems.questions.cells_part import CellsPart
from problems.questions.quantities import is_same


class Lock(NamedTuple):
    """The first step, of those reached, that would give away parts which can still earn marks."""

    step_id: str
    parts: list[AttemptState]


def cells_of_steps(question: Question, step_ids: Collection[str]) -> set[str]:
    """Return the cells of a tree or a table whose values are the answers to these steps."""
    if not (isinstance(question, CellsPart) and question.route):
        return set()
    asked = [step for step in question.route.steps if step.is_asked and step.id in step_ids]
    return {
        cell.id
        for cell in question.blanks.empty_cells
        for step in asked
        if cell.term and cell.value == step.value
        if is_same(question.model, step.quantity, cell.term)
    }


def cells_shown(state: AttemptState) -> set[str]:
    """Return the cells that were revealed, or that a later step's working has shown."""
    question, shown = state.attempt.question, set(state.revealed)
    if isinstance(question, CellsPart) and question.route:
        for step in question.route.steps:
            if step.id in state.settled:
                shown.update(step.inputs)
    return cells_of_steps(question, shown - state.answered)


def at_stake(
    parts: Sequence[AttemptState], positions: Collection[int], now: datetime
) -> list[AttemptState]:
    """Return those at these positions that can earn marks, now or if the set reopens."""
    return [
        part
        for part in parts
        if part.attempt.part in positions
        and not part.is_over(now)
        and not (part.policy.is_closed(now) and part.shows_key(now))
    ]


def shown_by(
    state: AttemptState, step_id: str | None, others: Sequence[AttemptState], now: datetime
) -> frozenset[int]:
    """Return the other parts of whose key this step, or with None the solution, tells anything new.

    Drafts and held answers do not count as known, or a lock would give their verdict.
    """
    told = {
        part.attempt.part: part.counted[-1].text
        for part in (state, *others)
        if part.counted and part.policy.shows_verdicts(now)
    }
    return state.attempt.question.gives_away(step_id, told)


def given_away_by(
    state: AttemptState, step_id: str | None, others: Sequence[AttemptState], now: datetime
) -> list[AttemptState]:
    """Return the parts at stake whose key this step, or with None the solution, would show."""
    return at_stake(others, shown_by(state, step_id, others, now), now) if others else []


def are_known(parts: Sequence[AttemptState], now: datetime) -> bool:
    """Return whether the student has found or been shown the key of each part that has one."""
    return all(
        part.is_solved(now) or part.key_shown or part.given_away or part.attempt.needs_marking
        for part in parts
    )


def lock_on(state: AttemptState, others: Sequence[AttemptState], now: datetime) -> Lock | None:
    """Even a verdict on such a step would be a free try at the other part."""
    if not others or not state.may_have_help:
        return None
    for step_id in state.open_steps() or list(state.hint_steps.steps)[:1]:
        if step_id != ANSWER and (parts := given_away_by(state, step_id, others, now)):
            return Lock(step_id, parts)
    return None


def usable_steps(state: AttemptState, lock: Lock | None) -> list[str]:
    """Return the open steps that come before the lock."""
    steps = state.open_steps()
    return steps[: steps.index(lock.step_id)] if lock and steps else steps
