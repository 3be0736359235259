"""Worksheets, their key and their solutions as PDF. No Django, and no database.

The template is fixed and everything else reaches it as JSON, so no text is read as markup.
"""

import io
import json
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bayesquiz.paper import contents
from bayesquiz.paper.contents import Data
from problems.messages import gettext, gettext_noop
from problems.questions.base import Question

if TYPE_CHECKING:
    from typst import Fonts

MISSING = gettext_noop('Making PDFs needs the extra “pdf”. In a checkout: pip install ".[pdf]"')
PAGE_SIZES = {"a4": gettext_noop("A4"), "us-letter": gettext_noop("US Letter")}
_TEMPLATE = Path(__file__).with_name("template.typ")


class Document(StrEnum):
    WORKSHEETS = "worksheets"
    KEY = "key"
    SOLUTIONS = "solutions"


# Typst holds over a megabyte for each solution, and remembers its last ten documents. So a class
# is typeset in batches, which are then joined.
_QUESTIONS_A_BATCH = {Document.WORKSHEETS: 50, Document.KEY: 500, Document.SOLUTIONS: 15}
_DESCRIBE = {
    Document.WORKSHEETS: contents.statement,
    Document.KEY: contents.key,
    Document.SOLUTIONS: contents.solution,
}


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
    batch: list[Data] = []
    for sheet in sheets:
        if len(batch) * len(sheet.questions) >= _QUESTIONS_A_BATCH[document]:
            yield batch
            batch = []
        questions = [
            {"title": question.problem.title, "worth": worth} | _DESCRIBE[document](question)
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
