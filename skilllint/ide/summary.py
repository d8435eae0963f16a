"""A whole folder's report, and what it says of a file that has been edited since."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.engine.assembly import Assembly
from skilllint.engine.content import SkillResult
from skilllint.engine.project import Project
from skilllint.engine.surroundings import Outline
from skilllint.findings import Finding, Report, SkillSummary, in_order
from skilllint.fs.recording import paths_in
from skilllint.project.tree import SkillDirectory, Tree

Checked = dict[str, tuple[SkillDirectory, SkillResult]]  # by the skill's absolute path


class Summary(NamedTuple):
    report: Report = Report((), ())
    checked: Mapping[str, tuple[SkillDirectory, SkillResult]] = {}
    findings: Mapping[str, Sequence[Finding]] = {}  # by absolute path
    skills: Mapping[str, SkillSummary] = {}  # by reported path
    read: frozenset[str] = frozenset()  # the files that it opened or sought itself


def sum_up(project: Project, tree: Tree, checked: Checked) -> Summary:
    """Its cost grows with the workspace, so it runs in a thread, and only when `differs_to_others` says so."""
    report = project.without_known(Assembly(tree, project.settings).report([result for _, result in checked.values()]))
    findings: dict[str, list[Finding]] = {}
    for finding in report.findings:
        findings.setdefault(paths.resolve(project.base, finding.path), []).append(finding)
    skills = {skill.path: skill for skill in report.skills}
    return Summary(report, checked, findings, skills, frozenset(paths_in(tree.source.reads)))


def differs_to_others(old: SkillResult, new: SkillResult) -> bool:
    """Most keystrokes change only where a skill's findings stand, and its size."""

    def outline(result: SkillResult) -> object:
        return Outline.of(result.head, result.reasons, result.awaits_deliveries), [
            (f.path, _identity(f)) for f in result.findings
        ]

    return outline(old) != outline(new)


def brought_up_to_date(summed: Sequence[Finding], old: Iterable[Finding], new: Iterable[Finding]) -> list[Finding]:
    """One file's findings until the next summary. `old` and `new` are what its skill's checks said and now say.

    What the summary dropped or softened stays so. What it added has no fix meanwhile, as its place may be wrong.
    """
    known, shown = set(map(_identity, old)), {_identity(each): each for each in summed}
    found = {_place(each): each._replace(fix=None) for each in summed if _identity(each) not in known}
    for each in new:
        before = shown.get(_identity(each))
        if before and before.severity != each.severity:
            found[_place(each)] = before._replace(start=each.start, end=each.end, related=each.related)
        elif before or _identity(each) not in known:
            found[_place(each)] = each
    return list(in_order(found.values()))


def _identity(finding: Finding) -> tuple[str, str]:
    return finding.rule, finding.fingerprint


def _place(finding: Finding) -> object:
    return finding.rule, finding.start, finding.message
