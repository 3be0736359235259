"""Scenario files on the command line."""

import json
from fractions import Fraction

import pytest

from bayesquiz.cli import main
from problems import bank

RAIN = """
title = "Wet café"
story = "It rains on $rain of days. The café is full on $wet of wet days and 20% of dry ones."
ask = { kind = "posterior", of = ["wet"], text = "It is full. Is it raining?" }
parameters = { rain = ["10%", "30%"], wet = ["20%", "70%", "90%"] }
hypotheses.wet = { label = "Wet", clause = "it rains", plural = "are wet" }
hypotheses.dry = { label = "Dry", clause = "it is dry", plural = "are dry" }
evidence = { label = "Full", otherwise = "Quiet", clause = "it is full", plural = "are full" }
given.priors = { wet = "rain" }
given.observations = [{ likelihoods = { wet = "wet", dry = "20%" } }]
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, text, *options, encoding="utf-8"):
        path = tmp_path / "cafe.toml"
        path.write_bytes(text.encode(encoding))
        status, said = main([command, str(path), *options]), capsys.readouterr()
        return status, said.out + said.err

    return run


def test_check_counts_the_variants_and_says_why_the_rest_are_rejected(run):
    status, said = run("check", RAIN, "--json")

    # Of six pairs, the two with 20% on both kinds of day leave the prior as the answer, and
    # with 30% and 70% the answer, 21/35, is not one that any wrong method gives.
    found = json.loads(said)
    assert (status, found["variants"], found["exact"]) == (0, 4, True)
    assert sum(rejection["percent"] for rejection in found["rejections"]) in (33, 34)
    assert "would be marked correct" in found["rejections"][0]["reason"]
    assert "Only 4 answers turn up" in found["warnings"][-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_generate_takes_a_file_however_it_was_saved(run, encoding):
    text = RAIN.replace('["10%", "30%"]', '"10%"').replace('["20%", "70%", "90%"]', '"90%"')
    status, said = run("generate", text.replace("\n", "\r\n"), "--json", encoding=encoding)

    record = json.loads(said)
    assert (status, record["scenario"], Fraction(record["key"])) == (0, "cafe", Fraction(9, 9 + 18))
    assert "The café is full on 90% of wet days" in record["statement"]


def test_fixed_numbers_are_issued_and_their_author_is_told_of_a_lenient_mark(run):
    text = RAIN.replace('["10%", "30%"]', '"10%"').replace('["20%", "70%", "90%"]', '"20%"')

    assert json.loads(run("generate", text, "--json")[1])["key"] == "1/10"
    assert (
        "Warning: The wrong method “Ignoring the evidence” would be marked" in run("check", text)[1]
    )


def test_a_typed_figure_that_the_story_does_not_give_is_pointed_out(run):
    assert "does not seem to give" not in run("check", RAIN)[1]
    assert (
        "does not seem to give" not in run("check", RAIN.replace("and 20%", "and 80 per cent"))[1]
    )
    assert "The answer uses 20%, which" in run("check", RAIN.replace("and 20%", "and 25%"))[1]


@pytest.mark.parametrize("command", ["check", "generate"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('dry = "20%"', 'dry = "dri"', "given.observations.0.likelihoods.dry: “dri” is not a"),
        ("ask =", 'require = ["rain > 1"]\nask =', "usable. The requirement “rain > 1” fails."),
        ('wet = "wet"', 'wet = "wet + 1"', "outside 0 to 1"),
    ],
)
def test_a_faulty_file_gets_its_field_or_its_reason(run, command, old, new, message):
    status, said = run(command, RAIN.replace(old, new))

    assert status == 1
    assert message in said


def test_ranges_that_are_only_rarely_satisfied_are_refused(run):
    text = RAIN.replace('["10%", "30%"]', '{ from = "1%", to = "99%" }')

    assert run("check", text.replace("ask =", 'require = ["rain < 3%"]\nask ='))[1].startswith(
        "bayesquiz: cafe: Too few draws are usable. The requirement “rain < 3%” fails."
    )


def test_a_file_from_the_bank_gives_the_bank_s_problems(tmp_path, capsys):
    (tmp_path / "whodunit.toml").write_text(bank.source("whodunit"), "utf-8")
    main(["generate", "whodunit", "--seed", "5"])
    from_the_bank = capsys.readouterr().out
    main(["generate", str(tmp_path / "whodunit.toml"), "--seed", "5"])

    assert capsys.readouterr().out == from_the_bank
