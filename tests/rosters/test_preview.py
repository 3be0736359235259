import json
from pathlib import Path

import pytest

from bayesquiz.cli import main

DATA = Path(__file__).parent / "data"
EXPECTED = json.loads((DATA / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_platforms_export_is_read_without_doubts(name, capsys):
    assert main(["roster", "preview", str(DATA / name), "--json"]) == 0

    output = capsys.readouterr()
    assert [json.loads(line) for line in output.out.splitlines()] == EXPECTED[name]
    # Excel saved this one in Windows-1252, which is the only thing to remark on.
    remarks = [line for line in output.err.splitlines() if "--encoding" not in line]
    assert ["Windows-1252" in line for line in remarks] == [True] * (name == "excel-semicolon.csv")


def test_people_go_to_a_table_and_conflicts_to_standard_error(tmp_path, capsys):
    (tmp_path / "list.csv").write_text("Name,ID\nAda Byron,007\nAlan Turing,007\n")

    assert main(["roster", "preview", str(tmp_path / "list.csv")]) == 0

    output = capsys.readouterr()
    assert output.out == "Row  Name       Student ID\n2    Ada Byron  007\n\n1 student\n"
    assert output.err.startswith("Row 3: Left out: Student ID “007”")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "cannot read"), ("Name,Email\n", "no students"), ("1,2\n3,4\n", "No column of names")],
)
def test_a_failure_names_its_cause(content, cause, tmp_path, capsys):
    if content:
        (tmp_path / "list.csv").write_text(content)

    assert main(["roster", "preview", str(tmp_path / "list.csv"), "--json"]) == 1

    output = capsys.readouterr()
    assert output.out == ""
    assert cause in output.err


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Michał Kęsik", "windows-1250"),
        ("Šťastný Jiří", "windows-1250"),
        ("Иван Петров", "windows-1251"),
        ("René Müller", "mac-roman"),
        ("山田 太郎", "cp932"),
    ],
)
def test_an_assumed_encoding_is_named_and_another_can_be_chosen(name, encoding, tmp_path, capsys):
    (tmp_path / "list.csv").write_bytes(f"Name;ID\r\n{name};007".encode(encoding))
    command = ["roster", "preview", str(tmp_path / "list.csv"), "--json"]

    main(command)
    notice = capsys.readouterr().err
    assert "not Unicode, so it was read as Western European" in notice
    assert f"--encoding {encoding:<13} {name.split()[0]}" in notice

    assert main([*command, "--encoding", encoding.upper()]) == 0
    output = capsys.readouterr()
    assert (json.loads(output.out)["name"], output.err) == (name, "")


@pytest.mark.parametrize(
    ("encoding", "cause"), [("klingon", "must be one of"), ("cp1252", "cannot be in the encoding")]
)
def test_an_encoding_that_cannot_be_used_is_refused(encoding, cause, tmp_path, capsys):
    (tmp_path / "list.csv").write_bytes("Name\nŠťastný Jiří".encode("cp1250"))

    assert main(["roster", "preview", str(tmp_path / "list.csv"), "--encoding", encoding]) == 1
    assert cause in capsys.readouterr().err


WEBWORK = "0041207,Marsh,Nora,C,,01,,nora@example.edu,nmarsh,,0\n"
FIELD_ORDER = (
    "# Field order: student_id,last_name,first_name,status,comment,section,recitation,"
    "email_address,user_id,crypted_password,permission\n"
)


@pytest.mark.parametrize(
    ("text", "login"),
    [
        ("registration;name;id\n0041207;Nora Marsh;nora_marsh\n", "nora_marsh"),
        ('"id";"name";"registration"\n"1";"Nora Marsh";"0041207"\n', None),
        (FIELD_ORDER + WEBWORK, "nmarsh"),
        (FIELD_ORDER + WEBWORK + "# 0058311,Quill,Omar,D,,01,,omar@example.edu,oq,,0", "nmarsh"),
        ("# Autumn\n# Exported on Monday\n" + WEBWORK, "nmarsh"),
        ("student:name\n0041207:Nora Marsh\n", None),
        ("0041207: Nora Marsh\n", None),
    ],
)
def test_exam_and_homework_systems_lists_keep_their_numbers(text, login, tmp_path, capsys):
    (tmp_path / "list").write_text(text)

    assert main(["roster", "preview", str(tmp_path / "list"), "--json"]) == 0

    person = json.loads(capsys.readouterr().out)
    assert (person["name"], person["student_id"]) == ("Nora Marsh", "0041207")
    assert person["login"] == login
