"""For GitHub Actions: workflow commands, which it shows as annotations, and a job's summary."""

from collections.abc import Iterator

from skilllint.base.wording import printable
from skilllint.findings import SEVERITIES, Finding, Report
from skilllint.output.markdown import code, table
from skilllint.output.mirrors import once_for_mirrors
from skilllint.output.style import Style, full_message, place
from skilllint.output.summary import shown_findings, summary

_MOST_ROWS = 200
_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}


def annotation(finding: Finding) -> str:
    properties: dict[str, object] = {"title": f"skilllint ({finding.rule})", "file": printable(finding.path)}
    if finding.start and finding.end:
        properties |= {"line": finding.start.line, "endLine": finding.end.line}
        if finding.start.line == finding.end.line:
            properties |= {"col": finding.start.column, "endColumn": finding.end.column}
    listed = ",".join(f"{key}={_escape(str(value), ':,')}" for key, value in properties.items())
    # The log shows the message without its place.
    return f"::{_COMMANDS[finding.severity]} {listed}::{_escape(f'{place(finding)}: {full_message(finding)}')}"


def job_summary(report: Report, *, verbose: bool) -> Iterator[str]:
    report = once_for_mirrors(report)
    findings = sorted(shown_findings(report, verbose=verbose), key=lambda each: SEVERITIES.index(each.severity))
    yield f"### skilllint\n\n{summary(report, Style(), verbose=verbose)[0]}\n"
    rows = ([f.severity, code(f.rule), code(place(f)), code(f.message)] for f in findings[:_MOST_ROWS])
    yield from table(["Severity", "Rule", "Place", "Finding"], rows) if findings else ()
    yield f"\nThe log has {len(findings) - _MOST_ROWS:,} more.\n" if len(findings) > _MOST_ROWS else ""


def _escape(text: str, also: str = "") -> str:
    for character in f"%\r\n{also}":
        text = text.replace(character, f"%{ord(character):02X}")
    return text
