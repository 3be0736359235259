import re
from datetime import timedelta

import pytest

from bayesquiz.attempts.models import Attempt
from tests.api.test_library import BOXES
from tests.school import DUE, NOON, Person, words

# NOON is 07:00 in New York.
UNTIL_NINE = {"ends_at": "2027-03-01T09:00", "time_zone": "America/New_York"}


@pytest.fixture
def owner(school):
    return Person("owner", is_owner=True, is_teacher=True)


def begin(person, quiz):
    person.post(f"/sets/{quiz.pk}/start/")


def statuses_of(person, caller):
    """Return the statuses of everything that would solve a problem for this person."""
    paths = ("/calculator/", "/lab/simulate/", "/practice/?scenario=monty-hall", "/api/scenarios")
    pages = [person.get(path) for path in paths]
    pages.append(person.get("/learn/base-rates/", headers={"HX-Request": "true"}))
    paths = ("scenarios", "generate/screening", "generate/screening/batch")
    replies = [caller.get(path) for path in paths]
    for work in ("solve", "grade"):
        answered = BOXES | {"answer": "1"}
        replies += [caller.post(work, answered), caller.post(f"{work}/batch", [answered])]
    return {response.status_code for response in pages + replies}


def test_the_switch_closes_whatever_solves_typed_figures_until_its_time(school, owner, program):
    ana, caller = school.ana, program(school.teacher.user)

    def statuses():
        return statuses_of(ana, caller)

    assert statuses() == {200}
    owner.post("/accounts/exam/", UNTIL_NINE)
    school.at(NOON, minutes=119)
    assert statuses() == {403}
    assert "Mon 1 Mar 2027, 09:00 EST" in ana.get("/calculator/").text
    assert caller.post("solve", BOXES)["Retry-After"] == "60"
    school.at(NOON, minutes=120)
    assert statuses() == {200}


def test_the_switch_closes_practice_to_a_private_window(school, owner, client, program):
    owner.post("/accounts/exam/", UNTIL_NINE)

    assert statuses_of(client, program()) == {403}
    assert not Attempt.objects.exists()


@pytest.mark.parametrize(
    ("settings", "ends"),
    [({"minutes": 20}, NOON + timedelta(minutes=20)), ({"minutes": None}, DUE)],
    ids=["timed", "feedback held"],
)
def test_a_quiz_closes_the_solvers_to_whoever_is_participation_it(school, program, settings, ends):
    quiz, ana, ben = school.assign("quiz", ["monty-hall"], **settings), school.ana, school.ben
    token = program(ana.user)
    assert statuses_of(ana, token) == {200}
    begin(ana, quiz)

    assert statuses_of(ana, token) == {403}
    assert "Closed during your quiz" in ana.get("/calculator/").text
    assert "base rate of 1%" in ana.reads("/learn/base-rates/", prevalence=20)
    assert statuses_of(ben, program(ben.user)) == {200}
    school.at(ends, minutes=2)
    assert statuses_of(ana, token) == {200}


@pytest.mark.parametrize("minutes", [20, None], ids=["timed", "feedback held"])
def test_the_solvers_stay_closed_between_the_problems_of_a_quiz(school, program, minutes):
    quiz = school.assign("quiz", ["screening", "monty-hall", "twins"], minutes=minutes)
    quiz.items.filter(scenario="twins").update(void=True)
    ana, token = school.ana, program(school.ana.user)
    begin(school.ben, quiz)
    school.ben.open(quiz, 2)
    begin(ana, quiz)

    ana.solve(quiz, 1)
    assert statuses_of(ana, token) == {403}
    ana.solve(quiz, 2)
    assert statuses_of(ana, token) == {200}


def test_homework_closes_nothing(school, program):
    school.ana.open(school.assign())

    assert statuses_of(school.ana, program(school.ana.user)) == {200}


@pytest.fixture(params=["quiz", "exam"])
def close(request, school, owner):
    if request.param == "exam":
        return lambda: owner.post("/accounts/exam/", UNTIL_NINE)
    return lambda: begin(school.ana, school.assign("quiz", ["monty-hall"]))


def test_a_practice_problem_opened_beforehand_gives_nothing_away(school, close):
    ana = school.ana
    ana.get("/practice/?scenario=monty-hall")
    practice = Attempt.objects.get()
    close()

    replies = [ana.get(f"/problems/{practice.pk}/"), ana.post(f"/practice/after/{practice.pk}/")]
    replies += [ana.act(practice, "answer", answer="2/3"), ana.act(practice, "hint", step="asked")]
    replies += [ana.act(practice, action) for action in ("solution", "example")]
    assert [reply.status_code for reply in replies] == [403] * 6
    assert not practice.submissions.exists()


def test_homework_can_still_be_answered(school, close):
    close()

    assert "That is right" in school.ana.solve(school.assign())


def test_the_header_links_to_nothing_that_is_closed(school, close):
    def links():
        header = school.ana.get("/learn/").text.partition("</header>")[0].partition("<header")[2]
        return re.findall('href="([^"]+)"', header)

    assert "/calculator/" in links()
    close()
    assert {school.ana.get(link, follow=True).status_code for link in links()} == {200}


def test_sets_scores_and_the_text_of_lessons_stay_open(school, owner, program):
    lesson = "/learn/base-rates/"
    assert "base rate of 20%" in school.ana.reads(lesson, prevalence=20)
    owner.post("/accounts/exam/", UNTIL_NINE)

    assert "base rate of 1%" in school.ana.reads(lesson, prevalence=20)
    assert "That is right" in school.ana.solve(school.assign())
    scores = program(school.teacher.user).get(f"courses/{school.course.pk}/scores").json()
    assert scores[0]["total"] == "1"


def test_only_the_owner_moves_the_switch(school, owner):
    def is_open():
        return school.ana.get("/calculator/").status_code == 200

    school.teacher.post("/accounts/exam/", UNTIL_NINE)
    assert is_open()
    owner.post("/accounts/exam/", UNTIL_NINE)
    school.teacher.post("/accounts/exam/", {"reopen": ""})
    assert not is_open()
    owner.post("/accounts/exam/", {"reopen": ""})
    assert is_open()


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"time_zone": "UTC"}, "has passed"),
        ({"ends_at": "2028-03-01T09:00"}, "within 14 days"),
        ({"ends_at": "2027-03-14T02:30"}, "clocks change"),
        ({"time_zone": "Nowhere"}, "valid choice"),
    ],
)
def test_a_doubtful_time_closes_nothing(owner, changed, cause):
    assert cause in words(owner.post("/accounts/exam/", UNTIL_NINE | changed))
    assert owner.get("/calculator/").status_code == 200
