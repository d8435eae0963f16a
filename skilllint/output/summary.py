"""The closing lines of `check`."""

from collections import Counter

from skilllint.base.wording import plural, printable, series
from skilllint.findings import REJECTIONS, Finding, Report
from skilllint.output.reach import own_hosts
from skilllint.output.style import Style
from skilllint.resolve.routes import verdict_of

_MOST_FOLDERS_NAMED = 3
# Authors leave skills and plugins out of a manifest on purpose.
_DELIBERATE = frozenset({"unlisted-skill", "unlisted-plugin"})
_ALWAYS_SHOWN = ("removed-skill", "renamed-skill")
_NOUNS = {"error": "error", "warning": "warning", "info": "hint"}


def summary(report: Report, style: Style, *, verbose: bool) -> list[str]:
    findings = [finding for finding in report.findings if verbose or finding.severity != "info"]
    counts = Counter[str](finding.severity for finding in findings)
    found = ", ".join(
        style(severity, plural(counts[severity], noun)) for severity, noun in _NOUNS.items() if counts[severity]
    )
    line = f"Checked {plural(len(report.skills), 'skill')}: {found or style('loads', 'no problems')}"
    if report.baselined:
        line += f" ({report.baselined:,} more in the baseline)"
    return [f"{line}.", *_fixable_note(findings), *left_out_note(report), *_not_loaded_note(report)]


def shown_findings(report: Report, *, verbose: bool) -> list[Finding]:
    """Hints need `verbose`, except those about a removed or renamed skill."""
    return [each for each in report.findings if verbose or each.severity != "info" or each.rule in _ALWAYS_SHOWN]


def _fixable_note(findings: list[Finding]) -> list[str]:
    safe = sum(1 for each in findings if each.fix and each.fix.safe)
    unsafe = sum(1 for each in findings if each.fix and not each.fix.safe)
    if safe and unsafe:
        return [f"{safe:,} can be fixed with --fix, {unsafe:,} more with --unsafe-fixes."]
    if safe:
        return [f"{safe:,} can be fixed with --fix."]
    if unsafe:
        return [f"{unsafe:,} can be fixed with --fix --unsafe-fixes."]
    return []


def left_out_note(report: Report) -> list[str]:
    if not report.left_out:
        return []
    folders = ", ".join(report.left_out[:_MOST_FOLDERS_NAMED])
    if len(report.left_out) > _MOST_FOLDERS_NAMED:
        folders += f" and {len(report.left_out) - _MOST_FOLDERS_NAMED:,} more"
    return [printable(f"Skipped as test data, templates or archives: {folders}. To check one, give its path.")]


def _not_loaded_note(report: Report) -> list[str]:
    """Counts the skills that the repository's own hosts do not load, for a reason that no error has reported."""
    own = own_hosts(report)
    reported = {(each.skill, each.rule) for each in report.findings if each.severity == "error"}
    lost = Counter[str]()
    for skill in report.skills:
        for host, verdict in skill.verdicts().items():
            if host not in own or verdict not in REJECTIONS:
                continue
            rules = verdict_of(host, skill.reasons).rules
            is_reported = any((skill.path, rule) in reported or (None, rule) in reported for rule in rules)
            if not is_reported and _DELIBERATE.isdisjoint(rules):
                lost[host] += 1
    if not lost:
        return []
    ordered = sorted(lost, key=lambda host: (-lost[host], host))
    counts = series([f"{plural(lost[host], 'skill')} in {host}" for host in ordered], "and")
    return [printable(f"Would not load: {counts}. See why with skilllint compat.")]
