"""Everything about one person, and nothing that they may not know yet."""

import json
import re
from fractions import Fraction

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from problems.notation import formatting
from tests.paper.room import Room
from tests.privacy.traces import practise, state_beliefs
from tests.school import DUE, NOON, WRONG, right_top
from tests.tasks import awaited


def record(client):
    response = awaited(client, client.get("/your-data/download/"))
    assert response["Content-Disposition"] == 'attachment; filename="bayesquiz-data.json"'
    assert "no-store" in response["Cache-Control"]
    return json.loads(response.content)


def test_a_guest_gets_their_own_answers_and_a_visitor_is_told_there_are_none(db):
    guest, _ = practise(answer="0.123"), practise(answer="0.456")

    (problem,) = record(guest)["problems"]

    assert [deed["typed"] for deed in problem["what_you_did"]] == ["0.123"]
    assert "No work is stored" in Client().get("/your-data/download/", follow=True).text


def test_a_student_gets_their_details_work_and_marks_and_nobody_elses(school):
    work, ana = school.assign(), school.ana
    attempt = ana.open(work)
    ana.answer(attempt, WRONG)
    ana.answer(attempt)
    school.ben.answer(school.ben.open(work), "0.777")
    school.extend(work, DUE.replace(day=9), ana, school.ben)
    school.change(work, f"students/{ana.member.pk}/override", override="1.5", reason="Like Ben")

    data = record(ana.client)

    (course,), (problem,) = data["courses"], data["problems"]
    (standing,) = course["sets"]
    assert (course["name"], course["section"]) == ("Ana Alder", "A")
    assert standing["score"] == "1.5 of 2, set by your teacher"
    assert standing["extended_until"] == "2027-03-09T12:00:59.999Z"
    assert [change["changed"] for change in standing["changes_by_staff"]] == ["until", "override"]
    assert problem["question"] == attempt.question.problem.question
    assert [deed["verdict"] for deed in problem["what_you_did"]] == ["Not right", "Correct"]
    assert [text for text in ("Ben", "0.777", school.course.join_code) if text in str(data)] == []
    assert "Ana" not in str(record(school.teacher.client))


def test_much_work_is_gathered_by_the_worker_for_its_guest_alone(school, monkeypatch):
    monkeypatch.setattr("bayesquiz.privacy.views._ROWS_AT_ONCE", 1)
    guest, other = practise(answer="0.123"), practise(answer="0.456")

    job = guest.get("/your-data/download/").url

    assert "Gathering your data" in guest.get(job).text
    assert record(guest)["problems"][0]["what_you_did"][0]["typed"] == "0.123"
    for address in (job, f"{job}file/"):
        assert school.ana.get(address).status_code == 404
        for stranger in (other, Client()):
            assert stranger.get(address).url.startswith("/accounts/login/")


def test_marks_for_method_are_in_it(school):
    attempt = school.ana.open(school.assign())
    school.ana.answer(attempt, right_top(attempt.question))

    (deed,) = record(school.ana.client)["problems"][0]["what_you_did"]

    earned = [Fraction(mark["share_of_points"]) for mark in deed["marks"] if mark["is_earned"]]
    assert sum(earned) == Fraction(attempt.submissions.get().credit) > 0


def test_during_a_quiz_right_and_wrong_answers_read_the_same(school):
    quiz, ana = school.assign("quiz", ["screening", "negative-result"]), school.ana
    ana.post(f"/sets/{quiz.pk}/start/")
    right, wrong = ana.open(quiz), ana.open(quiz, 2)
    ana.answer(right)
    ana.answer(wrong, str(wrong.question.model.likelihoods[0]))
    school.change(quiz, f"students/{ana.member.pk}/override", override="1.75")
    school.at(NOON, minutes=45)

    def marking(data):
        own = dict.fromkeys(("title", "story", "table", "question", "what_you_did"))
        return [(p | own, p["what_you_did"][0] | {"typed": ""}) for p in data["problems"]]

    during = record(ana.client)
    assert marking(during)[0] == marking(during)[1]
    assert during["courses"][0]["sets"][0]["score"] == "Marks to come"
    assert during["courses"][0]["sets"][0]["changes_by_staff"] == []
    secrets = [str(wrong.seed), wrong.question.key, formatting.percent(wrong.question.value)]
    assert [secret for secret in secrets if secret in str(during)] == []
    school.at(DUE, seconds=1)
    after = record(ana.client)
    assert [problem["outcome"] for problem in after["problems"]] == ["Solved unaided", "Not solved"]
    assert after["courses"][0]["sets"][0]["changes_by_staff"][0]["to"] == "1.75"


def test_only_opened_steps_and_drawn_balls_are_in_it(desk):
    desk.post("hint", step="asked")
    desk.client.post("/lab/start/")
    round = state_beliefs(desk.client, 1)

    data = record(desk.client)

    assert [deed["step"] for deed in data["problems"][0]["what_you_did"]] == ["asked"]
    assert re.findall(r"79/199|(?<!:)39\.7|joint-0", str(data)) == []  # a time may have :39.7
    (lab,) = data["lab_rounds"]
    assert (lab["draws"], lab["urn"]) == (round.draws[:2], "Still hidden")
    state_beliefs(desk.client, 4)
    assert record(desk.client)["lab_rounds"][0]["urn"] == round.urn


def test_a_worksheet_gives_nothing_away_before_it_is_sat(school):
    room = Room(school)

    data = record(school.ana.client)

    assert data["problems"] == []
    assert data["courses"][0]["worksheets"] == [
        {"printed_at": "2027-03-01T12:00:00Z", "name": "Ana Alder", "student_id": ""}
    ]
    room.type(school.ana, "0.111", code=room.version(school.ana).code)
    room.type(school.ana, "0.222")
    typed = [
        d["typed"] for p in record(school.ana.client)["problems"] for d in p.get("what_you_did", [])
    ]
    assert typed == ["0.222"]


def test_more_answers_take_no_more_queries(sit):
    def queries():
        desk = sit()
        desk.answer("0.5")
        with CaptureQueriesContext(connection) as asked:
            record(desk.client)
        return len(asked)

    assert len({queries() for _ in range(3)}) == 1
