"""The steps, pictures and solution that a student has reached."""

from dataclasses import dataclass
from datetime import datetime

from bayesquiz.attempts.feedback import Feedback, decisive, feedback_on
from bayesquiz.attempts.state import AttemptState
from problems.diagrams.counts import CountTable, count_table
from problems.diagrams.gallery import Gallery, gallery_of
from problems.grading.verdicts import Verdict
from problems.hints.solution import Solution
from problems.hints.steps import ANSWER, Stage
from problems.notation.expressions import Equation
from problems.notation.parse import INSTRUCTIONS, AnswerFormat


@dataclass(frozen=True, slots=True)
class OpenStep:
    id: str
    number: int
    stage: str
    answer_format: AnswerFormat
    prompt: str
    instruction: str
    choices: list[tuple[str, str | Equation]]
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
    steps: list[OpenStep]
    step_count: int
    go_on_to: str | None
    """The next step, offered to a student who wants to carry on from a wrong value."""
    solution: Solution | None
    table: CountTable | None
    gallery: Gallery | None


def help_for(work: AttemptState, now: datetime) -> Help:
    hint_steps = work.hint_steps
    steps = [_open_step(work, step_id, n, now) for n, step_id in enumerate(work.open_steps(), 1)]
    if work.solution_shown:
        steps = [step for step in steps if step.working or step.feedback]
    counting = any(step.stage not in (Stage.ASKED, Stage.GIVEN) for step in steps)
    shows_table = counting and hint_steps.groups and not work.solution_shown
    question = work.attempt.question
    last = steps[-1] if steps else None
    stuck = last and last.feedback and last.feedback.verdict != Verdict.UNREADABLE
    return Help(
        steps=steps,
        step_count=len(hint_steps.steps),
        go_on_to=work.next_step() if stuck and last and last.id != ANSWER else None,
        solution=question.solution() if work.solution_shown else None,
        table=count_table(hint_steps, work.settled) if shows_table else None,
        gallery=gallery_of(question.problem) if work.solution_shown else None,
    )


def _open_step(work: AttemptState, step_id: str, number: int, now: datetime) -> OpenStep:
    step, answers = work.hint_steps.steps[step_id], work.answers(step_id)
    settled, is_key = step_id in work.settled, step_id == ANSWER
    waiting = not (settled or work.solution_shown)
    key_is_held = is_key and not work.shows_key(now)
    working = work.hint_steps.working(step) if settled and not key_is_held else ""
    last = answers[-1].text if answers else ""
    return OpenStep(
        id=step_id,
        number=number,
        stage=step.stage,
        answer_format=step.answer_format,
        prompt=step.prompt,
        instruction=INSTRUCTIONS[step.answer_format],
        choices=[(str(choice), choice.content) for choice in step.choices],
        feedback=feedback_on(decisive(answers, work, now), work, now) if answers else None,
        typed=last,
        working=working,
        is_key=is_key,
        revealed=step_id in work.revealed,
        can_answer=waiting and not (is_key and work.is_finished(now)),
        can_reveal=waiting and not key_is_held,
    )
