import re

from bayesquiz.common.maths_tags import maths
from problems.notation.expressions import Equation, Name, over, product


def unbreakable(*sides):
    pieces = re.findall(r"<math.*?</math>", maths(Equation(sides)))
    return [re.sub(r"<.*?>", "", piece).replace("&nbsp;", " ") for piece in pieces]


def test_a_long_product_can_break_between_its_factors():
    path = product(Name("P(first = red)"), Name("P(second = red | first)"))

    assert unbreakable(path) == ["P(first = red)", "×P(second = red | first)"]


def test_an_event_too_long_for_a_phone_is_set_as_text():
    share = over(Name("P(swab positive and <b>scan</b> positive)"), Name("P(ill)"))

    assert unbreakable(share) == []
    assert "and &lt;b&gt;scan&lt;/b&gt; positive) / P(ill)" in maths(Equation((share,)))
