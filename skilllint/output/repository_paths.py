"""GitHub resolves the paths of annotations and SARIF results from the repository root."""

from skilllint.base import paths
from skilllint.findings import Finding, Report


def from_repository_root(report: Report, base: str, repository: str) -> Report:
    """Rewrites the paths of skills and findings, which start at `base`."""

    def rebased(path: str) -> str:
        if "://" in path:  # `verify` reports URIs
            return path
        return paths.relative(paths.resolve(base, path), repository)

    def rebased_finding(finding: Finding) -> Finding:
        related = tuple(each._replace(path=rebased(each.path)) for each in finding.related)
        skill = finding.skill and rebased(finding.skill)
        return finding._replace(path=rebased(finding.path), skill=skill, related=related)

    return report._replace(
        skills=tuple(skill._replace(path=rebased(skill.path)) for skill in report.skills),
        findings=tuple(map(rebased_finding, report.findings)),
    )
