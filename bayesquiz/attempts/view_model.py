"""What a student may see of an attempt. Templates get this and nothing else of it."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from bayesquiz.attempts.feedback import Feedback, decisive, feedback_on
from bayesquiz.attempts.help import Help, help_for
from bayesquiz.attempts.models import Attempt, Draft
from bayesquiz.attempts.policy import Support
from bayesquiz.attempts.state import AttemptState
from problems import bank
from problems.families import family_name
from problems.hints.solution import Line, Solution
from problems.hints.steps import ANSWER, FIRST_STEP
from problems.notation import formatting
from problems.notation.expressions import Equation
from problems.notation.parse import INSTRUCTIONS, AnswerFormat
from problems.questions.base import Question
from problems.questions.numeric import Numeric
from problems.scenario.examples import example_for
from problems.scenario.schema import LEVELS


@dataclass(frozen=True, slots=True)
class Statement:
    paragraphs: list[str]
    table: list[list[str]]
    exhibit: list[Line]
    question: str

    @classmethod
    def of(cls, question: Question) -> "Statement":
        problem = question.problem
        return cls(problem.story.split("\n\n"), problem.table, question.exhibit, problem.question)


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
    family: str
    level: str
    note: str
    home: str
    """The page of the set that this belongs to, if any."""
    onward: str
    """Where to post to move on."""
    seconds_left: int | None
    draft: str | None
    """None unless drafts are being kept."""
    verdicts_held: bool
    statement: Statement
    answer_format: AnswerFormat
    instruction: str
    choices: list[tuple[str, str | Equation]]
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

    @property
    def typed(self) -> str:
        """What the answer field starts with."""
        return self.draft or (self.latest.text if self.latest else "")


def view_of(work: AttemptState, now: datetime) -> AttemptView:
    attempt, policy, question = work.attempt, work.policy, work.attempt.question
    answers = work.answers(ANSWER)
    headline = decisive(answers, work, now) if answers else None
    finished, solved = work.is_finished(now), work.is_solved(now)
    has_key = work.key_shown or (solved and policy.shows_key(now))
    offers_help = work.may_have_help and not finished
    can_show_example = (
        offers_help and not work.example_shown and attempt.scenario in bank.scenarios()
    )
    home = attempt.origin if attempt.is_set_work else ""
    drafting = policy.keeps_drafts and not finished
    wants_number = policy.final_number and not question.choices
    return AttemptView(
        id=attempt.pk,
        title=question.problem.title,
        family=family_name(attempt.family),
        level=LEVELS[attempt.level],
        note=attempt.note,
        home=home,
        onward=f"{home or '/practice/'}after/{attempt.pk}/",
        seconds_left=int((policy.closes_at - now).total_seconds())
        if drafting and policy.closes_at
        else None,
        draft=_draft(attempt) if drafting else None,
        verdicts_held=not policy.shows_verdicts(now),
        statement=Statement.of(question),
        answer_format=question.answer_format,
        instruction=INSTRUCTIONS[question.answer_format]
        + " Work any calculation out first." * wants_number,
        choices=[(str(choice), choice.content) for choice in question.choices],
        latest=feedback_on(headline, work, now) if headline else None,
        earlier=[feedback_on(answer, work, now) for answer in answers if answer is not headline],
        tries_left=work.tries_left,
        finished=finished,
        key=question.shown_key if has_key else None,
        guess=None if work.guess is None else _guess(work.guess, question, has_key),
        can_guess=work.may_guess,
        first_step=FIRST_STEP if offers_help and not work.hinted else None,
        can_show_example=can_show_example,
        suggests_example=can_show_example and policy.support == Support.OFFER and not answers,
        can_show_solution=work.shows_key(now) and not work.solution_shown,
        solution_gives_up=bool(home) and not (solved or work.key_shown or policy.is_closed(now)),
        forfeited=work.forfeited,
        help=help_for(work, now) if work.hinted or work.solution_shown else None,
    )


def _draft(attempt: Attempt) -> str:
    return Draft.objects.filter(attempt=attempt).values_list("text", flat=True).first() or ""


def _guess(guess: Fraction, question: Question, has_key: bool) -> Guess:
    if not (has_key and isinstance(question, Numeric)):
        return Guess(formatting.percent(guess))
    places = (f"{round(100 * value)}%" for value in (guess, question.value))
    return Guess(formatting.percent(guess), formatting.rough_percent(question.value), *places)


def example_of(work: AttemptState) -> Example | None:
    """Return the worked example, if it is open. No mark depends on it, so it is not stored."""
    attempt = work.attempt
    scenario = (
        bank.scenarios().get(attempt.scenario)
        if work.example_shown and work.policy.support != Support.NONE
        else None
    )
    twin = scenario and example_for(attempt.question, scenario, attempt.seed)
    return Example(Statement.of(twin), twin.solution()) if twin else None
