"""Applies fixes in memory, pass after pass, until none is left."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_TEXT_BYTES
from skilllint.findings import Finding, Fix, Report
from skilllint.fix.confirm import confirmed
from skilllint.fix.known_keys import known_keys_change
from skilllint.fix.splice import Change, compatible, splice
from skilllint.project.tree import Tree
from skilllint.runner import Project

_MAX_PASSES = 200


class Fixed(NamedTuple):
    change: Change
    fixes: int


def plan_fixes(project: Project, tree: Tree, report: Report, *, unsafe: bool, hints: bool = False) -> list[Fixed]:
    """The files are read and checked again here, so no edit is based on outdated bytes."""

    def fixable(findings: Iterable[Finding]) -> list[Finding]:
        shown = (finding for finding in findings if hints or finding.severity != "info")
        return [finding for finding in shown if finding.fix and (unsafe or finding.fix.safe)]

    def path_of(finding: Finding) -> str:
        return paths.resolve(tree.base, finding.path)

    pending = fixable(report.findings)
    keys = sorted({each.fix.adds_known_key for each in pending if each.fix and each.fix.adds_known_key})
    original = {}
    for path in sorted(set(map(path_of, pending))):
        with suppress(OSError):
            original[path] = tree.source.read(path, MAX_TEXT_BYTES + 1)

    contents, counts = dict(original), Counter[str]()
    for _ in range(_MAX_PASSES):
        if not pending:
            break
        # A finding in a manifest belongs to no skill, and may be about any of them.
        skills = {finding.skill for finding in pending}
        affected = tree if None in skills else tree.only(skills)
        pending = fixable(project.lint(affected.with_contents(contents)).findings)
        offered: dict[str, list[Fix]] = {}
        for finding in pending:
            if finding.fix and path_of(finding) in contents:
                offered.setdefault(path_of(finding), []).append(finding.fix)
        chosen = {path: fixes for path in offered if (fixes := _choose(path, contents[path], offered[path]))}
        for path, fixes in chosen.items():
            text = contents[path].decode(fixes[0].recodes or "utf-8")
            contents[path] = splice(text, (edit for fix in fixes for edit in fix.edits)).encode()
            counts[path] += len(fixes)
        pending = [finding for finding in pending if path_of(finding) in chosen]

    changed = (path for path in original if contents[path] != original[path])
    planned = [Fixed(Change(path, original[path], contents[path]), counts[path]) for path in changed]
    if keys and (config := known_keys_change(project, tree.source, keys)):
        planned.append(Fixed(config, len(keys)))
    return planned


def _choose(path: str, data: bytes, offered: list[Fix]) -> list[Fix]:
    """The fixes for one pass. Safe ones go first, because the others need valid YAML."""
    if encoding_fixes := [fix for fix in offered if fix.recodes]:
        return encoding_fixes
    safe = [fix for fix in offered if fix.edits and fix.safe]
    while batch := compatible(safe):
        accepted = confirmed(data.decode(), batch) if paths.suffix(path) == ".md" else batch
        if accepted:
            return accepted
        safe = [fix for fix in safe if fix not in batch]
    return compatible(fix for fix in offered if fix.edits and not fix.safe)
