"""Reports a finding once for all copies of a skill and symlinks to it."""

from skilllint.base import paths
from skilllint.base.wording import plural
from skilllint.checks.files.file_names import symlink
from skilllint.findings import Finding, Related, Report, in_order

_MOST_LISTED = 10


def once_for_mirrors(report: Report) -> Report:
    """Fixes, baselines and editors need each file's own findings, so this is only for text output."""
    skills = {skill.path: skill for skill in report.skills}
    groups: dict[object, list[Finding]] = {}
    for finding in report.findings:
        skill, key = skills.get(finding.skill or ""), object()
        if skill and finding.rule == symlink.name and finding.traits == ("main",):
            key = skill.catalog, finding.severity
        elif skill and skill.name and not (finding.related and finding.related[0].path != finding.path):
            inside = paths.below(finding.path, skill.path)
            key = skill.checksum, paths.name(skill.path), inside, finding.severity, finding.message, finding.start
        groups.setdefault(key, []).append(finding)
    if len(groups) == len(report.findings):
        return report
    return report._replace(findings=in_order(map(_joined, groups.values())))


def _joined(group: list[Finding]) -> Finding:
    """Reports at the copy that is least likely to be generated: one outside the hosts' dot folders."""
    first, *others = sorted(group, key=lambda each: "/." in f"/{each.path}".replace("/../", "/"))
    related = [Related(each.path, "the same here", each.start, each.end) for each in others[:_MOST_LISTED]]
    more = f" (and in {plural(len(others), 'other place')})" if others else ""
    return first._replace(message=first.message + more, related=(*first.related, *related))
