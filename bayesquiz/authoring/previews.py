"""What the editor shows of a scenario that is being written."""

from typing import Any

import tomli_w

from bayesquiz.attempts.view_model import Statement
from bayesquiz.authoring.forms import EditorForm
from bayesquiz.authoring.queries import settled_survey
from bayesquiz.authoring.ranges import Table
from problems.diagrams.gallery import gallery_of
from problems.notation.formatting import sentence
from problems.questions.base import Question
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import ScenarioError

# The file's terms, and the form's.
_REWORDED = {
    "give one of: “from” and “to”, “values”, or “formula”": "give its values, such as 1% to 8%",
    "a range needs a “from” that is no greater than its “to”": "put the smaller number first",
    "give a total for head counts": "for head counts fill in “Head count in all”, under More",
    "with a total,": "with a “Head count in all”,",
    "this goes with solving for an input, and with no other question": "this is missing",
    "an earlier parameter": "a number that can be worked out first",
    "a known placeholder": "something that can be used there",
    "a parameter": "one of the numbers",
}


def source_of(document: Table) -> str:
    return tomli_w.dumps(document, multiline_strings=True)


def shown(question: Question) -> dict[str, Any]:
    hint_steps = question.hint_steps()
    return {
        "question": question,
        "statement": Statement.of(question),
        "steps": [(step.prompt, hint_steps.working(step)) for step in hint_steps.steps.values()],
        "pictures": gallery_of(question.problem),
    }


def preview_of(document: Table, form: EditorForm, seed: int) -> dict[str, Any]:
    try:
        found = settled_survey(parse_scenario(source_of(document), id="draft"), seed)
    except ScenarioError as error:
        reason = error.reason
        for theirs, ours in _REWORDED.items():
            reason = reason.replace(theirs, ours)
        place = form.place_of(error.field)
        return {"place": place, "fault": (reason if place.words else sentence(reason)).rstrip(".")}
    return {"survey": found, "draws": [shown(question) for question in found.samples]}
