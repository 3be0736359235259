"""From the simple form's fields to a scenario file's tables, and back. Nothing here can fail.

A field is named by its place in the file, with a position where the file has a hypothesis's id.
"""

from collections.abc import Iterator
from typing import Any

from django.utils import translation
from django.utils.datastructures import MultiValueDict
from django.utils.text import slugify
from django.utils.translation import pgettext

from bayesquiz.authoring.fields import FieldReader, conclusion_field, flowed, present, story_fields
from bayesquiz.authoring.ranges import Table
from problems.languages import ENGLISH
from problems.messages import gettext
from problems.problem import QuestionType
from problems.questions import QUESTION_TYPES
from problems.questions.base import BayesQuestion
from problems.scenario.loading import language_of
from problems.scenario.render import mid_sentence
from problems.scenario.schema import MAX_HYPOTHESES, MAX_OBSERVATIONS

BLANK: Table = {
    "hypotheses": {"first": {}, "second": {}},
    "given": {"observations": [{}]},
    "ask": {},
}


def _usual_phrases(name: str, label: str) -> dict[str, str]:
    """What is said of an event whose author gave it only a label."""
    phrases = {
        "hypotheses": {
            "clause": pgettext("clause", "the truth is “{label}”"),
            "plural": pgettext("plural", "are “{label}”"),
        },
        "evidence": {
            "clause": pgettext("clause", "the result is “{label}”"),
            "plural": pgettext("plural", "give “{label}”"),
            "otherwise": pgettext("label", "Anything else"),
        },
        "next": {
            "clause": pgettext("clause", "the next result is “{label}”"),
            "plural": pgettext("plural", "give “{label}” next"),
        },
    }[name.partition(".")[0]]
    return {part: phrase.format(label=label) for part, phrase in phrases.items()}


def _question_type(kind: str) -> type[BayesQuestion]:
    """Until a kind is chosen, the form is that of the commonest."""
    known = kind if kind in QUESTION_TYPES else QuestionType.POSTERIOR
    return QUESTION_TYPES[QuestionType(known)]


def _usual_question(document: Table) -> str:
    """It says what was seen, since a story that does not would seem to ask for the prior."""
    clauses = (document.get(part, {}).get("clause", "") for part in ("evidence", "next"))
    seen, coming = map(mid_sentence, clauses)
    usual = _question_type(document["ask"].get("kind", "").lower()).usual_wording
    return usual and gettext(usual).format(seen_clause=seen, coming_clause=coming)


class _Reader(FieldReader):
    def __init__(self, data: "MultiValueDict[str, str]") -> None:
        super().__init__(data)
        self.ids: list[str] = []
        for index in range(self.count("hypotheses", 2, MAX_HYPOTHESES)):
            id = slugify(self.plain(f"hypotheses.{index}.label"))[:40] or "case"
            while id in self.ids:
                id += f"-{index + 1}"
            self.ids.append(id)

    def row(self, name: str) -> Table:
        return present({id: self.formula(f"{name}.{n}") for n, id in enumerate(self.ids)})

    def event(self, name: str) -> Table:
        label = self.text(f"{name}.label")
        usual = _usual_phrases(name, label)
        phrases = {p: self.text(f"{name}.{p}") or (label and usual[p]) for p in usual}
        reason = {} if name == "evidence" else {"reason": self.text(f"{name}.reason")}
        return present({"label": label} | phrases | reason)

    def observation(self, name: str) -> Table:
        figures = {part: self.row(f"{name}.{part}") for part in ("likelihoods", "alone")}
        extras = {"label": self.text(f"{name}.label"), "times": self.formula(f"{name}.times")}
        return present(extras | figures)

    def ask(self, kind: str) -> Table:
        question = _question_type(kind)
        chosen = self.data.getlist("ask.of") if question.about_one_hypothesis else []
        ask: Table = {"kind": kind, "of": [id for n, id in enumerate(self.ids) if str(n) in chosen]}
        if question.needs_terms:
            ask["terms"] = self.plain("ask.terms")
        if question.solves_for_input:
            ask["unknown"], ask["target"] = self.plain("ask.unknown"), self.formula("ask.target")
            ask["under"] = {str(n): id for n, id in enumerate(self.ids)}.get(
                self.plain("ask.under")
            )
        return present(ask | {"text": self.text("ask.text")})


