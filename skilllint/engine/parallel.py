"""Spreads a large run over several processes."""

import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence

from skilllint.engine.lint import one_by_one
from skilllint.engine.settings import Settings
from skilllint.engine.skill import SkillResult, check_skill
from skilllint.tree.folder import SkillFolder

# Starting a worker costs about as much as checking this many skills.
_SKILLS_PER_WORKER = 150 if sys.platform == "linux" else 600
_MOST_WORKERS = 8
_BATCH = 32

_job: tuple[Sequence[SkillFolder], Settings]


def in_parallel(folders: Sequence[SkillFolder], settings: Settings) -> Iterator[SkillResult]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(cores, len(folders) // _SKILLS_PER_WORKER, _MOST_WORKERS)
    if workers < 2:
        yield from one_by_one(folders, settings)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    done = 0
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    try:
        pool = ProcessPoolExecutor(workers, context, _prepare, (folders, settings))
        try:
            for result in pool.map(_check, range(len(folders)), chunksize=_BATCH):
                done += 1
                yield result
        finally:
            pool.shutdown(cancel_futures=True)
    except (OSError, BrokenExecutor):
        # Some sandboxes allow no second process.
        yield from one_by_one(folders[done:], settings)


def _prepare(folders: Sequence[SkillFolder], settings: Settings) -> None:
    global _job  # noqa: PLW0603
    _job = folders, settings
    gc.freeze()
    # Ctrl-C reaches every process; only the first should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _check(index: int) -> SkillResult:
    folders, settings = _job
    return check_skill(folders[index], settings)
