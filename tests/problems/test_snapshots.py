import json

import pytest

from problems.problem import Problem, SnapshotError
from problems.questions import question_for
from tests.support import cases

STORED = cases("snapshots-1")


@pytest.mark.parametrize("case", STORED, ids=lambda case: case["snapshot"]["scenario"])
def test_format_1_opens_with_the_key_and_steps_it_was_issued_with(case):
    problem = Problem.from_snapshot(case["snapshot"])
    question = question_for(problem)

    assert question.key == case["key"]
    assert list(question.with_steps([]).hint_steps().steps) == case["steps"]
    assert Problem.from_snapshot(json.loads(json.dumps(problem.snapshot()))) == problem


def test_a_format_from_a_later_release_is_refused():
    with pytest.raises(SnapshotError, match="format 99"):
        Problem.from_snapshot(STORED[0]["snapshot"] | {"format": 99})
