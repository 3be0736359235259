"""Random doings of a teacher and two students, beside a separate small model of the scores."""

import re
from copy import deepcopy
from datetime import timedelta
from fractions import Fraction
from random import Random

import pytest

from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from problems.working.marking import mark
from tests.school import DUE, NOON, close_to, right_top, words

HOUR = timedelta(hours=1)


class Ledger:
    """The rules of docs/assignments.md, for one homework set whose keys stay hidden."""

    def __init__(self, names):
        self.terms = {"due_at": DUE, "late_until": None, "late_penalty": 20, "tries": 4}
        self.terms |= {"close_credit": 50, "hint_cost": 20, "archived": False, "method_marks": True}
        self.terms |= {("points", n): Fraction(1) for n in (0, 1)}
        self.terms |= {("void", n): False for n in (0, 1)}
        self.terms |= {("credited", n): False for n in (0, 1)}
        self.terms |= {("tries", n): None for n in (0, 1)}
        self.for_method = {}
        for name in names:
            self.terms |= {(term, name, n): None for term in ("mark", "accepted") for n in (0, 1)}
            self.terms |= {("until", name): None, ("override", name): None}
            self.terms |= {("excused", name): False, ("dropped", name): False}
        self.moves = {name: {} for name in names}

    def due(self, name):
        return max(self.terms["due_at"], self.terms["until", name] or self.terms["due_at"])

    def closes(self, name):
        return max(self.due(name), self.terms["late_until"] or self.due(name))

    def is_accepted(self, name, item, at):
        until = self.terms["accepted", name, item]
        return until is not None and at <= until

    def counted(self, name, item):
        """Return the answers that count, and whether the problem is over."""
        found, used, hinted, over = [], 0, False, False
        tries = self.terms["tries", item] or self.terms["tries"]
        for at, move, was_late in self.moves[name].get(item, ()):
            missed = at > self.closes(name) and not self.is_accepted(name, item, at)
            if move == "hint":
                hinted = True
            elif not (was_late and (over or missed)):
                found.append((at, move, hinted))
                used += move != "close" or was_late
                over = over or move == "right" or used >= tries
        return found, over

    def play(self, name, item, move, now):
        late = now > self.closes(name)
        shut = self.terms["dropped", name] or self.terms["archived"]
        if move == "hint" or not (self.counted(name, item)[1] or (shut and not late)):
            self.moves[name][item].append((now, move, late))

    def earned(self, name, item):
        terms, on_time, best = self.terms, 0, 0
        if terms["void", item]:
            return terms["points", item] * terms["credited", item]
        given, marked_at = terms["mark", name, item] or (0, NOON)
        for at, move, hinted in self.counted(name, item)[0]:
            if at <= marked_at:
                continue
            share = {
                "right": 1,
                "wrong": 0,
                "close": Fraction(terms["close_credit"], 100),
                "method": self.for_method[name, item] * terms["method_marks"],
            }[move]
            share *= 1 - Fraction(terms["hint_cost"] * hinted, 100)
            best = max(best, share)
            if at <= self.due(name) or not terms["late_until"] or self.is_accepted(name, item, at):
                on_time = max(on_time, share)
        share = on_time + (best - on_time) * (1 - Fraction(terms["late_penalty"], 100))
        return max(given, share) * terms["points", item]

    def cell(self, name):
        terms = self.terms
        if terms["dropped", name]:
            return "Not in the gradebook"
        if terms["excused", name]:
            return "Excused"
        if terms["override", name] is not None:
            points = min(terms["override", name], self.possible())
        elif self.moves[name] or terms["mark", name, 0] or terms["mark", name, 1]:
            points = self.earned(name, 0) + self.earned(name, 1)
        else:
            return "Not started"
        return f"{int(points * 100 + Fraction(1, 2)) / 100:g}"

    def possible(self):
        counting = (n for n in (0, 1) if self.terms["credited", n] or not self.terms["void", n])
        return sum(self.terms["points", n] for n in counting)

    def cells(self):
        return {name: self.cell(name) for name in self.moves}


