"""Everything else, small and large, in one database of over a million submissions.

A time includes any wait for the worker, which looks for jobs four times a second. Beside it,
in brackets, is the longest that a web process was held.
"""

import json
import random
import re
import subprocess
import sys
import time
from base64 import b64encode
from urllib.parse import urlencode

from benchmarks.engine import two_hypothesis_lines
from benchmarks.holding import Timer
from benchmarks.servers import new_site, populate, serving

CLASSES, PRINTED, ANSWERS = [100, 1000, 10_000], [30, 300], (100, 10_000)


async def teaching(server, group, size):
    teacher, student = (
        Timer(server.port, group["teacher"]),
        Timer(server.port, group["students"][0]),
    )
    program = Timer(server.port, Authorization=f"Bearer {group['token']}")
    course, (work, item) = f"/courses/{group['course']}/", group["past"][0]
    pages = {
        "Export CSV": (teacher, f"{course}grades/csv/"),
        "Export Excel": (teacher, f"{course}grades/xlsx/"),
        "Insight, one set": (teacher, f"{course}insight/?set={work}"),
        "Insight, whole course": (teacher, f"{course}insight/"),
        "A set's results": (teacher, f"/sets/{work}/results/"),
        "People": (teacher, f"{course}people/"),
        "API, scores with limit=1000": (program, f"/api{course}scores?limit=1000"),
        "API, all scores": (program, f"/api{course}scores"),
        "API, the whole roster": (program, f"/api{course}roster"),
        "A student's classes": (student, "/classes/"),
        "A student's set": (student, f"/sets/{work}/"),
    }
    found = {"Gradebook": await teacher.timed(f"{course}grades/", rounds=3)}
    for name, (who, path) in pages.items():
        found[name] = await who.timed(path, rounds=1 if size > 1000 else 3)
    regrade = f"/sets/{work}/items/{item}/change/"
    found["Regrade a set"] = await teacher.timed(regrade, {"points": 3, "confirmed": ""})
    empty = (await teacher.visit("/courses/new/", {"title": "New", "time_zone": "UTC"})).path
    roster = "Name,Student ID\n" + "".join(f"Pupil Number{n},{n:06}\n" for n in range(size))
    form = {"carried": b64encode(roster.encode()).decode()}
    found["Roster preview"] = await teacher.timed(f"{empty}roster/", form)
    form |= {"import": "", "previewed": "0('name', 'student_id')"}
    found["Roster import, then its slips"] = await teacher.timed(f"{empty}roster/", form)
    return found


async def learning(server, session, hypotheses, observations, records):
    browser = Timer(server.port, session)
    pages = [await browser.visit("/practice/?scenario=screening")]

    def problem():
        return re.search(r"/problems/(\d+)/", pages[-1].text)[1]

    async def move_on():
        await browser.send(f"/problems/{problem()}/answer/", {"answer": "0.5"})
        pages.append(await browser.visit(f"/practice/after/{problem()}/", {}))

    rates = {
        f"rate{n + 1}_{h + 1}": f"{random.randrange(1, 999)}/{random.randrange(999, 9999)}"
        for n in range(observations)
        for h in range(hypotheses)
    }
    query = urlencode(rates | {"mode": "rates", "hypotheses": hypotheses})
    batch = json.dumps([json.loads(line) for line, _ in two_hypothesis_lines(records)]).encode()
    requests = {
        "Open a hint": lambda: browser.send(
            f"/problems/{problem()}/hint/", {"step": "asked"}, HX_Request="true"
        ),
        "Answer, then the tutor's next problem": move_on,
        "Progress": lambda: browser.visit("/progress/"),
        "Download their data": lambda: browser.visit("/your-data/download/"),
        "Calculator, 2 × 1 and 10 × 30": lambda: browser.visit(f"/calculator/?{query}"),
        "API, grade 10 and 1,000": lambda: browser.send(
            "/api/grade/batch", body=batch, Content_Type="application/json"
        ),
    }
    return {name: await browser.least(request) for name, request in requests.items()}


async def printing(server, group):
    teacher, (work, _) = Timer(server.port, group["teacher"]), group["live"][0]
    paper, found = f"/sets/{work}/paper/", {}
    found["Draw the versions"] = await teacher.timed(paper, {"spares": 0, "who": "all"})
    pdf = re.search(r'action="([^"]*/pdf/)"', (await teacher.visit(paper)).text)[1]
    for document in ("worksheets", "key", "solutions"):
        found[f"PDF of {document}"] = await teacher.timed(f"{pdf}?document={document}")
    return found


def compare(heading, *columns):
    print(heading)
    for name in columns[0]:
        times = [column[name] for column in columns]
        cells = "".join(f"{1000 * t.waited:9,.0f} ms ({1000 * t.held:5,.0f})" for t in times)
        print(f"  {name:38}{cells}{times[-1].waited / times[-2].waited:6.1f} ×", flush=True)


def command(site, *arguments):
    began, program = time.perf_counter(), [sys.executable, "-m", "bayesquiz", *arguments]
    subprocess.run(program, env=site.env, check=True, stdout=subprocess.DEVNULL)
    print(f"  {arguments[0]}: {time.perf_counter() - began:.0f} s", flush=True)


async def measure(run):
    site, file = new_site(run), run.folder / "site.backup"
    sizes = [(size, 20) for size in CLASSES] + [(size, 0) for size in PRINTED]
    school = populate(site, *sizes, answers=ANSWERS)
    print(f"Commands, on {school['submissions']:,} submissions")
    command(site, "backup", file)
    print(f"  the file: {file.stat().st_size / 1e6:.0f} MB")
    if not run.cluster:
        command(new_site(run), "restore", file)
    command(site, "verify")
    groups, (novice, veteran) = school["classes"], school["learners"]
    async with serving(site) as server:
        columns = [await teaching(server, groups[n], size) for n, size in enumerate(CLASSES)]
        compare("Classes of 100, 1,000 and 10,000, with 20 sets", *columns)
        columns = [
            await learning(server, novice, 2, 1, 10),
            await learning(server, veteran, 10, 30, 1000),
        ]
        compare("A student with 100 answers, and with 10,000", *columns)
        if not run.cluster:  # typesetting is the same on either database
            columns = [await printing(server, group) for group in groups[len(CLASSES) :]]
            compare("Paper, 10 problems for 30 and for 300", *columns)
