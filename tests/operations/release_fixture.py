"""Write a small backup with rows in every table, which every later release must open whole.

Run `python -m tests.operations.release_fixture` once the release's version is set, and commit the
file. Never write one again after its release is out.
"""

import sys
import tomllib
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.sites import ROOT, Site

FOLDER = Path(__file__).with_name("releases")
PASSWORD = "a simulated password"


def fill():
    """Runs in the new site's own process, where Django is set up."""
    from django.apps import apps
    from django.utils import timezone, translation

    from bayesquiz import demo
    from bayesquiz.accounts.models import User
    from bayesquiz.assignments import changes, proposals
    from bayesquiz.assignments.models import Assignment
    from bayesquiz.authoring import library
    from bayesquiz.authoring.models import OwnScenario
    from bayesquiz.lti.tasks import send_scores
    from bayesquiz.operations.starting import prepare
    from bayesquiz.paper.printing import print_set

    now = timezone.now()
    prepare(now)
    demo.STUDENTS = 3
    demo.simulate_class(now)
    for user in User.objects.all():
        user.set_password(PASSWORD)
        user.save()
    teacher, work = User.objects.get(is_teacher=True), Assignment.objects.latest("due_at")
    student = work.course.students.earliest("pk")
    later = work.due_at.replace(year=work.due_at.year + 4)
    extension = proposals.extension(work, [student], [], later, None)
    changes.apply(work.course, work, extension, teacher, now)
    print_set(work, [student], 1, now, after=0)
    _one_of_each(work.course, teacher, student, now)
    with translation.override("de"):
        print_set(work, [student], 0, now, after=work.printings.get().pk)
    source = (ROOT / "problems/bank/urn/two-urns.toml").read_text("utf-8")
    library.save(OwnScenario(author=teacher), "Zoë’s urns", source)
    send_scores.enqueue()
    for model in apps.get_models(include_auto_created=True):
        _some_row(model, now)


def _one_of_each(course, teacher, student, now):
    """Do a set with the kinds of work that the simulated class has only by chance, or never."""
    from django.utils import translation

    from bayesquiz.assignments import building, changes, progress, proposals, syncing
    from bayesquiz.attempts import actions
    from bayesquiz.attempts.models import Attempt, Draft
    from problems.hints.steps import ANSWER, FIRST_STEP

    scenarios = ["screening", "clinic-test", "which-press", "two-urns", "two-ways-to-the-airport"]
    work = building.create_set(course, "One of each", "homework", scenarios, now + timedelta(1))
    changes.apply(course, work, proposals.publishing(work, True), teacher, now)
    at = now - timedelta(minutes=30)
    worked, german, hinted, adjusted, *parts = (
        Attempt.objects.get(pk=progress.open_item(work, student, item.pk, at))
        for item in work.items.all()
    )

    def answer(attempt, text, working=""):
        actions.take_answer(student.user_id, attempt.pk, ANSWER, text, at, working=working)

    model = worked.question.model
    products = zip(model.priors, model.likelihoods, model.joints, strict=True)
    answer(worked, "0.999", "\n".join("({}) * ({}) = {}".format(*row) for row in products))
    with translation.override("de"):
        answer(german, f"{float(german.question.value):.6f}".replace(".", ","))
    Draft.objects.create(attempt=german, text="0,5", language="de", at=at)
    actions.open_step(student.user_id, hinted.pk, FIRST_STEP, at)
    answer(adjusted, "0.999")
    for part in parts:
        answer(
            part, "Eine Reise ist kein Durchschnitt." if part.needs_marking else part.question.key
        )
        if part.needs_marking:
            actions.mark_explanation(part, Fraction(1, 2), "Say what you would choose.", at)
    syncing.rescore(worked)
    mark = proposals.marking(adjusted.item_attempt.item, student, Decimal("0.25"), "Typo", now)
    changes.apply(course, work, mark, teacher, now)


def _some_row(model, now):
    """Return the table's first row. If it has none, make one up."""
    fillers = {"DateTimeField": now, "DateField": now.date(), "JSONField": {"kid": "é"}}
    fillers |= dict.fromkeys(["CharField", "TextField", "SlugField"], "UTC")
    if found := model._base_manager.order_by("pk").first():
        return found
    values = {
        field.name: _some_row(field.related_model, now)
        if field.is_relation
        else fillers.get(field.get_internal_type(), 1)
        for field in model._meta.concrete_fields
        if not (field.auto_created or field.has_default())
    }
    return model._base_manager.bulk_create([model(**values)])[0]


def write(file):
    with TemporaryDirectory() as folder:
        site = Site(folder)
        site.python("from tests.operations.release_fixture import fill; fill()")
        status, said = site.run("backup", file)
    assert status == 0, said
    print(f"Wrote {file}")


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    if (file := FOLDER / f"{version}.backup").exists():
        sys.exit(f"{file} exists. Set the new version first, or delete it if it is not released.")
    write(file)
