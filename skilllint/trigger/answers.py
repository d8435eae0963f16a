"""Gets answers in parallel and caches each as it arrives, so that an interrupted run can resume."""

import json
from collections.abc import Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from skilllint.base import store
from skilllint.trigger.client import Client
from skilllint.trigger.prompt import Answer, Question

_CACHE_KIND = "answer"
_CACHE_VERSION = 2  # increase when the same reply would be interpreted differently


class Call(NamedTuple):
    question: Question
    run: int


class Answers:
    """A cache file is named by a hash of the request, and contains only the names of the chosen skills."""

    def __init__(self, client: Client, *, use_cache: bool) -> None:
        self._client = client
        self._use_cache = use_cache

    def cached(self, calls: Sequence[Call]) -> dict[Call, Answer]:
        if not self._use_cache:
            return {}
        stored = {call: store.load(_CACHE_KIND, self._key(call)) for call in calls}
        return {call: Answer(tuple(json.loads(data))) for call, data in stored.items() if data}

    def ask(self, calls: Sequence[Call], jobs: int) -> Iterator[tuple[Call, Answer]]:
        """The first call runs alone, so that a wrong key or URL is tried only once."""
        yield from map(self._ask, calls[:1])
        with ThreadPool(jobs) as pool:
            yield from pool.imap_unordered(self._ask, calls[1:])

    def _ask(self, call: Call) -> tuple[Call, Answer]:
        answer = self._client.ask(call.question)
        if self._use_cache and not answer.failure:
            store.store(_CACHE_KIND, self._key(call), json.dumps(answer.chosen).encode())
        return call, answer

    def _key(self, call: Call) -> object:
        return _CACHE_VERSION, self._client.url, self._client.request_body(call.question), call.run
