"""Colours, wrapping and wording that the text formats share."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from skilllint.base.wording import escape_ci_commands, printable
from skilllint.checks import RULES
from skilllint.findings import REJECTIONS, Finding, Outcomes

WIDTH = 80
_MOST_OTHER_HOSTS = 2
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
_PHRASES = {"refused": "refused by", "dropped": "silently dropped by", "unknown": "unknown in", "altered": "altered by"}


class Style(NamedTuple):
    colour: bool = False

    def __call__(self, role: str, text: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour and text else text


def place(finding: Finding) -> str:
    path = printable(finding.path)
    return f"{path}:{finding.start.line}:{finding.start.column}" if finding.start else path


class HostFocus(NamedTuple):
    """Which hosts a finding names. Most of the others are only counted."""

    main: Sequence[str]  # the repository's own hosts, and the major agents
    default_targets: Sequence[str] = ()
    is_verbose: bool = False


def consequences(outcomes: Outcomes, *, with_unknown: bool = False) -> list[str]:
    """Lines such as "refused by codex, mcp-use"."""
    lines = []
    for verdict, phrase in _PHRASES.items():
        hosts = [printable(host) for host, each in outcomes if each == verdict]
        if hosts and (with_unknown or verdict != "unknown"):
            lines.append(f"{phrase} {', '.join(hosts)}")
    return lines


def host_notes(finding: Finding, focus: HostFocus | None) -> list[str]:
    """What the main hosts do comes first. Without `focus`, every affected host is named."""
    if focus is None:
        return consequences(finding.outcomes)
    verdicts = dict(finding.outcomes)
    lines = consequences(tuple((host, verdicts[host]) for host in focus.main if host in verdicts))
    # A manifest or a location concerns only the hosts that use it, so nothing is known about the others.
    is_about_content = finding.skill is not None and not RULES[finding.rule].is_about_deliveries
    if is_about_content and any(verdict in REJECTIONS for verdict in verdicts.values()):
        accepting = [printable(host) for host in focus.main if host not in verdicts]
        if accepting:
            lines.append(f"accepted by {', '.join(accepting)}")

    for verdict in ("refused", "dropped", "altered"):
        others = [printable(host) for host, each in finding.outcomes if each == verdict and host not in focus.main]
        if not others:
            continue
        others.sort(key=lambda host: host not in focus.default_targets)
        if not focus.is_verbose and len(others) > _MOST_OTHER_HOSTS + 1:
            others[_MOST_OTHER_HOSTS:] = [f"{len(others) - _MOST_OTHER_HOSTS} more (see --verbose)"]
        lines.append(f"{_PHRASES[verdict]} {', '.join(others)}")
    return lines


def wrapped(text: str, first: str = "", later: str = "") -> str:
    filled = textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False, break_long_words=False
    )
    return escape_ci_commands(filled)  # wrapping can move "::" to the start of a line


def full_message(finding: Finding, focus: HostFocus | None = None) -> str:
    """The message, the hosts and the help as one text, for an editor or an annotation."""
    advice = [f"help: {printable(finding.help)}"] if finding.help else []
    return "\n".join([printable(finding.message), *host_notes(finding, focus), *advice])
