"""The closing lines of `check`."""

from collections import Counter

from skilllint.base.wording import inert, plural
from skilllint.checks import RULES
from skilllint.findings import REJECTIONS, Finding, Report
from skilllint.output.reach import fate_on, own_hosts
from skilllint.output.style import Style

_MOST_FOLDERS_NAMED = 3
_CHOICES = ("unlisted-skill", "unlisted-plugin")


def summary(report: Report, style: Style, *, verbose: bool) -> list[str]:
    kinds = (("error", "error"), ("warning", "warning"), ("info", "hint"))[: 3 if verbose else 2]
    counts = Counter[str](finding.severity for finding in report.findings)
    found = ", ".join(style(severity, plural(counts[severity], noun)) for severity, noun in kinds if counts[severity])
    line = f"Checked {plural(len(report.skills), 'skill')}: {found or style('loads', 'no problems')}"
    lines = [line + (f" ({report.baselined:,} more in the baseline)." if report.baselined else ".")]
    fixes = Counter(f.fix.safe for f in report.findings if f.fix and (verbose or f.severity != "info"))
    if fixes[True]:
        more = f", {fixes[False]:,} more with --unsafe-fixes" if fixes[False] else ""
        lines.append(f"{fixes[True]:,} can be fixed with --fix{more}.")
    elif fixes[False]:
        lines.append(f"{fixes[False]:,} can be fixed with --fix --unsafe-fixes.")
    return [*lines, *left_out_note(report), *_portability(report)]


def left_out_note(report: Report) -> list[str]:
    if not report.left_out:
        return []
    folders = ", ".join(report.left_out[:_MOST_FOLDERS_NAMED])
    if len(report.left_out) > _MOST_FOLDERS_NAMED:
        folders += f" and {len(report.left_out) - _MOST_FOLDERS_NAMED:,} more"
    return [inert(f"Skipped as test data or templates: {folders}. To check one, give its path.")]


def shown_findings(report: Report, *, verbose: bool) -> list[Finding]:
    return [
        each for each in report.findings if verbose or each.severity != "info" or RULES[each.rule].scope == "change"
    ]


def _portability(report: Report) -> list[str]:
    """Losses on the repository's own hosts that no error has told of, and that nobody chose."""
    own, losses = own_hosts(report), Counter[str]()
    told = {(each.skill, each.rule) for each in report.findings if each.severity == "error"}
    for skill in (each for each in report.skills if each.reasons):
        fates = ((host, fate_on(host, skill.reasons)) for host in own.intersection(skill.verdicts()))
        for host, (verdict, rules) in fates:
            is_known = any((skill.path, rule) in told or (None, rule) in told or rule in _CHOICES for rule in rules)
            losses[host] += verdict in REJECTIONS and not is_known
    counts = ", ".join(
        f"{inert(host)} {count:,}" for host, count in sorted((+losses).items(), key=lambda p: (-p[1], p[0]))
    )
    return [f"Not every host would load these skills: {counts}. See skilllint compat."] if counts else []
