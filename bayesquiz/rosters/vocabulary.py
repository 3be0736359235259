"""The words that rosters use. Case, accents, spaces and punctuation do not count."""

HEADINGS = {
    "name": """
        name, full name, student, display name, sortable name, student full name, learner, pupil,
        participant, names, students, participants, last name first name, last first,
        first name last name, first and last name, name and surname, surname and name,
        surname first name, family name given name, vollständiger Name, Name Vorname,
        Nachname Vorname, Vorname Nachname, Vor- und Nachname, Teilnehmer, Teilnehmer/in,
        Studierende, Studierende/r, Student/in, Schüler, Schüler/in, Schüler/innen, Schülerin,
        Schülerinnen und Schüler, Schülername, Teilnehmende, élèves, étudiants, alumnos, alumnado,
        alumnos/as, estudiantes, nombre del alumno/a, nom, nom complet, nom prénom,
        nom et prénom, prénom nom, prénom et nom, étudiant, étudiant(e), élève, nombre,
        nombre completo, apellidos y nombre, apellidos y nombres, apellidos nombre,
        nombre y apellidos, nombre y apellido, apellido y nombre, alumno, alumno/a, estudiante,
        nome, nome completo, nome e cognome, cognome e nome, nominativo, studente, aluno,
        estudante, naam, volledige naam, leerling, namn, navn, nimi, opiskelija, imię i nazwisko,
        nazwisko i imię, jméno, meno, celé jméno, név, teljes név, nume, nume complet,
        nume și prenume, ad soyad, adı soyadı, öğrenci, ФИО, ПІБ, студент, ονοματεπώνυμο, 氏名, 姓名
    """,
    "given_name": """
        first name, first names, first, given name, given names, given, forename, forenames, fname,
        Rufname,
        Vorname, Vornamen, prénom, prénoms, nombres, nombre de pila, primeiro nome, nome próprio,
        voornaam, roepnaam, förnamn, fornavn, etunimi, imię, imiona, křestní jméno, krstné meno,
        keresztnév, utónév, prenume, ad, adı, ime, имя, ім'я, име, όνομα, eesnimi, vardas, 名
    """,
    "family_name": """
        last name, last, family name, family, surname, lname, Nachname, Familienname, Zuname,
        Langname, nom d'usage, nom de naissance, 1er apellido, 1º apellido,
        nom de famille, apellido, apellidos, primer apellido, apellido 1, apellido paterno, cognom,
        cognoms, cognome, sobrenome, apelido, último nome, achternaam, familienaam, efternamn,
        efternavn, etternavn, sukunimi, nazwisko, příjmení, priezvisko, vezetéknév, családnév,
        nume de familie, soyad, soyadı, prezime, priimek, фамилия, прізвище, επώνυμο, επίθετο,
        perekonnanimi, pavardė, 姓
    """,
    "email": """
        email, emails, mail, email address, email addresses, mail address, email id, E-Mail-Adresse,
        Mailadresse, courriel, adresse de courriel, adresse courriel, adresse e-mail, adresse mail,
        adresse électronique, mél, correo, correo electrónico, dirección de correo, correu,
        dirección de correo electrónico, indirizzo email, posta elettronica, endereço de email,
        e-mailadres, e-post, e-postadress, e-postadresse, sähköposti, sähköpostiosoite,
        adres e-mail, e-mailová adresa, e-mail cím, adresă de email, e-posta, e-posta adresi, почта,
        электронная почта, адрес электронной почты, електронна пошта,
        διεύθυνση ηλεκτρονικού ταχυδρομείου, メールアドレス
    """,
    "student_id": """
        student ID, student number, student no, student nr, student num, student ID number,
        ID number, ID no, SIS User ID, SIS ID, OrgDefinedId, SID, university ID, campus ID, EMPLID,
        Banner ID, matriculation number, matric no, matric number, registration number, reg no,
        roll number, roll no, enrolment number, enrollment number, candidate number,
        Schülernummer, Schülernr, Schüler-ID, INE, n° élève, nº élève, numéro d'élève, numéro élève,
        nº id. escolar, expediente, nº de expediente, número de expediente, nº expediente, NIE,
        Matrikelnummer, Matrikelnr, Matr.-Nr., Mtknr, Matrikel, ID-Nummer, numéro étudiant,
        numéro d'étudiant, n° étudiant, nº étudiant, n° d'étudiant, code étudiant, matricule,
        numéro d'identification, matrícula, número de matrícula, número de ID, NIA,
        número de estudiante, ID de estudiante, matricola, numero di matricola,
        codice identificativo, número de aluno, número de estudante, número de identificação,
        studentnummer, studentennummer, studienummer, opiskelijanumero, tunnistenumero,
        numer albumu, nr albumu, numer indeksu, nr indeksu, numer ID, UČO, Neptun kód,
        număr matricol, öğrenci no, öğrenci numarası, индивидуальный номер, αριθμός μητρώου,
        学籍番号
    """,
    "login": """
        username, login, login ID, login name, SIS Login ID, NetID, user login, Anmeldename,
        Benutzername, Benutzerkennung, Kennung, nom d'utilisateur, identifiant, usuario,
        nombre de usuario, nome utente, nome de usuário, nome de utilizador,
        identificação de usuário, gebruikersnaam, användarnamn, brugernavn, brukernavn,
        käyttäjätunnus, nazwa użytkownika, uživatelské jméno, felhasználónév, nume de utilizator,
        kullanıcı adı, логин, логін, όνομα χρήστη
    """,
    "section": """
        section, sections, section name, course section, class section, Sektion, Abschnitt,
        sección, sezione, seção, secção, sectie, turma, Gruppe, groupe, grupo
    """,
    "canvas_id": "Canvas ID, Canvas user ID",
}

# Used only when no heading above names the student's number or login.
VAGUE_IDS = """
    ID, user ID, UID, user, account, number, no, nr, num, nummer, numéro, número, código, code,
    registration
"""

# Further columns that belong to the family name.
FAMILY_NAME_PARTS = """
    segundo apellido, apellido 2, 2º apellido, apellido materno, tussenvoegsel, voorvoegsel
"""

# Words that leave a heading's meaning alone, as in "Student's primary e-mail".
FILLERS = """
    student, students, s, your, primary, legal, official, school, university, campus, of, the,
    institutional, des, der, Studierenden, de, del, du, l, do, dello, étudiant, estudiante, alumno,
    aluno, studente, institucional, Schülers, Schülerin, élève, alumna
"""

# Labels that gradebooks put where a name would be.
ROW_LABELS = """
    points possible, points, date, due date, total, totals, count, sum, average, mean, median,
    class average, overall average, max points, maximum, minimum, muted, manual posting,
    total students, number of students, end of report, mögliche Punkte, Punkte, Datum, Summe,
    Gesamt, Anzahl, Durchschnitt, Mittelwert, points possibles, moyenne, puntos posibles, puntos,
    fecha, promedio, punti possibili, punti, data, totale, pontos possíveis, pontos,
    mogelijke punten, punten, totaal, gemiddelde
"""

# What people type in a cell that has no value.
PLACEHOLDERS = {"-", "--", "–", "—", "?", "n/a", "#n/a", "n.a.", "none", "null", "nan", "tbd", "#"}
