import re
from base64 import b64encode
from datetime import timedelta
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from bayesquiz import rosters
from bayesquiz.accounts import invitations, limits
from bayesquiz.accounts.models import User
from bayesquiz.assignments import log
from bayesquiz.courses import importing
from bayesquiz.courses.enrolment import create_course, members_changed
from tests.school import NOON, Person, words

PASSWORD = "urn of many colours"
ROSTER = "Name,Student ID,Email\nCai Cedar,007,cai@example.org\nDee Dogwood,008,dee@example.org\n"


def bring_in(school, text, url=None, **more):
    url = f"{url or school.url}roster/"
    preview = school.teacher.post(url, {"file": SimpleUploadedFile("roster.csv", text.encode())})
    previewed = unescape(re.search(r'name="previewed" value="([^"]*)"', preview.text)[1])
    school.teacher.post(
        url,
        {
            "carried": b64encode(text.encode()).decode(),
            "previewed": previewed,
            "import": "",
            **more,
        },
    )
    return words(preview)


def slips(school):
    return re.findall(
        r"Username: (\S+?)Password: (\S+)", school.teacher.reads(f"{school.url}slips/")
    )


def signs_in(username, password):
    return (
        Client().post("/accounts/login/", {"login": username, "password": password}).status_code
        == 302
    )


def link_in(response):
    return re.search(r"<kbd>http://testserver(\S+)</kbd>", response.text)[1]


def accept_as_new(link, name):
    return Client().post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def invite(school, by, role):
    return link_in(by.post(f"{school.url}people/change/", {"action": role}))


def remove(school, by, person, **more):
    form = {"action": "remove", "member": school.course.members.get(user=person.user).pk}
    return by.post(f"{school.url}people/change/", form | more)


def test_the_owner_link_works_once_and_only_until_there_is_an_owner(db):
    stale, link = (invitations.invite_first_owner(timezone.now()) for _ in range(2))

    assert [
        accept_as_new(*pair).status_code for pair in ((stale, "a"), (link, "b"), (link, "c"))
    ] == [404, 302, 404]
    assert list(User.objects.values_list("username", "is_owner", "is_teacher")) == [
        ("b", True, True)
    ]
    assert invitations.invite_first_owner(timezone.now()) is None


def test_the_owner_invites_a_teacher_and_the_link_expires(school):
    owner = Person("owner", is_owner=True, is_teacher=True)
    used, unused = (link_in(owner.post("/accounts/teachers/")) for _ in range(2))
    accept_as_new(used, "new")
    school.at(NOON, days=8)

    assert User.objects.values_list("is_teacher", "is_owner").get(username="new") == (True, False)
    assert accept_as_new(unused, "late").status_code == 404


def test_an_assistant_is_invited_into_one_course_and_can_be_removed(school):
    helper = Person("helper")
    helper.post(
        link_in(school.teacher.post(f"{school.url}people/change/", {"action": "assistant"}))
    )
    assert "Gradebook" in helper.reads(f"{school.url}grades/")
    assert helper.get("/courses/new/").status_code == 403

    assert "Remove helper?" in words(remove(school, school.teacher, helper))
    assert helper.get(f"{school.url}grades/").status_code == 200
    remove(school, school.teacher, helper, confirmed="")
    assert helper.post(f"/join/{school.course.join_code}/", {"name": "Helper"}).status_code == 403
    assert helper.get(f"{school.url}grades/").status_code == 404
    assert school.teacher.get(f"{school.url}grades/").status_code == 200


def test_no_earlier_link_lets_a_removed_teacher_back_in(school):
    co = school.enrol("Co Teacher", role="teacher")
    links = [invite(school, by, "teacher") for by in (co, school.teacher)]

    remove(school, school.teacher, co, confirmed="")

    assert [co.post(link).status_code for link in links] == [404, 404]
    assert co.get(school.url).status_code == 404
    co.post(invite(school, school.teacher, "assistant"))
    assert school.course.members.get(user=co.user, dropped=False).role == "assistant"


@pytest.mark.parametrize("change", [{"dropped": True}, {"role": "assistant"}])
def test_a_link_works_only_while_its_maker_teaches(school, change):
    co = school.enrol("Co Teacher", role="teacher")
    link = invite(school, co, "teacher")

    school.course.members.filter(user=co.user).update(**change)  # as an LMS would

    assert accept_as_new(link, "friend").status_code == 403
    assert not User.objects.filter(username="friend").exists()


