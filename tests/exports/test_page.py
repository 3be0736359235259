from collections import Counter
from decimal import Decimal

from bayesquiz.attempts.models import Attempt
from bayesquiz.practice.tutor import scenarios_for
from tests.exports.examples import source
from tests.exports.platforms import READERS
from tests.school import words


def post(school, work, platform="moodle", count=3):
    return school.teacher.post(f"/sets/{work.pk}/export/", {"format": platform, "count": count})


def download(school, work, platform, count=3):
    return READERS[platform](post(school, work, platform, count).content)


def test_a_set_is_exported_with_its_points_and_without_voided_problems(school, platform):
    work = school.assign(scenarios=["screening", "clinic-test", "whodunit"])
    first, second, third = work.items.all()
    work.items.filter(pk=first.pk).update(points=Decimal("2.5"))
    work.items.filter(pk=second.pk).update(void=True)

    response = post(school, work, platform)

    ending = {"moodle": "moodle.xml", "qti": "qti.zip"}[platform]
    assert response["Content-Disposition"] == f'attachment; filename="week-one-{ending}"'
    assert "no-store" in response["Cache-Control"]
    questions = READERS[platform](response.content)
    assert Counter((one.name.split(", variant")[0], one.points) for one in questions) == {
        (first.title, Decimal("2.5")): 3,
        (third.title, 1): 3,
    }
    assert len({one.text for one in questions}) == 6
    assert {one.group[-2] for one in questions} == {"Week one"}


def test_variants_are_drawn_afresh_and_students_work_is_untouched(school):
    work = school.assign(scenarios=["screening"])
    story = " ".join(school.ana.open(work).question.problem.story.split())

    first, second = ({one.text for one in download(school, work, "moodle")} for _ in range(2))

    assert not first & second
    assert not any(story in text for text in first | second)
    assert Attempt.objects.count() == 1


def test_a_mastery_set_draws_on_every_scenario_of_the_skill(school):
    work = school.assign("mastery", ["clinic-test"])
    pool = scenarios_for(work.items.get().skill)

    openings = {one.text[:12] for one in download(school, work, "qti", 30)}

    assert len(openings) >= min(len(pool), 3) > 1


def test_a_teachers_problem_with_fixed_numbers_is_exported_once(school, platform):
    work = school.assign(scenarios=["screening"])
    work.items.update(scenario="own", source=source(words="My own story"))

    [question] = download(school, work, platform)

    assert question.text.startswith("My own story")


def test_a_problem_that_cannot_be_exported_is_named_on_the_page(school):
    work = school.assign(scenarios=["screening"])
    work.items.update(scenario="own", source=source("1/10^17", "1/10^17", words="Rare"))

    assert "“Rare” drew an answer too small" in words(post(school, work))


def test_too_many_variants_are_refused_with_the_limit(school):
    assert "less than or equal to 200" in words(post(school, school.assign(), count=201))


def test_a_set_with_nothing_to_export_says_so(school):
    work = school.assign()
    work.items.update(void=True)

    assert "no problems to export" in words(post(school, work))
