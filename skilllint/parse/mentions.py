"""Finds paths that are written outside links: in code spans, fences and prose."""

import re
from collections.abc import Iterator

from skilllint.findings import Span

# Placeholders that authors use for the skill's own directory.
FOLDER_PREFIX = re.compile(
    r"(?:\$?\{\{?\s?|[<\[$])"
    r"(?>(?:claude|codex|this|path[-_]?to)[-_]?)*+(?:skill(?:[-_]?base)?(?:[-_ ]?(?:dir|directory|root|path|folder))?"
    r"|base[-_]?dir)\s?(?:\}\}?|[>\]])?/|SKILL_(?:DIR|ROOT|PATH)/",
    re.IGNORECASE,
)
PLUGIN_PREFIX = re.compile(r"\$\{?(?:CLAUDE_|CODEX_|CURSOR_)?PLUGIN_ROOT\}?/")
HOME_PREFIX = re.compile(
    r"^(?:~|\$\{?(?:HOME|USERPROFILE|CLAUDE_PROJECT_DIR|CODEX_HOME)\}?|%USERPROFILE%|USERPROFILE)/", re.IGNORECASE
)
_PATH_CHARACTER = r"[^\s`'\"()|,;:=!?\\#、。,:;()「」]"
_FROM_SLASH = re.compile(rf"/{_PATH_CHARACTER}*+")
_UP_TO_SLASH = re.compile(rf"{_PATH_CHARACTER}*+")
_LONGEST_FIRST_SEGMENT = 100
_BARE_NAME = re.compile(r"(?<=`)[\w-][\w.-]*\.\w+(?=`)")


def find_mentions(text: str, start: int, stop: int) -> Iterator[Span]:
    """Each word that contains a slash, without the punctuation around it. URLs are skipped."""
    for match in _FROM_SLASH.finditer(text, start, stop):
        slash, end = match.span()
        if end - slash < 2 or text[slash + 1] == "/":
            continue
        # Finding the slash and reading backwards is several times faster than trying each word.
        before = _UP_TO_SLASH.match(text[max(slash - _LONGEST_FIRST_SEGMENT, start) : slash][::-1])
        begin = slash - (before.end() if before else 0)
        word = text[begin:end]
        if word[0] in "*_[@<" and not FOLDER_PREFIX.match(word):
            trimmed = word.lstrip("*[@<")
            begin += len(word) - len(trimmed)
            word = trimmed.rstrip(".").removesuffix(">").rstrip("*]")
        elif word[-1] in ".*]":
            word = re.sub(r"(\.\w+)[.*\]]+$|(?<!\.)\.$", r"\1", word)
        yield Span(begin, begin + len(word))


def find_bare_names(text: str, start: int) -> Iterator[Span]:
    """Each code span that contains only a file name."""
    return (Span(*match.span()) for match in _BARE_NAME.finditer(text, start))
