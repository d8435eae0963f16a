"""Gets answers a few at a time, and keeps each as it comes, so that an interrupted run resumes."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from skilllint.base.atomic import write_atomically
from skilllint.engine.cache import cache_folder
from skilllint.trigger.client import Client
from skilllint.trigger.wire import Answer, Question


class Call(NamedTuple):
    question: Question
    run: int


class Answers:
    """A file is named by a hash of all that was sent, and holds only the names that were chosen."""

    def __init__(self, client: Client, *, use_cache: bool) -> None:
        self._client = client
        self._use_cache = use_cache

    def known(self, calls: Sequence[Call]) -> dict[Call, Answer]:
        found = {}
        for call in calls if self._use_cache else ():
            with suppress(OSError, ValueError, LookupError, TypeError), open(self._path(call), "rb") as file:
                found[call] = Answer(tuple(map(str, json.load(file)["chosen"])))
        return found

    def ask(self, calls: Sequence[Call], at_a_time: int) -> Iterator[tuple[Call, Answer]]:
        """The first call goes alone, so that a refused key is tried once."""
        yield from map(self._ask, calls[:1])
        with ThreadPool(at_a_time) as pool:
            yield from pool.imap_unordered(self._ask, calls[1:])

    def _ask(self, call: Call) -> tuple[Call, Answer]:
        answer = self._client.ask(call.question)
        if self._use_cache and not answer.failure:
            with suppress(OSError):
                os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
                write_atomically(self._path(call), json.dumps({"chosen": answer.chosen}).encode())
        return call, answer

    def _path(self, call: Call) -> str:
        sent = json.dumps([self._client.address, self._client.body(call.question), call.run])
        return os.path.join(cache_folder(), f"answer-{sha256(sent.encode()).hexdigest()}")
