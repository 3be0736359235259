import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from bayesquiz.rosters import guess_layout, read_grid, read_roster
from bayesquiz.spreadsheets import MAX_BYTES, SpreadsheetError


def workbook(*sheets, far_cell=None):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
            if far_cell:
                sheet.write(far_cell, "x")
    return output.getvalue()


def archive(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return output.getvalue()


def open_document(repeat_rows=1, repeat_columns=1):
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": '<office:document-content><table:table table:name="List">'
            f'<table:table-row table:number-rows-repeated="{repeat_rows}">'
            f'<table:table-cell table:number-columns-repeated="{repeat_columns}" '
            'office:value-type="string"><text:p>Ada Byron</text:p></table:table-cell>'
            "</table:table-row></table:table></office:document-content>",
        }
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_keeps_its_letters_and_row_numbers(encoding, newline):
    data = newline.join(["", "Name;ID", "", "Zoë Müller;007"]).encode(encoding)

    assert read_grid(data) == [["", ""], ["Name", "ID"], ["", ""], ["Zoë Müller", "007"]]


def test_the_list_is_found_among_the_sheets():
    notes = [["Read this first"]] * 9
    students = [[], ["", "Name", "ID"], ["", "Ada Byron", 20260114]]

    assert read_grid(workbook([], notes, students)) == [
        ["", "", ""],
        ["", "Name", "ID"],
        ["", "Ada Byron", "20260114"],
    ]


def test_an_open_document_spreadsheet_is_read():
    assert read_grid(open_document()) == [["Ada Byron"]]


def test_empty_rows_at_the_end_do_not_count():
    assert read_grid(b"Name,ID\n" + b",\n" * 30_000) == [["Name", "ID"]]


REFUSED = {
    "empty": lambda: b" \r\n",
    "larger than 5 MB": lambda: b"a" * (MAX_BYTES + 1),
    "more than 20,000 rows": lambda: b"Ada Byron\n" * 20_001,
    "more than 1,000 columns": lambda: b"a\t" * 1_001,
    "20,000 rows": lambda: workbook([["Name"]], far_cell="XFD1048576"),
    "rows. Split": lambda: open_document(repeat_rows=90_000, repeat_columns=1_000),
    "unpacks to more than 50 MB": lambda: archive({"xl/workbook.xml": bytes(51 * 1024 * 1024)}),
    "damaged": lambda: workbook([["Name"]])[:900],
    "not a spreadsheet": lambda: archive({"word/document.xml": ""}),
    "PDF": lambda: b"%PDF-1.7\n",
    "neither readable text nor": lambda: bytes(range(256)) * 9,
    "Row 2 has a quotation mark": lambda: b'Name,ID\n"Ada Byron,1\nAlan Turing,2\n',
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_unusable_file_is_refused_with_the_cause(message):
    with pytest.raises(SpreadsheetError, match=message):
        read_grid(REFUSED[message]())


PIECES = st.sampled_from(
    [*',;\t\n\n\r" <>#=@\x00', "Name", "Email", "ID", "Vorname", "Ada", "1.", "00123", "a@x.edu"]
)


@given(
    st.binary() | st.lists(PIECES | st.text(max_size=3), max_size=40).map("".join).map(str.encode)
)
def test_any_input_gives_tidy_people_or_a_message(data):
    try:
        grid = read_grid(data)
        roster = read_roster(grid, guess_layout(grid))
    except SpreadsheetError:
        return
    for person in roster.people:
        assert person.name
        for field in person[1:]:
            assert len(field) <= 150
            assert all(mark.isprintable() or mark in "\u200c\u200d" for mark in field)


def test_a_spreadsheets_error_is_neither_an_empty_cell_nor_an_id():
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Name", "Ada Byron"])
        sheet.write(0, 1, "ID")
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")

    grid = read_grid(output.getvalue())
    people, conflicts = read_roster(grid, guess_layout(grid))

    assert grid[1] == ["Ada Byron", "#DIV/0!"]
    assert [person.student_id for person in people] == [""]
    assert conflicts == [(2, "“#DIV/0!” is a spreadsheet's error, so it is not used.")]
