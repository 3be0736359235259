from argparse import Namespace

from bayesquiz.cli.lines import run_lines
from problems.model.shorthand import Record
from problems.records.operations import solved


def run(arguments: Namespace) -> int:
    return run_lines(arguments, solved, _describe)


def _describe(result: Record) -> str:
    return f"{result['key']} ({result['decimal']})" if "decimal" in result else str(result["key"])
