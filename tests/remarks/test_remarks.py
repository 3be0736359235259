"""Questions from students, and replies and comments from staff."""

import json

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from bayesquiz.accounts import limits
from bayesquiz.courses.enrolment import create_course
from bayesquiz.courses.models import Course
from bayesquiz.privacy import course_deletion, course_work
from bayesquiz.remarks import writing
from bayesquiz.remarks.models import Remark
from tests.privacy.traces import leave, tables_with
from tests.school import DUE, NOON, WRONG, Person, words
from tests.tasks import run_tasks

ASKED, REPLIED, COMMENTED = "Which group is it?", "Count the positives.", "Mind the base rate."


class Talk:
    """Ana's first problem of a set, which she has got wrong."""

    def __init__(self, school, *arguments, **settings):
        self.school, self.set = school, school.assign(*arguments, **settings)
        school.ana.post(f"/sets/{self.set.pk}/start/")
        self.attempt = school.ana.open(self.set)
        school.ana.answer(self.attempt, WRONG)
        self.problem = f"/problems/{self.attempt.pk}/"
        self.thread = f"/sets/{self.set.pk}/problems/{self.attempt.pk}/"
        self.queue = f"{school.url}questions/"

    def ask(self, text=ASKED):
        return words(self.school.ana.act(self.attempt, "ask", text=text))

    def latest(self, kind="question"):
        return Remark.objects.filter(kind=kind).last().pk

    def reply(self, text=REPLIED, by=None, **more):
        data = {"question": self.latest(), "text": text} | more
        return words((by or self.school.teacher).post(self.thread, data, follow=True))

    def comment(self, text=COMMENTED, by=None):
        address = f"{self.thread}?answer={self.attempt.submissions.first().pk}"
        return words((by or self.school.teacher).post(address, {"text": text}, follow=True))

    def notices(self):
        pages = (self.school.ana.reads(path) for path in ("/classes/", f"/sets/{self.set.pk}/"))
        return [page.count("Your teacher has") for page in pages]

    def download(self):
        return self.school.ana.get("/your-data/download/").getvalue().decode()


@pytest.fixture
def talk(school):
    return Talk(school)


def test_a_question_reaches_the_teacher_and_the_reply_reaches_the_student(talk, school):
    assert "Ask your teacher" in school.ana.reads(talk.problem)
    assert "Sent." in talk.ask()

    assert "Questions (1)" in school.teacher.reads(school.url)
    assert "1 question about this set" in school.teacher.reads(f"/sets/{talk.set.pk}/manage/")
    assert ASKED in school.teacher.reads(talk.queue)
    page = school.teacher.reads(talk.thread, question=talk.latest())
    assert all(text in page for text in (ASKED, WRONG, talk.attempt.question.problem.story[:40]))
    assert talk.notices() == [0, 0]

    assert "No question is waiting" in talk.reply()
    assert "Not seen yet" in school.teacher.reads(talk.thread)
    assert talk.notices() == [1, 1]
    assert f"Your teacher replied New {REPLIED}" in school.ana.reads(talk.problem)
    assert talk.notices() == [0, 0]
    assert f"Your teacher replied {REPLIED}" in school.ana.reads(talk.problem)
    assert "Seen by the student" in school.teacher.reads(talk.thread)
    assert "Your teacher has" not in school.ben.reads("/classes/")


def test_asking_works_without_javascript_and_changes_no_mark(talk, school):
    assert "Your question" in school.ana.reads(f"{talk.problem}ask/")
    sent = school.ana.post(f"{talk.problem}ask/", {"text": ASKED})

    assert sent.url == f"{talk.problem}#remarks"
    school.ana.answer(talk.attempt)
    assert school.score(school.ana) == "1"


def test_replying_goes_on_to_the_next_question(talk, school):
    talk.ask()
    first = talk.latest()
    school.ben.act(school.ben.open(talk.set, 2), "ask", text="And this?")

    page = talk.reply(question=first)
    assert all(text in page for text in ("Your reply is sent", "Ben Birch", "And this?"))


def test_a_comment_names_its_answer_and_reaches_the_student(talk, school):
    assert f"commented on {WRONG} {COMMENTED}" in talk.comment()

    assert talk.notices() == [1, 1]
    assert f"on your answer {WRONG} New {COMMENTED}" in school.ana.reads(talk.problem)


