"""Records of any kind of question, as problems with no story."""

from problems.model import Kind, Model
from problems.model.shorthand import Record, RecordError, as_typed, from_record, to_record, word_in
from problems.model.task import Task, TaskKind
from problems.notation import formatting
from problems.notation.expressions import UnreadableError
from problems.notation.parse import read
from problems.problem import Problem
from problems.questions import naming, solve_for, spotting

MAX_NAME = 100

_NUMERIC_KINDS = frozenset(Kind)


def problem_record(problem: Problem) -> Record:
    record, task, model = to_record(problem.model), problem.task, problem.model
    if task is None:
        return record
    question = record["question"] | {"kind": task.kind.value}
    match task.kind:
        case TaskKind.MOST_LIKELY:
            del question["of"]
        case TaskKind.SOLVE_FOR:
            under, target = model.hypotheses[task.under], formatting.exact(model.key)
            question |= {"unknown": task.subject, "under": under, "target": target}
        case TaskKind.NAME_QUANTITY:
            question |= {"terms": task.terms, "quantity": task.subject}
        case TaskKind.SPOT_ERROR:
            question["error"] = task.subject
    return record | {"question": question}


def record_problem(record: Record) -> Problem:
    """Return the problem, or raise RecordError or ImpossibleError."""
    question, priors = record.get("question"), record.get("priors")
    for name in priors if isinstance(priors, dict) else ():
        if not isinstance(name, str) or len(name) > MAX_NAME:
            raise RecordError(f"Name each hypothesis with text of up to {MAX_NAME} characters.")
    if not isinstance(question, dict) or word_in(question, "kind") in _NUMERIC_KINDS:
        return Problem.bare(from_record(record))
    kind = TaskKind(_one_of(question, "kind", [*Kind, *TaskKind]))
    first = next(iter(priors), None) if isinstance(priors, dict) else None
    of = first if kind is TaskKind.MOST_LIKELY else question.get("of")
    model = from_record(record | {"question": {"kind": Kind.POSTERIOR, "of": of}})
    if kind is not TaskKind.MOST_LIKELY and len(model.hypotheses) != 2:
        raise RecordError(f"A question of kind {kind} needs exactly two hypotheses.")
    match kind:
        case TaskKind.MOST_LIKELY:
            task = Task(kind)
        case TaskKind.SOLVE_FOR:
            return _solved(model, question)
        case TaskKind.NAME_QUANTITY:
            terms = _one_of(question, "terms", list(naming.TERMS))
            task = Task(kind, _one_of(question, "quantity", list(naming.TERMS[terms])), terms=terms)
        case TaskKind.SPOT_ERROR:
            task = Task(kind, _one_of(question, "error", list(spotting.ERRORS)))
    return Problem.bare(model, task)


def _solved(model: Model, question: Record) -> Problem:
    unknown = _one_of(question, "unknown", list(solve_for.INPUTS))
    if question.get("under") not in model.hypotheses:
        raise RecordError("question.under must be one of the names in “priors”.")
    task = Task(TaskKind.SOLVE_FOR, unknown, model.hypotheses.index(question["under"]))
    try:
        target = read(as_typed(question.get("target")) or "").value
    except UnreadableError:
        raise RecordError("question.target must be a probability.") from None
    return Problem.bare(solve_for.completed(model, task, target), task)


def _one_of(question: Record, field: str, allowed: list[str]) -> str:
    if (word := word_in(question, field)) not in allowed:
        raise RecordError(f"question.{field} must be one of: {', '.join(allowed)}.")
    return word
