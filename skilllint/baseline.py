"""A stored list of known findings, so that only new ones are reported."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.engine.findings import fingerprint
from skilllint.findings import INTERNAL_ERROR, Finding, Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, read_file

FORMAT_VERSION = 1
_MUCH_WORSE = 1.5
_Key = tuple[str, str, str]  # absolute path, rule, fingerprint


class Baseline:
    """Holds no line numbers and no text. In the file, paths start at its own folder."""

    def __init__(self, known: Counter[_Key], excess: Mapping[_Key, float]) -> None:
        self._known = known
        self._excess = excess  # of measured values. The first release stored none

    @classmethod
    def of(cls, findings: Iterable[Finding], base: str) -> "Baseline":
        kept = sorted((each for each in findings if each.rule != INTERNAL_ERROR), key=lambda each: each.excess)
        return cls(
            Counter(_key(each, base) for each in kept), {_key(each, base): each.excess for each in kept if each.excess}
        )

    @classmethod
    def read(cls, path: str, source: FileSystem = DISK) -> "Baseline":
        shown = paths.relative(path, paths.absolute("."))
        known: Counter[_Key] = Counter()
        excess = {}
        try:
            stored = json.loads(read_file(source, path))
            if stored["version"] > FORMAT_VERSION:
                raise UsageError(f"the baseline {shown} has format {stored['version']}. Upgrade skilllint to read it.")
            for each in stored["findings"]:
                # The first release left the fingerprint of a finding about a catalog empty.
                key = (
                    paths.resolve(paths.parent(path), each["path"]),
                    each["rule"],
                    each["fingerprint"] or fingerprint(""),
                )
                known[key] += each["count"]
                if "excess" in each:
                    excess[key] = float(each["excess"])
        except OSError as error:
            raise UsageError(
                f"cannot read the baseline {shown}: {error.strerror}. --write-baseline makes one."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise UsageError(f"{shown} is not a baseline, or is damaged. --write-baseline makes one.") from None
        return cls(known, excess)

    def serialised(self, path: str) -> bytes:
        """One finding a line, so that diffs and merges stay small."""
        entries = (
            {"path": paths.relative(key[0], paths.parent(path)), "rule": key[1], "fingerprint": key[2], "count": count}
            | ({"excess": self._excess[key]} if key in self._excess else {})
            for key, count in sorted(self._known.items())
        )
        lines = ",".join(f"\n    {json.dumps(entry)}" for entry in entries)
        return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{lines}\n  ]\n}}\n'.encode()

    def moved(self, to: Callable[[str], str]) -> "Baseline":
        known = Counter({(to(key[0]), *key[1:]): count for key, count in self._known.items()})
        return Baseline(known, {(to(key[0]), *key[1:]): times for key, times in self._excess.items()})

    def renewed(self, newer: "Baseline", was_judged: Callable[[str, str], bool]) -> "Baseline":
        """Keeps the entries, by path and rule, about which the newer run says nothing."""
        kept = Counter({key: count for key, count in self._known.items() if not was_judged(*key[:2])})
        excess = {key: times for key, times in self._excess.items() if key in kept}
        return Baseline(kept | newer._known, {**excess, **newer._excess})

    def new_among(self, findings: Iterable[Finding], base: str) -> list[Finding]:
        used: Counter[_Key] = Counter()
        new = []
        for finding in findings:
            used[key := _key(finding, base)] += 1
            if used[key] > self._known[key] or finding.excess > _MUCH_WORSE * self._excess.get(key, finding.excess):
                new.append(finding)
        return new

    def subtract_from(self, report: Report, base: str) -> Report:
        new = self.new_among(report.findings, base)
        return report._replace(findings=tuple(new), baselined=len(report.findings) - len(new))


def _key(finding: Finding, base: str) -> _Key:
    return paths.resolve(base, finding.path), finding.rule, finding.fingerprint