class History:
    def __init__(self, school, random):
        self.school, self.random, self.now = school, random, NOON
        self.work = school.assign(keys="never")
        self.people = {"Ana Alder": school.ana, "Ben Birch": school.ben}
        self.ledger, self.attempts, self.log = Ledger(self.people), {}, []
        self.url = f"/sets/{self.work.pk}/"

    def student_acts(self):
        name, item = self.random.choice(list(self.people)), self.random.randrange(2)
        person, ledger, terms = self.people[name], self.ledger, self.ledger.terms
        if item not in ledger.moves[name]:
            shut = terms["dropped", name] or terms["archived"] or terms["void", item]
            if shut or self.now > ledger.closes(name):
                return
            self.attempts[name, item], ledger.moves[name][item] = (
                person.open(self.work, item + 1),
                [],
            )
        attempt, made = self.attempts[name, item], [move for _, move, _ in ledger.moves[name][item]]
        once = [move for move in ("close", "method", "hint", "right") if move not in made]
        move, calculation = self.random.choice(["wrong", *once]), right_top(attempt.question)
        ledger.for_method[name, item] = mark(attempt.question, calculation).credit
        if move == "hint":
            person.act(attempt, "example")
        else:
            wrong = f"1/{10**6 + attempt.submissions.count()}"
            close = f"{float(Fraction(close_to(attempt))):.9f}"  # a fraction could show a method
            typed = {"wrong": wrong, "close": close, "method": calculation}
            person.answer(attempt, typed.get(move))
        ledger.play(name, item, move, self.now)
        is_late = self.now > ledger.due(name) and not (terms["dropped", name] or terms["archived"])
        if is_late and not terms["void", item] and self.random.random() < 0.5:
            form, values = {"sent_at": self.now.isoformat()}, {("accepted", name, item): self.now}
            self.teacher_changes(f"{self.work_url(name, item)}accept/", form, values)

    def work_url(self, name, item):
        member, items = self.people[name].member, self.work.items.all()
        return f"{self.url}students/{member.pk}/items/{items[item].pk}/"

    def a_change(self):
        """Return where it is posted, its form, and the terms that it sets."""
        pick, terms, school = self.random.choice, self.ledger.terms, self.school
        name, item = pick(list(self.people)), self.random.randrange(2)
        member, item_url = (
            self.people[name].member.pk,
            f"{self.url}items/{self.work.items.all()[item].pk}/change/",
        )
        date = DUE + pick([-36, -12, 12, 36, 60]) * HOUR
        kind = pick(
            [
                "setting",
                "dates",
                "dates",
                "points",
                "void",
                "void",
                "extend",
                "extend",
                "override",
                "mark",
                "mark",
                "tries",
                "drop",
                "archive",
            ]
        )
        if terms["archived"] or kind == "archive":
            archived = not terms["archived"]
            form = {"archived": "yes" if archived else "no"}
            return f"{school.url}archive/", form, {"archived": archived}
        if kind == "drop" or terms["dropped", name]:
            dropped = not terms["dropped", name]
            form = {"action": "drop" if dropped else "restore", "member": member}
            return f"{school.url}people/standing/", form, {("dropped", name): dropped}
        if kind == "points":
            points = pick(["0.5", "1", "2.25"])
            return item_url, {"points": points}, {("points", item): Fraction(points)}
        if kind == "void" or (terms["void", item] and kind == "mark"):
            how = "no" if kind != "void" else pick(["yes", "credit", "credit", "no"])
            values = {("void", item): how != "no", ("credited", item): how == "credit"}
            return item_url, {"void": how}, values
        if kind == "tries":
            tries = pick([None, 1, 3])
            return item_url, {"tries": tries or ""}, {("tries", item): tries}
        if kind == "mark":
            standing = (terms["mark", name, item] or [None])[0]
            shares = {points: Fraction(points) / terms["points", item] for points in ("0", "0.4")}
            points = pick(["", *(text for text, share in shares.items() if share != standing)])
            given = (shares[points], self.now) if points else None
            values = {("mark", name, item): given}
            return f"{self.work_url(name, item)}mark/", {"points": points}, values
        if kind == "extend":
            until = date if date > terms["due_at"] else None
            form = {
                "until": school.settings_form(self.work, due_at=date)["due_at"],
                "members": member,
            }
            return f"{self.url}extend/", form, {("until", name): until}
        if kind == "override":
            points, excused = (
                pick([None, min(self.ledger.possible(), Fraction(1, 2))]),
                pick([False, False, True]),
            )
            form = {"override": "" if points is None else float(points)} | (
                {"excused": "on"} if excused else {}
            )
            values = {("override", name): points, ("excused", name): excused}
            return f"{self.url}students/{member}/override/", form, values
        if kind == "dates":
            values = {"due_at": date, "late_until": pick([None, date + 24 * HOUR])}
        else:
            options = dict.fromkeys(["late_penalty", "close_credit", "hint_cost"], (0, 20, 50, 100))
            options |= {"tries": (1, 2, 4), "method_marks": (False, True)}
            values = {(setting := pick(list(options))): pick(options[setting])}
        return f"{self.url}settings/", school.settings_form(self.work, **values), values

    def teacher_changes(self, url, form, values, may_undo=True):
        school, before = self.school, deepcopy(self.ledger)
        old = {name: before.terms[name] for name in values if before.terms[name] != values[name]}
        logged = school.course.changes.count()
        shown = school.teacher.post(url, form)
        self.ledger.terms |= values
        if shown.status_code == 200:
            assert self.gradebook() == before.cells()
            rows = re.findall(
                r'<tr><th scope="row">(.*?)</th><td>(.*?)</td><td>(.*?)(?: \(\w+\))?</td>',
                shown.text,
            )
            assert {row for row in rows if _mark(row[1]) != _mark(row[2])} == {
                (name, was, now)
                for name, was in before.cells().items()
                if _mark(was) != _mark(now := self.ledger.cell(name))
            }
            assert ("would change nothing" in words(shown)) == (not old)
            assert school.teacher.post(url, form | {"confirmed": ""}).status_code == 302
        else:
            assert self.ledger.cells() == before.cells()  # or it had to be shown first
        assert school.course.changes.count() == logged + bool(old)
        if old:
            previewed = re.findall(r"Scores that change: (\d+)", shown.text) or [0]
            assert school.course.changes.first().scores_changed == int(previewed[0])
        if old and may_undo:
            self.log.append((school.course.changes.first(), old))

    def teacher_undoes(self):
        if self.log and not self.ledger.terms["archived"]:
            change, old = self.log.pop()
            base = self.url if change.assignment else self.school.url
            self.teacher_changes(f"{base}log/{change.pk}/undo/", {}, old, may_undo=False)

    def gradebook(self):
        enrolled = set(self.school.course.students)
        return {
            name: self.school.score(person) if person.member in enrolled else "Not in the gradebook"
            for name, person in self.people.items()
        }

    def check(self):
        assert self.gradebook() == self.ledger.cells()
        for attempt in Attempt.objects.all():
            assert AttemptState.load(attempt).summary.items() <= vars(attempt).items()


def _mark(cell):
    return "" if cell.startswith("Not") else cell


@pytest.mark.parametrize("seed", range(8))
def test_the_gradebook_previews_and_log_follow_the_rules_and_every_undo_restores(school, seed):
    history = History(school, Random(seed))
    for _ in range(45):
        history.now += timedelta(minutes=107)  # never within a deadline's own minute
        school.at(history.now)
        match history.random.choice(["student"] * 5 + ["change"] * 3 + ["undo"]):
            case "student":
                history.student_acts()
            case "change":
                history.teacher_changes(*history.a_change())
            case "undo":
                history.teacher_undoes()
        history.check()
