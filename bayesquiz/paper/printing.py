"""Draw a version for each student, and turn the stored versions into PDFs."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from random import SystemRandom

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from bayesquiz.assignments.drawing import variant_for
from bayesquiz.assignments.models import Assignment, Item, problems_of
from bayesquiz.attempts.models import Outcome
from bayesquiz.common import locks
from bayesquiz.common.locks import giving_way
from bayesquiz.courses.models import Member
from bayesquiz.jobs.deferring import counted
from bayesquiz.paper import pdf
from bayesquiz.paper.codes import new_code
from bayesquiz.paper.models import Draw, Entry, Printing, Version
from problems.languages import language
from problems.numerals import Sentence
from problems.scenario.schema import ScenarioError

MAX_PROBLEMS = 30_000
MAX_VERSIONS = 20_000
"""Of one set, over all its printings. There are 130,321 codes."""
_PROBLEMS_A_STEP = 200
_VERSIONS_A_STEP = 10
_LONGEST_NAME = 150


def obstacle(assignment: Assignment) -> str:
    """Return why the set cannot be printed, if it cannot."""
    if assignment.course.archived_at:
        return _("An archived course makes no new sheets.")
    if assignment.is_mastery:
        return _(
            "A mastery set cannot be printed, as how many problems it gives depends "
            "on each answer. Make a homework or a quiz with the same problems."
        )
    if all(item.void for item in assignment.items.all()):
        return _("Add at least one problem to the set.")
    return ""


def print_set(
    assignment: Assignment, students: list[Member], spares: int, now: datetime, after: int
) -> None:
    """`after` is the id of the latest printing seen, or 0. It makes a second click harmless."""
    items = [item for item in assignment.items.all() if not item.void]
    owners = [*sorted(students, key=lambda student: student.sort_key), *[None] * spares]
    earlier = Version.objects.filter(printing__assignment=assignment)
    if reason := obstacle(assignment) or _wrong_size(len(owners), len(items), earlier.count()):
        raise ValidationError(reason)
    # Drawing takes a while, so it is done before anything is locked.
    problems = [[i for i in parts if not i.void] for parts in problems_of(assignment.items.all())]
    drawn = list(_draw(assignment, list(filter(None, problems)), len(owners)))
    printing = _start(assignment, owners, now, after)
    # The problems go in a few at a time, so that other writers get their turn. If that is cut
    # off, the same request made again carries on with the versions that have none.
    waiting = list(printing.versions.filter(draws=None).order_by("pk").values_list("pk", flat=True))
    pairs, step = list(zip(waiting, drawn, strict=False)), max(1, _PROBLEMS_A_STEP // len(items))
    for start in giving_way(range(0, len(pairs), step)):
        _fill(assignment, dict(pairs[start : start + step]))


@transaction.atomic
def _start(
    assignment: Assignment, owners: list[Member | None], now: datetime, after: int
) -> Printing:
    """Return a new printing whose versions are still empty, or the one made since `after`."""
    Assignment.objects.select_for_update().filter(pk=assignment.pk).exists()
    if made := assignment.printings.filter(pk__gt=after).first():
        return made
    printing = assignment.printings.create(
        made_at=now,
        title=assignment.title,
        course_title=assignment.course.title,
        final_number=assignment.final_number,
        requires_working=assignment.requires_working,
        language=language(),
    )
    earlier = Version.objects.filter(printing__assignment=assignment)
    codes, random, versions = set(earlier.values_list("code", flat=True)), SystemRandom(), []
    for owner in owners:
        version = Version(printing=printing, code=new_code(random, codes), member=owner)
        if owner:  # an ID is printed anyway, and tells namesakes apart
            version.name = owner.name if owner.student_id else owner.label[-_LONGEST_NAME:]
            version.student_id = owner.student_id
        codes.add(version.code)
        versions.append(version)
    Version.objects.bulk_create(versions)
    return printing


@transaction.atomic
def _fill(assignment: Assignment, drawn: dict[int, list[Draw]]) -> None:
    Assignment.objects.select_for_update().filter(pk=assignment.pk).exists()
    empty = list(Version.objects.filter(pk__in=drawn, draws=None).values_list("pk", flat=True))
    for version_id in empty:
        for draw in drawn[version_id]:
            draw.version_id = version_id
    Draw.objects.bulk_create(draw for version_id in empty for draw in drawn[version_id])


def unfinished(assignment: Assignment) -> set[int]:
    """Return the printings that are still being made, or were cut off."""
    empty = Version.objects.filter(printing__assignment=assignment, draws=None)
    return set(empty.values_list("printing", flat=True).distinct())


def _wrong_size(versions: int, items: int, earlier: int) -> str:
    if not versions:
        return _("That leaves nobody to print for. Choose other students, or ask for some spares.")
    if versions * items > MAX_PROBLEMS:
        return Sentence(
            _("One printing holds up to {most:,} problems. Print a section at a time.")
        ).format(most=MAX_PROBLEMS)
    if versions + earlier > MAX_VERSIONS:
        return Sentence(_("A set has up to {most:,} versions. Discard a printing first.")).format(
            most=MAX_VERSIONS
        )
    return ""


def _draw(
    assignment: Assignment, problems: list[list[Item]], versions: int
) -> Iterator[list[Draw]]:
    """Sheets that lie next to each other get different keys where they can."""
    last_keys: dict[int, str] = defaultdict(str)
    for _version in counted(range(versions), versions):
        draws = []
        for number, items in enumerate(problems, 1):
            try:
                seed, first, skill = variant_for(assignment, items[0], last_keys[number])
            except ScenarioError as error:
                raise ValidationError(
                    _("“{title}” could not be drawn: {error}").format(
                        title=items[0].told_title, error=error
                    )
                ) from None
            last_keys[number] = first.key
            for item in items:
                question = first.parts[item.part or 0]
                draws.append(
                    Draw(
                        number=number,
                        letter=question.letter,
                        item=item,
                        scenario=item.scenario,
                        points=item.points,
                        skill=skill,
                        seed=seed,
                        snapshot=question.problem.snapshot(),
                    )
                )
        yield draws


def discard(printing: Printing) -> None:
    """Delete it a few versions at a time. Raise ValidationError if answers have been entered."""
    ids = list(printing.versions.values_list("pk", flat=True))
    entries = Entry.objects.filter(draw__version__printing=printing)
    starts = range(0, len(ids), _VERSIONS_A_STEP)
    for start in giving_way(counted(starts, len(starts))):
        with transaction.atomic():
            locks.change_course(printing.assignment.course_id)
            if entries.exclude(attempt__outcome=Outcome.WITHDRAWN).exists():
                raise ValidationError(
                    _("Answers have been entered for that printing, so it stays.")
                )
            Version.objects.filter(pk__in=ids[start : start + _VERSIONS_A_STEP]).delete()
    printing.delete()


def printing_pdf(
    printing_id: int,
    document: pdf.Document,
    page_size: str = "a4",
    two_sided: bool = False,
    code: str = "",
) -> bytes:
    """Return one document, for every version or just one. It is made from stored rows alone."""
    printing = Printing.objects.get(pk=printing_id)
    versions = printing.versions.filter(code=code) if code else printing.versions.all()
    # Listed, since SQLite refuses to note progress while a query is still being read.
    in_order = list(versions.order_by("pk"))
    style = pdf.Style(
        printing.title,
        printing.course_title,
        printing.final_number,
        page_size,
        two_sided,
        printing.requires_working,
        printing.language,
    )
    approach = printing.assignment.approach
    sheets = (_worksheet(version, approach) for version in counted(in_order, len(in_order)))
    with translation.override(printing.language):
        return pdf.build(document, sheets, style)


def _worksheet(version: Version, approach: str) -> pdf.Worksheet:
    draws = version.draws.order_by("number", "letter")
    problems = [
        [pdf.Part(draw.question.taking(approach), draw.points) for draw in parts]
        for _number, parts in groupby(draws, key=lambda draw: draw.number)
    ]
    remark = "" if version.name else _("Spare")
    return pdf.Worksheet(version.code, problems, version.name, version.student_id, remark)