def test_a_comment_waits_for_held_marks_and_a_reply_does_not(school):
    talk = Talk(school, "quiz")
    assert "Held until the marks are released" in talk.comment()
    assert talk.notices() == [0, 0]
    talk.ask()
    assert "Take care not to give" in school.teacher.reads(talk.thread, question=talk.latest())
    talk.reply()

    def seen():
        pages = [school.ana.reads(talk.problem), school.ana.reads(f"{talk.problem}ask/")]
        return [(REPLIED in page, COMMENTED in page) for page in (*pages, talk.download())]

    assert seen() == [(True, False)] * 3
    school.at(DUE, seconds=61)
    assert talk.notices() == [1, 1]
    assert seen() == [(True, True)] * 3


def test_a_question_can_be_taken_back_until_it_has_a_reply(talk, school):
    talk.ask()
    gone = talk.latest()
    assert ASKED in words(school.ana.act(talk.attempt, "ask", take_back=gone))  # to be corrected
    assert ASKED not in school.teacher.reads(talk.queue)
    late = words(school.teacher.post(talk.thread, {"question": gone, "text": REPLIED}))
    assert ("taken that question back" in late, REPLIED in late) == (True, True)
    assert not Remark.objects.exists()

    talk.ask()
    talk.reply()
    assert "the question stays" in words(
        school.ana.act(talk.attempt, "ask", take_back=talk.latest())
    )
    school.ana.act(talk.attempt, "ask", take_back=talk.latest("reply"))
    assert Remark.objects.count() == 2


def test_a_reply_that_is_taken_back_leaves_the_question_waiting(talk, school):
    talk.ask()
    talk.reply()
    page = words(school.teacher.post(talk.thread, {"take_back": talk.latest("reply")}))

    assert all(text in page for text in ("before the student saw it", REPLIED, "Questions (1)"))
    assert talk.notices() == [0, 0]
    assert REPLIED not in school.ana.reads(talk.problem)


def test_a_question_can_be_closed_and_put_back(talk, school):
    talk.ask()
    assert "No question is waiting" in talk.reply("", close="")
    assert "closed it with no written reply" in school.ana.reads(talk.problem)

    school.teacher.post(talk.thread, {"reopen": talk.latest()})
    assert "Questions (1)" in school.teacher.reads(school.url)


def test_an_assistant_takes_back_only_their_own(talk, school):
    helper = school.enrol("Hal Helper", role="assistant")
    talk.comment()
    refused = helper.post(talk.thread, {"take_back": talk.latest("comment")})
    assert "only what they wrote" in words(refused)

    for person in (helper, school.teacher):
        talk.comment("Mine.", by=helper)
        person.post(talk.thread, {"take_back": talk.latest("comment")})
    assert [remark.text for remark in Remark.objects.all()] == [COMMENTED]


@pytest.mark.parametrize(
    ("text", "said"),
    [(" \r\n", "Write something"), ("x" * 1001, "1001 characters"), ("a\0b", "Null characters")],
)
def test_text_that_cannot_be_kept_is_handed_back(talk, text, said):
    for page in (talk.ask(text), talk.comment(text)):
        assert said in page
        assert text.strip() in page
    assert not Remark.objects.exists()


def test_a_full_box_fits_whatever_its_line_ends(talk):
    assert "Sent." in talk.ask("a\r\n" * 499 + "ab")
    assert len(Remark.objects.get().text) == 1000


def test_one_question_waits_at_a_time_and_a_resend_counts_once(talk):
    assert ["Sent." in talk.ask() for _ in range(2)] == [True, True]
    page = talk.ask("Another.")

    assert ("question waiting" in page, "Another." in page) == (True, True)
    assert Remark.objects.count() == 1


def test_questions_are_limited_by_the_hour_and_by_the_problem(talk, school, monkeypatch):
    monkeypatch.setattr(limits.QUESTIONS, "most", 1)
    monkeypatch.setattr(writing, "MOST_QUESTIONS", 2)
    talk.ask()
    talk.reply()
    assert "Wait 60 minutes, then try again. Your question" in talk.ask("Again?")

    school.at(NOON, minutes=61)
    assert "Sent." in talk.ask("Again?")
    talk.reply()
    assert "all the questions it can take" in talk.ask("Once more?")


def test_markup_stays_text(talk, school):
    markup = '<u>"x"</u></textarea>'
    school.course.members.update(name=markup)
    school.ana.answer(talk.attempt, markup)
    talk.ask(markup)
    talk.reply(markup)
    on_it = f"{talk.thread}?answer={talk.attempt.submissions.last().pk}"
    school.teacher.post(on_it, {"text": markup})
    work = f"/sets/{talk.set.pk}/students/{school.ana.member.pk}/"

    pages = [school.teacher.get(path).text for path in (talk.queue, on_it, work)]
    pages.append(school.ana.get(talk.problem).text)
    assert all("&lt;u&gt;" in page and "<u>" not in page for page in pages)