def test_the_creator_goes_only_by_their_own_wish_and_leaves_a_teacher(school):
    creator = school.teacher
    assert remove(school, creator, creator, confirmed="").status_code == 403
    co = school.enrol("Co Teacher", role="teacher")
    assert "Remove" not in co.reads(f"{school.url}people/")
    assert remove(school, co, creator, confirmed="").status_code == 403

    assert remove(school, creator, creator, confirmed="").url == "/classes/"

    assert remove(school, co, co, confirmed="").status_code == 403
    assert [p.get(school.url).status_code for p in (creator, co)] == [404, 200]


def test_a_student_who_opens_a_staff_link_stays_a_student_and_does_not_use_it_up(school):
    school.ana.solve(school.assign())
    link = invite(school, school.teacher, "assistant")

    assert "You are a student in" in school.ana.post(link).text
    assert school.score(school.ana) == "1"
    assert accept_as_new(link, "helper").status_code == 302
    assert school.course.members.get(name="helper").role == "assistant"


def test_a_student_who_became_an_assistant_can_be_made_a_student_again_with_their_marks(school):
    school.ana.solve(school.assign())
    school.standing("drop", school.ana)
    school.ana.post(invite(school, school.teacher, "assistant"))
    assert "Make a student of Ana Alder" in school.teacher.reads(f"{school.url}people/")

    school.standing("student", school.ana)

    assert school.score(school.ana) == "1"


def test_a_co_teacher_is_offered_a_copy_only_if_they_may_make_courses(school):
    co = school.enrol("Co Teacher", role="teacher")
    pages = [person.get(f"{school.url}settings/").text for person in (school.teacher, co)]

    assert [f"{school.url}copy/" in page for page in pages] == [True, False]


def test_a_course_can_ask_for_an_id_and_an_address_on_joining_and_afterwards(school):
    form = {"title": "Statistics", "time_zone": "America/New_York", "open_to_join": "on"}
    school.teacher.post(f"{school.url}settings/", form | {"asks_for": "student_id email"})
    cai, join = Person("cai"), f"/join/{school.course.join_code}/"
    assert "This field is required" in words(cai.post(join, {"name": "Cai"}))
    cai.post(join, {"name": "Cai", "student_id": " 007a ", "email": "cai@example.org"})

    homework = f"/sets/{school.assign().pk}/"
    assert "Add it now" in school.ana.reads(homework)
    own = f"{school.url}details/"
    taken = school.ana.post(own, {"student_id": "007A", "email": "ana@example.org"})
    assert "has that already" in words(taken)
    for student_id in ("001", "002"):  # once given, it is the teacher's to change
        school.ana.post(own, {"student_id": student_id, "email": "ana@example.org"})

    assert "Add it now" not in school.ana.reads(homework)
    assert set(school.course.students.values_list("student_id", "email")) == {
        ("007a", "cai@example.org"),
        ("001", "ana@example.org"),
        ("", ""),
    }


@pytest.mark.parametrize(("host", "warned"), [("127.0.0.1", True), ("testserver", False)])
def test_slips_warn_of_an_address_that_no_phone_can_reach(school, host, warned):
    bring_in(school, ROSTER)
    page = school.teacher.get(f"{school.url}slips/", headers={"Host": host})

    assert ("works only on this computer" in page.text) == warned


def test_only_a_change_of_standing_reaches_the_sets(school):
    heard, everyone = [], list(school.course.students.values_list("pk", flat=True))

    def listen(member_ids, **kwargs):
        heard.append(member_ids)

    members_changed.connect(listen)
    form = {"action": "section", "section": "C", "member": everyone}
    school.teacher.post(f"{school.url}people/change/", form)
    bring_in(school, "Name,Student ID,Section\nAna Alder,001,D\n", drop_absent="on")
    members_changed.disconnect(listen)

    assert heard == []
    assert [edit[:3] for edit in school.course.changes.get().edits] == [
        ["Member", school.ben.member.pk, "dropped"]
    ]
    assert list(school.course.students.values_list("student_id", "section")) == [("001", "D")]


def test_two_imports_at_once_add_nobody_twice(school, monkeypatch):
    def overtaken(course, roster):
        monkeypatch.undo()
        plan = importing.plan_import(course, roster)
        importing.import_roster(course, roster, False, school.teacher.user, NOON)
        return plan

    grid = rosters.read_grid(ROSTER.encode())
    roster = rosters.read_roster(grid, rosters.guess_layout(grid))
    monkeypatch.setattr(importing, "plan_import", overtaken)
    importing.import_roster(school.course, roster, False, school.teacher.user, NOON)

    assert school.course.students.count() == 4


