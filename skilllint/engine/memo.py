"""Remembers skills' results for as long as nothing that they rest on has changed."""

import time
from collections.abc import Collection

from skilllint.base.model import INTERNAL_ERROR
from skilllint.engine.content import SkillResult
from skilllint.tree.folder import SkillFolder
from skilllint.tree.recording import Reads, paths_in, still_hold
from skilllint.tree.source import Entry

# A file written this recently may be written again with the same timestamp. FAT's clock ticks every 2 s.
CLOCK_TICK = 2_100_000_000
_UNSTEADY_RULES = (INTERNAL_ERROR, "unreadable-file")

Records = dict[str, tuple[object, SkillResult]]


class Memo:
    """Holds for one set of settings. Call `begin` before reading each tree."""

    def __init__(self, records: Records | None = None) -> None:
        self.records = records or {}
        self.is_changed = False
        self.reads: list[Reads] = []  # all that the last run rested on
        self.begin()

    def begin(self) -> None:
        self._settled_before = time.time_ns() - CLOCK_TICK

    def get(self, folder: SkillFolder) -> SkillResult | None:
        state, result = self.records.get(folder.path, (None, None))
        return result if result and state == _state(folder) and still_hold(result.reads, folder.source) else None

    def put(self, folder: SkillFolder, result: SkillResult) -> None:
        entries = [*folder.entries.values(), *(answer for answer in result.reads.values() if type(answer) is Entry)]
        is_settled = all(entry.changed_at < self._settled_before for entry in entries)
        if is_settled and not any(finding.rule in _UNSTEADY_RULES for finding in result.findings):
            self.records[folder.path] = (_state(folder), result)
            self.is_changed = True

    def read_paths(self) -> set[str]:
        return {path for reads in self.reads for path in paths_in(reads)}

    def keep_only(self, paths: Collection[str]) -> None:
        self.records = {path: record for path, record in self.records.items() if path in paths}


def _state(folder: SkillFolder) -> object:
    """What discovery learnt of its content, as plain values."""
    entries = [(path, *entry) for path, entry in folder.entries.items()]
    return folder.base, folder.main, entries, folder.ignored, folder.top, tuple(folder.shipping)
