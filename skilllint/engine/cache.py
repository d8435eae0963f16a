"""Keeps a memo in the user's cache folder between runs."""

import io
import pickle
from contextlib import suppress
from typing import Any

from skilllint.base import store
from skilllint.engine.content import SkillResult
from skilllint.engine.memo import Memo
from skilllint.engine.surroundings import Outline, Surroundings
from skilllint.findings import (
    CatalogSummary,
    Cost,
    DeliverySummary,
    Edit,
    Excerpt,
    Finding,
    Fix,
    Offered,
    Position,
    Reason,
    Related,
)
from skilllint.fs.filesystem import FileStat
from skilllint.fs.recording import Failed
from skilllint.project.metadata import SkillMetadata
from skilllint.project.tree import Shipping

_KIND = "results"
_STORED = (
    *(
        SkillResult,
        SkillMetadata,
        Offered,
        Failed,
        Cost,
        Reason,
        Finding,
        Position,
        Fix,
        Edit,
        Related,
        Excerpt,
        FileStat,
    ),
    *(Outline, Surroundings, Shipping, CatalogSummary, DeliverySummary),
)


class _Unpickler(pickle.Unpickler):
    """Builds our own value types and nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        return {(each.__module__, each.__name__): each for each in _STORED}[module, name]


def load_memo(key: object) -> Memo:
    with suppress(Exception):
        if data := store.load_result(_KIND, key):
            return Memo(*_Unpickler(io.BytesIO(data)).load())
    return Memo()


def store_memo(key: object, memo: Memo) -> None:
    store.store_result(_KIND, key, pickle.dumps((memo.records, memo.stages), pickle.HIGHEST_PROTOCOL))
