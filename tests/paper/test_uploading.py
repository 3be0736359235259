import io
import re
import zipfile
from datetime import date, time
from pathlib import Path

import pytest
from django.utils import timezone
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.paper.models import Version
from tests.paper.room import Room, fields_of, workbook
from tests.school import WRONG, words


def test_the_template_is_all_text_and_comes_back_filled_in(room, school):
    school.course.members.filter(pk=school.ana.member.pk).update(name="=1+1", student_id="007")
    data = room.teacher.get(f"{room.url}template/").content
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(data))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows[:2] == [
        ["Name", "Student ID", "Username", "Version", "Q1", "Q2"],
        ["=1+1", "007", "ana", room.version(school.ana).code, "", ""],
    ]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        formats = re.findall(
            r'numFmtId="(\d+)"', archive.read("xl/styles.xml").decode().partition("<cellXfs")[2]
        )
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
    assert formats[int(re.search(r'<c r="F2" s="(\d+)"', sheet)[1])] == "49"  # Excel's "Text"

    rows[2][4:] = room.keys(school.ben)
    room.upload(workbook([rows[0], ["", *rows[1][1:]], rows[2]]))
    assert (school.score(school.ana), school.score(school.ben)) == ("Not started", "2")


def test_nothing_counts_until_it_is_confirmed_and_twice_is_once(room, school):
    data = f"Student,Q1,Q2\nAna Alder,{room.keys(school.ana)[0]},0.4\nBen Birch,-,11-Mar\n"
    preview = room.preview(data)
    assert "To save: 2." in words(preview)
    assert not Attempt.objects.exists()

    assert "Saved for 2 students" in room.confirm(preview)
    stored = list(Submission.objects.order_by("pk").values())
    school.at(timezone.now(), minutes=2)  # sooner, it would get a copy of the first reply
    assert "Nothing new to save" in room.confirm(preview)
    assert "To save: 0. Already entered: 2." in room.upload(data)
    assert list(Submission.objects.order_by("pk").values()) == stored


def test_an_empty_cell_keeps_what_is_there_and_a_change_is_shown(room, school):
    ana, keys = school.ana, room.keys(school.ana)
    room.type(ana, keys[0], WRONG)
    assert f"was {WRONG}" in room.upload(f"Name,Q1,Q2\nAna Alder,,{keys[1]}")
    assert school.score(ana) == "2"


def test_what_was_entered_since_the_preview_is_not_overwritten_unseen(room, school):
    preview = room.preview(f"Name,Q1\nAna Alder,{WRONG}")
    room.type(school.ana, *room.keys(school.ana))
    assert "since your preview" in room.confirm(preview)
    assert school.score(school.ana) == "2"


def test_a_student_may_have_written_on_another_version(room, school):
    ana, spare, bens = school.ana, room.version().code, room.version(school.ben).code
    room.upload(
        f"Name,Version,Q1,Q2\nAna Alder,{spare},{','.join(room.keys(None))}\n"
        f",{bens},{room.keys(school.ben)[0]}"
    )
    assert (school.score(ana), school.score(school.ben)) == ("2", "1")


def test_a_workbook_that_converted_its_cells(school):
    room = Room(school, "homework", ["clinic-test", "screening", "night-witness"])
    march = (date(2027, 3, 11), "d-mmm")
    page = room.upload(
        workbook(
            [
                ["Name", 1, 2, 3],
                ["Ana Alder", march, (0.27, "0%"), (time(3, 8), "h:mm")],
                ["Ben Birch", 0.5, 0.5, march],
            ]
        )
    )
    assert room.entered(school.ana)[1:] == ["3/11", "0.27", "3:8"]
    assert "Cell B2: the date 2027-03-11 is read as 3/11." in page
    assert "Cell D3 (Ben Birch): The spreadsheet made this the date" in page
    assert school.score(school.ben) == "Not started"


