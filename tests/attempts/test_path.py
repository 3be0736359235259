"""What an answer costs: the questions it asks of the database, and the files it runs through."""

import sys
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

ROOT = Path(__file__).parents[2]
BEFORE_ANY_VIEW = ("bayesquiz/server/", "bayesquiz/sending/", "bayesquiz/common/languages.py")

# These say how a language writes things, and decide nothing about an answer's course.
LANGUAGES = {
    "problems/languages.py",
    "problems/numerals.py",
    "problems/contractions.py",
    "problems/notation/conventions.py",
    "problems/bank/__init__.py",
    "problems/notation/typed_words.py",
    "problems/notation/inline.py",
    "bayesquiz/common/language_tags.py",
    "bayesquiz/common/inline_maths.py",
}
# These fetch rows in the ORM's place, and decide nothing either.
ROWS = {
    "bayesquiz/common/rows.py",
    "bayesquiz/accounts/sessions.py",
    "bayesquiz/accounts/backend.py",
}


def queries_of(act):
    with CaptureQueriesContext(connection) as captured:
        act()
    return [q["sql"] for q in captured if "SAVEPOINT" not in q["sql"] and "pg_adv" not in q["sql"]]


def files_of(act):
    """Return the project's files in which any code runs, in order of first use."""
    seen = {}
    sys.setprofile(lambda frame, event, arg: seen.setdefault(frame.f_code.co_filename))
    try:
        act()
    finally:
        sys.setprofile(None)
    own = [Path(name).relative_to(ROOT).as_posix() for name in seen if name.startswith(str(ROOT))]
    return [name for name in own if name.startswith(("bayesquiz/", "problems/"))]


@pytest.fixture
def homework(school):
    return school.enrol("Zoe"), school.assign()


def test_a_practice_problem_and_its_answer_ask_few_questions(desk):
    assert len(queries_of(lambda: desk.client.get("/practice/?family=urn"))) <= 6
    assert len(queries_of(lambda: desk.answer("0.31"))) <= 7


def test_a_sets_problem_and_its_answers_ask_few_questions(homework):
    zoe, assignment = homework
    zoe.solve(assignment, 1)
    opening = f"/sets/{assignment.pk}/items/{assignment.items.last().pk}/"

    row_locks = connection.features.has_select_for_update
    assert len(queries_of(lambda: zoe.client.post(opening))) <= 14 + row_locks
    attempt = zoe.open(assignment, 2)
    assert len(queries_of(lambda: zoe.client.get(f"/problems/{attempt.pk}/"))) <= 7
    assert len(queries_of(lambda: zoe.answer(attempt, "0.99871"))) <= 5
    assert len(queries_of(lambda: zoe.answer(attempt))) <= 12


def test_the_first_hint_asks_few_questions(homework):
    zoe, assignment = homework
    attempt = zoe.open(assignment)

    assert len(queries_of(lambda: zoe.act(attempt, "hint"))) <= 5


def test_a_draft_asks_few_questions(school):
    quiz = school.assign("quiz")
    school.ana.post(f"/sets/{quiz.pk}/start/")
    attempt = school.ana.open(quiz)
    school.ana.act(attempt, "draft", answer="0.")

    assert len(queries_of(lambda: school.ana.act(attempt, "draft", answer="0.3"))) <= 5


@pytest.mark.parametrize("in_a_set", [False, True])
def test_a_wrong_answer_runs_through_few_files(homework, sit, in_a_set):
    zoe, assignment = homework
    desk = sit()
    if in_a_set:
        desk.client, desk.url = zoe.client, f"/problems/{zoe.open(assignment, 2).pk}/"
    desk.answer("0.99871")  # so that nothing is imported or loaded while it is traced

    files = files_of(lambda: desk.answer("0.99872"))

    from_the_view = [name for name in files if not name.startswith(BEFORE_ANY_VIEW)]
    assert from_the_view[0] == "bayesquiz/answering/views.py"
    assert len(set(from_the_view) - LANGUAGES - ROWS) <= 16, " ".join(files)
