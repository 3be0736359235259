import json
from collections import Counter
from fractions import Fraction

import pytest

import problems
from bayesquiz.cli import main
from problems.grading.verdicts import Verdict
from problems.questions.statement import Statement
from problems.scenario.examples import example_for, worth_of_copying
from problems.scenario.lint import lint
from problems.scenario.loading import parse_scenario
from problems.scenario.render import fill_notation
from problems.scenario.schema import ScenarioError
from tests.support import DATA, every_part, fixed_parts_source, parts


def edited(old, new):
    source = fixed_parts_source()
    assert old in source
    return parse_scenario(source.replace(old, new, 1), id="edited")


def written(text):
    return parse_scenario(f'title = "T"\n{text}', id="t")


@pytest.fixture(scope="module")
def draws():
    scenario = every_part()
    return [parts(scenario, seed) for seed in range(60)]


def test_keys_follow_from_the_figures_in_the_story(draws):
    for drawn in draws:
        words = drawn[0].problem.story.split()
        bus, late, other = (Fraction(w[:-1]) / 100 for w in words if w.endswith("%"))

        assert drawn[1].value == bus * late + (1 - bus) * other
        assert drawn[2].value == bus * late / drawn[1].value
        assert drawn[3].answer == (late == other)
        assert drawn[4].blanks.cells[0].value == 1000 * bus * late


def test_a_yes_or_no_goes_each_way_about_as_often(draws):
    # Left to chance, 4 draws in 112 would be independent.
    assert 20 <= sum(drawn[3].answer for drawn in draws) <= 40


def test_neither_the_place_nor_the_id_of_an_option_tells_that_it_is_right(draws):
    places = Counter([c.is_right for c in drawn[5].choices].index(True) for drawn in draws)

    assert min(places[place] for place in range(3)) >= 10
    assert {drawn[5].key for drawn in draws} == {"option-2"}


def test_a_seed_gives_the_same_exercise_whatever_was_drawn_before(draws):
    parse_scenario.cache_clear()

    assert parts(every_part(), 59)[0].problem == draws[59][0].problem


def test_a_worked_example_holds_no_key_of_the_exercise(draws):
    scenario = every_part()
    for seed, drawn in enumerate(draws[:5]):
        twin = example_for(drawn[2], scenario, seed)

        assert twin.position == 2
        assert not set(twin.hint_steps().values.values()) & {drawn[1].value, drawn[2].value}
        assert example_for(drawn[5], scenario, seed) is None


def test_a_choice_that_ignores_the_figures_can_be_copied_from_any_draw(draws):
    assert worth_of_copying(draws[0][5], draws[1][5]) is Verdict.CORRECT
    assert worth_of_copying(draws[0][3], draws[1][3]) is Verdict.INCORRECT


def test_parts_get_different_answers_unless_they_never_can():
    scenario = written("""
        story = "$a and $b"
        given = ["P(A) = $a", "P(B) = $b"]
        parameters = { a = ["10%", "30%"], b = ["10%", "30%"] }
        parts = [
            { text = "Q", ask = "P(not A)" },
            { text = "Q", ask = "P(not B)" },
            { text = "Q", ask = "1 - P(B)" },
        ]""")

    assert all(a.value != b.value for a, b, _ in (parts(scenario, seed) for seed in range(20)))
    assert "Parts (b) and (c) have the same answer." in map(str, lint(scenario).warnings)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("P(A) = $p", "P(A) = 1/3"),
        ("P(A) = $p^2", "P(A) = (1/3)^2"),
        ("1 / $p", "1 / (1/3)"),
        ("$r%", "5%"),
    ],
)
def test_a_figure_keeps_its_value_inside_a_given(line, expected):
    assert fill_notation(line, {"p": "1/3", "r": "5%"}) == expected


