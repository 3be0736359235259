import json
import os
import pty
import select
import subprocess
import sys
import termios
import tracemalloc

import pytest

from bayesquiz.cli import main
from tests.support import record

BOXES = record("1/2 1/2", "1/4 2/3")


def test_scenarios_are_listed(run):
    status, listed = run("scenarios", "--json")

    assert status == 0
    assert {
        "id": "screening",
        "family": "diagnostic-test",
        "kind": "posterior",
        "level": 2,
    }.items() <= next(row for row in listed if row["id"] == "screening").items()


def test_generated_records_solve_and_grade_to_their_own_keys(run):
    for scenario in run("scenarios", "--json")[1]:
        _, made = run("generate", scenario["id"], "--seed", "7", "--count", "3", "--json")
        keyed = [part for line in made for part in line.get("parts", [line]) if "key" in part]
        _, solved = run("solve", lines=keyed)
        _, graded = run("grade", lines=[line | {"answer": line["key"]} for line in keyed])

        assert [line["seed"] for line in made] == [7, 8, 9]
        assert [line["key"] for line in solved] == [line["key"] for line in keyed]
        assert [line["verdict"] for line in graded] == ["correct"] * len(keyed)
        assert run("generate", scenario["id"], "--seed", "8", "--json")[1] == made[1:2]


def test_output_is_for_people_without_json(capsys):
    main(["generate", "two-sweets", "--seed", "1"])
    main(["scenarios"])

    printed = capsys.readouterr().out
    assert "Key: 10/11 ≈ 90.9%" in printed
    assert "two-sweets" in printed.split("LEVEL")[1]


def test_a_terminal_gets_verdicts_in_words(capsys, monkeypatch, tmp_path):
    (tmp_path / "in").write_text(json.dumps(BOXES | {"id": "x\x1b[2J", "answer": "3/11"}))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    main(["grade", str(tmp_path / "in")])

    assert capsys.readouterr().out == "x\\x1b[2J: correct. That is right.\n"


def test_mistakes_on_the_command_line_are_explained(capsys):
    assert main(["generate", "screenin"]) == main(["solve", "no-such-file"]) == 1

    complaints = capsys.readouterr().err
    assert "Did you mean screening?" in complaints
    assert "cannot read no-such-file" in complaints


def test_grade_reports_verdict_value_and_methods(run):
    status, [result] = run("grade", lines=[BOXES | {"id": 5, "answer": "12.5%"}])

    assert status == 0
    assert result.pop("message").startswith("12.5% is the probability")
    assert result == {
        "id": 5,
        "verdict": "incorrect",
        "value": "1/8",
        "methods": ["joint"],
        "credit": "0",
    }


def test_json_numbers_are_read_as_written(run):
    line = json.dumps(record("0.04 0.96", "0.79 0.05") | {"answer": "0.40"})
    for number in ("0.04", "0.96", "0.79", "0.05", "0.40"):
        line = line.replace(f'"{number}"', number)

    assert run("solve", lines=[line])[1][0]["key"] == "79/199"
    assert run("grade", lines=[line])[1][0]["verdict"] == "correct"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(run, encoding):
    line = json.dumps(BOXES | {"answer": "3÷11"}, ensure_ascii=False)
    status, results = run("grade", lines=["", line + "\r", "  ", line], encoding=encoding)

    assert (status, [result["verdict"] for result in results]) == (0, ["correct"] * 2)


def test_lines_that_are_not_unicode_are_read_with_one_notice(tmp_path, capsys):
    line = json.dumps(BOXES | {"id": "Zoë", "answer": "3÷11"}, ensure_ascii=False) + "\n"
    (tmp_path / "in").write_bytes(line.encode() + line.encode("cp1252") * 2)

    assert main(["grade", str(tmp_path / "in")]) == 0

    output = capsys.readouterr()
    results = [json.loads(result) for result in output.out.splitlines()]
    assert [(result["id"], result["verdict"]) for result in results] == [("Zoë", "correct")] * 3
    assert output.err.startswith("Line 2 is not Unicode")
    assert output.err.count("Windows-1252") == 1


