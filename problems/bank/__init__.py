"""The scenarios that ship with bayesquiz: one file each, at <family>/<scenario>.toml."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from problems.bank.translation import Document, translated
from problems.languages import catalogue, language
from problems.scenario.loading import document_of, scenario_from
from problems.scenario.schema import Scenario


def scenarios() -> Mapping[str, Scenario]:
    """Return the bank by id, in order of family and level, in the language being spoken."""
    return _Bank(language())


def source(id: str) -> str:
    """Return the text of a scenario's file."""
    return _files()[id][0].read_text("utf-8")


class _Bank(Mapping[str, Scenario]):
    """Reads each scenario when it is first wanted."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __getitem__(self, id: str) -> Scenario:
        return _scenario(id, self.language)

    def __iter__(self) -> Iterator[str]:
        return iter(_files())

    def __len__(self) -> int:
        return len(_files())


@cache
def _files() -> dict[str, tuple[Path, Document]]:
    paths = Path(__file__).parent.glob("*/*.toml")
    read = [(path, document_of(path.read_text("utf-8"))) for path in paths]
    read.sort(key=lambda each: (each[0].parent.name, each[1]["level"], each[0].stem))
    return {path.stem: (path, document) for path, document in read}


@cache
def _scenario(id: str, language: str) -> Scenario:
    (path, document), words = _files()[id], catalogue("bank", language)
    document = translated(document, lambda field, text: words.pgettext(id, text))
    return scenario_from(document, id=id, family=path.parent.name)
