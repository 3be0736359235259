"""What a student may see of an attempt. Templates get this and nothing else of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import partial

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from bayesquiz.attempts import giving_away
from bayesquiz.attempts.actions import NEEDS_WORKING, has_sums_to_show
from bayesquiz.attempts.blanks_view import FilledBlanks, filled
from bayesquiz.attempts.ending import Ending, ending_of
from bayesquiz.attempts.models import Action, Attempt, Submission, Support
from bayesquiz.attempts.state import AttemptState, other_parts, own_answers
from bayesquiz.attempts.working_view import MarkedWorking, marked_working, unmarked_working
from problems import bank
from problems.curriculum import SKILLS
from problems.diagrams.counts import CountTable, count_table
from problems.diagrams.gallery import Gallery, pictures_of
from problems.diagrams.sample_space import SampleSpace
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.grading.verdicts import CORRECT, Verdict, is_unexplained
from problems.hints.solution import Solution
from problems.hints.steps import ANSWER, Approach, Choice, Stage, follows_earlier_step
from problems.languages import language, speaking
from problems.messages import Message
from problems.notation import formatting
from problems.notation.expressions import Equation
from problems.notation.parse import AnswerFormat, instruction
from problems.questions.base import BayesQuestion, Question
from problems.questions.cells_part import CellsPart
from problems.questions.statement import Statement
from problems.scenario.examples import example_for
from problems.working.marking import event_keys, takes_working

SAVED, DRAFT, BARE = "saved", "open", "bare"
HEADINGS = {
    Verdict.CORRECT: gettext_lazy("Correct"),
    Verdict.CLOSE: gettext_lazy("Close"),
    Verdict.INCORRECT: gettext_lazy("Not right"),
    Verdict.UNREADABLE: gettext_lazy("Could not read that"),
    Verdict.PARTIAL: gettext_lazy("Partly right"),
    Verdict.UNMARKED: gettext_lazy("Sent"),
    SAVED: gettext_lazy("Saved"),
    DRAFT: gettext_lazy("Draft"),
    BARE: gettext_lazy("Working needed"),
}


@dataclass(frozen=True, slots=True)
class Feedback:
    text: str
    verdict: str
    message: str
    mistake: str = ""
    """The title of the mistake that the answer matches."""
    lesson: str = ""
    """On that mistake or, if none is named, on the problem's topic."""
    is_qualified: bool = False
    """Whether it is right, but with more to say: that it follows from an earlier answer, say."""
    is_authored: bool = False
    """Whether its words may be a teacher's, with mathematics in them."""
    blanks: FilledBlanks | None = None
    working: MarkedWorking | None = None
    withheld: str = ""
    """Why the verdicts on its working are not shown yet."""
    language: str = ""
    """Of its message, if that is the engine's."""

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
    """Empty until the step is settled, as is the reason."""
    reason: str
    is_key: bool
    revealed: bool
    can_answer: bool
    can_reveal: bool
    costs_box: bool
    """Whether revealing it would show a box that can still earn marks."""
    is_skipped: bool
    """Whether it comes before the student's first error, where the hints began."""


@dataclass(frozen=True, slots=True)
class WorkingField:
    text: str
    events: Callable[[], list[tuple[str, str]]]
    """The label of each event's key, and what it types. Only a whole page works them out."""
    is_required: bool
    earns_marks: bool

    @property
    def is_open(self) -> bool:
        return bool(self.text) or self.is_required or self.earns_marks


@dataclass(frozen=True, slots=True)
class Stake:
    """The other parts that some help would give away."""

    parts: list[tuple[str, int]]
    """The letter and the attempt of each."""
    step_id: str = ""

    @property
    def letters(self) -> str:
        return ", ".join(f"({letter})" for letter, _id in self.parts)


@dataclass(frozen=True, slots=True)
class Key:
    shown: str | Equation
    blanks: FilledBlanks | None
    guide: str


@dataclass(frozen=True, slots=True)
class TeachersMark:
    percent: int
    comment: str


