"""Rewords advice for people who have an editor but not the command line."""

import re

from skilllint.findings import Finding

_EDITOR_COMMANDS = {"rename": "Rename Symbol", "extract": "Refactor", "explain": "Explain a Rule"}
# Placeholders such as OLD NEW go too.
_COMMAND = re.compile(rf"`?skilllint ({'|'.join(_EDITOR_COMMANDS)})\b(?: [A-Z]{{2,}}\b)*`?")
# The editor has no such commands, and the advice before them is complete without them.
_COMMAND_LINE_ONLY = re.compile(r"(?:;|, as) skilllint (?:build|explain HOST)\b.*")


def for_editor(advice: str) -> str:
    advice = _COMMAND_LINE_ONLY.sub("", advice)
    return _COMMAND.sub(lambda match: f'"{_EDITOR_COMMANDS[match[1]]}"', advice)


def with_editor_help(finding: Finding) -> Finding:
    return finding._replace(help=for_editor(finding.help)) if finding.help else finding
