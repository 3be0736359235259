"""From the editor's fields to a scenario file's tables, and back. Nothing here can fail.

A field is named by its place in the file, with a position where the file has a hypothesis's id.
"""

import re
from collections.abc import Iterator, Mapping
from string import Template
from typing import Any

from django.utils.datastructures import MultiValueDict
from django.utils.text import slugify
from django.utils.translation import gettext as _

from bayesquiz.authoring.ranges import Table, parameter_from, typed_form
from problems.problem import QuestionType
from problems.questions import QUESTION_TYPES
from problems.questions.base import Question
from problems.scenario.formulas import names_in
from problems.scenario.render import mid_sentence
from problems.scenario.schema import MAX_HYPOTHESES, MAX_OBSERVATIONS, MAX_PARAMETERS

BLANK: Table = {
    "hypotheses": {"first": {}, "second": {}},
    "given": {"observations": [{}]},
    "ask": {},
}
_DOLLAR = re.compile(r"\$\$|\$\{\w+\}|\$[A-Za-z]\w*|\$", re.ASCII)
_CELL_BORDER = re.compile(r"\t|\|(?![^()]*\))")
_RULED_LINE = re.compile(r"[\s|:+]*--[\s|:+-]*")
_NEW_LINE_MEANT = re.compile(r"(?<!\n)\n(?= *(?:[A-Z•*]|[-–] |\(?\w[.)] ))")
_DERIVED = ("asked", "legend", "sentence")


def _usual_phrases(name: str, label: str) -> dict[str, str]:
    """What is said of an event whose author gave it only a label."""
    phrases = {
        "hypotheses": {"clause": _("the truth is “{label}”"), "plural": _("are “{label}”")},
        "evidence": {
            "clause": _("the result is “{label}”"),
            "plural": _("give “{label}”"),
            "otherwise": _("Anything else"),
        },
        "next": {"clause": _("the next result is “{label}”"), "plural": _("give “{label}” next")},
    }[name.partition(".")[0]]
    return {part: phrase.format(label=label) for part, phrase in phrases.items()}


def _question_type(kind: str) -> type[Question]:
    """Until a kind is chosen, the form is that of the commonest."""
    known = kind if kind in QUESTION_TYPES else QuestionType.POSTERIOR
    return QUESTION_TYPES[QuestionType(known)]


def _usual_question(document: Table) -> str:
    """It says what was seen, since a story that does not would seem to ask for the prior."""
    clauses = (document.get(part, {}).get("clause", "") for part in ("evidence", "next"))
    seen, coming = map(mid_sentence, clauses)
    usual = _question_type(document["ask"].get("kind", "").lower()).usual_wording
    return usual and _(usual).format(seen=seen, coming=coming)


