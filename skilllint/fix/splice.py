"""Edits applied to text."""

from collections.abc import Iterable
from typing import NamedTuple

from skilllint.findings import Edit, Fix


class Change(NamedTuple):
    """A file's bytes as they were read, and as they should be."""

    path: str
    before: bytes | None  # None for a new file
    after: bytes


def splice(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for edit in sorted(edits):
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])


def compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """Fixes that neither overlap nor touch. The others must be computed again in the next pass."""
    chosen: list[Fix] = []
    reached = -1
    for fix in sorted(fixes, key=lambda fix: fix.edits[0].start):
        if fix.edits[0].start > reached:
            chosen.append(fix)
            reached = max(edit.end for edit in fix.edits)
    return chosen