BAD_LINES = {
    "Not valid JSON": "{oops",
    "one JSON object": "[1]",
    "nested too deeply": "[" * 100_000,
    "longer than": "0" * 4_000_001,
    "sum to 0.9": record("0.4 0.5", "1 1"),
    "no probability for “b”": record("1/2 1/2", "1"),
    "names “c”": record("1/2 1/2", "1 1 1"),
    "more than 1": record("1/2 1/2", "1.5 1"),
    "too large": record("1/2 1/2", "1e-99999 1"),
    "impossible": record("1/2 1/2", "0 0"),
    "odds are infinite": record("1/2 1/2", "1 0", kind="odds"),
    "question.kind": record("1/2 1/2", "1 1", kind="guess"),
    "question.of": record("1/2 1/2", "1 1", of=["a"]),
    "question.next": record("1/2 1/2", "1 1", kind="predictive"),
    "exact number": BOXES | {"priors": {"a": True, "b": 0}},
    "10,000 observations": record("1/2 1/2", *["1 1"] * 10_001),
    "2,000,000 characters": record("1/2 1/2", *["1/2 1/3"] * 200_000),
    "power or a number": json.dumps(BOXES).replace('"1/4"', "1e999999999"),
    "The line is longer": " " * 2_000_001 + json.dumps(BOXES),
    "100 characters": BOXES | {"priors": {"a" * 101: 1}},
    "20,000 different": record("1/2 1/2", *[f"{n}/{n} 0/{n}" for n in range(1, 10_001)]),
    "10,000 characters": record("1/2 1/2", *[f"1-0*{n}{'0' * 190} 1" for n in range(52)]),
    "must be one of": json.dumps(BOXES).replace('"posterior"', "[" * 800 + "]" * 800),
    "10,000 digits": record("1/2 1/2", *["1e-900 1"] * 12),
}


@pytest.mark.parametrize("cause", BAD_LINES)
def test_a_bad_line_gives_an_error_in_its_place(run, cause):
    status, (before, bad, after) = run("solve", lines=[BOXES, BAD_LINES[cause], BOXES])

    assert status == 1
    assert before["key"] == after["key"] == "3/11"
    assert bad["error"].startswith("Line 2: ")
    assert cause in bad["error"]


def test_a_key_of_thousands_of_digits_is_printed_and_graded(run):
    long = record("1/2 1/2", *["0.51 0.49"] * 3000) | {"answer": "0.5"}

    assert len(run("solve", lines=[long])[1][0]["key"]) > 10_000
    assert run("grade", lines=[long])[1][0]["methods"][0] == "prior-only"


def test_these_commands_need_no_database_and_no_django(tmp_path):
    program = (
        "import sys; from bayesquiz.cli import main; "
        "main(['scenarios']); main(['generate', 'screening']); main(['solve']); "
        "sys.exit('django' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=json.dumps(BOXES).encode(),
        capture_output=True,
        env=os.environ | {"BAYESQUIZ_DATA_DIR": str(tmp_path / "data")},
        check=True,
    )

    assert b'"key": "3/11"' in done.stdout
    assert not (tmp_path / "data").exists()


def test_a_repeated_calculation_counts_once(run):
    repeated = record("1/2 1/2", *["1-0.5 1-0.50"] * 5000)

    assert run("solve", lines=[repeated])[1][0]["key"] == "1/2"


@pytest.mark.parametrize("shared_from", [0, 10**9], ids=["every core", "one core"])
def test_memory_does_not_grow_with_the_number_of_lines(tmp_path, monkeypatch, shared_from):
    monkeypatch.setattr("bayesquiz.cli.lines.BYTES_WORTH_SHARING", shared_from)
    monkeypatch.setattr("bayesquiz.cli.lines._BATCH_SIZE", 5000)

    def peak(count):
        lines = (json.dumps(BOXES | {"id": n, "answer": f"{n}/99999"}) for n in range(count))
        (tmp_path / "in").write_text("\n".join(lines))
        with (tmp_path / "out").open("w") as out:
            monkeypatch.setattr(sys, "stdout", out)
            tracemalloc.start()
            main(["solve", str(tmp_path / "in")])
            _, most = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        assert len((tmp_path / "out").read_text().splitlines()) == count
        return most

    assert peak(200) + 200_000 > peak(4000)


@pytest.mark.parametrize("on_a_terminal", [True, False])
def test_a_bar_is_drawn_only_on_a_terminal(tmp_path, on_a_terminal):
    (tmp_path / "in").write_text(f"{json.dumps(BOXES)}\n" * 300)
    program = (
        "import sys; from bayesquiz import cli; from bayesquiz.cli import lines; "
        "lines.SECONDS_BEFORE_A_BAR = 0; cli.main(sys.argv[1:]); print('tqdm' in sys.modules)"
    )
    screen, terminal = pty.openpty() if on_a_terminal else os.pipe()
    if on_a_terminal:
        termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-c", program, "solve", tmp_path / "in"]
    *results, imported = subprocess.check_output(command, stderr=terminal).splitlines()
    os.write(terminal, b".")
    drawn = os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)

    assert [json.loads(line)["key"] for line in results] == ["3/11"] * 300
    assert (b"%|" in drawn) == (imported == b"True") == on_a_terminal


def test_a_program_gets_each_result_before_it_sends_the_next():
    command, pipe = [sys.executable, "-m", "bayesquiz", "grade"], subprocess.PIPE
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=buffered) as grader:
        for answer, verdict in [("3/11", "correct"), ("1/8", "incorrect")]:
            print(json.dumps(BOXES | {"answer": answer}), file=grader.stdin, flush=True)

            assert select.select([grader.stdout], [], [], 60)[0]
            assert json.loads(grader.stdout.readline())["verdict"] == verdict
