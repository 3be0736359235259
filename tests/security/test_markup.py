"""Markup and a formula go into every field. Then everything that can be reached is read."""

import csv
import io
import re
import zipfile
from html import unescape
from pathlib import Path
from urllib.parse import urldefrag, urljoin, urlsplit
from xml.etree import ElementTree

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from pypdf import PdfReader

from bayesquiz.accounts.models import User
from bayesquiz.api.tokens import make_token
from bayesquiz.lti.models import Platform
from bayesquiz.paper.pdf import Document
from bayesquiz.paper.printing import print_set
from problems import bank
from tests.courses.test_people import bring_in
from tests.lti.campus import Campus
from tests.lti.conftest import lms  # noqa: F401
from tests.school import NOON
from tests.tasks import awaited

# A spreadsheet's formula, both ways out of an attribute, a tag, and Django's and Typst's code.
MARKUP = "=1+1\"'><x-x>{{7*7}}#panic()"
FIELDS = """username name family section id login course set reason answer token title story
    question label clause cases evidence lms-name lms-person roster-name roster-section
    join-name""".split()  # noqa: SIM905
ADDRESSES = ("src", "href", "action", "formaction", "srcset", "poster", "data", "hx-get", "hx-post")


def marked(field):
    assert field in FIELDS
    return f"{MARKUP} ~{field}~"


def scenario_file():
    source = bank.source("clinic-test")
    for field, text in {
        "title": "A positive test",
        "story": "Of the people",
        "question": "What is the probability",
        "label": "Condition",
        "clause": "the person has the condition",
        "cases": 'people"',
        "evidence": "Positive",
    }.items():
        source = source.replace(text, marked(field).replace('"', '\\"') + '"' * (field == "cases"))
    return SimpleUploadedFile("<x-x>.toml", source.encode())


def fill_every_field(school, platform):
    teacher, ana = school.teacher, school.ana
    platform.unenrol("dev")
    platform.enrol("dev", marked("lms-person"))
    campus = Campus(platform, school)
    work = campus.assign(scenarios=["screening"], keys="on-request")
    assert teacher.post("/scenarios/", {"file": scenario_file()}).status_code == 302
    teacher.post(f"/sets/{work.pk}/bank/", {"scenario": teacher.user.scenarios.get().slug})
    campus.dev.launch()
    school.set(work, title=marked("set"))
    course = {"title": marked("course"), "time_zone": "UTC", "open_to_join": "on"}
    teacher.post(f"{school.url}settings/", course)
    details = {"name": "name", "family_name": "family", "student_id": "id", "login": "login"}
    details = {key: marked(field) for key, field in (details | {"section": "section"}).items()}
    teacher.post(f"{school.url}people/{ana.member.pk}/", details | {"extra_time_percent": 0})
    roster = io.StringIO()
    rows = [
        ["First name", "Section", "Login"],
        [marked("roster-name"), marked("roster-section"), "c1"],
    ]
    csv.writer(roster).writerows(rows)
    bring_in(school, roster.getvalue())
    school.ben.member.delete()
    school.ben.post(f"/join/{school.course.join_code}/", {"name": marked("join-name")})
    school.change(work, f"students/{ana.member.pk}/override", override=1, reason=marked("reason"))
    print_set(school.course.assignments.get(), list(school.course.students), 1, NOON, after=0)
    make_token(teacher.user, marked("token"), NOON)
    # Signing up refuses such a name, but no page may count on that.
    User.objects.filter(pk=teacher.user.pk).update(username=marked("username"), is_owner=True)
    Platform.objects.update(name=marked("lms-name"))
    return work


def check_page(response, where):
    page = BeautifulSoup(response.text, "html.parser")
    assert "<x-x" not in response.text, where
    assert "\"'&gt;" not in response.text, where
    assert "&gt;49#" not in response.text, where
    assert "default-src 'self'" in response["Content-Security-Policy"], where
    assert response["X-Content-Type-Options"] == "nosniff", where
    for tag in page.find_all(True):
        for name in {*ADDRESSES} & tag.attrs.keys():
            assert urlsplit(tag[name]).netloc in ("", "testserver"), (where, tag)
    return [link["href"] for link in page.select("a[href]")]


