"""A file system that records what was read, so that the cache and file watchers know what a result depends on."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from skilllint.fs.filesystem import FileStat, FileSystem, Kind, list_or_nothing

Query = tuple[str, ...]  # the name of a method of `Recording`, and its arguments
Reads = Mapping[Query, object]


class Failed(NamedTuple):
    """A recorded OSError."""

    errno: int | None
    reason: str | None


class Recording:
    """Each query is run once, so a run sees one state of the disk. A file's `stat` stands for its content."""

    def __init__(self, wrapped: FileSystem) -> None:
        self.wrapped = wrapped
        self.reads: dict[Query, Any] = {}

    def list(self, folder: str) -> Mapping[str, Kind]:
        listing: Mapping[str, Kind] | Failed = self.outcome(("list", folder))
        if isinstance(listing, Failed):
            raise OSError(listing.errno, listing.reason, folder)
        return listing

    def stat(self, path: str) -> FileStat:
        stat: FileStat | Failed = self.outcome(("stat", path))
        if isinstance(stat, Failed):
            raise OSError(stat.errno, stat.reason, path)
        return stat

    def read(self, path: str, most: int) -> bytes:
        if ("stat", path) not in self.reads:
            self.stat(path)
        return self.wrapped.read(path, most)

    def resolve(self, path: str) -> str:
        resolved: str | Failed = self.outcome(("resolve", path))
        if isinstance(resolved, Failed):
            raise OSError(resolved.errno, resolved.reason, path)
        return resolved

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        ignored: frozenset[str] | Failed | None = self.outcome(("ignored", top, folder))
        if isinstance(ignored, Failed):
            raise OSError(ignored.errno, ignored.reason, folder)
        return ignored

    def spell(self, folder: str, name: str) -> str | None:
        """`name` in the letter case that it has in `folder`, so that case is checked on every system."""
        spelling: str | None = self.outcome(("spell", folder, name))
        return spelling

    def outcome(self, query: Query) -> Any:
        """The result of a query, or `Failed`."""
        reads = self.reads
        if query not in reads:
            reads[query] = run_query(self.wrapped, query)
        return reads[query]


def run_query(source: FileSystem, query: Query) -> object:
    method = query[0]
    if method == "spell":
        _, folder, wanted = query
        names = list_or_nothing(source, folder)
        if wanted in names:
            return wanted
        lower = wanted.lower()
        return min((name for name in names if name.lower() == lower), default=None)
    if type(source) is Recording:
        return source.outcome(query)
    try:
        return getattr(source, method)(*query[1:])
    except OSError as error:
        return Failed(error.errno, error.strerror or str(error))


def are_unchanged(reads: Reads, source: FileSystem) -> bool:
    for query, answer in reads.items():  # noqa: SIM110 - this loop is hot, and a generator is slower
        if run_query(source, query) != answer:
            return False
    return True


def path_of_query(query: Query) -> str:
    """The path at which a change could alter the result."""
    return "/".join(query[1:]) if query[0] == "spell" else query[-1]


def paths_in(reads: Reads) -> set[str]:
    return set(map(path_of_query, reads))
