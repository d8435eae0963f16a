"""Works out, in memory, what files become once their fixes have settled."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_TEXT_BYTES
from skilllint.base.model import Finding, Fix, Report
from skilllint.edits.confirm import confirmed
from skilllint.edits.splice import Change, compatible, splice
from skilllint.engine.project import Project
from skilllint.engine.skill import check_skill
from skilllint.tree.folder import SkillFolder, Tree

_MOST_PASSES = 200


class Fixed(NamedTuple):
    folder: SkillFolder
    change: Change
    fixes: int


def plan_fixes(project: Project, tree: Tree, report: Report, *, unsafe: bool, hints: bool = False) -> list[Fixed]:
    fixable: dict[str | None, set[str]] = {}
    for finding in _fixable(report.findings, unsafe=unsafe, hints=hints):
        fixable.setdefault(finding.skill, set()).add(finding.path)
    planned = []
    for folder in tree.skills:
        for path in sorted(fixable.get(folder.shown, ())):
            with suppress(OSError):
                planned += fix_file(project, folder, paths.resolve(tree.base, path), unsafe=unsafe, hints=hints)
    return planned


def fix_file(project: Project, folder: SkillFolder, path: str, *, unsafe: bool, hints: bool = False) -> list[Fixed]:
    """At most one result. The file is checked again as it is read here, so no edit rests on older bytes."""
    inside, shown = paths.relative(path, folder.path), paths.relative(path, folder.base)
    before = after = folder.source.read(path, MAX_TEXT_BYTES + 1)
    applied = 0
    for _ in range(_MOST_PASSES):
        findings: Iterable[Finding] = check_skill(folder.with_contents({inside: after}), project.settings).findings
        if project.baseline:
            findings = project.baseline.new_among(findings, folder.base)
        offered = [f.fix for f in _fixable(findings, unsafe=unsafe, hints=hints) if f.fix and f.path == shown]
        if not offered:
            break
        text = after.decode()
        if not (fixes := _choose(text, offered, is_main=inside == folder.main)):
            break
        after = splice(text, (edit for fix in fixes for edit in fix.edits)).encode()
        applied += len(fixes)
    return [Fixed(folder, Change(path, before, after), applied)] if after != before else []


def _choose(text: str, offered: list[Fix], *, is_main: bool) -> list[Fix]:
    """Safe fixes go first: once the YAML is sound, the others can see what they are changing."""
    safe = [fix for fix in offered if fix.safe]
    while batch := compatible(safe):
        if accepted := confirmed(text, batch) if is_main else batch:
            return accepted
        safe = [fix for fix in safe if fix not in batch]
    return compatible(fix for fix in offered if not fix.safe)


def _fixable(findings: Iterable[Finding], *, unsafe: bool, hints: bool) -> list[Finding]:
    return [f for f in findings if f.fix and (unsafe or f.fix.safe) and (hints or f.severity != "info")]
