"""List scenarios and draw problems from them, for the library, the commands and the API alike."""

import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import reduce, wraps
from os import PathLike
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from problems import bank
from problems.curriculum import skill_of
from problems.exercise import PartProblem
from problems.languages import ENGLISH, speaking
from problems.messages import define
from problems.messages import gettext as _
from problems.model.shorthand import Record
from problems.notation import formatting
from problems.notation.inline import plain
from problems.questions import question_for
from problems.questions.base import Question
from problems.questions.part import parts_of
from problems.questions.statement import Statement
from problems.records.language import language_fields, language_named
from problems.records.operations import Answer, answer_text, working_lines
from problems.records.questions import problem_record
from problems.records.results import Grade
from problems.scenario import generation
from problems.scenario.loading import load_scenario
from problems.scenario.schema import Scenario, ScenarioError
from problems.working.marking import mark

_unknown = define("scenario.unknown", "There is no scenario “{name}”. See the list of scenarios.")
_misspelt = define("scenario.misspelt", "There is no scenario “{name}”. Did you mean {similar}?")
_other_language = define(
    "scenario.other-language",
    "The file’s language is “{found}”, not “{wanted}”. Only the bank’s scenarios are translated.",
)

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Listing(NamedTuple):
    """A scenario of the bank."""

    id: str
    family: str
    kind: str
    level: int
    skill: str
    title: str


class Hint(NamedTuple):
    """One step towards the answer."""

    id: str
    prompt: str
    choices: tuple[str, ...]
    """Empty if the step asks for a number."""
    key: str
    """An exact number, or the words of the right choice."""
    working: str


