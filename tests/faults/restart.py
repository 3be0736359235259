"""Crash PostgreSQL and start it again, under a server that is left running, as a class answers."""

from subprocess import DEVNULL

from tests.faults import script
from tests.faults.load import Load


def run(site, cluster, times, **size):
    load, health = Load(site, **size), set()
    with site.start(stdout=DEVNULL, stderr=DEVNULL), load:
        for _ in range(times):
            load.carry_on(answers=5 * load.size)
            so_far = len(load.troubles)
            with cluster.stopped():
                load.wait_for(lambda so_far=so_far: len(load.troubles) > so_far)
                health.add(site.health())
        load.carry_on(answers=5)
    return load.audit() | {"/healthz meanwhile": sorted(health)}


if __name__ == "__main__":
    asked = script.arguments(__doc__, times=10, databases=["postgresql"])
    with script.scratch_site(asked.database) as (site, cluster):
        result = run(site, cluster, asked.times, **script.FULL_SIZE)
    script.finish(result)
