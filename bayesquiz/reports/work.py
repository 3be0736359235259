"""One student's work in a set, as staff are shown it."""

from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from bayesquiz.assignments.models import problems_of
from bayesquiz.assignments.progress import SetProgress
from bayesquiz.assignments.scoring import ItemScore
from bayesquiz.attempts.blanks_view import FilledBlanks, filled
from bayesquiz.attempts.models import Action, Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.attempts.working_view import Line, MarkedWorking, marked_working
from problems.hints.steps import ANSWER, Approach
from problems.questions.statement import Statement
from problems.working.marking import LineVerdict


class Done(NamedTuple):
    submission: Submission
    step: str
    """What the hint step is called, if this was done to one."""
    text: str = ""
    """What was typed or chosen, in words."""
    blanks: FilledBlanks | None = None
    """A tree or a table as it was filled in."""
    working: MarkedWorking | None = None


class Tried(NamedTuple):
    state: AttemptState
    statement: Statement
    is_new_draw: bool
    """Whether the story has other numbers than the last time it was shown."""
    key: FilledBlanks | None
    """A tree or a table with its right figures."""
    done: list[Done]


Problem = list[tuple[ItemScore, list[Tried]]]


def problems_in(progress: SetProgress) -> list[Problem]:
    scores, problems = {score.item: score for score in progress.score.items}, []
    for items in problems_of(scores):
        parts, last_draw = [], None
        for item in items:
            tries = []
            for state in progress.states.get(item.pk, ()):
                draw = state.attempt.first_part_id or state.attempt.pk
                tries.append(tried(state, is_new_draw=draw != last_draw))
                last_draw = draw
            parts.append((scores[item], tries))
        problems.append(parts)
    return problems


def tried(state: AttemptState, *, is_new_draw: bool) -> Tried:
    question, key = state.attempt.question, None
    done = done_in(state, state.submissions)
    with state.attempt.speaking():
        if (blanks := question.blanks) and not question.choices:
            key = filled(blanks, blanks.pack({cell.id: cell.shown_key for cell in blanks.cells}))
        return Tried(state, Statement.of(question), is_new_draw, key, done)


def done_in(state: AttemptState, submissions: list[Submission]) -> list[Done]:
    with state.attempt.speaking():
        return [_done(state, submission) for submission in submissions]


def _done(state: AttemptState, submission: Submission) -> Done:
    if submission.action == Action.ROUTE:
        return Done(submission, "", Approach(submission.text).label)
    step = ""
    if submission.step not in ("", ANSWER):  # an id says nothing to a reader
        named = state.step_named(submission.step)
        step = str(named.prompt) if named else submission.step
    if submission.action != Action.ANSWER:
        return Done(submission, step)
    if (blanks := state.attempt.question.blanks) and not step:
        return Done(submission, step, blanks=filled(blanks, submission.text, submission.cells))
    if working := marked_working(submission, with_marks=state.policy.method_marks):
        working = replace(working, lines=list(map(_for_staff, working.lines)))
    return Done(submission, step, state.as_shown(submission.step, submission.text), None, working)


def _for_staff(line: Line) -> Line:
    follows = line.verdict == LineVerdict.FOLLOWS and not line.is_first_error
    return replace(line, heading=_("Follows from their slip")) if follows else line
