"""A problem's parts point at each other, and a teacher's comment is part of a student's work."""

import pytest
from django.utils import timezone

from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.privacy import course_deletion, erasing
from tests.reports.test_parts import Marker


@pytest.fixture
def marker(school):
    marker = Marker(school)
    marker.mark(marker.written(school.ana), "0.5", "Well put.")
    assert Submission.objects.filter(text="Well put.").exists()
    return marker


def test_erasing_a_student_takes_every_part_and_their_name_from_the_log(marker, school):
    erasing.erase(school.ana.user, timezone.now())
    erasing.erase_kept_work(school.course.members.get(pk=school.ana.member.pk), timezone.now())

    assert not Attempt.objects.exists()
    log = school.teacher.reads(f"/sets/{marker.set.pk}/manage/")
    assert "account is deleted is given 0.5 of 1" in log
    assert "Alder" not in log


def test_deleting_a_course_takes_every_part(marker, school):
    course_deletion.begin(school.course, timezone.now())
    course_deletion.finish.call(school.course.pk)

    assert not Attempt.objects.exists()
