"""A launch brings its language."""

import pytest

from bayesquiz.courses.models import Course
from bayesquiz.lti.messages import CLAIM
from tests.translation.readers import language_of, switch


def presented(locale):
    return {f"{CLAIM}launch_presentation": {"locale": locale}}


@pytest.mark.parametrize(
    ("claims", "language"),
    [
        (presented("de-DE"), "de"),
        (presented("es_mx"), "es"),
        ({"locale": "fr-CA"}, "fr"),
        (presented("it"), "en"),
        (presented(None), "en"),
        ({f"{CLAIM}launch_presentation": []}, "en"),
    ],
)
def test_a_launch_brings_its_language_until_the_browser_closes(campus, claims, language):
    campus.assign()

    assert language_of(campus.cara.launch(**claims)) == language
    assert language_of(campus.cara.get("/progress/")) == language
    assert not campus.cara.client.cookies.get("language", {}).get("max-age")


def test_a_persons_choice_outranks_the_launchs_and_a_courses_outranks_both(campus):
    campus.assign()
    campus.cara.launch(**presented("de"))
    switch(campus.cara, "fr")

    assert language_of(campus.cara.launch(**presented("de"))) == "fr"
    Course.objects.update(language="es")
    assert language_of(campus.cara.launch(**presented("de"))) == "es"


def test_pages_in_a_frame_keep_the_language_without_a_cookie(campus):
    picker = campus.tess.launch(None, **presented("fr"))
    reply = campus.tess.choose(picker, set=campus.school.assign().pk)

    assert (language_of(picker), language_of(reply)) == ("fr", "fr")
