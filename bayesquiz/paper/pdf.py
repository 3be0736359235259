"""Worksheets, their key and their solutions as PDF. No Django, and no database.

The template is fixed and everything else reaches it as JSON, so no text is read as markup.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, NamedTuple

from problems.messages import gettext, gettext_noop
from problems.notation.expressions import (
    Equation,
    Expression,
    Name,
    Number,
    bracketed,
    signed_terms,
)
from problems.questions.base import Question
from problems.questions.statement import Statement

if TYPE_CHECKING:
    from typst import Fonts

MISSING = gettext_noop('Making PDFs needs the extra “pdf”. In a checkout: pip install ".[pdf]"')
PAGE_SIZES = {"a4": gettext_noop("A4"), "us-letter": gettext_noop("US Letter")}
_TEMPLATE = Path(__file__).with_name("template.typ")
_SYMBOL_PARTS = re.compile(
    r"(?P<mark>[()|])|(?P<letter>\b[A-Z](?![a-z]))(?P<index>[₀-₉]*)|(?P<words>[^()|A-Z]+|.)"
)
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
Data = dict[str, Any]


class Document(StrEnum):
    WORKSHEETS = "worksheets"
    KEY = "key"
    SOLUTIONS = "solutions"


# Typst holds over a megabyte for each solution, and remembers its last ten documents. So a class
# is typeset in batches, which are then joined.
_QUESTIONS_A_BATCH = {Document.WORKSHEETS: 50, Document.KEY: 500, Document.SOLUTIONS: 15}


class Exercise(NamedTuple):
    question: Question
    worth: str = ""


class Worksheet(NamedTuple):
    code: str
    questions: list[Exercise]
    name: str = ""
    """Empty leaves a line to write one on."""
    student_id: str = ""
    remark: str = ""
    """For the teacher: it is only in the key."""


class Style(NamedTuple):
    title: str
    course: str = ""
    final_number: bool = False
    page_size: str = "a4"
    two_sided: bool = False
    """Whether each version starts on a new leaf."""


def is_available() -> bool:
    return all(map(find_spec, ("typst", "pypdf")))


def build(document: Document, sheets: Iterable[Worksheet], style: Style) -> bytes:
    """The same arguments give the same bytes. Worksheets are made from data that holds no key."""
    from pypdf import PdfWriter  # the extra is optional

    first, *rest = (_typeset(document, batch, style) for batch in _batches(document, sheets))
    if not rest:
        return first
    whole, output = PdfWriter(clone_from=io.BytesIO(first)), io.BytesIO()
    for part in rest:
        whole.append(io.BytesIO(part), import_outline=False)
    whole.write(output)
    return output.getvalue()


def _batches(document: Document, sheets: Iterable[Worksheet]) -> Iterator[list[Data]]:
    describe = {Document.WORKSHEETS: _statement, Document.KEY: _key, Document.SOLUTIONS: _solution}[
        document
    ]
    batch: list[Data] = []
    for sheet in sheets:
        if len(batch) * len(sheet.questions) >= _QUESTIONS_A_BATCH[document]:
            yield batch
            batch = []
        questions = [
            {"title": question.problem.title, "worth": worth} | describe(question)
            for question, worth in sheet.questions
        ]
        remark = sheet.remark if document is Document.KEY else ""
        batch.append(sheet._asdict() | {"questions": questions, "remark": remark})
    yield batch


def _typeset(document: Document, versions: list[Data], style: Style) -> bytes:
    import typst

    content = {"document": document, "versions": versions, "words": _words(document, style)}
    data = json.dumps(style._asdict() | content)
    return typst.compile(
        _TEMPLATE.read_bytes(), font_paths=_fonts(), sys_inputs={"data": data}, pdf_tags=False
    )


def _words(document: Document, style: Style) -> dict[str, str]:
    """Return all that the template says. It fills in the placeholders that are left."""
    titles = {
        Document.WORKSHEETS: "{title}",
        Document.KEY: gettext("{title}: key"),
        Document.SOLUTIONS: gettext("{title}: worked solutions"),
    }
    return {
        # Translators: the tag of your language, such as "de" or "pt-BR".
        "language": gettext("en-GB"),
        "title": titles[document].format(title=style.title),
        "one_letter": gettext("Write one letter."),
        "final_number": gettext("Work any calculation out first."),
        "answer_box": gettext("Answer {number}"),
        "key": gettext("The answer:"),
        "version": gettext("Version"),
        "version_code": gettext("Version {code}"),
        "page": gettext("Page {number}"),
        "name": gettext("Name"),
        "student_id": gettext("Student ID"),
    }


@cache
def _fonts() -> "Fonts":
    """Typst's own fonts, and the machine's for the scripts that those lack."""
    import typst

    return typst.Fonts()


def _statement(question: Question) -> Data:
    statement = Statement.of(question)
    return {
        "paragraphs": statement.paragraphs,
        "table": statement.table,
        "exhibit": [(words, _maths(working)) for words, working in statement.exhibit],
        "question": statement.question,
        "choices": [_maths(choice.content) for choice in statement.choices],
        "instruction": statement.instructions,
    }


def _key(question: Question) -> Data:
    lettered = zip(ascii_uppercase, question.choices, strict=False)
    letter = next((letter for letter, choice in lettered if choice.id == question.key), "")
    return {"letter": letter, "key": _maths(question.shown_key)}


def _solution(question: Question) -> Data:
    sections = [
        {
            "title": section.title,
            "text": section.text,
            "lines": [(words, _maths(working)) for words, working in section.lines],
            "table": section.table.cells() if section.table else [],
        }
        for section in question.solution()
    ]
    return _statement(question) | _key(question) | {"sections": sections}


def _maths(content: str | Equation) -> str | list[tuple[str, Any]]:
    """Return text as it is, and an equation as signed terms, between which a line may break."""
    if isinstance(content, str):
        return content
    terms = [
        (sign, _tree(term))
        for n, side in enumerate(content.sides)
        for sign, term in signed_terms(side, "=" * (n > 0))
    ]
    return [*terms, ("≈", content.roughly)] if content.roughly else terms


def _tree(expression: Expression) -> Any:
    """Return a number as its text, and anything else as a list that starts with its kind."""
    if isinstance(expression, Number):
        return expression.text
    if isinstance(expression, Name):
        return ["row", *map(_symbol_part, _SYMBOL_PARTS.finditer(expression.text))]
    sides = [_tree(expression.left), _tree(expression.right)]
    if expression.sign == "/":
        return ["/", *sides]
    wrapped = zip(sides, bracketed(expression), strict=True)
    return [expression.sign, *(["brackets", side] if wrap else side for side, wrap in wrapped)]


def _symbol_part(part: re.Match[str]) -> Any:
    if part["letter"]:
        return ["letter", part["letter"], part["index"].translate(_DIGITS)]
    return ["mark", part["mark"]] if part["mark"] else part["words"]