def test_a_code_is_read_as_typed_and_can_be_replaced(school):
    code, cai = school.course.join_code, Person("cai")
    url = cai.get("/join/", {"code": f" {code[:4].lower()}-{code[4:]}"}).url
    cai.post(url, {"name": "Cai Cedar", "section": "B"})
    assert school.course.students.get(user=cai.user).section == "B"

    school.teacher.post(f"{school.url}settings/", {"new_code": ""})
    assert Person("dee").get(url).status_code == 404


def test_a_code_names_its_course_before_asking_anyone_to_sign_in(school):
    visitor, link = Client(), f"/join/{school.course.join_code}/"
    page = visitor.get("/join/", {"code": school.course.join_code}, follow=True)

    assert f"Join {school.course.title}" in words(page)
    assert f'href="/accounts/signup/?next={link}"' in page.text
    assert f'href="/accounts/login/?next={link}"' in page.text
    assert "No course is open to join" in visitor.get("/join/MISTYPED/").text
    visitor.post(link, {"name": "Cai Cedar"})
    assert school.course.students.count() == 2


def test_searching_for_a_code_without_an_account_is_stopped(school, monkeypatch):
    monkeypatch.setattr(limits.CODES_TOGETHER, "most", 3)

    assert [Client().get(f"/join/GUESS{n}/").status_code for n in range(4)] == [404] * 3 + [429]


def test_searching_for_a_code_is_stopped(school):
    assert [school.ana.get(f"/join/GUESS{n}/").status_code for n in range(31)] == [404] * 30 + [429]