@dataclass(frozen=True, slots=True)
class PartView:
    letter: str
    text: str
    id: int | None = None
    """None if it was not issued with these numbers."""
    is_open: bool = False
    is_choice: bool = False
    needs_marking: bool = False
    answer: Feedback | None = None
    key: Key | None = None


@dataclass(frozen=True, slots=True)
class Help:
    statement: Statement
    """To read again beside the latest step."""
    steps: list[OpenStep]
    step_count: int
    population: str
    """How many cases the steps count, if they do."""
    go_on_to: str | None
    """The next step, offered to a student who wants to carry on from a wrong value."""
    lock: Stake | None
    """What keeps the step after these closed."""
    solution: Solution | None
    table: CountTable | None
    gallery: Gallery | SampleSpace | None
    approaches: list[Approach]
    """Empty unless there is a choice."""
    approach: Approach | None
    costs_method_marks: bool
    """Whether revealing a figure would keep later tries from earning them."""

    @property
    def skipped(self) -> list[OpenStep]:
        return [step for step in self.steps if step.is_skipped]

    @property
    def has_gone_back(self) -> bool:
        return any(step.feedback or step.working for step in self.skipped)

    @property
    def in_hand(self) -> list[OpenStep]:
        return [step for step in self.steps if not step.is_skipped]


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
    language: str
    """Of the problem, and so of all that the engine says about it."""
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
    key: Key | None
    guess: Guess | None
    can_guess: bool
    offers_hints: bool
    can_show_example: bool
    suggests_example: bool
    can_show_solution: bool
    solution_gives_up: bool
    """Whether seeing it could cost marks: on this attempt, or on a twin with the same numbers."""
    forfeited: bool
    help: Help | None
    typed: str
    """What the answer field starts with."""
    blanks: FilledBlanks | None
    """The boxes to fill in, in place of one field."""
    needs_marking: bool
    teachers_mark: TeachersMark | None
    position: int
    parts: list[PartView]
    """Empty for a problem that has none."""
    hint_lock: Stake | None
    """What keeps even the first step closed."""
    solution_stake: Stake | None
    given_away: bool
    working: WorkingField | None
    ending: Ending | None
    lesson: str
    """The lesson that the student came from, if any."""
    twin_of: int | None

    @property
    def letter(self) -> str:
        return self.parts[self.position].letter if self.parts else ""

    @property
    def earlier_parts(self) -> list[PartView]:
        return self.parts[: self.position]

    @property
    def next_part(self) -> PartView | None:
        """The next that takes answers or, if none does, simply the next."""
        later = [part for part in self.parts[self.position + 1 :] if part.id]
        in_hand = any(part.is_open for part in self.parts)
        return next((part for part in later if part.is_open or not in_hand), None)

    @property
    def skipped_part(self) -> PartView | None:
        """An earlier part that has no answer yet."""
        return next((part for part in self.earlier_parts if part.is_open and not part.answer), None)


def view_of(
    state: AttemptState, now: datetime, typed: str | None = None, working: str | None = None
) -> AttemptView:
    """`typed` and `working` are text that has been kept for those fields outside the attempt."""
    with state.attempt.speaking():
        return _view(state, now, typed, working)