def check_file(content, name):
    """Return the file's text."""
    if content.startswith(b"%PDF"):
        text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
        assert "#panic()" in text, name
        return text
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as parts:
            return "".join(check_file(parts.read(part), part) for part in parts.namelist())
    text = content.decode("utf-8-sig")
    if text.startswith("<"):
        for element in ElementTree.fromstring(text).iter():
            tag = element.tag.rpartition("}")[2]
            assert tag not in ("x-x", "f"), name  # `f` is a spreadsheet's formula
            if element.get("format") == "html" or element.get("texttype") == "text/html":
                assert "<x-x" not in "".join(element.itertext()), name
    elif ".csv" in name:
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert [cell for cell in cells if cell.startswith("=")] == [], name
    return unescape(text)


def check(response, where):
    """Return the response's text, its kind and its links."""
    assert response.status_code < 500, where
    assert not re.search("<x-x|=1\\+1", str(dict(response.headers))), where
    kind = response.get("Content-Type", "").partition(";")[0]
    if "attachment" in response.get("Content-Disposition", ""):
        return check_file(response.getvalue(), response["Content-Disposition"]), kind, []
    if kind == "text/html" and response.content:
        return unescape(response.text), kind, check_page(response, where)
    return "", kind, [response.url] if response.status_code == 302 else []


def crawl(client, starts):
    """Follow links, opening two pages of each route and every download."""
    waiting, seen, opened = list(starts), set(), []
    while waiting:
        url = waiting.pop()
        is_file = re.search("/pdf/|/grades/", url)
        route = url if is_file else re.sub(r"\d+|(?<=\?).*|(?<=preview/).*|(?<=files/).*", "", url)
        if url not in seen and opened.count(route) < 2 and not url.startswith("/static/"):
            seen.add(url)
            opened.append(route)
            response = awaited(client, client.get(url))
            text, kind, links = check(response, url)
            waiting[:0] = [urldefrag(urljoin(url, link)).url for link in links]
            if response.status_code == 200 and re.match("/(courses|sets|problems|accounts)/", url):
                assert "no-store" in response["Cache-Control"], url
            yield text, kind


def test_what_people_type_stays_text_and_no_page_refers_to_another_site(school, lms):  # noqa: F811
    work, teacher, ana = fill_every_field(school, lms), school.teacher, school.ana
    attempt = ana.open(work, 2)
    replies = [
        ana.act(attempt, "answer", answer=marked("answer")),
        ana.act(attempt, "answer", answer=str(attempt.question.model.likelihoods[0])),
        ana.act(attempt, "hint", step="asked"),
        ana.act(attempt, "solution"),
        Client(enforce_csrf_checks=True).post("/lab/start/", {"answer": MARKUP}),
        Client().post("/accounts/signup/", {"username": MARKUP, "next": MARKUP}),
        Client().post("/accounts/login/", {"login": MARKUP, "password": MARKUP}),
        Client().post("/lti/launch/", {"error_description": MARKUP}),
        teacher.post(f"{school.url}roster/", {"pasted": f"Name\tSection\nDee Dale\t{MARKUP}"}),
        teacher.post(f"/sets/{work.pk}/export/", {"format": "moodle", "count": 1}),
        teacher.post(f"/sets/{work.pk}/export/", {"format": "qti", "count": 1}),
    ]
    calculator = BeautifulSoup(Client().get("/calculator/").text, "html.parser")
    figures = {field["name"]: MARKUP for field in calculator.select("input[type=text]")}
    replies.append(Client().get("/calculator/", figures))
    found = [check(reply, reply.request["PATH_INFO"])[:2] for reply in replies]
    paper = f"/sets/{work.pk}/paper/{work.printings.get().pk}/pdf/?document="
    starts = ["/classes/", "/accounts/", "/lti/platforms/", *(paper + name for name in Document)]
    found += crawl(teacher.client, starts)
    found += crawl(ana.client, [f"/problems/{attempt.pk}/"])

    everything = "".join(text for text, _ in found)
    assert [field for field in FIELDS if f"~{field}~" not in everything] == []
    kinds = " ".join({kind for text, kind in found if "#panic()" in text})
    assert [k for k in ("html", "pdf", "csv", "spreadsheet", "zip", "toml") if k not in kinds] == []


def test_no_template_script_or_style_loads_from_another_site():
    root = Path(__file__).parents[2]
    files = [*root.glob("templates/**/*.html"), *root.glob("bayesquiz/static/**/*.*s")]
    outside = re.compile(
        r"""(?:(?:src|href|action)=|url\(|fetch\(|import\s)\s*["'`]?(https?:)?//"""
    )

    assert len(files) > 100
    assert [file.name for file in files if outside.search(file.read_text("utf-8"))] == []
