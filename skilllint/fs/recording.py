"""A source that notes what it was asked. The cache and the watchers depend on that record alone."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from skilllint.fs.filesystem import FileStat, FileSystem, Kind, list_or_nothing

Question = tuple[str, ...]  # a method of `Recording`, and its arguments
Reads = Mapping[Question, object]


class Failed(NamedTuple):
    errno: int | None
    reason: str | None


class Recording:
    """Each question gets one answer, so a run sees one state of the disk. A file's `stat` stands for its bytes."""

    def __init__(self, source: FileSystem) -> None:
        self._source = source
        self.reads: dict[Question, object] = {}

    def list(self, folder: str) -> Mapping[str, Kind]:
        return cast("Mapping[str, Kind]", self._answer(("list", folder)))

    def stat(self, path: str) -> FileStat:
        return cast("FileStat", self._answer(("stat", path)))

    def read(self, path: str, most: int) -> bytes:
        self.stat(path)
        return self._source.read(path, most)

    def resolve(self, path: str) -> str:
        return cast("str", self._answer(("resolve", path)))

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        return cast("frozenset[str] | None", self._answer(("ignored", top, folder)))

    def spell(self, folder: str, name: str) -> str | None:
        """`name` as `folder` spells it, so that letter case counts on every system."""
        return cast("str | None", self._answer(("spell", folder, name)))

    def _answer(self, question: Question) -> Any:
        if type(answer := self.outcome(question)) is Failed:
            raise OSError(answer.errno, answer.reason, question[1])
        return answer

    def outcome(self, question: Question) -> object:
        if question not in self.reads:
            self.reads[question] = ask(self._source, question)
        return self.reads[question]


def ask(source: FileSystem, question: Question) -> object:
    if question[0] == "spell":
        names, wanted = list_or_nothing(source, question[1]), question[2]
        lower = wanted.lower()
        return wanted if wanted in names else min((name for name in names if name.lower() == lower), default=None)
    if type(source) is Recording:
        return source.outcome(question)
    try:
        return getattr(source, question[0])(*question[1:])
    except OSError as error:
        return Failed(error.errno, error.strerror or str(error))


def still_hold(reads: Reads, source: FileSystem) -> bool:
    return all(ask(source, question) == answer for question, answer in reads.items())


def place_of(question: Question) -> str:
    """The path at which a change may alter the answer."""
    return "/".join(question[1:]) if question[0] == "spell" else question[-1]


def paths_in(reads: Reads) -> set[str]:
    return set(map(place_of, reads))