def _view(
    state: AttemptState, now: datetime, typed: str | None, working: str | None
) -> AttemptView:
    attempt, policy, question = state.attempt, state.policy, state.attempt.question
    answers = state.answers(ANSWER)
    headline = decisive(answers, state, now) if answers else None
    finished, solved = state.is_finished(now), state.is_solved(now)
    others = other_parts(state)
    key, lock, at_stake = _key(state, others, now), None, []
    if others:
        lock = giving_away.lock_on(state, others, now)
        at_stake = giving_away.given_away_by(state, None, others, now)
    offers_help = state.may_have_help and not finished
    can_show_example = offers_help and not state.example_shown and _has_examples(attempt)
    offers_steps = offers_help and not state.hinted
    home = reverse("set", args=[attempt.assignment_id]) if attempt.is_set_work else ""
    drafting = policy.keeps_drafts and not finished
    draft, drafted_working = _draft(state) if drafting else (None, "")
    latest = feedback_on(headline, state, now, others) if headline else None
    if typed is None:
        typed = state.as_stored(ANSWER, draft or (headline.text if headline else ""))
    if working is None:
        working = drafted_working if draft or drafted_working or not headline else headline.working
    mark = state.teachers_mark if policy.shows_verdicts(now) else None
    return AttemptView(
        id=attempt.pk,
        title=question.problem.title,
        language=question.problem.language,
        home=home,
        onward=reverse("open_next", args=[attempt.assignment_id, attempt.pk])
        if home
        else reverse("another", args=[attempt.pk]),
        seconds_left=int((policy.closes_at - now).total_seconds())
        if drafting and policy.closes_at
        else None,
        draft=draft,
        typed=typed,
        blanks=_to_fill_in(state, typed, headline, now),
        verdicts_held=not policy.shows_verdicts(now),
        answer_format=question.answer_format,
        wants_number=policy.final_number and question.part_kind != "choice",
        latest=latest,
        earlier=[
            feedback_on(answer, state, now, others) for answer in answers if answer is not headline
        ],
        tries_left=state.tries_left,
        finished=finished,
        key=key,
        guess=None if state.guess is None else _guess(state.guess, question, bool(key)),
        can_guess=state.may_guess,
        offers_hints=offers_steps and not lock,
        hint_lock=_stake(lock.parts, lock.step_id) if offers_steps and lock else None,
        can_show_example=can_show_example,
        suggests_example=can_show_example and policy.support == Support.OFFER and not answers,
        can_show_solution=state.shows_key(now)
        and not (state.solution_shown or (key and key.guide)),
        solution_gives_up=bool(home) and _could_earn_more(state, now),
        solution_stake=_stake(at_stake),
        given_away=state.given_away and not state.key_shown,
        needs_marking=attempt.needs_marking,
        teachers_mark=TeachersMark(round(100 * Fraction(mark.share)), mark.text) if mark else None,
        position=attempt.part,
        parts=_part_views(state, others, now) if attempt.first_part_id else [],
        forfeited=state.forfeited,
        help=help_for(state, others, now) if state.hinted or state.solution_shown else None,
        working=_working_field(state, working) if not finished else None,
        ending=ending_of(state, now) if finished and not solved else None,
        lesson=attempt.pick.get("lesson", ""),
        twin_of=attempt.twin_of,
    )


def _could_earn_more(state: AttemptState, now: datetime) -> bool:
    """A set that draws afresh for each try gives each attempt one, and may repeat the numbers."""
    is_spent = state.tries_left == 0 and state.policy.tries != 1
    return not (is_spent or state.is_solved(now) or state.key_shown or state.policy.is_closed(now))


def _working_field(state: AttemptState, text: str) -> WorkingField | None:
    question, policy = state.attempt.question, state.policy
    if not takes_working(question):
        return None
    earns_marks = policy.method_marks and not state.was_shown_figures
    is_required = policy.requires_working and has_sums_to_show(question)
    return WorkingField(text, partial(event_keys, question), is_required, earns_marks)


def _has_examples(attempt: Attempt) -> bool:
    scenario, question = bank.scenarios().get(attempt.scenario), attempt.question
    if scenario is None or isinstance(question, BayesQuestion):
        return scenario is not None
    return not (scenario.is_fixed or question.has_one_try)


def _stake(at_stake: Sequence[AttemptState], step_id: str = "") -> Stake | None:
    named = [(part.attempt.letter, part.attempt.pk) for part in at_stake]
    return Stake(named, step_id) if named else None


def _key(state: AttemptState, others: Sequence[AttemptState], now: datetime) -> Key | None:
    """Return the key if the student asked for it, or if it tells them nothing that earns marks."""
    question = state.attempt.question
    if not state.key_shown:
        if not state.policy.shows_key(now):
            return None
        if state.explanation and state.is_over(now):
            shown = giving_away.shown_by(state, None, others, now)
            told = [part for part in others if part.attempt.part in shown]
            if not giving_away.are_known(told, now):
                return None
        elif not state.is_solved(now) or state.followed:
            return None
        if question.blanks:  # their own boxes, all marked right, are on the page
            return None
    return key_of(question)


