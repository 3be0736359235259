"""Many students at once: answers flat out, a rush, a timed quiz, and a class signing in."""

import asyncio
import random
import re
import time
from base64 import b64encode
from datetime import UTC, datetime
from itertools import cycle, starmap

from argon2 import PasswordHasher

from benchmarks.browser import Browser
from benchmarks.pages import key_on
from benchmarks.servers import new_site, populate, serving

STUDENTS, SETS, CONNECTIONS, STALLED = 1000, 18, 200, 50
RUSH_SECONDS, RUSH_RATE = 30, 100
QUIZ_SECONDS, SECONDS_BETWEEN_DRAFTS, READINGS = 20, 5, 3


class Student:
    """Has problems of a live set open, and answers each wrongly, then rightly."""

    def __init__(self, port, session):
        self.browser, self.answers = Browser(port, session), []

    async def open(self, site, assignment, items):
        for item in items:
            page = await self.browser.visit(f"/sets/{assignment}/items/{item}/", {})
            action = re.search(r'action="([^"]*answer/[^"]*)"', page.text)[1]
            self.answers += [
                (action, f"0.{random.randrange(100, 999)}"),
                (action, key_on(page, site)),
            ]

    async def answer(self):
        action, text = self.answers.pop(0)
        await self.browser.send(action, {"answer": text}, HX_Request="true")


def stored(site):
    return site.sql("SELECT count(*) FROM attempts_submission")[0][0]


async def seated(site, server, sessions, assignment, items):
    students = [Student(server.port, session) for session in sessions]
    await asyncio.gather(*(student.open(site, assignment, items) for student in students))
    return students


async def flat_out(run, site, server, group):
    students = await seated(site, server, group["students"][:CONNECTIONS], *group["live"][0])
    before, sent, began = stored(site), sum(len(s.answers) for s in students), time.perf_counter()

    async def hurry(student):
        while student.answers:
            await student.answer()

    await asyncio.gather(*map(hurry, students))
    rate = sent / (time.perf_counter() - began)
    assert stored(site) - before == sent
    beside = "".join(
        f", {rate / n:.1f} × {name} ({n:.0f})"
        for name, n in run.peers("answers_per_second").items()
    )
    print(f"Stored answers a second, {CONNECTIONS} connections, none failed: {rate:.0f}{beside}")


def spread(delays):
    delays = sorted(delays)
    half, nearly_all, worst = (
        1000 * delays[int(share * (len(delays) - 1))] for share in (0.5, 0.99, 1)
    )
    return f"half within {half:.0f} ms, 99% within {nearly_all:.0f} ms, all within {worst:.0f} ms"


async def when_due(due, request):
    """Return how long after it was due the reply came, so that a queue cannot hide."""
    await asyncio.sleep(due - time.monotonic())
    await request()
    return time.monotonic() - due


async def stall(port):
    """Return connections that stop in the headers, stop in the body, or read no reply."""
    beginnings = [
        "GET / HTTP/1.1\r\nCookie: ",
        "POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50000\r\n\r\nlogin=",
        "GET /static/bayesquiz/site.css HTTP/1.1\r\nHost: localhost\r\n\r\n",
    ]
    writers = [(await asyncio.open_connection("127.0.0.1", port))[1] for _ in range(STALLED)]
    for writer, beginning in zip(writers, cycle(beginnings)):
        writer.transport.pause_reading()
        writer.write(beginning.encode())
    return writers


def teachers_work(port, group, other):
    """Return each task by name. It is given the number of its turn."""
    looking, regrading, importing = (Browser(port, group["teacher"]) for _ in range(3))
    archiving, (work, item) = Browser(port, other["teacher"]), group["past"][0]
    roster = "Name,Student ID\n" + "".join(f"Pupil Number{n},{n:06}\n" for n in range(STUDENTS))

    async def export(turn):
        path = ("grades/", "grades/xlsx/", "grades/csv/")[turn % 3]
        await looking.visit(f"/courses/{group['course']}/{path}")

    async def regrade(turn):
        form = {"points": 2 + turn, "confirmed": ""}
        await regrading.visit(f"/sets/{work}/items/{item}/change/", form)

    async def import_roster(turn):
        course = await importing.visit("/courses/new/", {"title": turn, "time_zone": "UTC"})
        form = {"carried": b64encode(roster.encode()), "previewed": "0('name', 'student_id')"}
        done = await importing.visit(f"{course.path}roster/", form | {"import": ""})
        assert "slips" in done.path

    async def archive(turn):
        form = {"archived": "" if turn % 2 else "yes", "confirmed": ""}
        await archiving.visit(f"/courses/{other['course']}/archive/", form)

    return {
        "gradebooks and exports": export,
        "regrades": regrade,
        "roster imports": import_roster,
        "archives": archive,
    }


