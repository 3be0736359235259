"""The kinds of file that can be written, and what each cannot hold. Nothing here needs Django."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import IO, NamedTuple, get_args

from bayesquiz.exports import moodle, qti
from bayesquiz.exports.pools import ExportError, Pool
from problems.exercise import PartKind
from problems.messages import gettext, gettext_noop


class Format(NamedTuple):
    platform: str
    ending: str
    media_type: str
    writer: Callable[[IO[bytes], str, Iterable[Pool]], None]
    left_out: Mapping[PartKind, str]
    """What to say of each kind of part that it cannot hold."""
    changed: Mapping[PartKind, str]
    of_parts: str
    """What to say of any problem with several parts."""
    splits_parts: bool = False

    def held(self, pools: Iterable[Pool]) -> list[Pool]:
        kinds = [kind for kind in get_args(PartKind) if kind not in self.left_out]
        return [kept for pool in pools if (kept := pool.with_only(kinds))]

    def count(self, pools: Iterable[Pool]) -> int:
        """Return how many questions a student would be set."""
        return sum(len(p.parts) or 1 if self.splits_parts else 1 for p in self.held(pools))

    def write(self, file: IO[bytes], title: str, pools: Sequence[Pool]) -> None:
        if not (held := self.held(pools)):
            refusal = gettext("{platform} can hold none of this.").format(platform=self.platform)
            raise ExportError(" ".join([refusal, *self.losses(pools)]))
        self.writer(file, title, held)

    def comma_advice(self) -> str:
        """No file can choose the decimal mark that a platform reads."""
        return gettext(
            "{platform} reads a decimal comma only if a student uses it in a language that has "
            "one. Set the course’s language there."
        ).format(platform=self.platform)

    def losses(self, pools: Sequence[Pool]) -> Iterator[str]:
        """Yield a sentence for each part that is left out or changed. Nothing is drawn."""
        for pool in pools:
            for part in pool.parts:
                if sentence := self.left_out.get(part.kind) or self.changed.get(part.kind):
                    yield gettext(sentence).format(name=pool.name_of(part))
        if any(len(pool.parts) > 1 for pool in self.held(pools)):
            yield gettext(self.of_parts)


FORMATS = {
    "moodle": Format(
        "Moodle",
        "moodle.xml",
        "application/xml",
        moodle.write,
        left_out={
            "explanation": gettext_noop(
                "“{name}” is left out: Moodle cannot put an explanation among embedded answers."
            )
        },
        changed={
            "yes-no": gettext_noop(
                "“{name}” names the figures to work out, and they earn their half of the points "
                "even if the yes or no is wrong."
            )
        },
        of_parts=gettext_noop(
            "A problem’s parts become one question, on one draw. A wrong answer is not followed "
            "through to later parts."
        ),
    ),
    "qti": Format(
        "Canvas",
        "qti.zip",
        "application/zip",
        qti.write,
        left_out={
            "tree": gettext_noop("“{name}” is left out: Canvas cannot mark a tree."),
            "table": gettext_noop("“{name}” is left out: Canvas cannot mark a table."),
        },
        changed={
            "yes-no": gettext_noop("“{name}” asks only for yes or no, without the figures."),
            "explanation": gettext_noop("“{name}” is an essay question, which you mark in Canvas."),
        },
        of_parts=gettext_noop(
            "Each part becomes its own question, with the story repeated, and Canvas draws its "
            "numbers separately. Check that no part’s words need an earlier part."
        ),
        splits_parts=True,
    ),
}