def test_nothing_crosses_to_another_course_or_another_students_problem(talk, school):
    talk.ask()
    talk.reply()
    other = Person("other", is_teacher=True)
    course = create_course(other.user, "Another course", "UTC")
    course.members.create(user=school.ana.user, name="Ana")
    theirs = course.assignments.create(title="Theirs", preset="homework")
    bens = school.ben.open(talk.set)

    assert ASKED not in other.reads(f"/courses/{course.pk}/questions/", done=talk.latest())
    assert other.get(f"/sets/{theirs.pk}/problems/{talk.attempt.pk}/").status_code == 404
    school.ben.act(bens, "ask", take_back=talk.latest())
    school.teacher.post(
        f"/sets/{talk.set.pk}/problems/{bens.pk}/", {"take_back": talk.latest("reply")}
    )
    assert Remark.objects.count() == 2


def test_nobody_asks_in_a_trial_an_archived_course_or_one_that_they_have_left(talk, school):
    def refusal(person, attempt):
        assert person.act(attempt, "ask", text=ASKED).status_code == 403
        return person.reads(f"/problems/{attempt.pk}/ask/")

    assert "A trial sends no" in refusal(school.teacher, school.teacher.open(talk.set))
    bens = school.ben.open(talk.set)
    school.ben.act(bens, "ask", text="Hello?")
    school.standing("drop", school.ben)
    assert "no longer in this course" in refusal(school.ben, bens)
    assert "Hello?" not in school.teacher.reads(talk.queue)
    Course.objects.update(archived_at=timezone.now())
    assert "archived" in refusal(school.ana, talk.attempt)
    assert school.teacher.post(talk.thread, {"text": COMMENTED}).status_code == 403
    assert "<textarea" not in school.teacher.get(talk.thread).text


def test_a_problem_with_no_remarks_asks_nothing_about_them(talk, school):
    def asked(path):
        with CaptureQueriesContext(connection) as queries:
            school.ana.get(path)
        return sum("remarks_remark" in query["sql"] for query in queries)

    assert [asked(path) for path in ("/practice/", talk.problem)] == [0, 0]
    assert "Ask your teacher" not in school.ana.reads("/practice/")
    talk.ask()
    assert [asked(path) for path in (talk.problem, f"/sets/{talk.set.pk}/")] == [1, 1]


def test_the_queue_takes_the_same_queries_however_long(talk, school):
    def queries():
        with CaptureQueriesContext(connection) as asked:
            school.teacher.get(talk.queue)
        return len(asked)

    talk.ask()
    one = queries()
    for number in (1, 2):
        school.ben.act(school.ben.open(talk.set, number), "ask", text=ASKED)
    assert queries() == one


def test_remarks_move_with_the_work_to_a_new_account(talk, school):
    talk.ask()
    talk.reply()
    anew = Person("anew")
    with transaction.atomic():
        course_work.move(school.ana.member, anew.user)

    assert "Your teacher has replied" in anew.reads("/classes/")
    assert REPLIED in anew.reads(talk.problem)
    assert ASKED not in talk.download()


def test_remarks_stay_with_kept_work_and_go_when_it_is_erased(talk, school):
    talk.ask()
    talk.comment()
    [problem] = json.loads(talk.download())["problems"]
    assert [remark["text"] for remark in problem["remarks"]] == [ASKED, COMMENTED]

    leave(school.ana)
    assert "Ana Alder (account deleted)" in school.teacher.reads(talk.queue)
    school.teacher.post(f"{school.url}people/{school.ana.member.pk}/erase/")
    assert tables_with(ASKED, COMMENTED) == set()


def test_what_staff_wrote_outlasts_their_account_without_their_name(talk, school):
    helper = school.enrol("Hal Helper", role="assistant")
    talk.comment(by=helper)
    own = json.loads(helper.get("/your-data/download/").getvalue())
    assert [each["kind"] for each in own["replies_and_comments_you_wrote"]] == ["comment"]

    leave(helper)
    assert "A former member of staff commented" in school.teacher.reads(talk.thread)
    assert COMMENTED in school.ana.reads(talk.problem)
    assert tables_with("Hal Helper") == set()


def test_remarks_go_with_their_course(talk, school):
    talk.ask()
    talk.reply()
    talk.comment()
    course_deletion.begin(school.course, timezone.now())

    assert "Your teacher has" not in school.ana.reads("/classes/")
    run_tasks()
    assert tables_with(ASKED, REPLIED, COMMENTED) == set()
