"""Worksheets in the file that was asked for, with the key and solutions in two more beside it."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from random import Random

from bayesquiz.cli import CommandError
from bayesquiz.cli.drawing import drawn, seeds_of
from bayesquiz.common.files import replacing
from bayesquiz.common.points import decimal_points
from bayesquiz.paper import pdf
from bayesquiz.paper.codes import new_code
from problems.languages import language
from problems.messages import gettext
from problems.questions.base import Question
from problems.questions.statement import Statement
from problems.scenario.schema import Scenario


def run(arguments: Namespace, scenarios: list[Scenario]) -> int:
    if not pdf.is_available():
        raise CommandError(pdf.MISSING)
    output: Path = arguments.output
    if output.is_dir():
        raise CommandError(f"{output} is a folder. Name a file, such as worksheets.pdf.")
    if not output.parent.is_dir():
        raise CommandError(f"cannot write {output}: there is no folder {output.parent}.")
    sheets = list(_worksheets(scenarios, seeds_of(arguments)))
    style = pdf.Style(gettext("Bayes’ rule"), language=language())
    # All three are built first, so that a failure leaves no worksheets beside an older key.
    built = {document: pdf.build(document, sheets, style) for document in pdf.Document}
    for document, content in built.items():
        beside = output.with_stem(f"{output.stem}-{document}")
        path = output if document is pdf.Document.WORKSHEETS else beside
        try:
            with replacing(path) as file:
                file.write(content)
        except OSError as error:
            raise CommandError(f"cannot write {path}: {error.strerror}") from None
        print(f"{document.capitalize()}: {path}")
    return 0


def _parts(first: Question) -> list[pdf.Part]:
    """Only parts say what they are worth, as only their scenario does."""
    return [
        pdf.Part(part, decimal_points(part.points) if part.letter else None) for part in first.parts
    ]


def _worksheets(scenarios: list[Scenario], seeds: range) -> Iterator[pdf.Worksheet]:
    codes: set[str] = set()
    for seed, *questions in zip(seeds, *(drawn(s, seeds) for s in scenarios), strict=True):
        # Drawn from what the sheet says, a code is the same every run and gives nothing away.
        code = new_code(
            Random("\n".join(str(Statement.of(question)) for question in questions)), codes
        )
        codes.add(code)
        yield pdf.Worksheet(
            code,
            list(map(_parts, questions)),
            remark=gettext("Seed {seed}").format(seed=seed),
        )
