"""Reads a list of tools such as `Read, Bash(git add:*)`."""

import re

_TOOL = re.compile(r"[^\s,()]++(?:\((?>[^()]++|\([^()]*+\))*+\))?")


def split_tools(text: str) -> list[str]:
    return _TOOL.findall(text)


def tools_fault(text: str) -> str | None:
    """Describes unbalanced parentheses, if there are any."""
    depth = 0
    for bracket in re.findall(r"(?<!\\)[()]", text):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            return "closes a bracket that was never opened"
    return "leaves a bracket open" if depth else None
