from xml.etree import ElementTree

import pytest

from bayesquiz.common.inline_maths import prose
from problems.languages import speaking
from problems.notation.inline import plain


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (r"So \(P(top_grade) >= 2 * 0.1\).", "So P(top grade) ≥ 2 × 0.1."),
        (r"\(P(A) = 1/3 ≈ 0.33\) and \(P_B(A)\)", "P(A) = 1/3 ≈ 0.33 and P_B(A)"),
        (r"Not \(\sqrt{a_1} *\), alas", r"Not \sqrt{a_1} *, alas"),
        (r"\(P(A \cap B) = \frac{1}{2}\)", "P(A and B) = 1/2"),
        (r"Never closed: \(P(A)", r"Never closed: \(P(A)"),
    ],
)
def test_plain_text_reads_without_the_marks(text, read):
    assert plain(text) == read


def test_latex_is_shown_in_the_notation_of_the_storys_language():
    with speaking("de"):
        assert plain(r"\(P(\overline{A}) = 0{,}25\)") == "P(A\u0305) = 0,25"


def set_as(text, tag):
    page = ElementTree.fromstring(f"<p>{prose(text).replace('<wbr>', '')}</p>")
    return [["".join(side.itertext()) for side in found] for found in page.iter(tag)]


def test_fractions_and_powers_take_just_their_own_operands():
    text = r"\(1 + P(A ∩ B) / (2 * 3)^2 - 1/4\)"

    assert set_as(text, "mfrac") == [["P(A∩B)", "(2×3)2"], ["1", "4"]]
    assert set_as(text, "msup") == [["(2×3)", "2"]]


def test_markup_stays_text_inside_the_marks_and_out():
    assert prose(r"<b> \(<i>x</i>\)") == "&lt;b&gt; &lt;i&gt;x&lt;/i&gt;"
    assert set_as(r"\(a<b\)", "math") == [["a"], ["<", "b"]]
