import json
from argparse import Namespace

from django.db import connection

from bayesquiz.cli import CommandError
from bayesquiz.cli.site import site
from bayesquiz.operations import schema

_LISTED = 100


def run(arguments: Namespace) -> int:
    with site("verifying") as verifying:
        if not schema.is_current(connection):
            raise CommandError(
                "there is no site of this release here. `bayesquiz serve` makes or upgrades it."
            )
        report = verifying.verify()
        if arguments.repair:
            verifying.repair(report.differences)
    counts = vars(report) | {"mismatches": len(report.differences)}
    listed = [
        found._asdict() | {"table": found.table.__name__.lower()}
        for found in counts.pop("differences")[:_LISTED]
    ]
    if arguments.json:
        print(json.dumps(counts | {"differences": listed}, default=str))
    else:
        for found in listed:
            print("{table} {id}: {field} is {stored}, and is rebuilt as {rebuilt}".format(**found))
        print(", ".join(f"{name}: {count:,}" for name, count in counts.items()).capitalize() + ".")
        if listed:
            print(
                "They are now repaired."
                if arguments.repair
                else "--repair stores the rebuilt values."
            )
    return 1 if listed and not arguments.repair else 0