def key_of(question: Question) -> Key:
    if not isinstance(question, CellsPart):
        return Key(question.shown_key, None, question.guide)
    blanks = question.blanks
    figures = blanks.pack({cell.id: question.figure(cell.value) for cell in blanks.cells})
    return Key(question.shown_key, filled(blanks, figures), "")


def _to_fill_in(
    state: AttemptState, typed: str, headline: Submission | None, now: datetime
) -> FilledBlanks | None:
    """A box keeps its verdict for as long as it holds what was marked."""
    if not (blanks := state.attempt.question.blanks):
        return None
    if headline is None:
        return filled(blanks, typed)
    sent, holds = blanks.unpack(headline.text), blanks.unpack(typed)
    verdicts = _cell_verdicts(headline, state, now)
    return filled(
        blanks, typed, {id: v for id, v in verdicts.items() if sent.get(id) == holds.get(id)}
    )


def _cell_verdicts(answer: Submission, state: AttemptState, now: datetime) -> dict[str, str]:
    """An answer that is handed back costs no try, so it learns only which boxes were not read."""
    cells: dict[str, str] = answer.cells or {}
    if answer.verdict == Verdict.UNREADABLE:
        return {id: verdict for id, verdict in cells.items() if verdict == Verdict.UNREADABLE}
    return {} if _why_unmarked(answer, state, now) else cells


def _part_views(
    state: AttemptState, others: Sequence[AttemptState], now: datetime
) -> list[PartView]:
    issued = {part.attempt.part: part for part in (state, *others)}
    own = own_answers(others)
    views = []
    for question in state.attempt.question.parts:
        if not (part := issued.get(question.position)):
            views.append(PartView(question.letter, question.problem.question))
            continue
        boxes_are_the_key = question.blanks and part.is_solved(now) and not part.followed
        views.append(
            PartView(
                question.letter,
                question.problem.question,
                part.attempt.pk,
                is_open=not part.is_finished(now),
                is_choice=question.part_kind == "choice",
                needs_marking=question.needs_marking,
                answer=_in_brief(part, own.get(question.position, ""), now),
                key=_key(part, (), now) if part.key_shown and not boxes_are_the_key else None,
            )
        )
    return views


def _in_brief(part: AttemptState, draft: str, now: datetime) -> Feedback | None:
    """Return the answer that later parts build on, with its verdict but no diagnosis."""
    blanks = part.attempt.question.blanks
    if part.counted:
        answer = part.counted[-1]
        text, cells = answer.text, _cell_verdicts(answer, part, now)
        verdict = SAVED if _why_unmarked(answer, part, now) else answer.verdict
    elif draft:
        text, cells, verdict = draft, {}, DRAFT
    else:
        return None
    boxes = filled(blanks, text, cells) if blanks else None
    return Feedback(part.as_shown(ANSWER, text), verdict, "", blanks=boxes)


def _draft(state: AttemptState) -> tuple[str, str]:
    return (state.draft.text, state.draft.working) if state.draft else ("", "")


def _guess(guess: Fraction, question: Question, has_key: bool) -> Guess:
    if not has_key or question.value is None:
        return Guess(formatting.percent(guess))
    places = (f"{round(100 * value)}%" for value in (guess, question.value))
    return Guess(formatting.percent(guess), formatting.rough_percent(question.value), *places)


def example_of(state: AttemptState) -> Example | None:
    """Return the worked example, if it is open. No mark depends on it, so it is not stored."""
    if not state.example_shown or state.policy.support == Support.NONE:
        return None
    with state.attempt.speaking():
        return _example(state.attempt)


