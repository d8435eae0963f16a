"""Gets answers a few at a time, and keeps each as it comes, so that an interrupted run resumes."""

import json
from collections.abc import Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from skilllint.base import store
from skilllint.trigger.client import Client
from skilllint.trigger.wire import Answer, Question

_KIND = "answer"


class Call(NamedTuple):
    question: Question
    run: int


class Answers:
    """A file is named by a hash of all that was sent, and holds only the names that were chosen."""

    def __init__(self, client: Client, *, use_cache: bool) -> None:
        self._client = client
        self._use_cache = use_cache

    def known(self, calls: Sequence[Call]) -> dict[Call, Answer]:
        stored = ((call, store.load(_KIND, self._key(call))) for call in calls if self._use_cache)
        return {call: Answer(tuple(json.loads(data))) for call, data in stored if data}

    def ask(self, calls: Sequence[Call], at_a_time: int) -> Iterator[tuple[Call, Answer]]:
        """The first call goes alone, so that a refused key is tried once."""
        yield from map(self._ask, calls[:1])
        with ThreadPool(at_a_time) as pool:
            yield from pool.imap_unordered(self._ask, calls[1:])

    def _ask(self, call: Call) -> tuple[Call, Answer]:
        answer = self._client.ask(call.question)
        if self._use_cache and not answer.failure:
            store.store(_KIND, self._key(call), json.dumps(answer.chosen).encode())
        return call, answer

    def _key(self, call: Call) -> object:
        return self._client.address, self._client.body(call.question), call.run
