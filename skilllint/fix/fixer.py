"""Works out, in memory, what files become once their fixes have settled."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_TEXT_BYTES
from skilllint.engine.project import Project
from skilllint.findings import Finding, Fix, Report
from skilllint.fix.confirm import confirmed
from skilllint.fix.known_keys import known_keys_change
from skilllint.fix.splice import Change, compatible, splice
from skilllint.project.tree import Tree

_MOST_PASSES = 200


class Fixed(NamedTuple):
    change: Change
    fixes: int


def plan_fixes(project: Project, tree: Tree, report: Report, *, unsafe: bool, hints: bool = False) -> list[Fixed]:
    """The files are checked again as they are read here, so no edit rests on older bytes."""

    def fixable(findings: Iterable[Finding]) -> list[Finding]:
        return [f for f in findings if f.fix and (unsafe or f.fix.safe) and (hints or f.severity != "info")]

    pending = fixable(report.findings)
    keys = sorted({each.fix.adds_known_key for each in pending if each.fix and each.fix.adds_known_key})
    config = known_keys_change(project, tree.source, keys) if keys else None
    before = {}
    for path in sorted({paths.resolve(tree.base, finding.path) for finding in pending}):
        with suppress(OSError):
            before[path] = tree.source.read(path, MAX_TEXT_BYTES + 1)
    after, counts = dict(before), dict.fromkeys(before, 0)
    for _ in range(_MOST_PASSES):
        if not pending:
            break
        # A finding in a manifest belongs to no skill, and may be about any.
        skills = {each.skill for each in pending}
        pending = fixable(project.lint((tree if None in skills else tree.only(skills)).with_contents(after)).findings)
        offered: dict[str, list[Fix]] = {}
        for finding in pending:
            if finding.fix and (path := paths.resolve(tree.base, finding.path)) in after:
                offered.setdefault(path, []).append(finding.fix)
        chosen = {path: fixes for path in offered if (fixes := _choose(path, after[path], offered[path]))}
        for path, fixes in chosen.items():
            text = after[path].decode(fixes[0].recodes or "utf-8")
            after[path] = splice(text, (edit for fix in fixes for edit in fix.edits)).encode()
            counts[path] += len(fixes)
        pending = [finding for finding in pending if paths.resolve(tree.base, finding.path) in chosen]
    changed = (path for path in before if after[path] != before[path])
    in_config = [Fixed(config, len(keys))] if config else []
    return [*(Fixed(Change(path, before[path], after[path]), counts[path]) for path in changed), *in_config]


def _choose(path: str, data: bytes, offered: list[Fix]) -> list[Fix]:
    """Safe fixes go first: once the YAML is sound, the others can see what they are changing."""
    if recoding := [fix for fix in offered if fix.recodes]:
        return recoding
    text, offered = data.decode(), [fix for fix in offered if fix.edits]
    safe = [fix for fix in offered if fix.safe]
    while batch := compatible(safe):
        if accepted := confirmed(text, batch) if paths.is_skill_file(path) else batch:
            return accepted
        safe = [fix for fix in safe if fix not in batch]
    return compatible(fix for fix in offered if not fix.safe)
