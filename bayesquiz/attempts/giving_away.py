"""Which help would show a key that can still earn marks: another part's, or a box's."""

from collections.abc import Collection, Sequence
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from bayesquiz.attempts.models import Submission
from bayesquiz.attempts.state import AttemptState
from problems.hints.steps import ANSWER, Approach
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
    return state.attempt.question.gives_away(step_id, _told(state, others, now))


def _told(state: AttemptState, others: Sequence[AttemptState], now: datetime) -> dict[int, str]:
    return {
        part.attempt.part: part.counted[-1].text
        for part in (state, *others)
        if part.counted and part.policy.shows_verdicts(now)
    }


def given_away_by(
    state: AttemptState, step_id: str | None, others: Sequence[AttemptState], now: datetime
) -> list[AttemptState]:
    """Return the parts at stake whose key this step, or with None the solution, would show."""
    return at_stake(others, shown_by(state, step_id, others, now), now) if others else []


def given_away_by_marking(
    state: AttemptState, answer: Submission, others: Sequence[AttemptState], now: datetime
) -> list[AttemptState]:
    """Return the parts at stake whose key the verdicts on this answer's working could test.

    No value that was written bears on it, or holding the verdicts back would be a verdict itself.
    """
    if not (others and answer.marked and state.attempt.is_set_work):
        return []
    with_figures = [
        part
        for part in others
        if part.attempt.question.part_kind != "choice" and not part.attempt.needs_marking
    ]
    return at_stake(with_figures, answer.marked.tells_of | shown_by(state, None, others, now), now)


def is_free_check(state: AttemptState, answer: Submission, now: datetime) -> bool:
    """Return whether telling how its working was marked would check lines in a quiz for no try."""
    is_free = bool(answer.marked) and not (answer.uses_try or state.is_finished(now))
    return state.policy.is_quiz and is_free


def first_error(
    state: AttemptState, others: Sequence[AttemptState], now: datetime
) -> Fraction | None:
    """Return the true value of what first went wrong in the latest answer, if hints may say."""
    answer = state.counted[-1] if state.counted else None
    if not (answer and answer.marked) or given_away_by_marking(state, answer, others, now):
        return None
    if is_free_check(state, answer, now):
        return None
    return None if given_away_by(state, None, others, now) else answer.marked.wrong_value_of


def open_routes(
    state: AttemptState, others: Sequence[AttemptState], now: datetime
) -> list[Approach]:
    """Return the routes by which the help that is already open may be given.

    Boxes have only the one, since what they earn depends on which of its steps were revealed.
    """
    question = state.attempt.question
    if question.blanks or not (state.solution_shown or state.open_steps()):
        return []
    if not (others and state.solution_shown):
        return list(question.approaches)
    told = _told(state, others, now)
    return [
        approach
        for approach in question.approaches
        if state.shows_key(now)
        and not at_stake(others, question.taking(approach).gives_away(None, told), now)
    ]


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
