import json
from argparse import Namespace

from problems.catalogue import scenarios


def run(arguments: Namespace) -> int:
    rows = [listing._asdict() for listing in scenarios()]
    if arguments.json:
        print(*map(json.dumps, rows), sep="\n")
        return 0
    table = [[name.upper() for name in rows[0]], *([*map(str, row.values())] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    return 0
