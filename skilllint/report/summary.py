"""The closing lines of `check`."""

from collections import Counter

from skilllint.base.model import REJECTIONS, Report
from skilllint.base.wording import inert, plural
from skilllint.report.style import Style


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
    return [*lines, *_portability(report)]


def _portability(report: Report) -> list[str]:
    losses = Counter(
        host for skill in report.skills for host, verdict in skill.verdicts().items() if verdict in REJECTIONS
    )
    if not losses:
        return []
    counts = ", ".join(
        f"{inert(host)} {count:,}" for host, count in sorted(losses.items(), key=lambda p: (-p[1], p[0]))
    )
    return [f"Not every host would load these skills: {counts}. See skilllint compat."]
