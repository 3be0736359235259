import json
import os
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from bayesquiz.cli import main
from bayesquiz.paper import codes, pdf
from problems import bank
from problems.questions import question_for
from problems.scenario.generation import generate
from tests.paper.room import pages_of

ROOT = Path(__file__).parents[2]


def problem(scenario, seed=1):
    return question_for(generate(bank.scenarios()[scenario], seed))


def squeezed(text):
    return "".join(text.split())


def test_version_k_holds_what_generate_gives_for_seed_s_plus_k(tmp_path, capsys):
    output, options = tmp_path / "quiz.pdf", ["--seed", "987654", "--count", "3"]
    assert main(["export", "pdf", "two-boxes", "screening", *options, "--output", str(output)]) == 0
    named = [line.split(": ")[1] for line in capsys.readouterr().out.splitlines()]
    assert named == [str(tmp_path / f"quiz{end}.pdf") for end in ("", "-key", "-solutions")]
    sheets, [key], solutions = (pages_of(Path(name).read_bytes()) for name in named)

    blocks = re.split(r"Seed \d+", key)[1:]
    for number, scenario in enumerate(["two-boxes", "screening"], 1):
        main(["generate", scenario, *options, "--json"])
        records = map(json.loads, capsys.readouterr().out.splitlines())
        for record, sheet, block in zip(records, sheets, blocks, strict=True):
            assert squeezed(record["statement"]) in squeezed(sheet)
            assert f"{number}.{record['key'].replace('/', '')}" in squeezed(block)
    printed = [re.search(r"Version ?([A-Z]{5})", sheet)[1] for sheet in sheets]
    assert len(set(printed)) == 3
    assert re.findall(r"([A-Z]{5}) ?Seed (\d+)", key) == [
        (code, str(987654 + k)) for k, code in enumerate(printed)
    ]
    assert not re.search(r"98765|≈|The answer", " ".join(sheets))
    assert " ".join(solutions).count("What this means") == 6


def test_the_documented_command_needs_no_django_and_repeats_exactly(tmp_path):
    [command] = re.findall(
        r"^\$ bayesquiz (export .*)$", (ROOT / "docs/paper.md").read_text(), re.M
    )
    script = (
        "import sys; from bayesquiz.cli import main; "
        f"assert main({command.split()}) == 0; assert 'django' not in sys.modules"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT), "BAYESQUIZ_DATA_DIR": str(tmp_path / "db")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "quiz-key.pdf",
        "quiz-solutions.pdf",
        "quiz.pdf",
    ]

    main([*command.split()[:-1], str(tmp_path / "again.pdf")])
    assert (tmp_path / "again.pdf").read_bytes() == (tmp_path / "quiz.pdf").read_bytes()


def test_without_the_extra_the_command_says_how_to_get_it(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert main(["export", "pdf", "two-boxes", "--output", str(tmp_path / "a.pdf")]) == 1
    assert ".[pdf]" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/a.pdf", "no folder")])
def test_an_output_that_cannot_be_written_is_named(tmp_path, capsys, name, cause):
    assert main(["export", "pdf", "two-boxes", "--output", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().err


def test_every_scenario_is_typeset_with_its_solution():
    questions = [
        [pdf.Part(part) for part in problem(scenario).parts] for scenario in bank.scenarios()
    ]
    built = pdf.build(pdf.Document.SOLUTIONS, [pdf.Worksheet("BBBBB", questions)], pdf.Style("All"))
    text = squeezed("".join(pages_of(built)))
    assert [
        q[0].question.problem.scenario
        for q in questions
        if squeezed(q[0].question.problem.title) not in text
    ] == []


def test_text_stays_text_in_any_script():
    markup = '#panic("x") $5 *b* _i_ <a> @r \\ ] // = `c`'
    question = problem("travel-survey")
    question.problem.story = question.problem.title = question.problem.table[1][0] = markup
    sheet = pdf.Worksheet("BBBBB", [[pdf.Part(question)]], "Дарья Nguyễn Σοφία", markup)
    [page] = pages_of(pdf.build(pdf.Document.WORKSHEETS, [sheet], pdf.Style("T", course=markup)))
    assert squeezed(page).count(squeezed(markup)) == 5
    assert "Дарья Nguyễn Σοφία" in page


def test_a_story_longer_than_a_page_runs_on():
    question = problem("two-boxes")
    question.problem.story = "\n\n".join(f"Line {n}." for n in range(60))
    sheet = pdf.Worksheet("BBBBB", [[pdf.Part(question)]])
    first, second = pages_of(pdf.build(pdf.Document.WORKSHEETS, [sheet], pdf.Style("T")))
    assert ("Line 0." in first, "Line 59." in second, "Answer 1" in second) == (True, True, True)


@pytest.mark.parametrize(("two_sided", "step"), [(False, 1), (True, 2)])
def test_versions_keep_their_order_and_their_own_leaves_across_batches(two_sided, step):
    questions, random, made = [[pdf.Part(problem("two-boxes"))]] * 2, Random(1), []
    for _ in range(27):
        made.append(codes.new_code(random, made))
    sheets = [pdf.Worksheet(code, questions) for code in made]
    pages = pages_of(
        pdf.build(pdf.Document.WORKSHEETS, sheets, pdf.Style("T", two_sided=two_sided))
    )
    assert len(pages) == 27 * step
    assert [re.search(r"Version ?([A-Z]{5})", page)[1] for page in pages[::step]] == made


def test_a_code_catches_any_wrong_letter_and_any_swap():
    random = Random(1)
    for code in (codes.new_code(random, ()) for _ in range(50)):
        slips = {code[:n] + letter + code[n + 1 :] for n in range(5) for letter in codes.LETTERS}
        for a, b in combinations(range(5), 2):
            slips.add(code[:a] + code[b] + code[a + 1 : b] + code[a] + code[b + 1 :])
        assert set(filter(codes.is_well_formed, slips)) == {code}


def test_the_template_adds_no_words_of_its_own(monkeypatch):
    hungarian = {"en-GB": "hu", "Page {number}": "{number}. oldal"}
    monkeypatch.setattr(pdf, "gettext", lambda text: hungarian.get(text, "…"))
    sheets = [pdf.Worksheet("BCDFG", [[pdf.Part(problem("two-boxes"))]])]
    for document in (pdf.Document.WORKSHEETS, pdf.Document.SOLUTIONS):
        text = " ".join(pages_of(pdf.build(document, sheets, pdf.Style("Quiz"))))
        assert "1. oldal" in text
        assert not re.search("Version|Page|Name|Student ID|Answer 1|worked solutions", text)
