"""SIGKILL every server process at random moments, and back the site up, while a class answers."""

import gzip
import time
from collections import Counter
from random import Random
from subprocess import DEVNULL

from tests.faults import script
from tests.faults.load import Load, answers_in, mismatches_in
from tests.sites import Site, eventually


def _backed_up_amid_answers(site, load, backup):
    """Return the answers from before the backup and how many came during it, if any did."""
    before = Counter(load.acknowledged)
    assert site.run("backup", backup)[0] == 0
    meanwhile = len(load.acknowledged) - before.total()
    return meanwhile and (before, meanwhile)


def run(site, times, **size):
    load, random, backup = Load(site, **size), Random(1), site.folder.parent / "live.backup"
    with site.start(stdout=DEVNULL), load:
        for _ in range(times):
            load.carry_on(answers=5)
            time.sleep(random.uniform(0, 0.5))
            site.kill()
            site.start(stdout=DEVNULL)
        load.carry_on(answers=5)
        # A small site's backup can fit between two answers, which would show nothing.
        before, meanwhile = eventually(lambda: _backed_up_amid_answers(site, load, backup))
    copy = Site(site.folder.parent / "copy")
    copy.folder.mkdir()
    (copy.folder / "bayesquiz.sqlite3").write_bytes(gzip.decompress(backup.read_bytes()))
    return load.audit() | {
        "acknowledged during the backup": meanwhile,
        "lost from the backup": (before - answers_in(copy)).total(),
        "mismatches in the backup": mismatches_in(copy),
    }


if __name__ == "__main__":
    asked = script.arguments(__doc__, times=50)
    with script.scratch_site(asked.database) as (site, _):
        result = run(site, asked.times, **script.FULL_SIZE)
    script.finish(result)
