from argparse import Namespace

from bayesquiz.cli.lines import run_lines
from problems.model.shorthand import Record
from problems.records.operations import graded


def run(arguments: Namespace) -> int:
    return run_lines(arguments, graded, _describe)


def _describe(result: Record) -> str:
    return f"{result['verdict']}. {result['message']}"
