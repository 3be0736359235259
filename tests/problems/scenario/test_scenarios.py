import re
from fractions import Fraction

import pytest

from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import ScenarioError

SCENARIO = """
title = "Late trains"
level = 1
story = "There is a $rain chance of rain. With $trains running, \
$late are late in rain and $dry otherwise."
cases = "days"
ask = { kind = "posterior", of = ["wet"], text = "What is the probability that $asked?" }

[parameters]
rain = { values = [0.08], show = "percent" }
trains = { values = [1], unit = ["train", "trains"] }
late = { values = [0.7], show = "percent" }
dry = { values = ["1/10"], show = "one-in" }

[hypotheses]
wet = { label = "Wet", clause = "it rains", plural = "are wet" }
fine = { label = "Fine", clause = "it is fine", plural = "are fine" }

[evidence]
label = "Late"
otherwise = "On time"
clause = "the train is late"
plural = "have a late train"

[given]
priors = { wet = "rain" }
observations = [{ likelihoods = { wet = "late", fine = "dry" } }]
"""


def drawn(*changes):
    text = SCENARIO
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return generate(parse_scenario(text, id="trains", family="test"), seed=0)


def test_figures_are_exact_and_agree_with_their_words():
    problem = drawn()

    assert problem.story.startswith("There is an 8% chance of rain. With 1 train running, 70% are")
    assert "1 in 10 otherwise" in problem.story
    assert question_for(problem).value == Fraction(56, 56 + 92)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("level = 1", "level = ", "not valid TOML"),
        ("level = 1", "levle = 1", "levle: There is no such key"),
        ("level = 1", "level = 1\ncolour = 1", "colour: There is no such key"),
        ("$rain chance", "$snow $rain chance", "story: “snow” is not a known placeholder"),
        ("$rain chance", "$5 chance", "story: A placeholder is written"),
        ("$rain chance", "small chance", "“rain” is not stated in the story"),
        ('of = ["wet"]', 'of = ["damp"]', "ask.of: “damp” is not a hypothesis"),
        (', fine = "dry"', "", "likelihoods.fine: This is missing"),
        ('wet = "late"', 'wet = "late +"', "likelihoods.wet: That stops in the middle"),
        ('wet = "late"', 'wet = "late.__class__"', "likelihoods.wet: “.” cannot be"),
        ('wet = "late"', 'wet = "late * 2"', "outside 0 to 1"),
        ("values = [0.08]", "from = 0.2, to = 0.1", "parameters.rain: A range needs"),
        ("values = [0.08]", 'values = ["1/3"]', "“rain” is not a short decimal"),
        ("values = [1]", 'values = [1.5], show = "count"', "“trains” is not a whole number"),
        ("level = 1", 'level = 1\nrequire = ["rain > 1"]', "requirement “rain > 1” fails"),
        ("values = [0.7]", "values = [0.1, 0.1001]", "would be marked correct"),
        ('"posterior"', '"posterier"', "ask.kind: This must be one of posterior, evidence"),
        ('"Late trains"', "“Late trains”", "Text goes in straight quotes"),
        ('"Late trains"', '"Late\\u0000trains"', "title: This holds the unprintable character"),
        ('"it is fine"', '"It rains"', "hypotheses.fine.clause: Another hypothesis has the same"),
        ('"], text = "What is the probability that $asked?', '", "fine"], text = "?', "ask.text:"),
        ("values = [0.08]", "from = 0.1, to = 0.2, step = 1", "rain: The step is larger"),
        ("trains = {", "times = {", "parameters.times: “times” has a meaning of its own"),
        ("values = [1]", 'values = ["10^20"]', "“trains” has too many digits"),
        ("level = 1", "level = " + "[" * 5000, "nested too deeply"),
        ("level = 1", "a" + ".a" * 20_000 + " = 1", "more than 500 full stops"),
        ("level = 1", "#" * 50_000, "longer than 50,000 characters"),
        ("level = 1", 'level = 1\ncoincides = ["luck"]', "coincides: “luck”"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_scenario_is_told_which_field(old, new, message):
    with pytest.raises(ScenarioError) as fault:
        drawn((old, new))
    assert message in str(fault.value)


@pytest.mark.parametrize("name", ["chance", "rain_chance", "x", "percent", "about", "e"])
def test_a_parameter_may_have_a_name_that_a_typed_answer_would_lose(name):
    renamed = [("$rain", f"${name}"), ("rain = {", f"{name} = {{"), ('"rain"', f'"1 x {name}"')]

    assert question_for(drawn(*renamed)).value == Fraction(56, 56 + 92)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ('{ from = "7%", to = "9%" }', {"7%", "8%", "9%"}),
        ('{ from = "7.9%", to = "8.1%" }', {"7.9%", "8%", "8.1%"}),
        ("{ from = 0.08, to = 0.10 }", {"0.08", "0.09", "0.1"}),
        ('{ from = "1/6", to = "1/2" }', {"1/6", "1/3", "1/2"}),
        ('["1 in 20", "1 in 1,000"]', {"1 in 20", "1 in 1,000"}),
        ('"8%"', {"8%"}),
    ],
)
def test_a_parameter_is_stepped_and_shown_as_it_was_typed(typed, told):
    text = SCENARIO.replace('{ values = [0.08], show = "percent" }', typed)
    stories = (generate(parse_scenario(text, id="trains"), seed).story for seed in range(40))

    assert {re.match("There is an? (.+) chance", story)[1] for story in stories} == told


def test_formulas_that_double_each_other_are_refused_before_they_are_written_out():
    chain = "".join(f'a{n + 1} = {{ formula = "a{n} + a{n}" }}\n' for n in range(50))

    with pytest.raises(ScenarioError, match=r"parameters\.a6: Written out, this has over 40"):
        drawn(("[hypotheses]", f"a0 = 1\n{chain}[hypotheses]"))


MARGINAL = [
    ('"1/10"', '"3/20"'),
    (', fine = "dry"', ""),
    ('priors = { wet = "rain" }', 'priors = { wet = "rain" }\nevidence = "dry"'),
]


@pytest.mark.parametrize(
    ("kind", "of", "key"),
    [
        # Of 1,000 days 150 have a late train: 56 wet and 94 fine.
        ("posterior", "fine", "94/150"),
        ("joint", "fine", "94/1000"),
        ("odds", "wet", "56/94"),
        ("odds", "fine", "94/56"),
    ],
)
def test_a_marginal_serves_every_kind_of_question(kind, of, key):
    asked = ('kind = "posterior", of = ["wet"]', f'kind = "{kind}", of = ["{of}"]')
    question = question_for(drawn(*MARGINAL, asked))
    hint_steps = question.hint_steps()

    assert hint_steps.values["answer"] == Fraction(key)
    assert str(Fraction(key)).replace("/", ":" if kind == "odds" else "/") in str(
        question.formula_lines()[-1]
    )


def test_a_marginal_that_contradicts_the_rest_is_never_issued():
    with pytest.raises(ScenarioError, match=r"already accounts for 5\.6%"):
        drawn(*MARGINAL, ('"3/20"', '"1/100"'))
