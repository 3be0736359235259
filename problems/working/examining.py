"""Takes one answer and its lines through reading, following and the mark scheme."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from problems.grading.verdicts import CORRECT, Grade, Verdict, is_unexplained
from problems.messages import Message
from problems.model import ImpossibleError, TooLargeError
from problems.model.limits import counting_work
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, Reading, read, read_answer
from problems.notation.terms import Term
from problems.questions.base import BayesQuestion, Earlier, Question
from problems.questions.part import Part
from problems.questions.quantities import tells
from problems.working import messages
from problems.working.calculations import Calculation, figure
from problems.working.following import Judged, follow
from problems.working.ledger import Entry, population_of
from problems.working.part_plans import part_plan
from problems.working.plans import Plan, approximately
from problems.working.reading import UNKNOWN_FUNCTION, Claim, Reader
from problems.working.results import LineVerdict, MarkedLine, Marking
from problems.working.schemes import SMALL_WHOLE, Examiner
from problems.working.table_plans import has_stages, table_plan
from problems.working.vocabulary import Vocabulary, part_vocabulary, table_vocabulary
from problems.working.words import words

MAX_MISSES = 3
_FIGURES_SCANNED = 60
_INPUTS_OF_A_METHOD = 2
_SUM = re.compile(r"[\w)%] ?[+*/×÷·^] ?[\w(.]|[\d)%] ?[-−x] ?[\d(.]|[^\W\d]{2} ?\(-?[\d.]")
_FRACTION = re.compile(r"(?<![\d.,])(\d+) ?[/:] ?(\d+)(?![.,]?\d)")
_DECIMAL = re.compile(r"\d*[.,]\d+|\d+")

_WORST_FIRST = (
    LineVerdict.INCORRECT,
    LineVerdict.FOLLOWS,
    LineVerdict.CORRECT,
    LineVerdict.UNREADABLE,
)


def vocabulary_of(question: Question) -> Vocabulary:
    if isinstance(question, Part):
        return part_vocabulary(question.labels, question.model.variables, words())
    assert isinstance(question, BayesQuestion)
    return table_vocabulary(question.problem, words(), has_stages(question.model))


def plan_of(question: Question) -> Plan:
    if isinstance(question, Part):
        return part_plan(question)
    assert isinstance(question, BayesQuestion)
    return table_plan(question.problem)


def examine(
    question: Question,
    answer: str,
    lines: Sequence[str],
    earlier: Earlier,
    is_guarded: bool,
    grade: Grade | None,
) -> Marking:
    plan, vocabulary = plan_of(question), vocabulary_of(question)
    try:
        with counting_work():
            reader = Reader(plan, vocabulary, [*lines, answer])
            if isinstance(question, BayesQuestion) and not vocabulary.wording:
                reader.name_the_evidence(lines)
            claims = [c for n, text in enumerate(lines) for c in reader.claims(text, n)]
            if not answer.strip() and question.value is not None:
                answer = _stated_last(plan, claims)
        grade = grade or question.grade(answer, earlier)
        with counting_work():
            population = population_of(plan, claims)
            claims.append(_answer_claim(question, reader, answer, grade, len(lines), population))
            if not all(side.is_figure for side in claims[-1].sides):
                population = population_of(plan, claims)
            own = list(_own_answers(question, plan, earlier))
            judged = follow(plan, vocabulary, claims, own, population)
    except TooLargeError:
        grade = question.grade(answer, earlier)
        unread = tuple(
            MarkedLine(text, LineVerdict.UNREADABLE, messages.TOO_MUCH) for text in lines
        )
        credit = Fraction(grade.verdict is Verdict.CORRECT)
        return Marking(grade, unread, credit=credit, shows_method=True)
    if grade.verdict is Verdict.CLOSE and _keeps_three_digits(judged):
        grade = Grade(Verdict.CORRECT, grade.value, CORRECT)
    is_correct = grade.verdict is Verdict.CORRECT
    if is_correct:
        _excuse_guesses(judged)
    examiner = Examiner(plan, vocabulary, judged, population)
    marked = _lines(lines, judged, examiner, is_guarded)
    wrong = (n for n, line in enumerate(marked) if line.verdict is LineVerdict.INCORRECT)
    marking = Marking(
        grade,
        marked,
        credit=Fraction(1) if is_correct else grade.share or Fraction(0),
        shows_method=True,
        first_error=next(wrong, None),
        tells_of=frozenset(_tells_of(question, claims[:-1])),
    )
    if question.value is None:
        return marking
    marks, shows_method = examiner.marks(is_correct)
    if not shows_method and grade.verdict in (Verdict.CORRECT, Verdict.CLOSE):
        shows_method = _may_be_method(lines, judged, examiner)
    credit = sum((mark.share for mark in marks if mark.is_earned), Fraction(0))
    has_lines = any(claim.sides for claim in claims[:-1])
    is_shown = has_lines or (shows_method if is_correct else credit > 0)
    marking = marking._replace(
        marks=marks if is_shown else (), credit=credit, shows_method=shows_method
    )
    return _with_fault(marking, judged, has_lines)


def _with_fault(marking: Marking, judged: Sequence[Judged], has_lines: bool) -> Marking:
    """Add where the working breaks, and say so if that tells more than the grade does."""
    grade, line = marking.grade, marking.first_error
    if line is None and grade.verdict is Verdict.CORRECT:
        return marking
    at_fault = judged[-1:] if line is None else [e for e in judged if e.claim.line == line]
    broken = next((each for each in at_fault if each.fault), None)
    if not broken or not (fault := broken.fault):
        return marking
    side = broken.claim.sides[0] if broken.claim.sides else None
    is_read = bool(side and side.parts and broken.finding.right)
    if not (has_lines or is_read):
        return marking
    feedback, is_news = grade.feedback, is_unexplained(grade.feedback)
    if line is not None and is_news:
        feedback = messages.first_wrong(number=line + 1, fault=fault.message)
    elif line is None and is_read and side:
        has_structure = broken.finding.has_shape and not side.is_figure
        feedback = fault.message if is_news or has_structure else feedback
    if grade.verdict is Verdict.INCORRECT:
        grade = grade._replace(feedback=feedback)
    return marking._replace(grade=grade, broke_at=fault.stage, wrong_value_of=fault.quantity.exact)


def _stated_last(plan: Plan, claims: Sequence[Claim]) -> str:
    """Return the value on the last line, if its label is what the question asks for."""
    for claim in reversed(claims):
        if claim.labels or not claim.continues:
            is_asked = claim.labels[:1] == [plan.goal] and not claim.is_count
            has_value = claims[-1].sides and not claims[-1].sides[-1].is_symbolic
            return claims[-1].last_text if is_asked and has_value else ""
    return ""


def _answer_claim(
    question: Question, reader: Reader, text: str, grade: Grade, line: int, population: float | None
) -> Claim:
    claim = Claim(line, labels=[reader.plan.goal], is_count=False)
    if grade.value is None or question.value is None:
        return claim
    found = reader.claims(text, line)
    sides = found[0].sides if len(found) == 1 and not found[0].is_broken else []
    value = approximately(grade.value)
    if len(sides) == 1 and sides[0].is_figure and grade.verdict is not Verdict.CORRECT:
        sides = sides if _is_of_head_counts(sides[0], reader.plan, population) else []
    if sides and all(not side.is_symbolic for side in sides) and sides[0].counts_as(value):
        claim.sides = sides
    else:  # The answer box reads spellings that a line does not, such as "one in nine".
        reading = Reading(grade.value)
        with suppress(UnreadableError):
            reading = read_answer(text, question.answer_format)
        claim.sides = [figure(reading, reader.in_plain_spelling(text.strip()))]
    return claim


def _is_of_head_counts(fraction: Calculation, plan: Plan, population: float | None) -> bool:
    """Any other wrong fraction is only a number, whose top or bottom may be right by luck."""

    def is_count(value: float) -> bool:
        counts = plan.worth(value / population) if population else plan.worth(value)
        return plan.is_figure(value) or bool(counts)

    values = [part.value for part in fraction.parts]
    is_counted = bool(population) or plan.counts_heads
    return is_counted and max(values, default=0) > SMALL_WHOLE and all(map(is_count, values))


def _own_answers(question: Question, plan: Plan, earlier: Earlier) -> Iterator[Entry]:
    if isinstance(question, Part):
        for own in question.own_values(earlier)[:1]:
            for term, value in own.items():
                with suppress(ImpossibleError):
                    quantity, written = plan.world.quantity(term), approximately(value)
                    is_wrong = abs(written - quantity.value) > abs(quantity.value) / 200
                    yield Entry(None, [written], quantity, is_wrong=is_wrong)


def _may_be_method(lines: Sequence[str], judged: Sequence[Judged], examiner: Examiner) -> bool:
    """Working that we cannot read is working all the same, if it is about this problem."""
    figures = list(_figures_in(lines))
    if examiner.has_steps_among(figures):
        return True
    understood = {
        each.claim.line
        for each in judged
        if each.verdict is not LineVerdict.UNREADABLE
        or (any(side.parts for side in each.claim.sides) and not each.claim.is_broken)
    }
    unread_sums = [
        text
        for number, text in enumerate(lines)
        if UNKNOWN_FUNCTION.search(text) or (number not in understood and _SUM.search(text))
    ]
    return bool(unread_sums) and len(examiner.inputs_among(figures)) >= _INPUTS_OF_A_METHOD


def _figures_in(lines: Sequence[str]) -> Iterator[Calculation]:
    whole = " ".join(lines)
    found = [*_DECIMAL.findall(whole), *map("/".join, _FRACTION.findall(whole))]
    for text in list(dict.fromkeys(found))[:_FIGURES_SCANNED]:
        with suppress(UnreadableError):
            yield figure(read(text.replace(",", "."), AnswerFormat.AMOUNT), text)


def _keeps_three_digits(judged: Sequence[Judged]) -> bool:
    """Return whether the answer comes from a right calculation on values kept to three digits."""
    answer = judged[-1]
    calculated = (each for each in judged[:-1] if each.quantity == answer.quantity)
    return (
        all(each.verdict is LineVerdict.CORRECT for each in judged if each.claim.sides)
        and answer.claim.sides[-1].digits >= 2
        and any(each.finding.right and not each.finding.wrong for each in calculated)
    )


def _excuse_guesses(judged: Sequence[Judged]) -> None:
    """Beside a right answer, a sum with no label is not called wrong on a guess at its meaning."""
    for each in judged[:-1]:
        if each.is_guess:
            each.verdict, each.fault = LineVerdict.UNREADABLE, None
            each.feedback = each.claim.unread or messages.UNLABELLED


def _lines(
    lines: Sequence[str], judged: Sequence[Judged], examiner: Examiner, is_guarded: bool
) -> tuple[MarkedLine, ...]:
    marked, misses = [], 0
    for number, text in enumerate(lines):
        claims = [each for each in judged if each.claim.line == number]
        worst = min(claims, key=lambda each: _WORST_FIRST.index(each.verdict), default=None)
        verdict = worst.verdict if worst else LineVerdict.UNREADABLE
        feedback = worst.feedback if worst else messages.NO_CLAIM if text.strip() else None
        withheld = [why for each in claims if is_guarded and (why := _withheld(each, examiner))]
        if is_guarded and claims and misses >= MAX_MISSES:
            verdict, feedback = LineVerdict.UNREADABLE, messages.NOT_CHECKED
        elif withheld:
            verdict, feedback = LineVerdict.UNREADABLE, withheld[0]
        elif verdict is LineVerdict.CORRECT and not examiner.rivals.isdisjoint(claims):
            feedback = messages.RIVAL
        if not withheld:  # Or else the place where checking stops would tell which guess is right.
            misses += sum(each.verdict is LineVerdict.INCORRECT or each.is_guess for each in claims)
        marked.append(MarkedLine(text, verdict, feedback))
    return tuple(marked)


def _withheld(each: Judged, examiner: Examiner) -> Message | None:
    """Return why a claim gets no verdict, if it is a bare guess that a verdict would test."""
    sides = each.claim.sides
    if not sides or not all(side.is_figure for side in sides):
        return None
    if each.is_labelled:
        return messages.RIVAL if each in examiner.rivals else None
    is_copied = examiner.plan.is_figure(sides[0].value) or sides[0].value == examiner.population
    is_built_on = each in examiner.committed or each.claim.continues or each.claim.hints
    return None if is_copied or is_built_on else messages.UNLABELLED


def _tells_of(question: Question, claims: Sequence[Claim]) -> Iterator[int]:
    if not isinstance(question, Part):
        return
    named: set[Term] = {label.term for claim in claims for label in (*claim.labels, *claim.hints)}
    nodes = (node for claim in claims for side in claim.sides for node in side.walk())
    named |= {node.symbol.term for node in nodes if node.symbol}
    for other in question.parts if named else ():
        if other.position != question.position:
            told = [
                any(tells(question.model, term, key) for term in named) for key in other.secrets
            ]
            if other.is_given_away(told):
                yield other.position
