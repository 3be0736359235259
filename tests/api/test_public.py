import json
from datetime import timedelta
from fractions import Fraction

import pytest

from bayesquiz.accounts import limits
from bayesquiz.cli import main
from tests.api.test_library import BOXES, SCREENING
from tests.school import NOON
from tests.support import key_by_enumeration, record


def printed(capsys, *arguments):
    main([*map(str, arguments), "--json"])
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_api_and_the_commands_agree(api, capsys, tmp_path):
    made = api.get("generate/screening/batch", seed=4, count=3).json()
    answered = [problem | {"answer": "0.9", "id": n} for n, problem in enumerate(made)]
    (tmp_path / "in").write_text("\n".join(map(json.dumps, answered)))

    assert api.get("scenarios").json() == printed(capsys, "scenarios")
    assert made == printed(capsys, "generate", "screening", "--seed", 4, "--count", 3)
    assert api.get("generate/screening", seed=5).json() == made[1]
    for work in ("solve", "grade"):
        results = api.post(f"{work}/batch", answered).json()
        assert results == printed(capsys, work, tmp_path / "in")
        assert results[0] == api.post(work, answered[0]).json()
    assert [Fraction(problem["key"]) for problem in made] == list(map(key_by_enumeration, made))


def test_a_worked_problem_has_steps_and_a_solution(api):
    problem = api.get("generate/screening", worked="true").json()

    assert problem["key"] in [step["key"] for step in problem["steps"]]
    assert problem["key"] in problem["solution"]


@pytest.mark.parametrize(("typed", "verdict"), [("0.40", "correct"), ("0.4", "close")])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_json_number_keeps_its_digits(api, typed, verdict, encoding):
    body = json.dumps(record("0.04 0.96", "0.79 0.05") | {"answer": 7}).replace("7}", typed + "}")

    assert api.post("grade", body.encode(encoding)).json()["verdict"] == verdict


def test_a_bad_record_gives_an_error_in_its_place(api):
    batch = [BOXES, record("1/2 1/3", "1 1") | {"id": "\ud800"}, 5, BOXES]
    first, second, third, last = api.post("solve/batch", batch).json()

    assert first["key"] == last["key"] == "3/11"
    assert second == {"id": "\ud800", "error": "The priors sum to 5/6, not 1."}
    assert "JSON object" in third["error"]


REFUSED = {
    "Not valid JSON": ("solve", "{oops", 400),
    "no body": ("solve", "", 400),
    "nested too deeply": ("solve", "[" * 100_000, 400),
    "UTF-8": ("grade", b'{"answer": "3\xf711"}', 400),
    "impossible": ("solve", record("1/2 1/2", "0 0"), 422),
    "JSON object": ("solve", [BOXES], 422),
    "JSON list": ("solve/batch", BOXES, 422),
    "1,000 records": ("solve/batch", [{}] * 1001, 413),
    "2,000,000 bytes": ("solve", " " * 2_000_001, 413),
    "smaller batches": ("solve", " " * 21 * 2**20, 413),
    "no such operation": ("solve/", BOXES, 404),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(api, cause):
    path, body, status = REFUSED[cause]
    response = api.post(path, body)

    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_scenario_is_never_read_from_a_file(api, monkeypatch):
    monkeypatch.chdir(SCREENING.parent)

    assert api.get("generate/screening.toml").status_code == 404
    assert "count" in api.get("generate/screening/batch", count=201).json()["error"]


def long_figures(n):
    """One hundred figures of 90 digits: 9,000 digits, so some 130,000 points."""
    row = " ".join(f"1/{10**89 + 100 * n + h}" for h in range(4))
    return record("1/4 1/4 1/4 1/4", *[row] * 25) | {"id": n}


def test_a_full_batch_hands_back_the_rest(api):
    results = api.post("solve/batch", [*map(long_figures, range(5)), BOXES | {"id": 5}]).json()

    assert ["key" in result for result in results] == [True] * 3 + [False] * 3
    assert [(left["id"], "Send it again" in left["error"]) for left in results[3:]] == [
        (n, True) for n in (3, 4, 5)
    ]


def test_the_largest_record_is_solved_if_it_comes_first(api):
    many = record("1/2 1/2", *["1 1"] * 10_000)
    many["alone"] = many["observations"] = [{"a": "1/2", "b": "1/2"}] * 10_000

    first, second = api.post("solve/batch", [many, BOXES]).json()
    assert (first["key"], "Send it again" in second["error"]) == ("1/2", True)


def test_a_batch_has_room_for_a_thousand_ordinary_records(api):
    made = api.get("generate/bayes-table/batch", seed=1, count=10).json()
    answers = ["0.27", "27%", "3/11", "1 in 4", "(0.3 × 0.8)/(0.24 + 0.1)", *["0.27"] * 5]
    answered = [problem | {"answer": text} for problem, text in zip(made, answers, strict=True)]

    assert all("verdict" in result for result in api.post("grade/batch", answered * 100).json())


def test_a_flood_is_refused_for_a_minute_and_troubles_nobody_else(school, program, monkeypatch):
    monkeypatch.setattr(limits.API, "most", 3)
    flood, student = program(), program(school.ana.user)

    assert [flood.get("courses").status_code for _ in range(4)] == [401, 401, 401, 429]
    refused = flood.client.get("/api/scenarios", headers={"X-Forwarded-For": "192.0.2.9"})
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert student.post("solve", BOXES).status_code == 429
    assert program(school.teacher.user).get("courses").status_code == 200
    assert program(address="192.0.2.1").get("scenarios").status_code == 200
    school.clock.move_to(NOON + timedelta(seconds=60))
    assert flood.get("scenarios").status_code == 200


def test_heavy_requests_use_the_allowance_up_sooner(api, monkeypatch):
    monkeypatch.setattr(limits.API, "most", 30)

    assert [api.post("solve", long_figures(0)).status_code for _ in range(3)] == [200, 200, 429]


def test_a_class_behind_one_address_is_not_troubled(api):
    assert {api.post("grade", BOXES | {"answer": n}).status_code for n in range(300)} == {200}
