from argparse import Namespace
from importlib import import_module
from pathlib import Path

from bayesquiz.cli import CommandError
from bayesquiz.cli.drawing import drawn, find_scenario, seeds_of
from bayesquiz.common.files import replacing
from bayesquiz.exports.formats import FORMATS
from bayesquiz.exports.pools import ExportError, Pool
from problems.messages import gettext


def run(arguments: Namespace) -> int:
    if arguments.output.resolve() in (
        Path(name).resolve() for name in arguments.scenarios if Path(name).is_file()
    ):
        raise CommandError(f"{arguments.output} is the scenario itself. Name another --output.")
    if arguments.format == "pdf":
        status: int = import_module("bayesquiz.cli.export_pdf").run(arguments)
        return status
    kind, seeds = FORMATS[arguments.format], seeds_of(arguments)
    scenarios = [find_scenario(name) for name in arguments.scenarios]
    pools = [Pool(scenario.title, drawn(scenario, seeds)) for scenario in scenarios]
    try:
        with replacing(arguments.output) as file:
            kind.write(file, gettext("Bayes’ rule"), pools)
    except ExportError as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(f"cannot write {arguments.output}: {error.strerror}") from None
    total = len(pools) * arguments.count
    questions = "1 question" if total == 1 else f"{total:,} questions"
    print(f"Wrote {questions} for {kind.platform} to {arguments.output}, from seed {seeds[0]}.")
    return 0