def _example(attempt: Attempt) -> Example | None:
    scenario = bank.scenarios().get(attempt.scenario)
    twin = scenario and example_for(attempt.question, scenario, attempt.seed)
    if not twin:
        return None
    # Only a whole problem is safe by every route: a part's was checked for the usual one.
    route = "" if attempt.first_part_id else attempt.route or attempt.approach
    return Example(Statement.of(twin), twin.taking(route).solution())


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


def feedback_on(
    answer: Submission,
    state: AttemptState,
    now: datetime,
    others: Sequence[AttemptState] | None = None,
) -> Feedback:
    """Give the other parts if they have been read already."""
    feedback = _feedback_in_words(answer, state, now)
    if answer.working or answer.marking:
        feedback = _with_working(feedback, answer, state, others, now)
    if answer.step != ANSWER or not (blanks := state.attempt.question.blanks):
        return feedback
    return replace(feedback, blanks=filled(blanks, answer.text, _cell_verdicts(answer, state, now)))


def _with_working(
    feedback: Feedback,
    answer: Submission,
    state: AttemptState,
    others: Sequence[AttemptState] | None,
    now: datetime,
) -> Feedback:
    unmarked = replace(feedback, working=unmarked_working(answer))
    if feedback.verdict == SAVED or not answer.marked:
        return unmarked
    others = other_parts(state) if others is None else others
    if stake := _stake(giving_away.given_away_by_marking(state, answer, others, now)):
        words = ngettext(
            "Your working is marked. You will see how when you have finished part {letters}, "
            "since that could give its answer away.",
            "Your working is marked. You will see how when you have finished parts {letters}, "
            "since that could give their answers away.",
            len(stake.parts),
        ).format(letters=stake.letters)
    elif giving_away.is_free_check(state, answer, now):
        words = _("That did not use a try, so you will see how the working is marked at the end.")
    else:
        with_marks = state.policy.method_marks or not state.attempt.is_set_work
        working = marked_working(answer, with_marks=with_marks)
        if working and state.attempt.is_set_work and not state.is_finished(now):
            working = working.earned_only()
        return replace(feedback, working=working)
    if answer.verdict != Verdict.CORRECT and not answer.share:  # its words may tell of the working
        unmarked = replace(unmarked, message="", mistake="", lesson="")
    return replace(unmarked, withheld=words)


def _feedback_in_words(answer: Submission, state: AttemptState, now: datetime) -> Feedback:
    text = state.as_shown(answer.step, answer.text)
    if unmarked := _why_unmarked(answer, state, now):
        return Feedback(text, SAVED, unmarked)
    if answer.verdict == Verdict.UNMARKED:
        return Feedback(text, answer.verdict, _who_marks(state))
    message, wrong = answer.message, answer.verdict in (Verdict.INCORRECT, Verdict.PARTIAL)
    said_in = message.language or language()
    said = partial(Feedback, text, language=said_in)
    if message == NEEDS_WORKING:
        return said(BARE, str(message))
    if wrong and (mistake := MISCONCEPTIONS.get(answer.mistake)):
        with speaking(said_in):
            return said(answer.verdict, str(message), mistake.title, mistake.lesson)
    with translation.override(said_in):
        words = _current(message, answer, state, now)
    if is_unexplained(message):
        return said(answer.verdict, words, lesson=SKILLS[state.attempt.skill].lesson)
    is_authored = bool(state.attempt.question.choices)
    is_qualified = answer.verdict == Verdict.CORRECT and message != CORRECT
    return said(answer.verdict, words, is_qualified=is_qualified, is_authored=is_authored)


def _who_marks(state: AttemptState) -> str:
    if not state.attempt.is_set_work:
        return _("Nobody marks this in practice, and it does not change your progress.")
    if state.teachers_mark:
        return _("Your teacher has marked it.")
    return _("Your teacher will mark it.")


def _why_unmarked(answer: Submission, state: AttemptState, now: datetime) -> str:
    if answer in state.late:
        return _(
            "It arrived after the deadline, so it is not marked. Your teacher can see it, "
            "and it will count if they accept it or extend your deadline."
        )
    if any(later.overtakes(answer) for later in state.counted if later.pk > answer.pk):
        return _("This draft gave way to the answer that you sent.")
    if answer.too_late and answer not in state.counted:
        return _("This problem was not taking answers, so it is not marked.")
    if answer.verdict != Verdict.UNREADABLE and not state.policy.shows_verdicts(now):
        return _("Your answer is stored. The marking comes later.")
    return ""


