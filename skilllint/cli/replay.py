"""Answers a `check` from its last output, if nothing that it read has changed. No rule or profile is imported."""

import marshal
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from skilllint.base import store
from skilllint.cli.terminal import has_colour, show

_KIND = "output"


def _key() -> object:
    with suppress(OSError):  # the working folder may be gone
        return os.getcwd(), sys.argv[1:], has_colour(sys.stdout)
    return None


def replay_if_unchanged() -> None:
    if data := store.load_result(_KIND, _key()):
        from skilllint.fs.evidence import Evidence

        evidence, lines, code = marshal.loads(data)
        if Evidence(*evidence).holds():
            show(lines)
            sys.exit(code)


def keep_for_replay(evidence: Sequence[Any], lines: list[str], code: int) -> None:
    store.store_result(_KIND, _key(), marshal.dumps((tuple(evidence), lines, code)))
