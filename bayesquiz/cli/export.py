from argparse import Namespace
from importlib import import_module
from pathlib import Path

from bayesquiz.cli import CommandError
from bayesquiz.cli.drawing import drawn, find_scenario, seeds_of
from bayesquiz.common.files import replacing
from bayesquiz.common.points import decimal_points
from bayesquiz.exports.formats import FORMATS
from bayesquiz.exports.pools import ExportError, Part, Pool
from problems.exercise import KIND
from problems.languages import speaking
from problems.messages import gettext
from problems.numerals import has_decimal_comma
from problems.scenario.schema import Scenario


def run(arguments: Namespace) -> int:
    if arguments.output.resolve() in (
        Path(name).resolve() for name in arguments.scenarios if Path(name).is_file()
    ):
        raise CommandError(f"{arguments.output} is the scenario itself. Name another --output.")
    scenarios = [find_scenario(name, arguments.language) for name in arguments.scenarios]
    # Each problem is in its own language, and the headings are in that of the first.
    language = scenarios[0].language
    if arguments.format == "pdf":
        with speaking(language):
            status: int = import_module("bayesquiz.cli.export_pdf").run(arguments, scenarios)
        return status
    kind, seeds = FORMATS[arguments.format], seeds_of(arguments)
    pools = [Pool(each.title, drawn(each, seeds), parts=_parts(each)) for each in scenarios]
    try:
        with replacing(arguments.output) as file, speaking(language):
            kind.write(file, gettext("Bayes’ rule"), pools)
    except ExportError as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(f"cannot write {arguments.output}: {error.strerror}") from None
    total = kind.count(pools) * arguments.count
    questions = "1 question" if total == 1 else f"{total:,} questions"
    print(f"Wrote {questions} for {kind.platform} to {arguments.output}, from seed {seeds[0]}.")
    for sentence in kind.losses(pools):
        print(sentence)
    if any(map(_has_decimal_comma, scenarios)):
        print(kind.comma_advice())
    return 0


def _has_decimal_comma(scenario: Scenario) -> bool:
    with speaking(scenario.language):
        return has_decimal_comma()


def _parts(scenario: Scenario) -> list[Part]:
    outline = scenario.outline if scenario.kind == KIND else []
    return [
        Part(position, letter, kind, decimal_points(points))
        for position, (letter, kind, points) in enumerate(outline)
    ]
