"""The shapes that /api/openapi.json describes.

Records are read and written by `problems`, as for the commands, so their models here only
describe them. The tests hold the replies to these descriptions.
"""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from bayesquiz.assignments.models import Preset
from bayesquiz.courses.models import Role
from problems.grading.verdicts import Verdict
from problems.model import limits, shorthand
from problems.problem import QuestionType
from problems.working.marking import MAX_LINE_LENGTH, MAX_LINES, LineVerdict


def _about(words: str, **options: Any) -> Any:
    return Field(description=words, **options)


Figure = str | float
Figures = Annotated[dict[str, Figure], Field(min_length=1, max_length=shorthand.MAX_HYPOTHESES)]


class Error(BaseModel):
    id: Figure | None = _about("The record’s own, if it has one.", default=None)
    error: str = _about("The cause, in words.")


class Question(BaseModel):
    kind: QuestionType
    of: str = _about("The hypothesis that is asked about.", default="")
    next: dict[str, Figure] = _about("For predictive: shaped like an observation.", default={})
    unknown: str = _about("For solve-for: prior, likelihood or complement.", default="")
    under: str = _about("For solve-for: the hypothesis whose figure is unknown.", default="")
    target: Figure = _about("For solve-for: the posterior to reach.", default="")
    terms: str = _about("For name-quantity, as generated.", default="")
    quantity: str = _about("For name-quantity, as generated.", default="")
    error: str = _about("For spot-error, as generated.", default="")


class _AnyForm(BaseModel):
    id: Figure | None = _about("Echoed in the result.", default=None)
    language: str | None = _about(
        "In which the answer and its working are read, and feedback is given. English if left out.",
        default=None,
        examples=["de"],
    )
    labels: dict[str, str] | None = _about(
        "What the story calls each event, by id. Read only beside a language other than English.",
        default=None,
    )


class Record(_AnyForm):
    priors: Figures = _about("A probability for each hypothesis, summing to exactly 1.")
    observations: list[Figures] = _about(
        "The probability of each under every hypothesis, given the observations before it.",
        max_length=shorthand.MAX_OBSERVATIONS,
    )
    alone: list[Figures] | None = _about(
        "Each observation taken by itself, for draws without replacement.", default=None
    )
    question: Question


class _Shown(BaseModel):
    working: list[Annotated[str, Field(max_length=MAX_LINE_LENGTH)] | float] | None = _about(
        "The student’s lines, in the notation or as plain sums.",
        default=None,
        max_length=MAX_LINES,
        examples=[["P(A and B) = 0.4 + 0.3 - 0.64 = 0.06"]],
    )


_ANSWER = (
    "The text as typed. A JSON number keeps its digits. It may be left out if the working ends "
    "in the answer."
)


class AnsweredRecord(_Shown, Record):
    answer: Figure | None = _about(_ANSWER, default=None)


class NotatedRecord(_AnyForm):
    given: list[str] = _about(
        "What is known, one statement a line, in the textbook notation.",
        max_length=limits.MAX_GIVENS,
        examples=[["P(A) = 0.4", "P(B) = 0.3", "P(A or B) = 0.64"]],
    )
    ask: str = _about("A quantity, or a yes-or-no question.", examples=["P(A | B)"])


class AnsweredNotatedRecord(_Shown, NotatedRecord):
    answer: Figure | bool | None = _about(_ANSWER, default=None)


AnyRecord = Record | NotatedRecord
AnyAnsweredRecord = AnsweredRecord | AnsweredNotatedRecord


class Solved(BaseModel):
    id: Figure | None = _about("The record’s own, if it has one.", default=None)
    key: str = _about(
        "An exact number such as 3/11, a long decimal if it is irrational, yes or no, or the id of "
        "the right choice."
    )
    decimal: str = _about("A numeric key, rounded for reading.", default="")


class Mark(BaseModel):
    purpose: str = _about("What the mark is for.")
    share: str = _about("An exact fraction of the whole credit.")
    earned: bool


