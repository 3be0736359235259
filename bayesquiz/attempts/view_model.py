"""What a student may see of an attempt. Templates get this and nothing else of it."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bayesquiz.attempts.models import Attempt, Draft, Submission, Support
from bayesquiz.attempts.state import AttemptState
from problems import bank
from problems.curriculum import SKILLS
from problems.diagrams.counts import CountTable, count_table
from problems.diagrams.gallery import Gallery, pictures_of
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.grading.verdicts import Verdict, is_unexplained
from problems.hints.solution import Solution
from problems.hints.steps import ANSWER, FIRST_STEP, Choice, Stage, follows_earlier_step
from problems.messages import Message
from problems.notation import formatting
from problems.notation.expressions import Equation
from problems.notation.parse import AnswerFormat, instruction
from problems.questions.base import Question
from problems.questions.statement import Statement
from problems.scenario.examples import example_for

SAVED = "saved"
HEADINGS = {
    Verdict.CORRECT: gettext_lazy("Correct"),
    Verdict.CLOSE: gettext_lazy("Close"),
    Verdict.INCORRECT: gettext_lazy("Not right"),
    Verdict.UNREADABLE: gettext_lazy("Could not read that"),
    SAVED: gettext_lazy("Saved"),
}


@dataclass(frozen=True, slots=True)
class Feedback:
    text: str
    verdict: str
    message: str
    mistake: str = ""
    """The title of the mistake that the answer matches."""
    lesson: str = ""

    @property
    def heading(self) -> str:
        return str(HEADINGS[self.verdict])


@dataclass(frozen=True, slots=True)
class OpenStep:
    id: str
    number: int
    stage: Stage
    answer_format: AnswerFormat
    prompt: str
    instruction: str
    choices: tuple[Choice, ...]
    feedback: Feedback | None
    typed: str
    """What its field starts with."""
    working: str | Equation
    """Empty until the step is settled."""
    is_key: bool
    revealed: bool
    can_answer: bool
    can_reveal: bool


@dataclass(frozen=True, slots=True)
class Help:
    statement: Statement
    """To read again beside the latest step."""
    steps: list[OpenStep]
    step_count: int
    go_on_to: str | None
    """The next step, offered to a student who wants to carry on from a wrong value."""
    solution: Solution | None
    table: CountTable | None
    gallery: Gallery | None


@dataclass(frozen=True, slots=True)
class Example:
    statement: Statement
    solution: Solution


@dataclass(frozen=True, slots=True)
class Guess:
    """Each figure is a percentage. The truth is empty until the student has the key."""

    guessed: str
    truth: str = ""
    guessed_at: str = ""
    truth_at: str = ""


@dataclass(frozen=True, slots=True)
class AttemptView:
    id: int
    title: str
    home: str
    """The page of the set that this belongs to, if any."""
    onward: str
    """Where to post to move on."""
    seconds_left: int | None
    draft: str | None
    """None unless drafts are being kept."""
    verdicts_held: bool
    answer_format: AnswerFormat
    wants_number: bool
    """Whether a calculation must be worked out before it is typed."""
    latest: Feedback | None
    earlier: list[Feedback]
    tries_left: int | None
    finished: bool
    key: str | Equation | None
    guess: Guess | None
    can_guess: bool
    first_step: str | None
    can_show_example: bool
    suggests_example: bool
    can_show_solution: bool
    solution_gives_up: bool
    """Whether seeing it could cost marks: on this attempt, or on a twin with the same numbers."""
    forfeited: bool
    help: Help | None
    typed: str
    """What the answer field starts with."""


def view_of(state: AttemptState, now: datetime) -> AttemptView:
    attempt, policy, question = state.attempt, state.policy, state.attempt.question
    answers = state.answers(ANSWER)
    headline = decisive(answers, state, now) if answers else None
    finished, solved = state.is_finished(now), state.is_solved(now)
    has_key = state.key_shown or (solved and policy.shows_key(now))
    offers_help = state.may_have_help and not finished
    can_show_example = (
        offers_help and not state.example_shown and attempt.scenario in bank.scenarios()
    )
    home = reverse("set", args=[attempt.assignment_id]) if attempt.is_set_work else ""
    drafting = policy.keeps_drafts and not finished
    draft = _draft(attempt) if drafting else None
    return AttemptView(
        id=attempt.pk,
        title=question.problem.title,
        home=home,
        onward=reverse("open_next", args=[attempt.assignment_id, attempt.pk])
        if home
        else reverse("another", args=[attempt.pk]),
        seconds_left=int((policy.closes_at - now).total_seconds())
        if drafting and policy.closes_at
        else None,
        draft=draft,
        typed=state.as_stored(ANSWER, draft or (headline.text if headline else "")),
        verdicts_held=not policy.shows_verdicts(now),
        answer_format=question.answer_format,
        wants_number=policy.final_number and not question.choices,
        latest=feedback_on(headline, state, now) if headline else None,
        earlier=[feedback_on(answer, state, now) for answer in answers if answer is not headline],
        tries_left=state.tries_left,
        finished=finished,
        key=question.shown_key if has_key else None,
        guess=None if state.guess is None else _guess(state.guess, question, has_key),
        can_guess=state.may_guess,
        first_step=FIRST_STEP if offers_help and not state.hinted else None,
        can_show_example=can_show_example,
        suggests_example=can_show_example and policy.support == Support.OFFER and not answers,
        can_show_solution=state.shows_key(now) and not state.solution_shown,
        solution_gives_up=bool(home) and not (solved or state.key_shown or policy.is_closed(now)),
        forfeited=state.forfeited,
        help=help_for(state, now) if state.hinted or state.solution_shown else None,
    )


def _draft(attempt: Attempt) -> str:
    return Draft.objects.filter(attempt=attempt).values_list("text", flat=True).first() or ""


def _guess(guess: Fraction, question: Question, has_key: bool) -> Guess:
    if not has_key or question.value is None:
        return Guess(formatting.percent(guess))
    places = (f"{round(100 * value)}%" for value in (guess, question.value))
    return Guess(formatting.percent(guess), formatting.rough_percent(question.value), *places)


def example_of(state: AttemptState) -> Example | None:
    """Return the worked example, if it is open. No mark depends on it, so it is not stored."""
    attempt = state.attempt
    scenario = (
        bank.scenarios().get(attempt.scenario)
        if state.example_shown and state.policy.support != Support.NONE
        else None
    )
    twin = scenario and example_for(attempt.question, scenario, attempt.seed)
    return Example(Statement.of(twin), twin.solution()) if twin else None


def decisive(answers: list[Submission], state: AttemptState, now: datetime) -> Submission:
    """Return the answer to show first: the right one, or else the latest that stands."""
    released = state.policy.shows_verdicts(now)
    standing = [a for a in answers if not a.too_late or a in state.counted or a in state.late]
    right = [
        a for a in standing if released and a.verdict == Verdict.CORRECT and a not in state.late
    ]
    if state.is_finished(now) or right:
        return (right or standing or answers)[-1]
    return answers[-1]


def feedback_on(answer: Submission, state: AttemptState, now: datetime) -> Feedback:
    text = state.as_shown(answer.step, answer.text)
    if unmarked := _why_unmarked(answer, state, now):
        return Feedback(text, SAVED, unmarked)
    message, wrong = answer.message, answer.verdict == Verdict.INCORRECT
    if wrong and (mistake := MISCONCEPTIONS.get(answer.mistake)):
        return Feedback(text, answer.verdict, str(message), mistake.title, mistake.lesson)
    lesson = SKILLS[state.attempt.skill].lesson if is_unexplained(message) else ""
    return Feedback(text, answer.verdict, _current(message, answer, state), lesson=lesson)


def _why_unmarked(answer: Submission, state: AttemptState, now: datetime) -> str:
    if answer in state.late:
        return _(
            "It arrived after the deadline, so it is not marked. Your teacher can see it, "
            "and it will count if they move your deadline past it."
        )
    if any(later.overtakes(answer) for later in state.counted if later.pk > answer.pk):
        return _("This draft gave way to the answer that you sent.")
    if answer.too_late and answer not in state.counted:
        return _("This problem was not taking answers, so it is not marked.")
    if answer.verdict != Verdict.UNREADABLE and not state.policy.shows_verdicts(now):
        return _("Your answer is stored. The marking comes later.")
    return ""


def _current(message: Message, answer: Submission, state: AttemptState) -> str:
    """Word the stored message, brought up to date with the steps."""
    if is_unexplained(message) and state.may_have_help and not state.hinted:
        return f"{message} " + _("The hint steps can find where it goes wrong.")
    if follows_earlier_step(message):
        later = (s for s in state.submissions if s.pk > answer.pk and s.step in state.settled)
        if any(submission.step in state.hint_steps.sources(answer.step) for submission in later):
            return _(
                "That followed from an earlier step, which has changed since. Work it out again."
            )
    return str(message)


def help_for(state: AttemptState, now: datetime) -> Help:
    hint_steps = state.hint_steps
    steps = [_open_step(state, step_id, n, now) for n, step_id in enumerate(state.open_steps(), 1)]
    if state.solution_shown:
        steps = [step for step in steps if step.working or step.feedback]
    counting = any(step.stage not in (Stage.ASKED, Stage.GIVEN) for step in steps)
    shows_table = counting and hint_steps.groups and not state.solution_shown
    question = state.attempt.question
    last = steps[-1] if steps else None
    stuck = last and last.feedback and last.feedback.verdict != Verdict.UNREADABLE
    return Help(
        statement=Statement.of(question),
        steps=steps,
        step_count=len(hint_steps.steps),
        go_on_to=state.next_step() if stuck and last and last.id != ANSWER else None,
        solution=question.solution() if state.solution_shown else None,
        table=count_table(hint_steps, state.settled) if shows_table else None,
        gallery=pictures_of(question) if state.solution_shown else None,
    )


def _open_step(state: AttemptState, step_id: str, number: int, now: datetime) -> OpenStep:
    step, answers = state.hint_steps.steps[step_id], state.answers(step_id)
    settled, is_key = step_id in state.settled, step_id == ANSWER
    waiting = not (settled or state.solution_shown)
    key_is_held = is_key and not state.shows_key(now)
    working = state.hint_steps.working(step) if settled and not key_is_held else ""
    last = answers[-1].text if answers else ""
    return OpenStep(
        id=step_id,
        number=number,
        stage=step.stage,
        answer_format=step.answer_format,
        prompt=step.prompt,
        instruction=instruction(step.answer_format),
        choices=step.choices,
        feedback=feedback_on(decisive(answers, state, now), state, now) if answers else None,
        typed=state.as_stored(step_id, last),
        working=working,
        is_key=is_key,
        revealed=step_id in state.revealed,
        can_answer=waiting and not (is_key and state.is_finished(now)),
        can_reveal=waiting and not key_is_held,
    )
