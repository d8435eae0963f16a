"""Checks many skills in several processes."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence

from skilllint.project.tree import SkillDirectory
from skilllint.settings import Settings
from skilllint.stages.skills import SkillResult, check_skills

# Starting a process costs about as much as checking this many skills.
_SKILLS_PER_PROCESS = 150 if sys.platform == "linux" else 600
_MOST_PROCESSES = 8
_BATCH = 24

# Set once in each worker, so that a task is only an index.
_job: tuple[Sequence[SkillDirectory], Settings]


def check_in_parallel(folders: Sequence[SkillDirectory], settings: Settings) -> Iterator[SkillResult]:
    """Returns one result for each folder, in order."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(cores, len(folders) // _SKILLS_PER_PROCESS, _MOST_PROCESSES)
    done = 0
    if workers > 1:
        from concurrent.futures import BrokenExecutor

        try:
            for results in _map_batches(folders, settings, workers):
                done += len(results)
                yield from results
        except (OSError, NotImplementedError, BrokenExecutor):
            pass  # some sandboxes allow no second process, so the rest is checked below
    yield from check_skills(folders[done:], settings)


def _map_batches(folders: Sequence[SkillDirectory], settings: Settings, workers: int) -> Iterator[list[SkillResult]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    gc.freeze()  # or a collection in a forked worker would copy every page
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (folders, settings))
    try:
        yield from pool.map(_check_batch, range(0, len(folders), _BATCH))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(folders: Sequence[SkillDirectory], settings: Settings) -> None:
    global _job  # noqa: PLW0603
    _job = folders, settings
    # Ctrl-C reaches every process, and only the parent should handle it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker that outlived a killed run would keep its stdout open forever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _check_batch(start: int) -> list[SkillResult]:
    folders, settings = _job
    return list(check_skills(folders[start : start + _BATCH], settings))
