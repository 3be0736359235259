"""How long another class's answers take while a teacher changes a course of 1,000."""

import asyncio
import time
from itertools import count

from benchmarks.browser import Browser
from benchmarks.holding import Timer
from benchmarks.load import seated
from benchmarks.servers import new_site, populate, serving

STUDENTS, SETS = 1000, 20


def changes_to(group):
    course, (work, item) = f"/courses/{group['course']}/", group["past"][0]
    everyone = list(range(group["member"], group["member"] + STUDENTS))
    standing = f"{course}people/standing/"
    return {
        "Regrade a set": (f"/sets/{work}/items/{item}/change/", {"points": 3}),
        "Extend for everyone": (
            f"/sets/{work}/extend/",
            {"until": "2100-01-01T09:00", "members": everyone},
        ),
        "Move everyone to a section": (
            f"{course}people/change/",
            {"action": "section", "section": "B", "member": everyone},
        ),
        "Drop everyone": (standing, {"action": "drop", "member": everyone}),
        "Bring everyone back": (standing, {"action": "restore", "member": everyone}),
        "Archive": (f"{course}archive/", {"archived": "yes"}),
    }


async def measure(run):
    site = new_site(run)
    large, small = populate(site, (STUDENTS, SETS), (100, 0))["classes"]
    async with serving(site) as server:
        live, items = small["live"][0]
        publish = {"action": "publish"}
        await Browser(server.port, small["teacher"]).visit(f"/sets/{live}/arrange/", publish)
        students = await seated(site, server, small["students"], live, items)
        teacher, turns = Timer(server.port, large["teacher"]), count()
        for name, (path, form) in changes_to(large).items():
            waits = []
            change = asyncio.create_task(teacher.timed(path, form | {"confirmed": ""}))
            while not (waits and change.done()):
                turn, sent = next(turns), time.perf_counter()
                student = students[turn % len(students)]
                action = student.answers[turn // len(students) % len(student.answers)][0]
                await student.browser.send(
                    action, {"answer": f"1/{1000 + turn}"}, HX_Request="true"
                )
                waits.append(time.perf_counter() - sent)
                await asyncio.sleep(0.05)
            took, held = await change
            print(
                f"{name}: {took:.1f} s; a web process held for {1000 * held:.0f} ms; "
                f"slowest of {len(waits)} answers {1000 * max(waits):.0f} ms",
                flush=True,
            )
