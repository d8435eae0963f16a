"""Reads a list of tools such as `Read, Bash(git add:*)`."""

import re

_TOOL = re.compile(r"[^\s,()]++(?:\((?>[^()]++|\([^()]*+\))*+\))?")


def split_tools(text: str) -> list[str]:
    return _TOOL.findall(text)


def tools_fault(text: str) -> str | None:
    depth = 0
    for bracket in re.findall(r"(?<!\\)[()]", text):
        if (depth := depth + (1 if bracket == "(" else -1)) < 0:
            return "closes a bracket that was never opened"
    return "leaves a bracket open" if depth else None