def _in_its_language(
    method: Callable[Concatenate["Variant", _Arguments], _Result],
) -> Callable[Concatenate["Variant", _Arguments], _Result]:
    @wraps(method)
    def spoken(self: "Variant", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with speaking(self.language):
            return method(self, *args, **kwargs)

    return spoken


class Variant:
    """One problem, as `generate` drew it. If it has several parts, this is one of them."""

    def __init__(self, question: Question, seed: int) -> None:
        self._question, self.seed = question, seed
        self.scenario, self.title = question.problem.scenario, question.problem.title
        self.language = question.problem.language

    def __repr__(self) -> str:
        return f"<Variant of {self.scenario}, seed {self.seed}>"

    @property
    @_in_its_language
    def parts(self) -> list["Variant"]:
        """Every part of this draw, in order. A problem without parts is its own only part."""
        return [Variant(part, self.seed) for part in self._question.parts]

    @property
    def letter(self) -> str:
        """The part's letter, or nothing if it is the only one."""
        return self._question.letter

    @property
    def kind(self) -> str:
        """One of number, yes-no, choice, tree, table and explanation."""
        return self._question.part_kind

    @property
    def points(self) -> Fraction:
        return self._question.points

    @property
    @_in_its_language
    def statement(self) -> str:
        """The story, the question and any choices, as plain text."""
        return str(Statement.of(self._question))

    @property
    @_in_its_language
    def instructions(self) -> str:
        """Which forms of answer are accepted."""
        return Statement.of(self._question).instructions

    @property
    @_in_its_language
    def key(self) -> Fraction | str:
        """An exact number, or the id of the right choice, or a JSON object of cells by id."""
        question = self._question
        return question.key if question.value is None else question.value

    @property
    @_in_its_language
    def record(self) -> Record:
        """JSON data that `solve` and `grade` accept, or that lists such `parts`. It holds keys."""
        problem = self._question.problem
        if isinstance(problem, PartProblem):
            return {"scenario": self.scenario, "seed": self.seed} | _exercise_record(problem)
        return (
            {"scenario": self.scenario, "seed": self.seed, "statement": self.statement}
            | problem_record(problem)
            | {"key": self._question.key, "coincides": list(problem.coincides)}
            | language_fields(problem)
        )

    @property
    @_in_its_language
    def steps(self) -> list[Hint]:
        """The hint steps, in order."""
        hint_steps = self._question.hint_steps()
        return [
            Hint(
                step.id,
                step.prompt,
                tuple(map(str, step.choices)),
                str(step.right_choice)
                if step.choices
                else formatting.exact(hint_steps.values[step.id]),
                str(hint_steps.working(step)),
            )
            for step in hint_steps.steps.values()
        ]

    @property
    @_in_its_language
    def solution(self) -> str:
        """The worked solution, as plain text."""
        blocks = []
        for section in self._question.solution():
            lines = (
                _("{label}:").format(label=label) + f" {working}"
                if label and working
                else f"{label}{working}"
                for label, working in section.lines
            )
            blocks.append("\n".join(filter(None, [section.title, section.text, *lines])))
        return plain("\n\n".join(blocks))

    @_in_its_language
    def grade(
        self,
        answer: Answer | Mapping[str, Answer],
        earlier: Mapping[int, Answer | Mapping[str, Answer]] | None = None,
        working: Sequence[str] | None = None,
    ) -> Grade:
        """Grade an answer and any lines of working, with feedback in the words of the story.

        Cells are answered by id. `earlier` holds answers to other parts, by position from 0.
        """
        others = {position: self._as_text(each) for position, each in (earlier or {}).items()}
        lines = working_lines(working, self.language)
        return Grade.of(mark(self._question, self._as_text(answer), lines, others))

    def _as_text(self, answer: Answer | Mapping[str, Answer] | None) -> str:
        if isinstance(answer, Mapping):
            return json.dumps({id: self._as_text(each) for id, each in answer.items()})
        return answer_text(answer, self.language)


def _exercise_record(problem: PartProblem) -> Record:
    parts = parts_of(problem.exercise)
    questions = [Statement.of(part).question_text(part.letter) for part in parts]
    return {
        "statement": "\n\n".join([Statement.of(parts[0]).story_text, *questions]),
        "parts": [
            {"letter": part.letter, "text": plain(part.text.text), "points": str(part.points)}
            | fields
            | (language_fields(problem) if "ask" in fields else {})
            for part in parts
            for fields in [part.record()]
        ],
    } | ({} if problem.language == ENGLISH else {"language": problem.language})


def scenarios(language: str | None = None) -> list[Listing]:
    """List the bank, in order of family and level. Raises LanguageError for an unknown language."""
    with speaking(language_named(language)):
        return [
            Listing(s.id, s.family, s.kind, s.level, skill_of(s), s.title)
            for s in bank.scenarios().values()
        ]


def generate(
    scenario: str | PathLike[str] | Scenario, seed: int | None = None, language: str | None = None
) -> Variant:
    """Draw a problem from a bank id or a scenario file, with a random seed if none is given.

    With no language, the bank speaks English and a file its own. Raises ScenarioError if the
    scenario is unknown or unusable, OSError for an unreadable file, and LanguageError.
    """
    found = scenario if isinstance(scenario, Scenario) else find_scenario(scenario, language)
    seed = random_seed() if seed is None else seed
    with speaking(found.language):
        return Variant(question_for(generation.generate(found, seed)), seed)


def random_seed() -> int:
    return secrets.randbelow(10**9)


def find_scenario(name: str | PathLike[str], language: str | None = None) -> Scenario:
    """Return the bank's scenario with this id, or else the one in this file."""
    if isinstance(name, str):
        looks_like_a_file = Path(name).suffix or Path(name).is_file()
        if name.lower() in bank.scenarios() or not looks_like_a_file:
            return from_bank(name, language)
    scenario = load_scenario(name)
    if language and (wanted := language_named(language)) != scenario.language:
        message = _other_language(found=scenario.language, wanted=wanted)
        raise ScenarioError(scenario.id, "language", message)
    return scenario


def from_bank(name: str, language: str | None = None) -> Scenario:
    """Never opens a file, so the name may come from a stranger."""
    known = bank.scenarios()
    with speaking(language_named(language)):
        if name.lower() in known:
            return bank.scenarios()[name.lower()]
    in_family = [scenario.id for scenario in known.values() if scenario.family == name]
    similar = in_family or get_close_matches(name, known)
    if not similar:
        raise ScenarioError("", "", _unknown(name=name))
    others = reduce(lambda a, b: _("{first} or {second}").format(first=a, second=b), similar)
    raise ScenarioError("", "", _misspelt(name=name, similar=others))