class Graded(BaseModel):
    id: Figure | None = _about("The record’s own, if it has one.", default=None)
    verdict: Verdict
    value: str | None = _about("The exact number that the answer was read as.")
    methods: list[str] = _about("The known wrong methods that give this answer.")
    message: str = _about("Feedback for whoever answered.")
    credit: str = _about("An exact fraction: 1 if the answer is correct, or else the method marks.")
    lines: list[LineVerdict] = _about("If there is working, a verdict for each line.", default=[])
    line_feedback: list[str] = _about("Feedback for each line, which may be empty.", default=[])
    marks: list[Mark] = _about("If a method was shown, the marks for its route.", default=[])


class Scenario(BaseModel):
    id: str
    family: str
    kind: QuestionType | Literal["parts"]
    level: Literal[1, 2, 3]
    skill: str
    title: str


class Step(BaseModel):
    id: str
    prompt: str
    choices: list[str] = _about("Empty if the step asks for a number.")
    key: str = _about("An exact number, or the words of the right choice.")
    working: str


class _Worked(BaseModel):
    steps: list[Step] = _about("The hint steps, if worked is true.", default=[])
    solution: str = _about("The worked solution, if worked is true.", default="")


class Problem(_Worked, Record):
    scenario: str
    seed: int
    statement: str = _about("The story, the question and any choices, as plain text.")
    key: str = _about("An exact number, or the id of the right choice.")
    coincides: list[str] = _about("Wrong methods that equal the key by design.")


class Cell(BaseModel):
    id: str
    label: str
    value: str = _about("An exact number.")


class Option(BaseModel):
    id: str
    text: str
    right: bool


class _Part(_Worked):
    letter: str = _about("Empty if it is the only part.")
    text: str
    points: str


class KeyedPart(_Part, NotatedRecord):
    key: str = _about("An exact number, a long decimal if it is irrational, or yes or no.")


class OtherPart(_Part):
    kind: Literal["tree", "table", "choice", "explanation"]
    cells: list[Cell] = _about("For a tree or a table: what is to be filled in.", default=[])
    choices: list[Option] = _about("For a choice.", default=[])
    guide: str = _about("For an explanation: what a good one says.", default="")


class Exercise(BaseModel):
    scenario: str
    seed: int
    statement: str = _about("The story and every part, as plain text.")
    parts: list[KeyedPart | OtherPart] = _about("Each part with a key is a record of its own.")
    language: str | None = _about("Of its text, unless that is English.", default=None)


class Course(BaseModel):
    id: int
    title: str
    time_zone: str
    role: Role = _about("Your own role in it.")


class Student(BaseModel):
    id: int = _about("The student’s number in this course, which scores refer to.")
    name: str
    email: str | None
    student_id: str | None
    login: str | None
    section: str | None
    dropped: bool


class Item(BaseModel):
    scenario: str
    title: str
    points: str
    void: bool = _about("A void problem counts for nobody, unless it has full credit.")
    full_credit: bool = _about("Void, but everyone who takes the set gets its points.")
    tries: int | None = _about("Null if the set’s own number holds.")


class Assignment(BaseModel):
    id: int
    title: str
    preset: Preset
    published: bool
    opens_at: AwareDatetime | None
    due_at: AwareDatetime | None
    late_until: AwareDatetime | None
    minutes: int | None = _about("The time limit.")
    possible: str = _about("The points that can be earned.")
    items: list[Item]


class Score(BaseModel):
    assignment: int = _about("The assignment’s id.")
    points: str | None = _about("Null if the student has not started, or is excused.")
    possible: str
    excused: bool
    overridden: bool


class Standing(BaseModel):
    student: Student
    scores: list[Score] = _about("One for each published assignment.")
    total: str
    possible: str = _about("Over the sets that are started or past due, less those excused.")
    percent: str | None = _about("Null while nothing counts.")
