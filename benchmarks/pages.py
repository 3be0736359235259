"""What one student costs: server CPU for a new problem and a stored answer; weight; start-up."""

import gzip
import json
import re
import statistics
from contextlib import AsyncExitStack
from functools import partial
from itertools import count

from benchmarks.browser import Browser
from benchmarks.servers import new_site, populate, serving
from problems import bank
from problems.problem import Problem
from problems.questions import question_for

STUDENTS, PROBLEMS, ROUNDS, HINTS = 20, 10, 9, 30
WRONG = "0.31"
EXERCISES = [s.id for s in bank.scenarios().values() if s.kind == "parts"]


async def answer(browser, page, text):
    action = re.search(r'action="([^"]*answer/[^"]*)"', page.text)[1]
    return await browser.send(action, {"answer": text}, HX_Request="true")


def new_problem(browser, turn):
    """Asking for another family each time makes every page a newly issued problem."""
    return browser.send(f"/practice/?family={('urn', 'diagnostic-test', 'coins')[turn % 3]}")


def new_exercise(browser, turn):
    """Stories in parts, whose steps are found by a search."""
    return browser.send(f"/practice/?scenario={EXERCISES[turn % len(EXERCISES)]}")


async def practise(browser, turn, text=WRONG):
    return await answer(browser, await new_problem(browser, turn), text)


async def do_set_work(browser, turn, site, live):
    """Two answers in three are right, which changes the stored score."""
    assignment, items = live[turn // PROBLEMS]
    page = await browser.visit(f"/sets/{assignment}/items/{items[turn % PROBLEMS]}/", {})
    return await answer(browser, page, key_on(page, site) if turn % 3 else WRONG)


def key_on(page, site):
    attempt = re.search(r"/problems/(\d+)/", page.text)[1]
    [(snapshot,)] = site.sql(
        f"SELECT CAST(snapshot AS TEXT) FROM attempts_attempt WHERE id = {attempt}"
    )
    return question_for(Problem.from_snapshot(json.loads(snapshot))).key


async def milliseconds_each(server, browsers, work, turns):
    before = server.cpu_seconds()
    for _ in range(PROBLEMS):
        turn = next(turns)
        for browser in browsers:
            await work(browser, turn)
    return (server.cpu_seconds() - before) / (PROBLEMS * len(browsers)) * 1000


async def first_hint(server, browsers, opening):
    seconds, opened = 0, 0
    for turn in range(HINTS):
        pages = {browser: await opening(browser, turn) for browser in browsers}
        before = server.cpu_seconds()
        for browser, page in pages.items():
            if button := re.search(r'hx-post="([^"]*hint/)">Hint<', page.text):
                await browser.send(button[1], {}, HX_Request="true")
                opened += 1
        seconds += server.cpu_seconds() - before
    return seconds / opened * 1000


async def weight(server):
    """As it goes over the wire to a browser that takes gzip."""
    browser = Browser(server.port, Accept_Encoding="gzip")
    page = await browser.send("/practice/")
    html = gzip.decompress(page.body) if "content-encoding" in page.headers else page.body
    assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', html.decode())
    bodies = [page.body, *[(await browser.send(path)).body for path in assets]]
    packed = sum(len(gzip.compress(body)) for body in bodies)
    reply = await answer(browser, page._replace(body=html), WRONG)
    print(
        f"First page with {len(assets)} assets: {sum(map(len, bodies)) / 1000:.0f} KB as sent, ",
        end="",
    )
    print(f"{packed / 1000:.0f} KB compressed. An answer's reply: {len(reply.body) / 1000:.1f} KB")


async def measure(run):
    site = new_site(run)
    for start in ("First start", "Later start"):
        async with serving(site) as server:
            print(f"{start} to first page: {server.first_page_after:.1f} s")
    [group] = populate(site, (STUDENTS, 0))["classes"]
    site.sql("UPDATE assignments_assignment SET published = TRUE")
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(serving(site))
        await weight(server)
        cases = {
            "practice": (
                server,
                [Browser(server.port) for _ in range(STUDENTS)],
                practise,
                count(),
            ),
            "practice in German": (
                server,
                [Browser(server.port, Accept_Language="de") for _ in range(STUDENTS)],
                partial(practise, text=WRONG.replace(".", ",")),
                count(),
            ),
            "assignment": (
                server,
                [Browser(server.port, session) for session in group["students"]],
                lambda browser, turn: do_set_work(browser, turn, site, group["live"]),
                count(),
            ),
        }
        if run.floor:
            floor = await stack.enter_async_context(
                serving(new_site(run, postgres=False), run.floor)
            )
            cases["floor"] = (
                floor,
                [Browser(floor.port) for _ in range(STUDENTS)],
                practise,
                count(),
            )
        rounds = [
            {name: await milliseconds_each(*case) for name, case in cases.items()}
            for _ in range(1 + ROUNDS)
        ][1:]
        guests = [Browser(server.port) for _ in range(STUDENTS)]
        for name, opening in ("those problems", new_problem), ("stories in parts", new_exercise):
            print(f"First hint, {name}: {await first_hint(server, guests, opening):.1f} ms of CPU")
        print(f"Memory of the running site: {server.megabytes():.0f} MB")
    for name in cases:
        line = (
            f"Page plus answer, {name}: {statistics.median(r[name] for r in rounds):.1f} ms of CPU"
        )
        if run.floor and name != "floor":
            ratios = sorted(r[name] / r["floor"] for r in rounds)
            line += (
                f", {statistics.median(ratios):.2f} × floor ({ratios[0]:.2f} to {ratios[-1]:.2f})"
            )
        print(line)
