"""A stored list of known findings, so that only new ones are reported."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.findings import INTERNAL_ERROR, Finding, Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, read_file
from skilllint.stages.candidates import fingerprint

FORMAT_VERSION = 1
# A known finding is reported again once it exceeds its limit by this many times more than it did.
_REGRESSION_FACTOR = 1.5
_REWORDED_RULE = "invalid-manifest"
_ENTRY_KEYS = {"path", "rule", "fingerprint", "count"}
_CONFLICT_MARKERS = re.compile(rb"(?ms)^<{7}[^\n]*\n|^[|=]{7}.*?(?:^>{7}[^\n]*\n|\Z)")


class _Key(NamedTuple):
    path: str  # absolute
    rule: str
    fingerprint: str

    @classmethod
    def of(cls, finding: Finding, base: str) -> "_Key":
        return cls(paths.resolve(base, finding.path), finding.rule, finding.fingerprint)


class Baseline:
    """Stores no line numbers and no text. Paths in the file are relative to its directory."""

    def __init__(self, counts: Counter[_Key], excess: Mapping[_Key, float]) -> None:
        self._counts = counts
        self._excess = excess  # how far a measured value was over its limit

    @classmethod
    def of(cls, findings: Iterable[Finding], base: str) -> "Baseline":
        counts: Counter[_Key] = Counter()
        excess: dict[_Key, float] = {}
        for finding in findings:
            if finding.rule == INTERNAL_ERROR:
                continue
            key = _Key.of(finding, base)
            counts[key] += 1
            if finding.excess:
                excess[key] = max(finding.excess, excess.get(key, 0))
        return cls(counts, excess)

    @classmethod
    def read(cls, path: str, source: FileSystem = DISK) -> "Baseline":
        shown = paths.relative(path, paths.absolute("."))
        counts: Counter[_Key] = Counter()
        excess = {}
        try:
            stored = json.loads(read_file(source, path))
            if stored["version"] > FORMAT_VERSION:
                raise UsageError(f"the baseline {shown} has format {stored['version']}. Upgrade skilllint to read it.")
            for entry in stored["findings"]:
                key = _Key(
                    path=paths.resolve(paths.parent(path), entry["path"]),
                    rule=entry["rule"],
                    # The first release left this empty for a finding about a whole catalog.
                    fingerprint=entry["fingerprint"] or fingerprint(""),
                )
                counts[key] += entry["count"]
                if "excess" in entry:
                    excess[key] = float(entry["excess"])
        except OSError as error:
            raise UsageError(
                f"cannot read the baseline {shown}: {error.strerror}. --write-baseline makes one."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise UsageError(f"{shown} is not a baseline, or is damaged. --write-baseline makes one.") from None
        return cls(counts, excess)

    def serialised(self, path: str) -> bytes:
        """One finding per line, so that diffs and merges stay small."""
        lines = []
        for key, count in sorted(self._counts.items()):
            entry: dict[str, object] = {
                "path": paths.relative(key.path, paths.parent(path)),
                "rule": key.rule,
                "fingerprint": key.fingerprint,
                "count": count,
            }
            if key in self._excess:
                entry["excess"] = self._excess[key]
            lines.append(f"\n    {json.dumps(entry)}")
        return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{",".join(lines)}\n  ]\n}}\n'.encode()

    def moved(self, new_path: Callable[[str], str]) -> "Baseline":
        new_keys = {key: key._replace(path=new_path(key.path)) for key in self._counts}
        counts = Counter({new_keys[key]: count for key, count in self._counts.items()})
        return Baseline(counts, {new_keys[key]: excess for key, excess in self._excess.items()})

    def renewed(self, newer: "Baseline", was_checked: Callable[[str, str], bool]) -> "Baseline":
        """`newer`, plus the entries whose path and rule the newer run did not check."""
        kept = Counter({key: count for key, count in self._counts.items() if not was_checked(key.path, key.rule)})
        excess = {key: excess for key, excess in self._excess.items() if key in kept}
        return Baseline(kept | newer._counts, {**excess, **newer._excess})

    def new_among(self, findings: Iterable[Finding], base: str) -> list[Finding]:
        seen: Counter[_Key] = Counter()
        new = []
        for finding in findings:
            key = _Key.of(finding, base)
            seen[key] += 1
            has_regressed = finding.excess > _REGRESSION_FACTOR * self._excess.get(key, finding.excess)
            if seen[key] > self._counts[key] or has_regressed:
                new.append(finding)
        return new

    def _without_reworded(self, new: list[Finding], findings: Iterable[Finding], base: str) -> list[Finding]:
        """Version 0.1 took this rule's fingerprint from a message that has since changed.

        An entry that matches no finding therefore covers one finding of the rule in the same file.
        """
        unmatched = self._counts - Counter(_Key.of(finding, base) for finding in findings)
        spare = Counter(key.path for key in unmatched.elements() if key.rule == _REWORDED_RULE)
        kept = []
        for finding in new:
            path = paths.resolve(base, finding.path)
            if finding.rule == _REWORDED_RULE and spare[path]:
                spare[path] -= 1
            else:
                kept.append(finding)
        return kept

    def subtract_from(self, report: Report, base: str) -> Report:
        """Known hints are removed too, but not counted, since `check` does not show them by default."""
        new = self._without_reworded(self.new_among(report.findings, base), report.findings, base)
        baselined = _count_without_hints(report.findings) - _count_without_hints(new)
        return report._replace(findings=tuple(new), baselined=baselined)


def _count_without_hints(findings: Iterable[Finding]) -> int:
    return sum(finding.severity != "info" for finding in findings)


def is_baseline_file(path: str) -> bool:
    """Whether a file is a baseline and nothing else. Of a merge conflict, the first side is read."""
    with open(path, "rb") as file:
        data = _CONFLICT_MARKERS.sub(b"", file.read())
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError):
        return False
    match stored:
        case {"version": version, "findings": list(entries), **others} if version == FORMAT_VERSION and not others:
            return all(isinstance(entry, dict) and entry.keys() - {"excess"} == _ENTRY_KEYS for entry in entries)
    return False
