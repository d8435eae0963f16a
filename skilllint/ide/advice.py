"""Rewords advice for people who have an editor but not the command line."""

import re

from skilllint.findings import Finding

_EDITOR_COMMANDS = {"rename": "Rename Symbol", "extract": "Refactor", "explain": "Explain a Rule"}
# Placeholders such as OLD NEW go too. The editor has no pages about hosts, so `explain HOST` stays.
_COMMAND = re.compile(rf"`?skilllint ({'|'.join(_EDITOR_COMMANDS)})\b(?! HOST)(?: [A-Z]{{2,}}\b)*`?")


def for_editor(advice: str) -> str:
    return _COMMAND.sub(lambda match: f'"{_EDITOR_COMMANDS[match[1]]}"', advice)


def with_editor_help(finding: Finding) -> Finding:
    return finding._replace(help=for_editor(finding.help)) if finding.help else finding