@pytest.mark.parametrize(
    "data",
    [
        "Student;Question 1;Question 2\r\nALDER, ana;0,27;3/11\r\n",
        "Quiz 1\n\nMonday\nFirst name\tLast name\tq1\tq2\tNotes\n\nAna\tAlder\t0,27\t3/11\tok",
        'ID,Answer 2,Answer 1\n42,\'3/11,"0,27"\n',
        "Student|1|2\nana@example.edu|0,27|3/11".encode("utf-16"),
        "Name;Username;Q1: A positive test;Q2 (screening)\nAnna;ana;0,27;3/11",
    ],
)
def test_files_as_people_save_them(room, school, data):
    school.course.members.filter(name="Ana Alder").update(
        student_id="0042", email="Ana@example.edu"
    )
    room.upload(data)
    assert room.entered(school.ana)[1:] == ["0,27", "3/11"]


def test_the_documented_file(room, school):
    page = (Path(__file__).parents[2] / "docs/paper.md").read_text()
    example = re.search(r"```csv\n(.*?)```", page, re.S)[1]
    for person, code in zip(
        (school.ana, school.ben), re.findall(r"[B-Z]{5}", example), strict=True
    ):
        Version.objects.filter(member=person.member).update(code=code)
    room.upload(example)
    assert [room.entered(p)[1:] for p in (school.ana, school.ben)] == [
        ["3/11", "27%"],
        ["0.18", "-"],
    ]


def test_each_fault_is_named_and_nothing_is_guessed(room, school):
    school.course.members.filter(name="Ana Alder").update(student_id="42")
    for username in ("cy1", "cy2"):
        school.course.members.filter(pk=school.enrol(username).member.pk).update(name="Cy Cedar")
    head = "Name,Student ID,Version,Q1,Q2,Q3\n"
    for data, cause in [
        (head + "Zed,,,0.5", "Row 2: “Zed” is not a student"),
        (head + "Cy Cedar,,,0.5", "Several students are “Cy Cedar”"),
        (head + "Ben Birch,42,,0.5", "are not all one student’s"),
        (head + "Ana Alder,43,,0.5", "are not all one student’s"),
        (head + f",,{room.version().code},0.5", "Say which student"),
        (head + "Ana Alder,,BBBBC,0.5", "Cell C2 (Ana Alder): “BBBBC” is mistyped"),
        (head + "Ana Alder,,,0.5,27", "Cell E2 (Ana Alder): 27 is more than 1"),
        (head + "Ana Alder,,,,,0.5", "has no problem 3"),
        (head + "Ana Alder,,,0.5\n,42,,0.6", "also has answers in row 3"),
        ("Name,Q1\nAna Alder,0,5", "more cells than there are headings"),
        ("Name,Q1,Answer 1\nAna Alder,0.5,0.6", "head the same thing"),
        ("Name,Answer\nAna Alder,0.5", "does not say which problem"),
        ("Ana Alder,0.5,0.6", "No row of headings"),
        ("", "The file is empty"),
        ("%PDF-1.7", "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (head + "x" * 6_000_000, "larger than 5 MB"),
    ]:
        page = words(room.preview(data))
        assert cause in page
        assert "Save for" not in page


def test_a_cell_that_holds_an_error_is_named_and_not_taken_as_empty(room, school):
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Q1", "Q2"])
        sheet.write_row(1, 0, ["Ana Alder", "", "0.25"])
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")
    for file in (data.getvalue(), "Name,Q1,Q2\nAna Alder,#DIV/0!,0.25"):
        page = words(room.preview(file))
        assert "Cell B2 (Ana Alder): The cell holds the spreadsheet’s error #DIV/0!" in page
        assert "Save for" not in page


def test_the_teacher_can_name_the_encoding_of_a_file_that_is_not_unicode(room, school):
    school.course.members.filter(name="Ana Alder").update(name="Анна Ольха")
    first = room.preview(f"Name,Q1\nАнна Ольха,{room.keys(school.ana)[0]}".encode("cp1251"))
    assert "was read as Western European" in words(first)

    chosen = {"carried": fields_of(first)["carried"], "encoding": "windows-1251"}
    room.confirm(room.teacher.post(f"{room.url}upload/", chosen))
    assert school.score(school.ana) == "1"


def test_a_file_that_replaces_an_answer_shows_the_score_before_and_after(room, school):
    room.type(school.ana, *room.keys(school.ana))

    assert f"→ {WRONG}21" in words(room.preview(f"Name,Q1\nAna Alder,{WRONG}"))
    assert school.score(school.ana) == "2"
