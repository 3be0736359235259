import pytest

from tests.school import words


@pytest.fixture
def calculate(client, db):
    def calculate(given, ask):
        query = {
            "mode": "notation",
            "given": given.replace(";", "\r\n"),
            "ask": ask.replace(";", "\n"),
        }
        return words(client.get("/calculator/", query, headers={"HX-Request": "true"}))

    return calculate


def test_each_question_gets_its_answer_or_its_own_reason(calculate):
    page = calculate(
        "P(A) = 0.4;;P(B) = 0.3;P(A or B) = 0.64", "P(A ∩ B);P(C);P(A;independent(A, B)"
    )

    assert "0.06" in page
    assert "independent(A, B): No" in page
    assert "Events found: A, B" in page


def test_the_working_is_shown_even_for_a_large_sample_space(calculate):
    small, large = (calculate(f"x ~ binomial({n}, 1/2)", "P(x = 0)") for n in (4, 400))

    assert ("The working" in small, "The working" in large) == (True, True)
    assert "116 = 6.25%" in small.replace("=", " = ").replace("  ", " ")


def test_givens_that_contradict_each_other_are_quoted(calculate):
    page = calculate("P(a) = 0.5;P(b) = 0.2;P(not a) = 0.4", "P(b)")

    assert ("P(not a) = 0.4" in page, "P(b) = 0.2" in page) == (True, False)


def test_a_misspelt_name_is_queried(calculate):
    page = calculate("P(ill) = 1%;P(positive | ill) = 90%;P(postive | not ill) = 9%", "P(positive)")

    assert "“positive” and “postive” are taken as different things" in page
    assert "do not determine" in page


def test_too_much_is_refused_and_text_stays_text(calculate, client):
    assert "takes up to" in calculate("P(a) = 0.5", "P(a);" * 11)
    query = {"mode": "notation", "given": "</textarea><script>", "ask": "<b>"}
    assert "<script>" not in client.get("/calculator/", query).text