def _present(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


class _Reader:
    def __init__(self, data: "MultiValueDict[str, str]") -> None:
        self.data = data
        self.ids: list[str] = []
        self.mentioned: list[str] = []
        for index in range(self.count("hypotheses", 2, MAX_HYPOTHESES)):
            id = slugify(self.plain(f"hypotheses.{index}.label"))[:40] or "case"
            while id in self.ids:
                id += f"-{index + 1}"
            self.ids.append(id)

    def plain(self, name: str) -> str:
        return "\n".join((self.data.get(name) or "").replace("\0", "").splitlines()).strip(" \n")

    def count(self, name: str, least: int, most: int) -> int:
        typed = self.plain(name)[:3]
        return min(max(int(typed) if typed.isdecimal() else 0, least), most)

    def text(self, name: str) -> str:
        """A dollar sign that starts no name is a dollar sign, and names have no capitals."""
        text = _DOLLAR.sub(
            lambda found: "$$" if found[0] == "$" else found[0].lower(), self.plain(name)
        )
        self.mentioned += Template(text).get_identifiers()
        return text

    def formula(self, name: str) -> str:
        self.mentioned += names_in(self.plain(name))
        return self.plain(name)

    def row(self, name: str) -> Table:
        return _present({id: self.formula(f"{name}.{n}") for n, id in enumerate(self.ids)})

    def event(self, name: str) -> Table:
        label = self.text(f"{name}.label")
        usual = _usual_phrases(name, label)
        phrases = {p: self.text(f"{name}.{p}") or (label and usual[p]) for p in usual}
        return _present({"label": label} | phrases)

    def observation(self, name: str) -> Table:
        figures = {part: self.row(f"{name}.{part}") for part in ("likelihoods", "alone")}
        extras = {"label": self.text(f"{name}.label"), "times": self.formula(f"{name}.times")}
        return _present(extras | figures)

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
        return _present(ask | {"text": self.text("ask.text")})

    def parameters(self, words: Mapping[str, str]) -> Table:
        """Each name that is mentioned gets a row, and a row with figures in it is never dropped."""
        rows = [name.partition(".")[2] for name in self.data if name.startswith("parameters.")]
        typed = {name: self.plain(f"parameters.{name}") for name in rows[: 2 * MAX_PARAMETERS]}
        made_from = {
            name: names_in(parameter_from(text, "", "", {}).get("formula", ""))
            for name, text in typed.items()
        }
        wanted = [*self.mentioned, *(name for names in made_from.values() for name in names)]
        wanted = [name for name in wanted if name not in (*_DERIVED, *words)][:1000]
        waiting = [n for n in dict.fromkeys([*typed, *wanted]) if typed.get(n) or n in wanted]
        del waiting[2 * MAX_PARAMETERS :]
        found: Table = {}
        while waiting:  # a formula comes after the parameters that it is made from
            name = next(
                (n for n in waiting if set(made_from.get(n, ())) <= found.keys()), waiting[0]
            )
            waiting.remove(name)
            show, unit = self.plain(f"show.{name}"), self.plain(f"unit.{name}")
            found[name] = parameter_from(typed.get(name, ""), show, unit, found)
        return found


def _cells(text: str) -> list[list[str]]:
    lines = (line for line in text.split("\n") if line.strip())
    return [[cell.strip() for cell in _CELL_BORDER.split(line)] for line in lines]


def _table(text: str) -> list[list[str]]:
    """A pasted table may have rules and borders, and a typed one may lack its empty corner."""
    rows = _cells("\n".join(line for line in text.split("\n") if not _RULED_LINE.fullmatch(line)))
    if rows and all(len(row) > 2 and row[0] == row[-1] == "" for row in rows):
        rows = [row[1:-1] for row in rows]
    if {len(row) - len(rows[0]) for row in rows[1:]} == {1} and rows[0][0]:
        rows[0].insert(0, "")
    return rows


def document_from(data: "MultiValueDict[str, str]") -> Table:
    read = _Reader(data)
    kind = read.plain("ask.kind")
    predicts = _question_type(kind).predicts
    names, *word_sets = _cells(read.plain("settings")) or [[]]
    names = [name.lower().lstrip("$") for name in names]
    document = {
        "title": read.plain("title"),
        "level": read.count("level", 1, 3),
        "story": _NEW_LINE_MEANT.sub("\n\n", read.text("story")),
        "table": _table(read.text("table")),
        "cases": read.text("cases"),
        "pronoun": "who" if read.plain("pronoun") else "",
        "require": [line for line in read.formula("require").split("\n") if line.strip()],
        "shuffle": [names_in(line) for line in read.formula("shuffle").split("\n") if line.strip()],
        "coincides": data.getlist("coincides"),
        "ask": read.ask(kind),
        "parameters": {},
        "settings": [dict(zip(names, words, strict=False)) for words in word_sets],
        "hypotheses": {id: read.event(f"hypotheses.{n}") for n, id in enumerate(read.ids)},
        "evidence": read.event("evidence"),
        "next": read.event("next") if predicts else {},
    }
    observed = range(read.count("given.observations", 1, MAX_OBSERVATIONS))
    given = {
        "total": read.formula("given.total"),
        "priors": read.row("given.priors"),
        "evidence": read.formula("given.evidence"),
        "next": read.row("given.next") if predicts else {},
        "observations": [read.observation(f"given.observations.{n}") for n in observed],
    }
    parameters = read.parameters(dict.fromkeys(names, ""))
    whole = _present(document | {"given": _present(given), "parameters": parameters})
    whole["ask"] = _present({"text": _usual_question({"ask": {}} | whole)} | whole.get("ask", {}))
    return whole


def _event_fields(name: str, event: Table) -> Iterator[tuple[str, Any]]:
    usual = _usual_phrases(name, event.get("label", ""))
    for part, text in event.items():  # a phrase that was filled in follows its label
        yield f"{name}.{part}", "" if text == usual.get(part, "") else _flowed(text)


def _flowed(text: str) -> str:
    """Undo a file's line breaks within paragraphs, and the second dollar sign of a price."""
    text = re.sub(r"\$\$(?=\d)", "$", text)
    return "\n\n".join(" ".join(block.split()) for block in re.split(r"\n\s*\n", text.strip()))


def _lines(rows: list[list[str]]) -> str:
    return "\n".join(" | ".join(row) for row in rows)


def fields_from(document: Table) -> Table:
    """Return what each field holds. The document is one that loads, or one from `document_from`."""
    ask, given = document["ask"], document["given"]
    ids, word_sets = list(document["hypotheses"]), document.get("settings", [])
    names = list(dict.fromkeys(name for words in word_sets for name in words))
    fields: Table = {
        "title": document.get("title", ""),
        "level": document.get("level", 2),
        "story": _flowed(document.get("story", "")),
        "table": _lines(document.get("table", [])),
        "cases": document.get("cases", ""),
        "pronoun": document.get("pronoun", "").lower() == "who",
        "require": "\n".join(document.get("require", [])),
        "shuffle": "\n".join(", ".join(row) for row in document.get("shuffle", [])),
        "coincides": document.get("coincides", []),
        "settings": _lines([names, *([words.get(n, "") for n in names] for words in word_sets)]),
        "hypotheses": len(ids),
        "given.observations": len(given["observations"]),
        "given.total": given.get("total", ""),
        "given.evidence": given.get("evidence", ""),
        "ask.of": [n for n, id in enumerate(ids) if id in ask.get("of", [])],
        "ask.under": ids.index(ask["under"]) if ask.get("under") in ids else "",
        "ask.target": ask.get("target", ""),
        "ask.text": ""
        if ask.get("text") == _usual_question(document)
        else _flowed(ask.get("text", "")),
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
    for name, parameter in document.get("parameters", {}).items():
        parts = (f"parameters.{name}", f"show.{name}", f"unit.{name}")
        fields.update(zip(parts, typed_form(parameter, document["parameters"]), strict=True))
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
