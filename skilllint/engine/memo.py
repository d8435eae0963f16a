"""Remembers skills' results for as long as nothing that they rest on has changed."""

import time
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar, cast

from skilllint.engine.content import SkillResult
from skilllint.findings import INTERNAL_ERROR, Finding
from skilllint.fs.filesystem import FileStat
from skilllint.fs.recording import Reads, Recording, still_hold
from skilllint.project.tree import SkillDirectory

# A file written this recently may be written again with the same timestamp. FAT's clock ticks every 2 s.
CLOCK_TICK = 2_100_000_000
_UNSTEADY_RULES = (INTERNAL_ERROR, "unreadable-file")

Records = dict[str, tuple[object, SkillResult]]
Stages = dict[str, tuple[object, Reads, Any]]  # each with the state that it was made for, and what it read
_Value = TypeVar("_Value")


class Memo:
    """Holds for one set of settings. Call `begin` before reading each tree."""

    def __init__(self, records: Records | None = None, stages: Stages | None = None) -> None:
        self.records = records or {}
        self.stages = stages or {}
        self.is_changed = False
        self.reads: list[Reads] = []  # all that the last run rested on
        self.begin()

    def begin(self, now: int | None = None) -> None:
        self.settled_before = (now or time.time_ns()) - CLOCK_TICK
        self.is_whole = True  # whether all that this run made could be remembered

    def get(self, folder: SkillDirectory) -> SkillResult | None:
        state, result = self.records.get(folder.path, (None, None))
        return result if result and state == _state(folder) and still_hold(result.reads, folder.source) else None

    def put(self, folder: SkillDirectory, result: SkillResult) -> None:
        if self.is_settled([*folder.entries.values(), *result.reads.values()]) and is_steady(result.findings):
            self.records[folder.path] = (_state(folder), result)
            self.is_changed = True
        else:
            self.is_whole = False

    def is_settled(self, answers: Iterable[object]) -> bool:
        return all(each.changed_at < self.settled_before for each in answers if type(each) is FileStat)

    def recall(self, stage: str, state: object, source: Recording, make: Callable[[], _Value]) -> _Value:
        """A stage of the whole run. `make` may depend on `state` and on what it reads through `source`, and no more."""
        known = self.stages.get(stage)
        if known and known[0] == state and still_hold(known[1], source):
            return cast("_Value", known[2])
        value = make()
        if self.is_settled(source.reads.values()) and is_steady(getattr(value, "findings", ())):
            self.stages[stage] = state, dict(source.reads), value
            self.is_changed = True
        return value

    def keep_only(self, paths: Collection[str]) -> None:
        self.records = {path: record for path, record in self.records.items() if path in paths}


def is_steady(findings: Iterable[Finding]) -> bool:
    return not any(finding.rule in _UNSTEADY_RULES for finding in findings)


def _state(folder: SkillDirectory) -> object:
    """What discovery learnt of its content, as plain values."""
    entries = [(path, *entry) for path, entry in folder.entries.items()]
    return folder.base, folder.main, entries, folder.ignored, folder.top, tuple(folder.shipping)