async def rush(site, server, group, other):
    """Teachers repeat each task without pause, on this course and on another as large."""
    assignment, items = group["live"][1]
    students = await seated(site, server, group["students"], assignment, items[:2])
    stalled, before, began = await stall(server.port), stored(site), time.monotonic() + 1
    turns, delays = RUSH_SECONDS * RUSH_RATE // len(students), []

    async def work(student):
        for due in sorted(began + random.uniform(0, RUSH_SECONDS) for _ in range(turns)):
            delays.append(await when_due(due, student.answer))

    async def repeat(name, task):
        await asyncio.sleep(began - time.monotonic())
        turn = 0
        while time.monotonic() < began + RUSH_SECONDS:
            await task(turn)
            turn += 1
        return f"{turn} {name}"

    tasks = teachers_work(server.port, group, other).items()
    done, _ = await asyncio.gather(
        asyncio.gather(*starmap(repeat, tasks)), asyncio.gather(*map(work, students))
    )
    for writer in stalled:
        writer.close()
    assert stored(site) - before == len(delays)
    print(f"Rush of {len(delays)} answers: {spread(delays)}")
    print(f"  beside {', '.join(done)} and {STALLED} stalled clients")
    print(f"Memory of the site after the rush: {server.megabytes():.0f} MB")


async def quiz(site, server, group):
    """Everyone types working without pause, which drafts.js sends every few seconds.

    Each also types one answer, which is read back to them as they go, and hands it in.
    """
    assignment, items = group["live"][2]
    for session in group["students"]:
        await (browser := Browser(server.port, session)).send(f"/sets/{assignment}/start/", {})
        browser.close()
    students = await seated(site, server, group["students"], assignment, items[:2])
    began, cpu = time.monotonic() + 1, server.cpu_seconds()
    delays = {"answers": [], "drafts": [], "readings": []}

    async def work(student):
        address, working = student.answers[-1][0].replace("answer/", "draft/"), []

        async def draft():
            working.append("P(A) = 0.3 * 0.25")
            form = {"answer": "", "working": "\n".join(working), "typed_at": datetime.now(UTC)}
            assert (await student.browser.send(address, form, HX_Request="true")).status == 204

        async def reading():
            await student.browser.send(f"/reading/probability/?answer=0.{random.randrange(999)}")

        first = random.uniform(0, SECONDS_BETWEEN_DRAFTS)
        plan = [
            (first + n, "drafts", draft) for n in range(0, QUIZ_SECONDS, SECONDS_BETWEEN_DRAFTS)
        ]
        plan += [(random.uniform(0, QUIZ_SECONDS), "readings", reading) for _ in range(READINGS)]
        plan.append((random.uniform(0, QUIZ_SECONDS), "answers", student.answer))
        for after, kind, request in sorted(plan):
            delays[kind].append(await when_due(began + after, request))

    await asyncio.gather(*map(work, students))
    cores = (server.cpu_seconds() - cpu) / QUIZ_SECONDS
    assert site.sql("SELECT count(*) FROM attempts_draft") == [(len(students),)]
    print(f"Timed quiz of {len(students)} students, all typing, on {cores:.2f} of a core:")
    for kind, found in delays.items():
        print(f"  {len(found)} {kind}: {spread(found)}")


async def signing_in(server, usernames, password):
    async def sign_in(name):
        form = {"login": name, "password": password}
        assert (await Browser(server.port).send("/accounts/login/", form)).status == 302

    hasher, began = PasswordHasher(2, 19 * 1024, 1), time.perf_counter()
    await asyncio.gather(*(asyncio.to_thread(hasher.hash, password) for _ in usernames))
    hashing, began = time.perf_counter() - began, time.perf_counter()
    await asyncio.gather(*map(sign_in, usernames))
    taken = time.perf_counter() - began
    print(f"Signing in: {taken:.1f} s, {taken / hashing:.1f} × the hashes alone ({hashing:.1f} s)")


async def measure(run):
    site = new_site(run)
    school = populate(site, (STUDENTS, SETS), (STUDENTS - 1, SETS))  # a size names its teacher
    group, other = school["classes"]
    for (assignment, _), minutes in zip(group["live"], ["NULL", "NULL", 30], strict=False):
        site.sql(
            f"UPDATE assignments_assignment SET published = TRUE, minutes = {minutes} "
            f"WHERE id = {assignment}"
        )
    async with serving(site) as server:
        await flat_out(run, site, server, group)
        await rush(site, server, group, other)
        await quiz(site, server, group)
        await signing_in(server, group["usernames"], school["password"])
        print(f"Memory of the site after all this: {server.megabytes():.0f} MB")
