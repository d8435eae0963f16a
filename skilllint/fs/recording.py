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
        self._spellings: dict[str, dict[str, str]] = {}  # for each folder, its names by their exact and lowercase form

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
            if type(self.wrapped) is Recording:
                reads[query] = self.wrapped.outcome(query)
            elif query[0] == "spell":
                reads[query] = self._spell(query[1], query[2])
            else:
                try:
                    reads[query] = getattr(self.wrapped, query[0])(*query[1:])
                except OSError as error:
                    reads[query] = Failed(error.errno, error.strerror or str(error))
        return reads[query]

    def _spell(self, folder: str, name: str) -> str | None:
        # The listing is not recorded: a result depends only on this one name, and not on the folder's other entries.
        if folder not in self._spellings:
            listed = self.reads.get(("list", folder))
            names = sorted(
                listed if isinstance(listed, Mapping) else list_or_nothing(self.wrapped, folder), reverse=True
            )
            self._spellings[folder] = {each.lower(): each for each in names} | {each: each for each in names}
        spellings = self._spellings[folder]
        return spellings.get(name) or spellings.get(name.lower())


def are_unchanged(reads: Reads, source: FileSystem) -> bool:
    outcome = (source if type(source) is Recording else Recording(source)).outcome
    return all(outcome(query) == answer for query, answer in reads.items())


def path_of_query(query: Query) -> str:
    """The path at which a change could alter the result."""
    return "/".join(query[1:]) if query[0] == "spell" else query[-1]


def paths_in(reads: Reads) -> set[str]:
    return set(map(path_of_query, reads))
