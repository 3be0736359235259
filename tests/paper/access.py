from django.utils import timezone

from bayesquiz.paper.printing import print_set
from tests.roles import STAFF, TEACHER

ALLOWED = {
    f"/sets/<assignment_id>/paper/{path}": who
    for who, paths in (
        (STAFF, ["", "<printing_id>/pdf/", "answers/", "template/", "upload/"]),
        (TEACHER, ["online/", "mark-again/", "<printing_id>/discard/"]),
    )
    for path in paths
}


def values(school, work):
    print_set(work, [school.ana.member], 0, timezone.now(), after=0)
    return {"printing_id": work.printings.get().pk}