def document_from(data: "MultiValueDict[str, str]") -> Table:
    read = _Reader(data)
    with translation.override(read.language):  # of the phrases that are filled in
        return _document(read)


def _document(read: _Reader) -> Table:
    kind = read.plain("ask.kind")
    predicts = _question_type(kind).predicts
    document = read.story() | {
        "cases": read.text("cases"),
        "pronoun": "who" if read.plain("pronoun") and read.language == ENGLISH else "",
        "conclusion": read.conclusion("conclusion"),
        "ask": read.ask(kind),
        "parameters": {},
        "hypotheses": {id: read.event(f"hypotheses.{n}") for n, id in enumerate(read.ids)},
        "evidence": read.event("evidence"),
        "next": read.event("next") if predicts else {},
    }
    observed = range(read.count("given.observations", 1, MAX_OBSERVATIONS))
    given = {
        "total": read.formula("given.total"),
        "priors": read.row("given.priors"),
        "reason": read.text("given.reason"),
        "evidence": read.formula("given.evidence"),
        "next": read.row("given.next") if predicts else {},
        "observations": [read.observation(f"given.observations.{n}") for n in observed],
    }
    parameters = read.parameters()
    whole = present(document | {"given": present(given), "parameters": parameters})
    whole["ask"] = present({"text": _usual_question({"ask": {}} | whole)} | whole.get("ask", {}))
    return whole


def _event_fields(name: str, event: Table) -> Iterator[tuple[str, Any]]:
    usual = _usual_phrases(name, event.get("label", ""))
    for part, text in event.items():  # a phrase that was filled in follows its label
        yield f"{name}.{part}", "" if text == usual.get(part, "") else flowed(text)


def fields_from(document: Table) -> Table:
    """Return what each field holds. The document is one that loads, or one from `document_from`."""
    with translation.override(language_of(document)):
        return _fields(document)


def _fields(document: Table) -> Table:
    ask, given = document["ask"], document["given"]
    ids = list(document["hypotheses"])
    fields = story_fields(document) | {
        "cases": document.get("cases", ""),
        "pronoun": document.get("pronoun", "").lower() == "who",
        "hypotheses": len(ids),
        "given.observations": len(given["observations"]),
        "given.total": given.get("total", ""),
        "given.evidence": given.get("evidence", ""),
        "given.reason": flowed(given.get("reason", "")),
        "conclusion": conclusion_field(document.get("conclusion", "")),
        "ask.of": [n for n, id in enumerate(ids) if id in ask.get("of", [])],
        "ask.under": ids.index(ask["under"]) if ask.get("under") in ids else "",
        "ask.target": ask.get("target", ""),
        "ask.text": ""
        if ask.get("text") == _usual_question(document)
        else flowed(ask.get("text", "")),
        **{f"ask.{part}": ask.get(part, "").lower() for part in ("kind", "terms", "unknown")},
    }
    rows = {f"given.{part}": given.get(part, {}) for part in ("priors", "next")}
    for index, observation in enumerate(given["observations"]):
        where = f"given.observations.{index}"
        rows |= {f"{where}.{part}": observation.get(part, {}) for part in ("likelihoods", "alone")}
        fields |= {f"{where}.{part}": observation.get(part, "") for part in ("label", "times")}
    for index, id in enumerate(ids):
        fields |= {f"{name}.{index}": row.get(id, "") for name, row in rows.items()}
        fields.update(_event_fields(f"hypotheses.{index}", document["hypotheses"][id]))
    for name in ("evidence", "next"):
        fields.update(_event_fields(name, document.get(name, {})))
    return fields


def reshape(document: Table, request: str) -> None:
    """Add a hypothesis or an observation, or remove the one that is named after a colon."""
    action, _, which = request.partition(":")
    hypotheses, observations = document["hypotheses"], document["given"]["observations"]
    index = int(which[:2]) if which.isdecimal() else -1
    if action == "add-hypothesis" and len(hypotheses) < MAX_HYPOTHESES:
        hypotheses["a new one"] = {}
    elif action == "remove-hypothesis" and len(hypotheses) > max(2, index):
        del hypotheses[list(hypotheses)[index]]
    elif action == "add-observation" and len(observations) < MAX_OBSERVATIONS:
        observations.append({})
    elif action == "remove-observation" and len(observations) > max(1, index):
        del observations[index]
