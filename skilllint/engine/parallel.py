"""Spreads a large run over several processes."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress

from skilllint.engine.content import SkillResult, check_skills
from skilllint.engine.settings import Settings
from skilllint.project.tree import SkillDirectory

# Starting a process costs about as much as checking this many skills.
_SKILLS_PER_PROCESS = 150 if sys.platform == "linux" else 600
_MOST_PROCESSES = 8
_BATCH = 24

_job: tuple[Sequence[SkillDirectory], Settings]


def in_parallel(folders: Sequence[SkillDirectory], settings: Settings) -> Iterator[SkillResult]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    helpers = min(cores, len(folders) // _SKILLS_PER_PROCESS, _MOST_PROCESSES) - 1
    waiting = set(range(0, len(folders), _BATCH))
    if helpers > 0:
        from concurrent.futures import BrokenExecutor

        # Some sandboxes allow no second process.
        with suppress(OSError, NotImplementedError, BrokenExecutor):
            for start, results in _shared_out(folders, settings, helpers):
                waiting.remove(start)
                yield from results
    for start in sorted(waiting):
        yield from check_skills(folders[start : start + _BATCH], settings)


def _shared_out(
    folders: Sequence[SkillDirectory], settings: Settings, helpers: int
) -> Iterator[tuple[int, list[SkillResult]]]:
    """The helpers work from the first batch on, and this process from the last one back, until they meet."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    gc.freeze()
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(helpers, context, _prepare, (folders, settings))
    try:
        batches = {start: pool.submit(_check, start) for start in range(0, len(folders), _BATCH)}
        while batches:
            if batches[first := next(iter(batches))].done():
                yield first, batches.pop(first).result()
                continue
            last, batch = batches.popitem()
            own = folders[last : last + _BATCH]
            yield last, list(check_skills(own, settings)) if batch.cancel() else batch.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(folders: Sequence[SkillDirectory], settings: Settings) -> None:
    global _job  # noqa: PLW0603
    _job = folders, settings
    # Ctrl-C reaches every process; only the first should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A helper that outlived a killed run would hold its stdout open for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _check(start: int) -> list[SkillResult]:
    folders, settings = _job
    return list(check_skills(folders[start : start + _BATCH], settings))
