"""A teacher's scenario with fixed numbers, and the questions that problems become."""

import json
from io import BytesIO

from bayesquiz.exports.formats import FORMATS
from bayesquiz.exports.pools import Pool
from problems.questions import question_for
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from tests.exports.platforms import READERS


def source(prior="0.04", hit="0.79", alarm="0.05", kind="posterior", words="Ill", more=""):
    """As it stands, 316 of 796 positives are ill: the key is 79/199, or 0.39698…"""
    words = json.dumps(words.replace("$", "$$"), ensure_ascii=False)
    return f"""
        title = {words}
        level = 1
        story = {words}
        table = [["", {words}], [{words}, {words}]]
        cases = {words}
        {more}
        ask = {{ kind = "{kind}", {'of = ["ill"],' * (kind != "most-likely")} text = {words} }}
        hypotheses.ill = {{ label = {words}, clause = {words}, plural = {words} }}
        hypotheses.well = {{ label = "Well", clause = "she is well", plural = "are well" }}
        evidence = {{ label = "Yes", otherwise = "No", clause = {words}, plural = "test positive" }}
        given.priors = {{ ill = "{prior}" }}
        given.observations = [{{ likelihoods = {{ ill = "{hit}", well = "{alarm}" }} }}]
    """


def own(*figures, **details):
    return question_for(generate(parse_scenario(source(*figures, **details), id="own"), 0))


def written(platform, problems, title="Quiz"):
    file = BytesIO()
    FORMATS[platform].write(file, title, [Pool(one.problem.title, [one]) for one in problems])
    return file.getvalue()


def exported(platform, *problems):
    return READERS[platform](written(platform, problems))