@pytest.mark.parametrize(
    ("old", "new", "field", "words"),
    [
        ("P(late | bus) = $late", "P(late | bus = $late", "given.1", "P(late | bus = $late"),
        ("P(late | bus) = $late", "P(late | bus) = $lat", "given.1", "“lat” is not a parameter"),
        ('ask = "P(late)"', 'ask = "P(late"', "parts.1.ask", "cannot be read"),
        ('ask = "P(late)"', "", "parts.1.ask", "missing"),
        ('ask = "P(late)"', 'ask = "P(late)"\nrows = "bus"', "parts.1.rows", "does not go with"),
        ("points = 2", "points = 0", "parts.1.points", "more than 0"),
        ("points = 2", "point = 2", "parts.1.point", "no such key"),
        ("right = true", "right = false", "parts.5.options", "Mark an option"),
        ("right = true", 'right = "P(bus)"', "parts.5.options.0.right", "something to decide"),
        ("right = true", "right = 1", "parts.5.options.0.right", "kind of value"),
        ("late = { label", "lait = { label", "events.lait", "No given mentions"),
        ("level = 1", 'skill = "juggling"', "skill", "must be one of"),
        ('ask = "P(late)"', 'ask = "P(lat)"', "parts.1.ask", "lat"),
        ('shown = ["P(bus)"]', 'shown = ["P(late)"]', "parts.0.stages", "no cell holds it"),
        ("total = 1000", "total = 7", "parts.4", "not a head count"),
        ("points = 2", 'given = ["P(late) = 0.5"]', "parts.1.given.0", "P(late) = 0.5"),
    ],
)
def test_a_fault_names_its_field(old, new, field, words):
    with pytest.raises(ScenarioError) as raised:
        lint(edited(old, new))

    assert raised.value.field == field
    assert words in str(raised.value.message)


def test_a_given_cannot_rest_on_a_figure_that_the_student_never_sees():
    with pytest.raises(ScenarioError, match=r"given\.0: “p” is not stated in the story"):
        written("""
            story = "S"
            given = ["P(A) = $p"]
            parameters = { p = "0.3" }
            parts = [{ text = "Q", ask = "P(not A)" }]""")


def test_a_misspelt_name_is_queried():
    with pytest.raises(ScenarioError, match="“late” and “latte” are two different events"):
        lint(edited("P(late | not bus) = ", "P(latte | not bus) = "))


def test_fixed_numbers_are_issued_with_a_warning_of_what_passes():
    scenario = written("""
        story = "S"
        given = ["P(A) = 0.2", "P(B) = 0.2", "P(A and B) = 0.1"]
        parts = [{ text = "Q", ask = "P(A | B)" }]""")

    assert parts(scenario)[0].value == Fraction(1, 2)
    assert any("would be marked correct" in str(each) for each in lint(scenario).warnings)


def test_an_explanation_needs_no_givens():
    (part,) = lint(written('story = "S"\nparts = [{ text = "Why?", guide = "G" }]')).samples

    assert (part.letter, part.needs_marking, part.guide, part.has_route) == ("", True, "G", False)


def test_a_tree_can_be_printed_with_the_story():
    scenario = written("""
        story = "S"
        tree = ["rain", "wind"]
        given = ["P(rain) = $p", "P(wind | rain) = 0.5", "P(wind | not rain) = 0.1"]
        parameters = { p = "0.3" }
        parts = [{ text = "Q", ask = "P(wind)" }]""")

    assert Statement.of(parts(scenario)[0]).table[1:] == [
        ["rain: 0.3", "wind: 0.5"],
        ["rain: 0.3", "not wind: 0.5"],
        ["not rain: 0.7", "wind: 0.1"],
        ["not rain: 0.7", "not wind: 0.9"],
    ]


def test_generate_prints_a_record_for_each_part_that_has_one_key(capsys):
    main(["generate", str(DATA / "every-part.toml"), "--seed", "1", "--json"])
    listed = json.loads(capsys.readouterr().out)["parts"]

    kinds = [part.get("kind") for part in listed]
    assert kinds == ["tree", None, None, None, "table", "choice", "explanation"]
    assert [str(problems.solve(part)) for part in listed[1:4]] == [p["key"] for p in listed[1:4]]


def test_generate_tells_the_story_once_and_gives_each_key(capsys):
    main(["generate", str(DATA / "every-part.toml"), "--seed", "1"])
    printed = capsys.readouterr().out

    assert (printed.count("Of the pupils"), printed.count("Key: ")) == (1, 7)
    assert "(g) Why can P(bus | late) differ" in printed