def test_three_hundred_students_behind_one_address_sign_in_together(school, monkeypatch):
    monkeypatch.setattr("bayesquiz.accounts.passwords.Argon2idHasher.memory_cost", 64)  # for speed
    bring_in(
        school, "\n".join(f"Pupil Number{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(300))
    )
    printed = slips(school)
    for username, _ in printed[:20]:
        assert not signs_in(username, "a typo")

    assert sum(signs_in(*slip) for slip in printed) == 300


def test_a_slip_signs_in_and_is_then_hashed_at_full_cost_and_shown_no_more(school):
    bring_in(school, ROSTER)
    [cai, dee] = slips(school)

    assert signs_in(*cai)
    assert "m=19456" in User.objects.get(username=cai[0]).password
    assert slips(school) == [dee]


def test_importing_twice_changes_nothing(school):
    assert "New: 2." in bring_in(school, ROSTER)
    before = (list(school.course.members.values()), list(User.objects.values()))

    assert "New: 0. Changed: 0. Already as listed: 2." in bring_in(school, ROSTER)
    assert (list(school.course.members.values()), list(User.objects.values())) == before
    assert school.course.members.get(name="Cai Cedar").student_id == "007"


def test_a_dropped_student_who_returns_has_their_work_back(school):
    work, ana = school.assign(), school.ana
    with_ana = ROSTER + "Ana Alder,001,ana@example.org\n"
    assert "joined with the code" in bring_in(school, with_ana)
    ana.solve(work)
    unfinished = ana.open(work, 2)
    bring_in(school, ROSTER, drop_absent="on")
    school.at(NOON, seconds=1)
    assert ana.get(f"/sets/{work.pk}/").status_code == 404
    assert "not marked" in ana.answer(unfinished)

    assert "returns, with their work" in bring_in(school, with_ana)
    assert (school.score(ana), ana.open(work, 2)) == ("1", unfinished)
    assert "Correct" in ana.answer(unfinished)


def test_conflicts_are_listed_by_row_and_left_out(school):
    bring_in(school, ROSTER)
    preview = bring_in(
        school,
        "Name,Student ID,Email\nCai Cedar,007,dee@example.org\nEli Elm,009,cai@example.org\n",
    )

    assert "Row 2: Cai Cedar matches more than one" in preview
    assert "Row 3: Eli Elm matches Cai Cedar, who has another student ID" in preview
    assert school.course.students.count() == 4


def test_the_teacher_can_say_what_the_columns_hold(school):
    carried = b64encode(b"x,y\nCedar,Cai\nDogwood,Dee\n").decode()
    chosen = {
        "carried": carried,
        "role": ["family_name", "given_name"],
        "header_row": "1",
        "import": "",
    }

    assert "Cai Cedar" in words(school.teacher.post(f"{school.url}roster/", chosen))
    assert school.course.students.count() == 2  # not imported before it was seen


@pytest.mark.parametrize("data", [b"", b"\x89PNG\r\n\x1a\n\0\0\0\0" * 9, b"a" * 6_000_000])
def test_a_file_that_is_no_roster_gets_a_message(school, data):
    response = school.teacher.post(
        f"{school.url}roster/", {"file": SimpleUploadedFile("x.csv", data)}
    )

    assert 'role="alert"' in response.text


def test_a_roster_neither_takes_over_nor_reveals_an_existing_account(school):
    def preview_and_members():
        course = create_course(school.teacher.user, "Other", "UTC")
        preview = bring_in(
            school, "Name,Login,Email\nVic Tim,victim,v@example.org\n", f"/courses/{course.pk}/"
        )
        return preview, course.students.get()

    without, _ = preview_and_members()
    victim = User.objects.create_user("victim", "v@example.org", PASSWORD)
    beside, member = preview_and_members()

    assert beside == without
    assert member.user != victim
    assert signs_in("victim", PASSWORD)


def test_reset_by_email_works_only_where_mail_is_set_up(school, settings, mailoutbox, client):
    assert client.get("/accounts/reset/").status_code == 404
    settings.SENDS_EMAIL, settings.PUBLIC_URL = True, "https://quiz.example.org"
    bring_in(school, ROSTER)
    replies = {
        words(client.post("/accounts/reset/", {"email": to}))
        for to in ("CAI@example.org", "no@example.org")
    }

    [mail] = mailoutbox
    link = re.search(r"https://quiz\.example\.org(\S+)", mail.body)[1]
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert len(replies) == 1
    assert signs_in(User.objects.get(email="cai@example.org").username, PASSWORD)
    school.at(NOON + timedelta(minutes=1))
    assert "used or has expired" in Client().get(link, follow=True).text


def test_changing_an_email_address_takes_the_password(school):
    user = User.objects.create_user("cai", password=PASSWORD)
    client = Client()
    client.force_login(user)
    for password, address in ((PASSWORD, "cai@example.org"), ("a guess", "thief@example.org")):
        client.post("/accounts/email/", {"email": address, "password": password})

    assert User.objects.get(pk=user.pk).email == "cai@example.org"


def test_a_corrected_address_reaches_the_account_unless_its_owner_has_set_one(school):
    bring_in(school, ROSTER)
    User.objects.filter(email="dee@example.org").update(email="own@example.org")
    bring_in(school, ROSTER.replace("example.org", "example.net"))
    assert set(User.objects.exclude(email="").values_list("email", flat=True)) == {
        "cai@example.net",
        "own@example.org",
    }

    cai = school.course.members.get(name="Cai Cedar")
    school.teacher.post(
        f"{school.url}people/{cai.pk}/",
        {"name": "Cai", "email": "c@example.net"},
    )
    assert User.objects.get(pk=cai.user_id).email == "c@example.net"


def test_namesakes_are_told_apart_in_one_query(school, django_assert_num_queries):
    for username, name, details in (
        ("w1", "Wei Zhang", {"student_id": "101", "email": "home@example.org"}),
        ("w2", "wei  zhang", {"email": "wz@example.org"}),
        ("w3", "Wei Zhang", {"email": "home@example.org"}),
    ):
        school.course.members.create(user=Person(username).user, name=name, **details)
    students = list(school.course.students.order_by("pk"))

    with django_assert_num_queries(1):
        assert [student.label for student in students] == [
            "Ana Alder",
            "Ben Birch",
            "Wei Zhang (101)",
            "wei  zhang (wz@example.org)",
            "Wei Zhang (w3)",
        ]


def test_a_rosters_drops_and_returns_are_logged_and_can_be_undone(school):
    school.standing("drop", school.ana)
    bring_in(school, "Name,Student ID\nAna Alder,001\n", drop_absent="on")
    dropping, returning, _ = log.lines(school.course, school.course.changes.all())
    assert (dropping.people, returning.people) == (["Ben Birch"], ["Ana Alder"])
    assert list(school.course.students) == [school.ana.member]
    school.teacher.post(f"{school.url}log/{dropping.change.pk}/undo/", {"confirmed": ""})

    assert school.course.students.count() == 2
