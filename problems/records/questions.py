"""Records of any type of question, as problems with no story."""

from problems.messages import gettext as _
from problems.model.shorthand import (
    Record,
    RecordError,
    hypothesis_in,
    model_record,
    named,
    one_of,
    read_model,
)
from problems.problem import Problem, QuestionType
from problems.questions import QUESTION_TYPES, question_for

MAX_NAME = 100

_TYPES = {kind.value: kind for kind in QuestionType}


def problem_record(problem: Problem) -> Record:
    question, model = question_for(problem), problem.model
    fields: Record = {"kind": question.type.value}
    if question.about_one_hypothesis:
        fields["of"] = model.hypotheses[problem.ask.of]
    if question.predicts:
        fields["next"] = named(model, model.next)
    return model_record(model) | {"question": fields | question.record_fields()}


def record_problem(record: Record) -> Problem:
    """Return the problem, or raise RecordError or ImpossibleError."""
    fields, priors = record.get("question"), record.get("priors")
    for name in priors if isinstance(priors, dict) else ():
        if not isinstance(name, str) or len(name) > MAX_NAME:
            raise RecordError(
                _("Name each hypothesis with text of up to {max_name} characters.").format(
                    max_name=MAX_NAME
                )
            )
    if not isinstance(fields, dict):
        read_model(record)  # Its faults come first.
        example = '{"kind": "posterior", "of": "first"}'
        raise RecordError(_("“question” must be like {example}.").format(example=example))
    cls = QUESTION_TYPES[_TYPES[one_of(fields, "kind", _TYPES)]]
    model = read_model(record, cls.predicts)
    of = hypothesis_in(fields, "of", model) if cls.about_one_hypothesis else 0
    if cls.needs_two_hypotheses and len(model.hypotheses) != 2:
        kind = cls.type
        raise RecordError(
            _("A question of kind {kind} needs exactly two hypotheses.").format(kind=kind)
        )
    return cls.from_record(model, of, fields)
