"""The result cache: one entry for each skill, valid while nothing that its rules read has changed."""

import io
import pickle
import sys
import time
from collections.abc import Callable, Container
from contextlib import suppress
from typing import Any, NamedTuple

from skilllint.base import store
from skilllint.fs.filesystem import FileStat, FileSystem, stat_or_none
from skilllint.fs.recording import are_unchanged
from skilllint.project.tree import SkillDirectory
from skilllint.stages.skills import SkillResult

# A file written this recently (in nanoseconds) could be written again with the same timestamp. FAT's resolution is 2 s.
CLOCK_TICK = 2_100_000_000
_KIND = "results"


def now() -> int:
    """Tests replace this, so that they do not have to wait for `CLOCK_TICK`."""
    return time.time_ns()


class CacheEntry(NamedTuple):
    state: object  # what discovery found in the skill
    result: SkillResult


class Cache:
    """Valid for one `Settings`. The command line stores it in the user's cache folder; servers keep it in memory."""

    def __init__(self, entries: dict[str, CacheEntry] | None = None, clock: Callable[[], int] | None = None) -> None:
        self.entries = entries or {}  # by the skill's absolute path
        self.clock = clock or now
        self._is_modified = False

    @classmethod
    def read(cls, key: object) -> "Cache":
        """A cache that is missing, damaged or from another version is empty."""
        with suppress(Exception):
            if data := store.load_result(_KIND, key):
                return cls(_Unpickler(io.BytesIO(data)).load())
        return cls()

    def write(self, key: object) -> None:
        if self._is_modified:
            store.store_result(_KIND, key, pickle.dumps(self.entries, pickle.HIGHEST_PROTOCOL))

    def get(self, folder: SkillDirectory) -> SkillResult | None:
        entry = self.entries.get(folder.path)
        if entry and entry.state == _state(folder) and are_unchanged(entry.result.dependencies, folder.source):
            return entry.result
        return None

    def put(self, folder: SkillDirectory, result: SkillResult, started_at: int, source: FileSystem) -> None:
        """`started_at` is the time before the skill was read. `source` gives the present state of its files."""
        stats = [*folder.entries.values(), *result.dependencies.values()]
        last_change = max(stat.changed_at for stat in stats if type(stat) is FileStat)
        is_settled = last_change < started_at - CLOCK_TICK
        if result.is_cacheable and is_settled and not _was_replaced(folder, source):
            self.entries[folder.path] = CacheEntry(_state(folder), result)
            self._is_modified = True

    def keep_only(self, skills: Container[str]) -> None:
        self.entries = {path: entry for path, entry in self.entries.items() if path in skills}


def _state(folder: SkillDirectory) -> object:
    """Plain tuples, because they unpickle several times faster than named ones."""
    files = [(path, *stat) for path, stat in folder.entries.items()]
    location, packaging = tuple(folder.locations[0]), tuple(folder.packaging)
    return folder.base, folder.main, files, folder.ignored, folder.repository, location, packaging


def _was_replaced(folder: SkillDirectory, source: FileSystem) -> bool:
    """Whether the files that were read are not those that discovery found, as after a directory swap."""
    return any(
        stat.kind == "file" and stat_or_none(source, f"{folder.path}/{path}") != stat
        for path, stat in folder.entries.items()
    )


class _Unpickler(pickle.Unpickler):
    """Builds only skilllint's own named tuples, so that a cache file cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules[module], name)
        if not (module.startswith("skilllint.") and isinstance(found, type) and issubclass(found, tuple)):
            raise pickle.UnpicklingError(f"{module}.{name} is not a cached type")
        return found
