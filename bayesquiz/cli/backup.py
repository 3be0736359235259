from argparse import Namespace

from bayesquiz.cli import CommandError
from bayesquiz.cli.site import site


def run(arguments: Namespace) -> int:
    file = arguments.file
    if file.is_dir() or not file.parent.is_dir():
        raise CommandError(f"{file} is not the name of a file in a folder that exists.")
    with site("backups") as backups:
        backups.back_up(file)
    print(
        f"Backed up to {file} ({file.stat().st_size:,} bytes). It holds secrets: keep it private."
    )
    return 0
