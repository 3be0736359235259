"""Each expected value is written out from the input beside it."""

import pytest

from bayesquiz.rosters import Layout, Person, guess_layout, read_grid, read_roster
from bayesquiz.spreadsheets import SpreadsheetError

ADA, ALAN = "Ada Byron", "Alan Turing"
NAMES = [(ADA,), (ALAN,)]
EMAILS = [(ADA, "ada@x.edu"), (ALAN, "alan@x.edu")]
IDS = [(ADA, "00123"), (ALAN, "00456")]
BOTH = [(ADA, "ada@x.edu", "00123"), (ALAN, "alan@x.edu", "00456")]


def read(text):
    grid = read_grid(text.encode())
    return read_roster(grid, guess_layout(grid))


def details(roster):
    return [tuple(filter(None, (p.name, p.email, p.student_id, p.login))) for p in roster.people]


def is_sure(text):
    return guess_layout(read_grid(text.encode())).sure


@pytest.mark.parametrize(
    "header",
    [
        "LAST NAME,FIRST NAME,E-MAIL,STUDENT ID",
        "last_name,first_name,email_address,student_number",
        "Surname,Forename(s),Student's primary e-mail,Student #",
        "Name,Vorname,E-Mail-Adresse,Matr.-Nr.",
        "Nom,Prénom,Adresse de courriel,N° étudiant",
        "Apellido(s),Nombre,Dirección de correo,Número de ID",
        "Langname,Rufname,E-Mail des Schülers,Schülernummer",
        "Nom de l'élève,Prénom de l'élève,Adresse E-mail,INE",
        "1er apellido,Nombre del alumno/a,Correo,Nº de expediente",
        "Cognome,Nome,Indirizzo email,Matricola",
        "Sobrenome,Nome,Endereço de email,Matrícula",
        "Achternaam,Voornaam,E-mailadres,Studentnummer",
        "Nazwisko,Imię,Adres e-mail,Nr albumu",
        "Фамилия,Имя,Почта,ID",
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
def test_headings_are_known_in_many_languages_and_spellings(header, separator):
    text = f"{header}\nByron,Ada,Ada@X.edu,00123\nTuring,Alan,alan@x.edu,00456"
    text = text.replace(",", separator)

    assert details(read(text)) == BOTH
    assert is_sure(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Byron\n\nAlan Turing\n", NAMES),
        ("Byron, Ada\nTuring, Alan", NAMES),
        ("Byron, Ada\nAlan Turing", NAMES),
        ('"Byron, Ada"\n"Turing, Alan"', NAMES),
        ("Name\nByron, Ada\nTuring, Alan", NAMES),
        ("Ada Byron,\nAlan Turing,\n", NAMES),
        ("1. Ada Byron\n2) Turing, Alan", NAMES),
        ("1.\tAda Byron\n2.\tAlan Turing", NAMES),
        ("• Ada Byron\n- Alan Turing", NAMES),
        ("STAT 101, autumn 2026\n\nAda Byron\nAlan Turing\nTotal: 2", NAMES),
        ("Byron, Ada\nStudent, Test\nTuring, Alan", NAMES),
        ("Ada Byron <ADA@x.edu>\nAlan Turing (alan@x.edu)", EMAILS),
        ('"Byron, Ada" <ada@x.edu>\nTuring, Alan <alan@x.edu>', EMAILS),
        ('"Byron, Ada" <ada@x.edu>, Alan Turing <alan@x.edu>', EMAILS),
        ("Ada Byron <ada@x.edu>;\nAlan Turing <alan@x.edu>;", EMAILS),
        ("Ada Byron, ada@x.edu\nAlan Turing, alan@x.edu", EMAILS),
        ("Byron, Ada, ada@x.edu\nTuring, Alan, alan@x.edu", EMAILS),
        ("Ada, Byron, ada@x.edu\nAlan, Turing, alan@x.edu", EMAILS),
        ("Byron, Ada\tada@x.edu\nTuring, Alan\talan@x.edu", EMAILS),
        ("Ada Byron,ada@x.edu,Student\nAlan Turing,alan@x.edu,Student", EMAILS),
        ("Jina,Barua pepe\nAda Byron,ada@x.edu\nAlan Turing,alan@x.edu", EMAILS),
        ("Jina,Email\nAda Byron,ada@x.edu\nAlan Turing,alan@x.edu", EMAILS),
        ("No.,Name,Email\n1,Ada Byron,ada@x.edu\n2,Alan Turing,alan@x.edu", EMAILS),
        ("Name,Last name,Email\nAda Byron,Byron,ada@x.edu\nAlan Turing,Turing,alan@x.edu", EMAILS),
        ("Name,Tutor email\nAda Byron,t@x.edu\nAlan Turing,t@x.edu", NAMES),
        ("00123\tAda\tByron\n00456\tAlan\tTuring", IDS),
        ("ID,Name\n00123,Ada Byron\nID,Name\n00456,Alan Turing\n2 students,", IDS),
        ('Name,Student ID\nAda Byron,="00123"\nAlan Turing,\'00456', IDS),
        ("sep=;\nName;ID\nByron, Ada;00123\nTuring, Alan;00456", IDS),
        ("00123 Ada Byron ada@x.edu\n00456 Alan Turing alan@x.edu", BOTH),
        ("Byron;Ada;00123;ada@x.edu\nTuring;Alan;00456;alan@x.edu", BOTH),
        ("Ada Byron, ada@x.edu, 00123\nAlan Turing, alan@x.edu, 00456", BOTH),
        ("Byron, Ada, 00123\nTuring, Alan, 00456", IDS),
        ("A@x.edu\n12.b@x.edu", [("a@x.edu", "a@x.edu"), ("12.b@x.edu", "12.b@x.edu")]),
        ("a@x.edu; b@x.edu", [("a@x.edu", "a@x.edu"), ("b@x.edu", "b@x.edu")]),
        ("a@x.edu\nb@x.edu\nAda Byron", [("a@x.edu", "a@x.edu"), ("b@x.edu", "b@x.edu"), (ADA,)]),
        ("King, Martin, Jr.\nRoy Hill, Jr.", [("Martin King Jr.",), ("Roy Hill Jr.",)]),
        ("Voornaam,Achternaam,Tussenvoegsel\nEva,Berg,van den", [("Eva van den Berg",)]),
        (
            "First name,Last name,ID\nNan,Null,N/A\nAda,Date,12.0",
            [("Nan Null",), ("Ada Date", "12")],
        ),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#007,#ada,#", [("ada", "007", "ada")]),
        ("OrgDefinedId,Quiz Points Grade,End-of-Line Indicator\n#007,3,#", [("007", "007")]),
    ],
)
def test_lists_are_read_as_people_type_and_paste_them(text, expected):
    assert details(read(text)) == expected


def test_canvas_with_separate_names_and_semicolons():
    roster = read(
        "LastName;FirstName;ID;SIS Login ID;Section;Quiz (1)\n"
        ";;;;;Manual Posting\n"
        "    Points Possible;;;;;10,00\n"
        '"=""=Byron""";Ada;881;ada;A;9,00\n'
        f"Teststudent;;889;{'5f' * 20};A;\n"
    )

    assert roster.people == [Person(4, "Ada =Byron", "=Byron", "", "", "ada", "A", "881")]


def test_a_sorted_column_without_a_heading_is_taken_for_family_names():
    roster = read("Byron\tAda\nHopper\tGrace\nNoether\tEmmy\nTuring\tAlan")

    assert details(roster) == [(ADA,), ("Grace Hopper",), ("Emmy Noether",), (ALAN,)]


@pytest.mark.parametrize("heading", ["Groups", "Gruppen", "Groupes", "Grupos"])
def test_moodle_groups_are_not_a_section(heading):
    assert read(f"First name,Last name,{heading}\nAda,Byron,Lab A").people[0].section == ""


@pytest.mark.parametrize("headings", ["Name;Gruppe", "Nom;Groupe", "Nombre;GRUPO"])
def test_the_sites_own_word_for_a_section_heads_one(headings):
    assert read(f"{headings}\nAda Byron;2B\nAlan Turing;2C").people[0].section == "2B"


def test_a_points_row_in_an_unknown_language_is_left_out():
    roster = read("Sukunimi,Etunimi,Sähköposti,Koe\nPisteet,,,10\nByron,Ada,ada@x.edu,9")

    assert details(roster) == EMAILS[:1]
    assert roster.conflicts == [(2, "Left out: “Pisteet” does not look like a person.")]


def test_namesakes_are_kept_and_exact_repeats_dropped():
    roster = read("Name,ID\nAda Byron,01\nAda Byron,02\nAda Byron,01")

    assert details(roster) == [(ADA, "01"), (ADA, "02")]
    assert roster.conflicts == []


@pytest.mark.parametrize(
    ("row", "kept", "message"),
    [
        ("Alan Turing,alan@x.edu,00123", [], "“00123” of Alan Turing is also in row 2"),
        ("Alan Turing,ADA@x.edu,00456", [], "“ada@x.edu” of Alan Turing is also in row 2"),
        ("Alan Turing,alan@x,00456", IDS[1:], "“alan@x” is not an e-mail address"),
        ("Alan Turing,al an@x.edu,00456", IDS[1:], "is not an e-mail address"),
        ("Alan Turing,alan@x.edu,2.03E+07", EMAILS[1:], "rounded the ID to 2.03E+07"),
        (f"Alan Turing,alan@x.edu,{'1' * 151}", EMAILS[1:], "longer than 150"),
        (f"{'A' * 151},alan@x.edu,00456", [], "longer than 150"),
        ("Alan Turing,,", NAMES[1:], "has no e-mail address, ID or login"),
        ("Alan Turing,alan@x.edu,00456,extra", BOTH[1:], "more cells"),
        ("Printed on 3 May 2026,,", [], "does not look like a person"),
    ],
)
def test_a_doubtful_row_gets_a_message(row, kept, message):
    roster = read(f"Name,Email,Student ID\nAda Byron,ada@x.edu,00123\n{row}")

    assert details(roster) == BOTH[:1] + kept
    [(number, text)] = roster.conflicts
    assert number == 3
    assert message in text


def test_a_repeated_bare_name_is_reported():
    roster = read("Ada Byron\n\nada byron\nAlan Turing")

    assert details(roster) == NAMES
    assert [row for row, _ in roster.conflicts] == [3]


def test_control_characters_are_removed():
    assert details(read('Name,ID\n"A\u202eda\n\x7fByron\u200b",00123')) == IDS[:1]


@pytest.mark.parametrize(
    "text",
    [
        "Ada\tByron\nAlan\tTuring",
        "First name,Email\nAda,ada@x.edu",
        "Name,Email,Email\nAda Byron,ada@x.edu,ada@y.org",
        "Name,Email\nada@x.edu,Ada Byron",
        "Name,Nambari\nAda Byron,00123",
    ],
)
def test_a_guess_is_marked_for_checking(text):
    assert not is_sure(text)


def test_the_teachers_choice_of_columns_is_followed():
    layout = Layout(None, ("family_name", "given_name"), sure=True)

    assert details(read_roster([["Byron", "Ada"], ["Turing", "Alan"]], layout)) == NAMES


@pytest.mark.parametrize("text", ["1,2,3\n4,5,6", "Item,Price\nApple,3\nPear,4", "3.5\n4.5"])
def test_a_table_without_people_is_refused(text):
    with pytest.raises(SpreadsheetError, match="No column of names"):
        read(text)
