"""Workflow commands, which GitHub shows as annotations."""

from skilllint.base.model import Finding
from skilllint.base.wording import inert
from skilllint.report.style import full_message

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}


def annotation(finding: Finding) -> str:
    properties: dict[str, object] = {"title": f"skilllint ({finding.rule})", "file": inert(finding.path)}
    if finding.start and finding.end:
        properties |= {"line": finding.start.line, "endLine": finding.end.line}
        if finding.start.line == finding.end.line:
            properties |= {"col": finding.start.column, "endColumn": finding.end.column}
    listed = ",".join(f"{key}={_escape(str(value), ':,')}" for key, value in properties.items())
    return f"::{_COMMANDS[finding.severity]} {listed}::{_escape(full_message(finding))}"


def _escape(text: str, also: str = "") -> str:
    for character in f"%\r\n{also}":
        text = text.replace(character, f"%{ord(character):02X}")
    return text
