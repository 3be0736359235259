"""Where an attempt stands, worked out by replaying its submissions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from bayesquiz.attempts.models import (
    STANDING,
    Action,
    Attempt,
    Draft,
    Outcome,
    Policy,
    Submission,
    Support,
)
from bayesquiz.common import rows
from problems.grading.verdicts import Verdict
from problems.hints.steps import ANSWER, Choice, HintSteps, Slip, Step, choice_named
from problems.languages import speaking
from problems.notation.parse import AnswerFormat
from problems.numerals import has_decimal_comma

_MARK_IN_A_NUMBER = re.compile(r"(?<=\d)[.,](?=\d)")


class Mark(NamedTuple):
    """An answer to the problem that counts."""

    at: datetime
    verdict: str
    aided: bool
    share: Fraction | None = None
    """Of the points, for an answer that is partly right or that a teacher has marked."""


class AttemptState:
    """This knows everything, held verdicts included. Pages get an `AttemptView` made from it."""

    def __init__(
        self, attempt: Attempt, submissions: Iterable[Submission], policy: Policy | None = None
    ) -> None:
        """Give a policy to see where the attempt would stand under it."""
        self.attempt, self.policy = attempt, policy or attempt.policy
        self.submissions = list(submissions)
        self._replay()

    @classmethod
    def load(cls, attempt: Attempt) -> "AttemptState":
        if attempt.outcome == Outcome.NEW:
            return cls(attempt, [])
        own = rows.select(Submission, "WHERE attempt_id = %s ORDER BY id", attempt.pk)
        return cls(attempt, own)

    def add(self, submission: Submission) -> None:
        self.submissions.append(submission)
        self._replay()

    def _replay(self) -> None:
        self.tries_used = 0
        self.hinted = self.policy.support == Support.STEPS
        self.example_shown = self.policy.support == Support.EXAMPLE
        self._took_help = False  # help that came unasked counts only once a step of it is used
        self.key_shown = self.solution_shown = self.withdrawn = self.forfeited = False
        self.given_away = False
        self.guess: Fraction | None = None
        self.first_try: bool | None = None
        """Whether the first try was right and unaided. Taking help before it makes this False."""
        self.tried_at: datetime | None = None
        self._solved_as: Outcome | None = None
        self._opened: set[str] = set()
        self._first_error: Fraction | None = None
        self.revealed: set[str] = set()
        self.was_shown_figures = False
        self.worked_a_step = False
        """Whether the student has found a step's figure themselves."""
        self.answered: set[str] = set()
        self.marks: list[Mark] = []
        self.method_marks: list[Mark] = []
        """What each answer that counts earns for its method, if the policy gives such marks."""
        self.teachers_mark: Submission | None = None
        """The mark that stands for the latest explanation."""
        self.counted: list[Submission] = []
        self.late: list[Submission] = []
        """The answers that do not count only because they missed the deadline."""
        for number, done in enumerate(self.submissions, 1):
            if not (done.deadline and any(s.overtakes(done) for s in self.submissions[number:])):
                self._play(done)

    def _play(self, submission: Submission) -> None:
        step = submission.step
        if submission.action == Action.ANSWER and step == ANSWER:
            self._play_answer(submission)
            return
        match submission.action:
            case Action.GUESS:
                self.guess = Fraction(submission.value)
                return
            case Action.ROUTE:
                return
            case Action.FORFEIT:
                self.forfeited = True
                return
            case Action.GIVEN_AWAY:
                self.given_away = True
                return
            case Action.MARK:
                if self.policy.by_staff and not self.marks:  # read and marked on the paper itself
                    self.marks.append(Mark(submission.at, Verdict.UNMARKED, aided=False))
                if self.marks:
                    self.teachers_mark = submission
                    self.marks[-1] = self.marks[-1]._replace(share=Fraction(submission.share))
                return
            case Action.WITHDRAW:
                self.withdrawn, self.marks, self.method_marks = True, [], []
            case Action.EXAMPLE:
                self.example_shown = True
            case Action.HINT:
                self.hinted = True
                if submission.text:
                    self._first_error = Fraction(submission.text)
                self._opened.add(step)
            case Action.REVEAL:
                self.revealed.add(step)
                self.was_shown_figures |= bool(submission.value)
                self.key_shown |= step == ANSWER
            case Action.SOLUTION:
                self.key_shown = self.solution_shown = True
            case Action.ANSWER if submission.verdict == Verdict.CORRECT:
                self.answered.add(step)
                self.worked_a_step |= bool(submission.value)
        self._took_help |= submission.action not in (Action.SOLUTION, Action.WITHDRAW)
        self._note_first_try(submission)

    def _play_answer(self, answer: Submission) -> None:
        if answer.verdict == Verdict.UNREADABLE:
            return
        if answer.too_late:
            if not answer.missed_deadline or self.is_over(answer.at):
                return
            if self.policy.is_late(answer.at):
                self.late.append(answer)
                return
        uses_try = answer.uses_try or answer.too_late  # no verdict came back, so none was free
        self.tries_used += uses_try
        self.counted.append(answer)
        share = Fraction(answer.share) if answer.share else None
        self.marks.append(Mark(answer.at, answer.verdict, self._took_help, share))
        if self.policy.method_marks and 0 < (credit := Fraction(answer.credit or 0)) < 1:
            self.method_marks.append(Mark(answer.at, answer.verdict, self._took_help, credit))
        if answer.verdict == Verdict.UNMARKED:
            self.teachers_mark = None
            return
        if answer.verdict == Verdict.CORRECT and not self._solved_as:
            self._solved_as = Outcome.HINTED if self._took_help else Outcome.UNAIDED
            self.answered.add(ANSWER)
        if uses_try or answer.verdict != Verdict.CLOSE:
            self._note_first_try(answer)

    def _note_first_try(self, submission: Submission) -> None:
        if self.first_try is None and not self.attempt.needs_marking:
            self.first_try, self.tried_at = self._solved_as == Outcome.UNAIDED, submission.at

    @property
    def explanation(self) -> Submission | None:
        """The explanation that counts, if this part asks for one and it has been given."""
        written = self.counted and self.counted[-1].verdict == Verdict.UNMARKED
        return self.counted[-1] if written else None

    @property
    def followed(self) -> bool:
        """Whether it was solved only from the student's own wrong answer to another part."""
        right = [answer for answer in self.counted if answer.verdict == Verdict.CORRECT]
        return bool(right) and all(answer.follows for answer in right)

    @property
    def _ended(self) -> bool:
        return self.key_shown or self.forfeited or self.given_away or self.tries_left == 0

    @property
    def tries_left(self) -> int | None:
        return None if self.policy.tries is None else max(0, self.policy.tries - self.tries_used)

    def is_solved(self, now: datetime) -> bool:
        """Return whether the student has been told of a correct answer."""
        return self._solved_as is not None and self.policy.shows_verdicts(now)

    def is_over(self, now: datetime) -> bool:
        """Return whether more time would be of no use."""
        explained = self.explanation is not None and self.tries_used > 0
        return self._ended or self.policy.by_staff or explained or self.is_solved(now)

    def is_finished(self, now: datetime) -> bool:
        """Return whether an answer that arrived now would not count."""
        return self.policy.paused or self.policy.is_closed(now) or self.is_over(now)

    def shows_key(self, now: datetime) -> bool:
        """Return whether the student may ask for the key."""
        will_reopen = self.policy.paused and not (self.policy.is_closed(now) or self.is_over(now))
        return self.policy.shows_key(now) and not will_reopen

    @property
    def outcome(self) -> Outcome:
        if self.withdrawn:
            return Outcome.WITHDRAWN
        if self._solved_as:
            return self._solved_as
        if self.explanation and not self.attempt.is_set_work:
            return Outcome.WRITTEN
        if self.teachers_mark:
            return Outcome.MARKED
        if self.explanation:
            return Outcome.AWAITING
        if self._ended:
            return Outcome.UNSOLVED
        return Outcome.OPEN if self.submissions else Outcome.NEW

    @property
    def summary(self) -> dict[str, object]:
        """Return the values of Attempt's summary columns."""
        mistakes = (answer.mistake for answer in self.counted)
        return {
            "outcome": self.outcome,
            "first_try": self.first_try,
            "tried_at": self.tried_at,
            "mistake": next(filter(None, mistakes), ""),
        }

    @property
    def bears_on_score(self) -> bool:
        """Whether its set must be scored again. Most wrong answers change nothing."""
        return self.attempt.is_set_work and any(
            answer.verdict not in (Verdict.INCORRECT, Verdict.UNREADABLE)
            or answer.deadline
            or Fraction(answer.credit or 0)
            for answer in self.answers(ANSWER)
        )

    @property
    def may_have_help(self) -> bool:
        if self.policy.support == Support.NONE:
            return False
        is_time = self.policy.support != Support.AFTER_A_TRY or self.tries_used > 0
        return is_time and self.attempt.question.has_route

    @property
    def may_guess(self) -> bool:
        untouched_practice = not (self.submissions or self.attempt.is_set_work)
        if not untouched_practice or self.attempt.first_part_id:
            return False
        question = self.attempt.question
        return question.part_kind == "number" and question.answer_format is AnswerFormat.PROBABILITY

    def answers(self, step_id: str) -> list[Submission]:
        return [s for s in self.submissions if s.step == step_id and s.action == Action.ANSWER]

    @cached_property
    def draft(self) -> Draft | None:
        return next(iter(rows.select(Draft, "WHERE attempt_id = %s", self.attempt.pk)), None)

    @cached_property
    def hint_steps(self) -> HintSteps:
        with self.attempt.speaking():
            return self.attempt.question.hint_steps()

    def step_named(self, step_id: str) -> Step | None:
        """Return a step of this route, or of one that the student has switched from."""
        if step := self.hint_steps.steps.get(step_id):
            return step
        question = self.attempt.question
        routes = (question.taking(approach).hint_steps() for approach in question.approaches)
        return next((route.steps[step_id] for route in routes if step_id in route.steps), None)

    def _choice(self, step_id: str, text: str) -> Choice | None:
        """Return the choice that an answer names, by its id or its words."""
        asked = self.attempt.question if step_id == ANSWER else self.step_named(step_id)
        return choice_named(asked.choices, text) if asked and asked.choices else None

    def as_stored(self, step_id: str, text: str) -> str:
        """Return a choice's id, or else the text itself."""
        choice = self._choice(step_id, text)
        return choice.id if choice else text

    def as_shown(self, step_id: str, text: str) -> str:
        """Return a choice's words, what was put in each box, or else the text itself."""
        if step_id == ANSWER and (blanks := self.attempt.question.blanks):
            return blanks.readable(text)
        return str(self._choice(step_id, text) or text)

    @property
    def settled(self) -> set[str]:
        """The steps whose answers the student has found or been shown."""
        return self.answered | self.revealed

    def open_steps(self) -> list[str]:
        """Return the steps reached: each opens on request, or when the one before is settled."""
        if not self.hinted or self.policy.support == Support.NONE:
            return []
        steps, settled = list(self.hint_steps.steps), self.settled
        reached = steps[: len(self.skipped_steps()) + 1]
        for step_id in steps[len(reached) :]:
            if step_id not in self._opened and reached[-1] not in settled:
                break
            reached.append(step_id)
        return reached

    def skipped_steps(self) -> list[str]:
        """Return the open steps before the student's first error, if the hints began there."""
        if self._first_error is None:
            return []
        steps, start = (
            list(self.hint_steps.steps),
            self.attempt.question.step_for(self._first_error),
        )
        return steps[: steps.index(start)] if start else []

    def next_step(self) -> str | None:
        """Return the first step that is not open yet."""
        return next(iter(list(self.hint_steps.steps)[len(self.open_steps()) :]), None)

    def slipped(self) -> dict[str, Slip]:
        """Return the student's latest value at each step, where it is not the exact one."""
        latest = {s.step: s for s in self.submissions if s.value and s.step not in ("", ANSWER)}
        return {
            step: Slip(Fraction(answer.value), accepted=step in self.answered)
            for step, answer in latest.items()
            if step not in self.revealed
            and step in self.hint_steps.steps
            and Fraction(answer.value) != self.hint_steps.values.get(step)
        }


