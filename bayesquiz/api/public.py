"""List, generate, solve and grade. These use the bank and the request, and no stored work."""

from typing import Annotated, Any

from django.http import HttpRequest, JsonResponse
from ninja import Body, Path, Query, Router
from ninja.errors import HttpError
from pydantic import WrapValidator

from bayesquiz.api import schemas, sizes
from bayesquiz.api.guards import closed_in_quizzes, count_work
from problems import catalogue
from problems.model.shorthand import Record, RecordError
from problems.records.json_lines import Work, result_of
from problems.records.language import LanguageError, language_named
from problems.records.operations import graded, solved
from problems.scenario.schema import ScenarioError

MAX_BATCH = 1_000
MAX_GENERATED = 200
MAX_SEED = 10**15  # every JSON reader keeps such a number whole

_BOXES = {
    "id": "boxes",
    "priors": {"first": "1/2", "second": "1/2"},
    "observations": [{"first": "1/4", "second": "2/3"}],
    "question": {"kind": "posterior", "of": "first"},
}
_ANSWERED = _BOXES | {"answer": "27%"}

router = Router(tags=["Problems"])
router.add_decorator(closed_in_quizzes, mode="view")

Name = Annotated[
    str,
    Path(description="An id from the list of scenarios.", examples=["screening"], max_length=100),
]
Seed = Annotated[
    int | None, Query(description="Random if left out.", ge=0, le=MAX_SEED, examples=[1])
]
Worked = Annotated[bool, Query(description="Add the hint steps and the worked solution.")]
Language = Annotated[
    str | None,
    Query(description="Of the text, such as de or de-AT. English if left out.", examples=["de"]),
]
Count = Annotated[int, Query(description="How many.", ge=1, le=MAX_GENERATED)]


def _replies(success: Any, *failures: int) -> dict[int, Any]:
    return {200: success} | dict.fromkeys(sorted([*failures, 403, 429]), schemas.Error)


def _example(body: object) -> dict[str, Any]:
    return {"requestBody": {"content": {"application/json": {"example": body}}}}


def _known(language: str | None) -> str:
    try:
        return language_named(language)
    except LanguageError as error:
        raise HttpError(422, str(error)) from None


@router.get(
    "/scenarios", response=_replies(list[schemas.Scenario], 422), summary="List the scenarios"
)
def list_scenarios(request: HttpRequest, language: Language = None) -> list[dict[str, Any]]:
    """The built-in bank, in order of family and level."""
    return [listing._asdict() for listing in catalogue.scenarios(_known(language))]


def _drawn(
    request: HttpRequest,
    name: str,
    seed: int | None,
    count: int,
    worked: bool,
    language: str | None,
) -> list[Record]:
    try:
        scenario = catalogue.from_bank(name, _known(language))
    except ScenarioError as error:
        raise HttpError(404, str(error)) from None
    size = len(scenario.outline) * (sizes.WORKED if worked else sizes.GENERATED)
    count_work(request, count * size)
    first, records = catalogue.random_seed() if seed is None else seed, []
    for variant in (catalogue.generate(scenario, first + n) for n in range(count)):
        records.append(record := variant.record)
        if worked:
            for fields, part in zip(record.get("parts", [record]), variant.parts, strict=True):
                fields["steps"] = [step._asdict() for step in part.steps]
                fields["solution"] = part.solution
    return records


@router.get(
    "/generate/{scenario}",
    response=_replies(schemas.Problem | schemas.Exercise, 404, 422),
    summary="Generate a problem",
)
def generate(
    request: HttpRequest,
    scenario: Name,
    seed: Seed = None,
    worked: Worked = False,
    language: Language = None,
) -> JsonResponse:
    """The same scenario and seed give the same problem. Add an answer to have it graded."""
    return JsonResponse(_drawn(request, scenario, seed, 1, worked, language)[0])


@router.get(
    "/generate/{scenario}/batch",
    response=_replies(list[schemas.Problem | schemas.Exercise], 404, 422),
    summary="Generate several problems",
)
def generate_batch(
    request: HttpRequest,
    scenario: Name,
    seed: Seed = None,
    count: Count = 10,
    worked: Worked = False,
    language: Language = None,
) -> JsonResponse:
    """One problem for each seed, counting up from the first."""
    return JsonResponse(_drawn(request, scenario, seed, count, worked, language), safe=False)


def _single(request: HttpRequest, work: Work, record: object) -> JsonResponse:
    count_work(request, sizes.size_of(record))
    result = result_of(work, record)
    return JsonResponse(result, status=422 if "error" in result else 200)


def _batch(request: HttpRequest, work: Work, records: object) -> JsonResponse:
    if not isinstance(records, list):
        raise HttpError(422, "Send the records as one JSON list, […].")
    if len(records) > MAX_BATCH:
        raise HttpError(413, f"A batch may hold {MAX_BATCH:,} records. Send the rest in another.")
    taken = sizes.fitting_a_batch(records)
    count_work(request, sum(taken))
    results = list(sizes.results_with_room(work, records, taken))
    results += [result_of(_left_over, record) for record in records[len(results) :]]
    return JsonResponse(results, safe=False)


def _left_over(record: Record) -> Record:
    raise RecordError("The batch was full before this record. Send it again.")


_BAD_BODY = (400, 413, 422)
# A body is described by its model, and checked by `problems` as a line of a file is.
_AS_SENT = WrapValidator(lambda body, _: body)


@router.post(
    "/solve",
    response=_replies(schemas.Solved, *_BAD_BODY),
    summary="Solve a record",
    openapi_extra=_example(_BOXES),
)
def solve(
    request: HttpRequest, record: Annotated[schemas.AnyRecord, _AS_SENT, Body()]
) -> JsonResponse:
    """Gives the exact key."""
    return _single(request, solved, record)


@router.post(
    "/solve/batch",
    response=_replies(list[schemas.Solved | schemas.Error], *_BAD_BODY),
    summary="Solve several records",
    openapi_extra=_example([_BOXES]),
)
def solve_batch(
    request: HttpRequest, records: Annotated[list[schemas.AnyRecord], _AS_SENT, Body()]
) -> JsonResponse:
    """Results come in order. A bad record gives an error in its place, and the rest are solved."""
    return _batch(request, solved, records)


@router.post(
    "/grade",
    response=_replies(schemas.Graded, *_BAD_BODY),
    summary="Grade an answer",
    openapi_extra=_example(_ANSWERED),
)
def grade(
    request: HttpRequest, record: Annotated[schemas.AnyAnsweredRecord, _AS_SENT, Body()]
) -> JsonResponse:
    """Gives a verdict and credit, names the likely mistake, and marks any lines of working.

    An unreadable answer is a verdict too.
    """
    return _single(request, graded, record)


@router.post(
    "/grade/batch",
    response=_replies(list[schemas.Graded | schemas.Error], *_BAD_BODY),
    summary="Grade several answers",
    openapi_extra=_example([_ANSWERED]),
)
def grade_batch(
    request: HttpRequest, records: Annotated[list[schemas.AnyAnsweredRecord], _AS_SENT, Body()]
) -> JsonResponse:
    """Results come in order. A bad record gives an error in its place, and the rest are graded."""
    return _batch(request, graded, records)
