"""A slip opens nothing beyond its course."""

import pytest
from django.test import Client

from bayesquiz.accounts.models import User
from bayesquiz.courses.enrolment import create_course
from tests.courses.test_people import ROSTER, bring_in, link_in, signs_in, slips
from tests.privacy.traces import PASSWORD, give_password, leave, practise
from tests.school import NOON, Person, words
from tests.tasks import run_tasks


class SlipHolder(Person):
    def __init__(self, school, username, password):
        self.client, self.slip = Client(), password
        self.get, self.post = self.client.get, self.client.post
        assert self.post("/accounts/login/", {"login": username, "password": password}).url
        self.user = User.objects.get(username=username)
        self.member = school.course.members.get(user=self.user)

    def choose_password(self, url="/accounts/own-password/", new=PASSWORD, **more):
        return self.post(url, {"oldpassword": self.slip, "password1": new, "password2": new} | more)


@pytest.fixture
def cai(school):
    bring_in(school, "Name,Email\nCai Cedar,cai@example.org\n")
    return SlipHolder(school, *slips(school)[0])


@pytest.fixture
def other(school):
    return create_course(Person("other", is_teacher=True).user, "Physics", "UTC")


def reset(school, *people, **more):
    school.at(NOON, minutes=1)
    form = {"member": [person.member.pk for person in people]} | more
    return school.teacher.post(f"{school.url}people/reset/", form, follow=True)


def test_a_reset_asks_first_and_then_keeps_the_account(school, cai):
    work = school.assign()
    cai.solve(work)
    practise(cai.client)

    assert "signed out at once" in words(reset(school, cai))
    assert (slips(school), cai.get(f"/sets/{work.pk}/").status_code) == ([], 200)
    reset(school, cai, confirmed="")

    assert not signs_in(cai.user.username, cai.slip)
    again = SlipHolder(school, *slips(school)[0])
    assert (again.user, school.score(again)) == (cai.user, "1")


@pytest.mark.parametrize("beyond", ["another course", "practice under their own password"])
def test_a_new_slip_opens_only_the_courses_own_work(school, cai, other, beyond):
    work = school.assign()
    solved = cai.open(work)
    cai.answer(solved)
    cai.choose_password()
    if beyond == "another course":
        cai.post(f"/join/{other.join_code}/", {"name": "Cai"})
    else:
        practise(cai.client)

    assert "Not yours to reset: 1" in words(reset(school, cai))
    assert "nothing has changed" in words(reset(school, cai, confirmed=""))
    assert (slips(school), cai.get(f"/sets/{work.pk}/").status_code) == ([], 200)
    reset(school, cai, confirmed="", new_account=cai.member.pk)

    holder = SlipHolder(school, *slips(school)[0])
    held = holder.get("/your-data/download/").json()
    assert [course["course"] for course in held["courses"]] == ["Statistics"]
    assert [problem["title"] for problem in held["problems"]] == [solved.title]
    assert (holder.member, school.score(holder)) == (cai.member, "1")
    assert signs_in(cai.user.username, PASSWORD)
    kept = cai.get("/your-data/download/").json()
    assert len(kept["courses"]) + len(kept["problems"]) == 1


def test_a_slips_password_is_replaced_before_the_account_joins_another_course(school, cai, other):
    join = f"/join/{other.join_code}/"
    detour = cai.post(join, {"name": "Cai"}).url
    assert not other.students.exists()
    assert 'value="cai@example.org"' in cai.get(detour).text
    assert "Choose another" in words(cai.choose_password(detour, cai.slip))

    assert cai.choose_password(detour, email="").url == join
    cai.post(join, {"name": "Cai"})

    assert other.students.values_list("user", "user__email").get() == (cai.user.pk, "")
    assert not signs_in(cai.user.username, cai.slip)


def test_and_before_it_accepts_an_invitation(school, cai):
    link = link_in(Person("owner", is_owner=True).post("/accounts/teachers/"))

    assert cai.post(link).url.startswith("/accounts/own-password/")
    assert not User.objects.get(pk=cai.user.pk).is_teacher


def test_a_teacher_cannot_point_a_used_accounts_reset_mail_elsewhere(school, cai):
    details = {"name": "Cai Cedar", "email": "teacher@example.org"}
    assert school.teacher.post(f"{school.url}people/{cai.member.pk}/", details).status_code == 302
    bring_in(school, "Name,Email\nCai Cedar,TEACHER@example.org\n")

    assert User.objects.get(pk=cai.user.pk).email == "cai@example.org"


def test_only_accounts_that_this_roster_made_are_reset(school):
    bring_in(school, ROSTER)
    [cai, dee] = slips(school)
    User.objects.filter(username=dee[0]).update(is_teacher=True)
    before = dict(User.objects.values_list("username", "password"))

    reset(school, member=list(school.course.members.values_list("pk", flat=True)), confirmed="")

    after = dict(User.objects.values_list("username", "password"))
    assert [name for name in after if after[name] != before[name]] == [cai[0]]


def test_a_large_class_is_reset_by_the_worker(school):
    bring_in(school, "\n".join(f"Pupil Number{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"))
    before = slips(school)

    reset(school, member=list(school.course.students.values_list("pk", flat=True)), confirmed="")
    assert slips(school) == before
    run_tasks()

    after = slips(school)
    assert (len(after), set(after) & set(before)) == (26, set())
    assert signs_in(*after[-1])


def test_a_student_who_deleted_their_account_can_be_given_their_work_back(school):
    school.ana.solve(school.assign())
    leave(school.ana)

    reset(school, school.ana, confirmed="", new_account=school.ana.member.pk)

    back = SlipHolder(school, *slips(school)[0])
    assert (back.member.label, school.score(back)) == ("Ana Alder", "1")
    assert User.objects.count() == 3


def test_a_student_from_an_lms_keeps_the_account_that_it_leads_to(campus, school):
    campus.assign()
    campus.cara.launch()
    cara = school.course.members.get(name="Cara Cedar")

    page = reset(school, member=cara.pk, new_account=cara.pk, confirmed="")

    assert "From your LMS: 1" in words(page)
    assert school.course.members.get(pk=cara.pk).user == cara.user


def test_a_teacher_lifts_a_lock_out_but_cannot_use_that_to_guess(school):
    give_password(school.ana)
    form, replies = {"action": "unlock", "member": school.ana.member.pk}, []
    assert "Locked out" not in school.teacher.reads(f"{school.url}people/")
    for _ in range(4):
        for _ in range(10):
            signs_in("ana", "a guess")
        assert "Unlock Ana Alder" in school.teacher.reads(f"{school.url}people/")
        status = school.teacher.post(f"{school.url}people/change/", form).status_code
        replies.append((status, signs_in("ana", PASSWORD)))

    assert replies == [(200, True)] * 3 + [(429, False)]