def other_parts(state: AttemptState) -> list[AttemptState]:
    """Return the parts that were issued with this one, in order."""
    attempt = state.attempt
    if attempt.first_part_id is None:
        return []
    found = rows.joined(
        [Attempt],
        f"WHERE first_part_id = %s AND id != %s AND {STANDING} ORDER BY part",
        attempt.first_part_id,
        attempt.pk,
        attempt.student_id,
        defer=("snapshot", "steps"),
    )
    others, submissions = [other for [other] in found], defaultdict(list)
    if any(other.outcome != Outcome.NEW for other in others):
        of_any_part = """
            JOIN attempts_attempt attempt ON attempt.id = attempt_id
            WHERE first_part_id = %s ORDER BY submission.id
        """
        for submission in rows.select(Submission, of_any_part, attempt.first_part_id):
            submissions[submission.attempt_id].append(submission)
    for other in others:
        other.question = attempt.question.parts[other.part]
    return [AttemptState(other, submissions[other.pk]) for other in others]


def own_answers(parts: Sequence[AttemptState]) -> dict[int, str]:
    """Return each part's latest answer that counts or, failing that, its draft, by position."""
    unsent = [part.attempt for part in parts if part.policy.keeps_drafts and not part.counted]
    drafts = Draft.objects.filter(attempt__in=unsent).exclude(text="") if unsent else None
    found = [] if drafts is None else list(drafts.values_list("attempt__part", "text", "language"))
    found += [
        (p.attempt.part, p.counted[-1].text, p.counted[-1].language) for p in parts if p.counted
    ]
    return {position: as_typed_now(text, typed_in) for position, text, typed_in in found}


def as_typed_now(text: str, typed_in: str) -> str:
    """Return it as it must be written to mean the same in the language being spoken.

    The English 1,275 is the German 1.275, and the other way round.
    """
    with speaking(typed_in):
        had_comma = has_decimal_comma()
    if had_comma == has_decimal_comma():
        return text
    return _MARK_IN_A_NUMBER.sub(lambda mark: "." if mark[0] == "," else ",", text)
