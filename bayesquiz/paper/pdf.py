"""Worksheets, their key and their solutions as PDF. No Django, and no database.

The template is fixed and everything else reaches it as JSON, so no text is read as markup.
"""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

from bayesquiz.common.ahead import map_ahead
from bayesquiz.common.points import points_shown
from bayesquiz.exports.markup import lead_of
from bayesquiz.paper.pictures import sample_space_data, tree_data
from bayesquiz.paper.typesetting import Data, maths, prose, table_cells
from problems.diagrams.trees import count_tree
from problems.languages import ENGLISH, speaking
from problems.messages import gettext, gettext_noop, ngettext
from problems.notation import formatting
from problems.questions.base import Question
from problems.questions.blanks import Blanks, Branch, Cell
from problems.questions.statement import Statement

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
_TYPESETTERS = 2


class Part(NamedTuple):
    """A whole problem is one part."""

    question: Question
    points: Decimal | None = None


class Worksheet(NamedTuple):
    code: str
    problems: list[list[Part]]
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
    requires_working: bool = False
    language: str = ENGLISH
    """Of the headings and footers. Each problem is printed in its own."""


def is_available() -> bool:
    return all(map(find_spec, ("typst", "pypdf")))


def is_marked_by_hand(question: Question) -> bool:
    """Return whether staff give the points, as the answer is more than a number or a letter."""
    return question.needs_marking or question.blanks is not None


def build(document: Document, sheets: Iterable[Worksheet], style: Style) -> bytes:
    """The same arguments give the same bytes. Worksheets are made from data that holds no key."""
    from pypdf import PdfReader, PdfWriter  # the extra is optional

    # Typst lets other threads run, so the next batches are described, and the last joined,
    # meanwhile. Only this thread knows the language and the database.
    inputs = (_input(document, batch, style) for batch in _batches(document, sheets))
    with ThreadPoolExecutor(_TYPESETTERS) as pool:
        parts = map_ahead(pool, partial(_typeset, _fonts()), inputs, 2 * _TYPESETTERS)
        whole, output = PdfWriter(clone_from=io.BytesIO(next(parts))), io.BytesIO()
        for part in parts:
            for page in PdfReader(io.BytesIO(part)).pages:
                whole.add_page(page)
    whole.write(output)
    return output.getvalue()


def _batches(document: Document, sheets: Iterable[Worksheet]) -> Iterator[list[Data]]:
    describe = {Document.WORKSHEETS: _statement, Document.KEY: _key, Document.SOLUTIONS: _solution}[
        document
    ]
    batch: list[Data] = []
    for sheet in sheets:
        if len(batch) * sum(map(len, sheet.problems)) >= _QUESTIONS_A_BATCH[document]:
            yield batch
            batch = []
        problems = [_problem(parts, describe) for parts in sheet.problems]
        remark = sheet.remark if document is Document.KEY else ""
        batch.append(sheet._asdict() | {"problems": problems, "remark": remark})
    yield batch


def _problem(parts: list[Part], describe: Callable[[Question], Data]) -> Data:
    language = parts[0].question.problem.language
    with speaking(language):
        spoken = {"language": language}
        described = [spoken | _label(part) | describe(part.question) for part in parts]
        return spoken | _story(parts) | {"parts": described}


def _input(document: Document, versions: list[Data], style: Style) -> str:
    words = {}
    for language in [style.language, *(p["language"] for v in versions for p in v["problems"])]:
        if language not in words:
            with speaking(language):
                words[language] = _words(document, style)
    content = {"document": document, "versions": versions, "words": words}
    return json.dumps(style._asdict() | content)


def _typeset(fonts: "Fonts", data: str) -> bytes:
    import typst

    return typst.compile(
        _TEMPLATE.read_bytes(), font_paths=fonts, sys_inputs={"data": data}, pdf_tags=False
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
        "ring_one": gettext("Ring one, and give the figures that decide it."),
        "final_number": gettext("Work any calculation out first."),
        "requires_working": gettext("Show your working."),
        "answer_box": gettext("Answer {number}"),
        "key": gettext("The answer:"),
        "deciding": gettext("(Other figures that decide it count too. With none, give half.)"),
        "guide": gettext("A good answer:"),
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


def _worth(points: Decimal) -> str:
    # Plural rules are for whole numbers only.
    whole = ngettext("{points} point", "{points} points", int(points))
    text = whole if points == int(points) else gettext("{number} points")
    number = points_shown(points)
    return text.format(points=number, number=number)


def _story(parts: list[Part]) -> Data:
    statement = Statement.of(parts[0].question)
    points = [part.points for part in parts if part.points is not None]
    return {
        "title": parts[0].question.problem.title,
        "worth": _worth(sum(points, Decimal(0))) if points else "",
        "paragraphs": list(map(prose, statement.paragraphs)),
        "table": table_cells(statement.table),
    }


def _label(part: Part) -> Data:
    worth = "" if part.points is None else _worth(part.points)
    return {"part": part.question.letter, "kind": part.question.part_kind, "worth": worth}


def _statement(question: Question) -> Data:
    statement = Statement.of(question)
    return {
        "exhibit": [(prose(words), maths(working)) for words, working in statement.exhibit],
        "question": prose(statement.question),
        "choices": [maths(choice.content) for choice in statement.choices],
        "instruction": statement.instructions,
        "blanks": question.blanks and _blanks(question.blanks, filled=False),
    }


def _key(question: Question) -> Data:
    right = next((choice for choice in question.choices if choice.is_right), None)
    if question.needs_marking:
        return {"letter": "", "key": prose(question.guide), "filled": None}
    if question.part_kind == "yes-no":
        return {"letter": "", "key": maths(question.shown_key), "filled": None}
    if question.blanks:
        return {"letter": "", "key": "", "filled": _blanks(question.blanks, filled=True)}
    letter = ascii_uppercase[question.choices.index(right)] if right else ""
    return {"letter": letter, "key": maths(question.shown_key), "filled": None}


def _blanks(blanks: Blanks, *, filled: bool) -> Data:
    """A cell is its figure, or none where the student is to write one."""

    def figure(cell: Cell) -> str | None:
        return cell.shown or (_figure(cell.value) if filled else None)

    def branch(label: str, cell: Cell, branches: tuple[Branch, ...]) -> Data:
        onward = [branch(*each) for each in branches]
        return {"label": prose(label), "figure": figure(cell), "branches": onward}

    return {
        "layout": blanks.layout,
        "branches": [branch(*first) for first in blanks.branches],
        "columns": list(map(prose, blanks.columns)),
        "rows": [(prose(row.heading), list(map(figure, row.cells))) for row in blanks.rows],
    }


def _figure(value: Fraction) -> str:
    exact = formatting.plain(value)
    return exact if formatting.terminates(value) else f"{exact} ≈ {formatting.decimal(value)}"


def _solution(question: Question) -> Data:
    sections = [
        {
            "title": prose(section.title),
            "text": prose(section.text),
            "lines": [(prose(lead_of(*line)), maths(line[1])) for line in section.lines],
            "table": table_cells(section.table.cells()) if section.table else [],
            "tree": tree_data(count_tree(section.table)) if section.table else None,
            "is_wide": bool(section.table and section.table.is_wide),
        }
        for section in (question.solution() if question.has_route else [])
    ]
    shown = {"sections": sections, "pictures": sample_space_data(question)}
    return _statement(question) | _key(question) | shown
