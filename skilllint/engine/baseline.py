"""A stored list of known findings, so that only new ones are reported."""

import json
from collections import Counter
from collections.abc import Callable, Iterable

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.model import INTERNAL_ERROR, Finding, Report
from skilllint.engine.findings import fingerprint

FORMAT_VERSION = 1
_Key = tuple[str, str, str]  # absolute path, rule, fingerprint


class Baseline:
    """Holds no line numbers and no text. In the file, paths start at its own folder."""

    def __init__(self, known: Counter[_Key]) -> None:
        self._known = known

    @classmethod
    def of(cls, findings: Iterable[Finding], base: str) -> "Baseline":
        return cls(Counter(_key(finding, base) for finding in findings if finding.rule != INTERNAL_ERROR))

    @classmethod
    def read(cls, path: str) -> "Baseline":
        shown = paths.relative(path, paths.absolute("."))
        known: Counter[_Key] = Counter()
        try:
            with open(path, "rb") as file:
                stored = json.load(file)
            if stored["version"] > FORMAT_VERSION:
                raise UsageError(f"the baseline {shown} has format {stored['version']}. Upgrade skilllint to read it.")
            for each in stored["findings"]:
                place = paths.resolve(paths.parent(path), each["path"])
                # The first release left the fingerprint of a finding about a catalog empty.
                known[place, each["rule"], each["fingerprint"] or fingerprint("")] += each["count"]
        except OSError as error:
            raise UsageError(
                f"cannot read the baseline {shown}: {error.strerror}. --write-baseline makes one."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise UsageError(f"{shown} is not a baseline, or is damaged. --write-baseline makes one.") from None
        return cls(known)

    def serialised(self, path: str) -> bytes:
        """One finding a line, so that diffs and merges stay small."""
        entries = (
            {"path": paths.relative(place, paths.parent(path)), "rule": rule, "fingerprint": mark, "count": count}
            for (place, rule, mark), count in sorted(self._known.items())
        )
        lines = ",".join(f"\n    {json.dumps(entry)}" for entry in entries)
        return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{lines}\n  ]\n}}\n'.encode()

    def moved(self, to: Callable[[str], str]) -> "Baseline":
        return Baseline(Counter({(to(key[0]), *key[1:]): n for key, n in self._known.items()}))

    def new_among(self, findings: Iterable[Finding], base: str) -> list[Finding]:
        used: Counter[_Key] = Counter()
        new = []
        for finding in findings:
            used[key := _key(finding, base)] += 1
            if used[key] > self._known[key]:
                new.append(finding)
        return new

    def subtract_from(self, report: Report, base: str) -> Report:
        new = self.new_among(report.findings, base)
        return report._replace(findings=tuple(new), baselined=len(report.findings) - len(new))


def _key(finding: Finding, base: str) -> _Key:
    return paths.resolve(base, finding.path), finding.rule, finding.fingerprint
