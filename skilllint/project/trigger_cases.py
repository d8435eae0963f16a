"""The test cases under `evals/`: requests, and whether each should trigger the skill."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.project.skill import SkillFile

FOLDER = "evals"
QUERY, EXPECTATION = "query", "should_trigger"
# Comments are invalid in JSON, but one at the top must not hide the file from validation.
_OTHER_QUERY_KEYS = r'"(?:question|prompt|input|message|request)"\s*:'  # of other tools' formats
_LIST_START = re.compile(r"(?>[\s\ufeff]++|(?://|#)[^\n]*+|/\*.*?\*/)*+\[", re.DOTALL)


class Case(NamedTuple):
    query: str
    should_trigger: bool


class Flaw(NamedTuple):
    message: str
    span: Span
    advice: str


def holds_cases(document: SkillFile) -> bool:
    """Other kinds of evals in the same directory are ignored."""
    if not (document.path.startswith(f"{FOLDER}/") and paths.suffix(document.path) == ".json"):
        return False
    text = document.utf16_text or document.text
    is_list = _LIST_START.match(text) is not None
    if not is_list or (f'"{QUERY}"' not in text and re.search(_OTHER_QUERY_KEYS, text)):
        return False
    return f'"{EXPECTATION}"' in text or "trigger" in paths.name(document.path)


def read_cases(document: SkillFile) -> Iterator[Case | Flaw]:
    if document.utf16_text:
        yield Flaw("this file is encoded as UTF-16, but JSON must be UTF-8", Span(0, 0), "save it as UTF-8")
        return
    parsed, seen = document.json, dict[str, bool]()
    if parsed.syntax_error:
        yield Flaw(
            f"this is not valid JSON: {parsed.syntax_error.message}",
            parsed.syntax_error.span,
            parsed.syntax_error.advice,
        )

    def at(index: int, key: str) -> Span:
        return parsed.span((index,) if parsed.get(index, key) is None else (index, key))

    for index in range(len(parsed.value or ())):
        query, expected = parsed.get(index, QUERY), parsed.get(index, EXPECTATION)
        if not isinstance(query, str) or not query.strip():
            yield Flaw(f'this case has no text as its "{QUERY}"', at(index, QUERY), "write what a user would ask")
        elif not isinstance(expected, bool):
            yield Flaw(
                f'"{EXPECTATION}" must be true or false', at(index, EXPECTATION), "write one of them, without quotes"
            )
        elif seen.setdefault(query, expected) != expected:
            yield Flaw("an earlier case expects the opposite of this query", at(index, QUERY), "keep one of the two")
        else:
            yield Case(query, expected)