def _current(message: Message, answer: Submission, state: AttemptState, now: datetime) -> str:
    """Word the stored message, brought up to date with the steps."""
    has_hints = is_unexplained(message) and not (state.hinted or state.is_finished(now))
    if has_hints and state.may_have_help:
        return f"{message} " + _("The hint steps can find where it goes wrong.")
    if follows_earlier_step(message):
        if any(s.action == Action.ROUTE and s.pk > answer.pk for s in state.submissions):
            return _("That followed from a step of the method that you have switched from.")
        later = (s for s in state.submissions if s.pk > answer.pk and s.step in state.settled)
        if any(submission.step in state.hint_steps.sources(answer.step) for submission in later):
            return _(
                "That followed from an earlier step, which has changed since. Work it out again."
            )
    return str(message)


def help_for(state: AttemptState, others: Sequence[AttemptState], now: datetime) -> Help:
    question, lock = state.attempt.question, giving_away.lock_on(state, others, now)
    usable = giving_away.usable_steps(state, lock)
    steps = [_open_step(state, others, step_id, n, now) for n, step_id in enumerate(usable, 1)]
    if state.solution_shown:
        steps = [step for step in steps if step.working or step.feedback]
    counting = any(step.stage not in (Stage.ASKED, Stage.GIVEN) for step in steps)
    shows_table = counting and state.hint_steps.groups and not state.solution_shown
    # A picture is of the whole story, so it waits until no part is left to find.
    all_known = len(others) + 1 == len(question.parts) and giving_away.are_known(others, now)
    last = steps[-1] if steps else None
    stuck = last and last.feedback and last.feedback.verdict != Verdict.UNREADABLE
    population = state.hint_steps.population if state.hinted else None
    routes = giving_away.open_routes(state, others, now)
    in_play = state.policy.method_marks and not (state.was_shown_figures or state.is_finished(now))
    return Help(
        statement=Statement.of(question),
        steps=steps,
        step_count=len(state.hint_steps.steps) if state.hinted else 0,
        population=formatting.plain(Fraction(population)) if population else "",
        go_on_to=state.next_step() if stuck and last and last.id != ANSWER and not lock else None,
        lock=_stake(lock.parts, lock.step_id) if lock and not state.solution_shown else None,
        solution=question.solution() if state.solution_shown else None,
        table=count_table(state.hint_steps, state.settled - {ANSWER}) if shows_table else None,
        gallery=pictures_of(question) if state.solution_shown and all_known else None,
        approaches=routes if len(routes) > 1 else [],
        approach=question.approach if routes else None,
        costs_method_marks=in_play and takes_working(question),
    )


def _open_step(
    state: AttemptState, others: Sequence[AttemptState], step_id: str, number: int, now: datetime
) -> OpenStep:
    step, answers = state.hint_steps.steps[step_id], state.answers(step_id)
    settled, is_key = step_id in state.settled, step_id == ANSWER
    waiting = not (settled or state.solution_shown)
    key_is_held = is_key and (
        not state.shows_key(now)
        or (state.followed and not state.key_shown)
        or bool(giving_away.given_away_by(state, None, others, now))
    )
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
        feedback=feedback_on(decisive(answers, state, now), state, now, others)
        if answers
        else None,
        typed=state.as_stored(step_id, last),
        working=working,
        reason=step.reason if working else "",
        is_key=is_key,
        revealed=step_id in state.revealed,
        can_answer=waiting and not (is_key and state.is_finished(now)),
        can_reveal=waiting and not key_is_held,
        costs_box=state.attempt.is_set_work
        and not state.is_over(now)
        and bool(giving_away.cells_of_steps(state.attempt.question, [step_id])),
        is_skipped=step_id in state.skipped_steps(),
    )
