"""Write a small backup with rows in every table, which every later release must open whole.

Run `python -m tests.operations.release_fixture` when making a release, and commit the file. Never
write
one again after its release is out.
"""

import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.sites import ROOT, Site

FOLDER = Path(__file__).with_name("releases")
PASSWORD = "a simulated password"


def fill():
    """Runs in the new site's own process, where Django is set up."""
    from django.apps import apps
    from django.utils import timezone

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
    source = (ROOT / "problems/bank/urn/two-urns.toml").read_text("utf-8")
    library.save(OwnScenario(author=teacher), "Zoë’s urns", source)
    send_scores.enqueue()
    for model in apps.get_models(include_auto_created=True):
        _some_row(model, now)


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


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    FOLDER.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        site = Site(folder)
        site.python("from tests.operations.release_fixture import fill; fill()")
        status, said = site.run("backup", FOLDER / f"{version}.backup")
    assert status == 0, said
    print(f"Wrote {FOLDER / version}.backup")
