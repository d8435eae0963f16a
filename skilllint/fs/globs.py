"""Matches paths against patterns in the syntax of `.gitignore`, without exponential backtracking.

Each path segment is matched on its own by `fnmatch`, whose regular expressions never go back over an earlier star.
"""

import fnmatch
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from skilllint.base import paths

_ANY_DEPTH = "**"
_ESCAPE_OR_CLASS = re.compile(r"\\(?P<escaped>.)|\[(?P<negation>[!^]?)(?P<members>\]?[^\]]*)\]")


class _Pattern(NamedTuple):
    segments: tuple[str, ...]  # in the syntax of fnmatch
    is_negated: bool
    is_for_folders: bool

    def matches(self, names: Sequence[str]) -> bool:
        matched_counts = {0}  # each number of leading names that the segments so far can match
        for segment in self.segments:
            if segment == _ANY_DEPTH:
                matched_counts = set(range(min(matched_counts), len(names) + 1))
            else:
                matched_counts = {
                    count + 1
                    for count in matched_counts
                    if count < len(names) and fnmatch.fnmatchcase(names[count], segment)
                }
            if not matched_counts:
                return False
        return len(names) in matched_counts


class PatternList:
    def __init__(self, lines: Sequence[str]) -> None:
        self._patterns = [pattern for line in lines if (pattern := _parse(line))]
        # Most names match no pattern, and one regular expression finds that out quickly.
        self._any_name = re.compile("|".join(fnmatch.translate(pattern.segments[-1]) for pattern in self._patterns))

    def decide(self, path: str, *, is_folder: bool) -> bool | None:
        """A pattern that matches `path` decides, or else the one that matches its nearest parent directory."""
        if pattern := self._last_match(path, is_folder=is_folder):
            return not pattern.is_negated
        for folder in paths.ancestors(path):
            if pattern := self._last_match(folder, is_folder=True):
                # To include a directory again says nothing about the files in it.
                return None if pattern.is_negated else True
        return None

    def _last_match(self, path: str, *, is_folder: bool) -> _Pattern | None:
        if not self._any_name.match(paths.name(path)):
            return None
        names = path.split("/")
        for pattern in reversed(self._patterns):
            if (is_folder or not pattern.is_for_folders) and pattern.matches(names):
                return pattern
        return None


@lru_cache(maxsize=1024)
def compile_patterns(lines: tuple[str, ...]) -> PatternList:
    return PatternList(lines)


def _parse(line: str) -> _Pattern | None:
    text = line.rstrip(" ")
    if text.endswith("\\") and text != line:
        text += " "  # an escaped space at the end is kept
    if text.startswith("#"):
        return None
    is_negated = text.startswith("!")
    text = text.removeprefix("!")
    is_for_folders = text.endswith("/")
    text = text.removesuffix("/")
    if not text:
        return None
    segments = [_ESCAPE_OR_CLASS.sub(_for_fnmatch, segment) for segment in text.removeprefix("/").split("/")]
    if "/" not in text:
        segments.insert(0, _ANY_DEPTH)
    if segments[-1] == _ANY_DEPTH:
        segments.append("*")  # "a/**" matches what is in the directory, but not the directory
    return _Pattern(tuple(segments), is_negated, is_for_folders)


def _for_fnmatch(match: re.Match[str]) -> str:
    """fnmatch has no backslash escapes, and negates a class only with `!`."""
    if character := match["escaped"]:
        return f"[{character}]" if character in "*?[" else character
    if match["negation"]:
        return f"[!{match['members']}]"
    return match[0]
