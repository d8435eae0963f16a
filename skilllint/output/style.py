"""What the formats for people share."""

import textwrap
from typing import NamedTuple

from skilllint.base.wording import escape_ci_commands, inert
from skilllint.findings import VERDICTS, Finding, Outcomes

WIDTH = 80
_CODES = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "gutter": "1;34",
    "bold": "1",
    "dim": "2",
    "loads": "32",
    "altered": "33",
    "unknown": "2",
    "refused": "1;31",
    "dropped": "1;31",
}
_PHRASES = {"dropped": "silently dropped by", "refused": "refused by", "altered": "altered by", "unknown": "unknown on"}


class Style(NamedTuple):
    colour: bool = False

    def __call__(self, role: str, text: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour and text else text


def place(finding: Finding) -> str:
    path = inert(finding.path)
    return f"{path}:{finding.start.line}:{finding.start.column}" if finding.start else path


def consequences(outcomes: Outcomes, *, with_unknown: bool = False) -> list[str]:
    """Lines such as "refused by codex, mcp-use"."""
    order = sorted(VERDICTS, key=lambda verdict: verdict != "refused")
    groups = ((verdict, [host for host, each in outcomes if each == verdict]) for verdict in order)
    return [
        f"{_PHRASES[verdict]} {', '.join(map(inert, hosts))}"
        for verdict, hosts in groups
        if hosts and (with_unknown or verdict != "unknown")
    ]


def wrapped(text: str, first: str = "", later: str = "") -> str:
    filled = textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False, break_long_words=False
    )
    return escape_ci_commands(filled)  # wrapping can move "::" to the start of a line


def full_message(finding: Finding) -> str:
    """All that a finding says, for a place that shows one piece of text."""
    advice = [f"help: {inert(finding.help)}"] if finding.help else []
    return "\n".join([inert(finding.message), *consequences(finding.outcomes), *advice])
