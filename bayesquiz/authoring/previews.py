"""What the editor shows of a scenario that is being written."""

from typing import Any

import tomli_w
from django.utils import translation

from bayesquiz.authoring.ambiguities import strict_lint
from bayesquiz.authoring.forms import EditorForm
from bayesquiz.authoring.ranges import Table
from problems.diagrams.gallery import pictures_of
from problems.messages import Message, define
from problems.questions.base import Question
from problems.questions.statement import Statement
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import ScenarioError

# Where a fault is worded for a file's keys, the form has its own message with the same arguments.
_FOR_THE_FORM = {
    "parts.not-yes-or-no": define(
        "editor.not-yes-or-no", "Write something to decide, such as P(A) > P(B)."
    ),
    "parameter.no-values": define(
        "editor.no-values",
        # Translators: Join the two with your first word for “typed between the ends of a range”.
        "Give its values, such as 1% to 8%.",
    ),
    "parameter.backward-range": define("editor.backward-range", "Put the smaller number first."),
    "scenario.too-large-a-chance": define(
        "editor.too-large-a-chance",
        "{figure} is too large for a chance. Write a percentage with %, or for head counts fill "
        "in “Head count in all”, under More.",
    ),
    "scenario.not-a-count": define(
        "editor.not-a-count", "With a “Head count in all”, give this as a number of cases."
    ),
    "scenario.not-earlier": define(
        "editor.not-earlier", "“{name}” is not a number that can be worked out first."
    ),
    "scenario.not-a-placeholder": define(
        "editor.not-a-placeholder", "“{name}” is not something that can be used there."
    ),
    "scenario.not-a-parameter": define(
        "editor.not-a-parameter", "“{name}” is not one of the numbers."
    ),
}


def for_the_form(fault: Message) -> Message:
    reworded = _FOR_THE_FORM.get(fault.code)
    return reworded(**fault.arguments) if reworded else fault


def source_of(document: Table) -> str:
    return tomli_w.dumps(document, multiline_strings=True)


def with_steps(question: Question) -> dict[str, Any]:
    hint_steps = question.hint_steps()
    return {
        "question": question,
        "statement": Statement.of(question),
        "steps": [(step.prompt, hint_steps.working(step)) for step in hint_steps.steps.values()],
    }


def shown(question: Question) -> dict[str, Any]:
    return with_steps(question) | {"pictures": pictures_of(question)}


def preview_of(document: Table, form: EditorForm, seed: int) -> dict[str, Any]:
    try:
        found = strict_lint(parse_scenario(source_of(document), id="draft"), seed)
    except ScenarioError as error:
        return {"place": form.place_of(error.field), "fault": for_the_form(error.message)}
    with translation.override(form.spoken):
        draws = [*map(shown, found.samples)]
    return {"report": found, "warnings": found.warnings, "draws": draws, "spoken": form.spoken}
