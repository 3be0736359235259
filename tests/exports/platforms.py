"""Read exports strictly, and mark answers as each platform's own source does."""

import re
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from html import unescape
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

# What both Moodle's purifier and Canvas's sanitiser keep.
KEPT = {tag: set() for tag in "p div br strong sub h3 h4 ol ul li caption tbody tr td".split()}  # noqa: SIM905
KEPT |= {
    "table": {"border", "cellpadding", "style"},
    "th": {"scope"},
    "td": {"rowspan"},
    "span": {"class", "style"},
}
JOINER = "\N{WORD JOINER}"


def seen(html):
    """Return the words that a student sees, having checked the markup."""
    for node in fromstring(f"<p>{html}</p>").iter():
        assert set(node.attrib) <= KEPT[node.tag]
    return " ".join(unescape(re.sub("<[^>]+>", " ", html)).replace(JOINER, "").split())


@dataclass
class Question:
    name: str
    group: str
    points: Decimal
    html: str
    solution: str
    options: list = field(default_factory=list)
    """The words, whether it is right, and the feedback."""

    @property
    def text(self):
        return seen(self.html)

    @property
    def factor(self):
        """What the question tells the student to multiply the answer by."""
        if found := re.search(
            r"(?:multiplied|Multiply that) by (10 to the power )?([\d,]+)", self.text
        ):
            number = int(found[2].replace(",", ""))
            return 10**number if found[1] else number
        return 100 if "percentage without the % sign" in self.text else 1


@dataclass
class MoodleQuestion(Question):
    answers: list = field(default_factory=list)
    units: dict = field(default_factory=dict)

    def match(self, typed):
        """The first answer within its tolerance, in floating point, with or without the unit."""
        number, unit = re.fullmatch(r"(-?[\d.]+)(.*)", typed).groups()
        values = float(number), float(number) / self.units.get(unit, 1)
        for text, tolerance, right, feedback in self.answers:
            if text == "*":
                return right, feedback
            centre = float(text)
            reach = tolerance + 1e-14 * max(tolerance, abs(centre))
            if any(centre - reach <= value <= centre + reach for value in values):
                return right, feedback
        raise AssertionError("nothing matches, so the student gets no feedback")

    def passes(self, typed):
        return self.match(typed)[0]


def read_moodle(data):
    quiz, questions = fromstring(data), []
    assert quiz.tag == "quiz"
    for node in quiz:
        if node.get("type") == "category":
            path = re.split("(?<!/)/(?!/)", node.findtext("category/text"))
            group = [unescape(name.replace("//", "/").strip()) for name in path]
            continue
        question = MoodleQuestion(
            unescape(node.findtext("name/text")),
            group,
            Decimal(node.findtext("defaultgrade")),
            node.findtext("questiontext[@format='html']/text"),
            seen(node.findtext("generalfeedback[@format='html']/text")),
        )
        for answer in node.iterfind("answer"):
            right = {"100": True, "0": False}[answer.get("fraction")]
            text, feedback = answer.findtext("text"), seen(answer.findtext("feedback/text"))
            if node.get("type") == "multichoice":
                question.options.append((seen(text), right, feedback))
            else:
                assert node.get("type") == "numerical"
                assert text == "*" or len(Decimal(text).normalize().as_tuple().digits) <= 14
                question.answers.append(
                    (text, float(answer.findtext("tolerance")), right, feedback)
                )
        for unit in node.iterfind("units/unit"):
            assert node.findtext("showunits") == "3"
            question.units[unit.findtext("unit_name")] = float(unit.findtext("multiplier"))
        questions.append(question)
    return questions


@dataclass
class CanvasQuestion(Question):
    ranges: list = field(default_factory=list)
    mistakes: str = ""
    texts: list = field(default_factory=list)

    def passes(self, typed):
        """Any range will do, whatever its score. The box may round to four places first."""
        if self.texts:
            return typed in self.texts
        exact = Decimal(typed)
        return any(
            low <= value <= high
            for low, high in self.ranges
            for value in [exact.quantize(Decimal("0.0001"), ROUND_HALF_UP)]
        )


def read_canvas(data):
    package = ZipFile(BytesIO(data))
    assert package.testzip() is None
    manifest = fromstring(package.read("imsmanifest.xml"))
    listed = {file.get("href") for file in manifest.iterfind(".//{*}file")}
    assert listed | {"imsmanifest.xml"} == set(package.namelist())
    files = {name: fromstring(package.read(name)) for name in listed}
    root = files[manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")]
    for node in root.iter():
        namespace, node.tag = node.tag[1:].split("}")
        assert namespace == "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
    idents = [node.get("ident") for node in root.iter() if node.tag in ("section", "item")]
    assert len(idents) == len(set(idents))
    return [
        _canvas_question(item, group, root.find("assessment").get("title"))
        for group in root.iterfind("assessment/section/section")
        for item in group.iterfind("item")
    ]


def _words(node):
    text = node.find(".//mattext")
    if text.get("texttype") == "text/plain":
        return text.text.replace(JOINER, "")
    return seen(text.text)


def _canvas_question(item, group, title):
    assert group.findtext(".//selection_number") == "1"
    fields = {entry[0].text: entry[1].text for entry in item.iterfind(".//qtimetadatafield")}
    assert fields["points_possible"] == group.findtext(".//points_per_item")
    feedback = {node.get("ident"): _words(node) for node in item.iterfind("itemfeedback")}
    assert {node.get("linkrefid") for node in item.iter("displayfeedback")} == feedback.keys()
    question = CanvasQuestion(
        item.get("title"),
        [title, group.get("title")],
        Decimal(fields["points_possible"]),
        item.findtext("presentation/material/mattext"),
        feedback["general_fb"],
        mistakes=feedback.get("general_incorrect_fb", ""),
    )
    if fields["question_type"] == "multiple_choice_question":
        [right] = [
            node.findtext(".//varequal") for node in item.iterfind(".//respcondition[setvar]")
        ]
        for label in item.iterfind(".//render_choice/response_label"):
            ident = label.get("ident")
            question.options.append((_words(label), ident == right, feedback.get(f"{ident}_fb")))
        return question
    if fields["question_type"] != "numerical_question":
        question.texts = [node.text for node in item.iter("varequal")]
        assert fields["question_type"] == (
            "short_answer_question" if question.texts else "essay_question"
        )
        return question
    for condition in item.iterfind(".//conditionvar"):
        if condition.find("other") is None:
            ends = condition.findtext(".//vargte"), condition.findtext(".//varlte")
            assert all(re.fullmatch(r"-?\d+\.\d{4}", end) for end in ends)
            assert Decimal(ends[0]) * Decimal(ends[1]) > 0  # any words are read as 0
            assert condition.findtext(".//varequal") in (None, ends[0])
            question.ranges.append(tuple(map(Decimal, ends)))
    return question


READERS = {"moodle": read_moodle, "qti": read_canvas}
