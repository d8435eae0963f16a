"""Waits for a project's files to change."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence

import watchfiles

from skilllint.base import paths
from skilllint.config import CONFIG_FILES
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import stat_or_none
from skilllint.fs.ignore import GITIGNORE
from skilllint.fs.recording import Query, Reads, are_unchanged, path_of_query
from skilllint.project.discovery import SKIPPED
from skilllint.runner import Project

_QUIET_MILLISECONDS = 30
_LONGEST_WAIT_MILLISECONDS = 300
_POLL_MILLISECONDS = 250


def changes(
    project: Callable[[], Project], reads: Callable[[], Iterable[Reads]], stop: threading.Event | None = None
) -> Iterator[None]:
    """Yields once watching has begun, so that no change is missed, and then after each burst of changes.

    `reads` gives what the last run read. The paths outside the roots are polled, because they are not watched.
    """
    while not (stop and stop.is_set()):
        watched = _unwatched_state(project())
        is_first = True
        folders = [root for root, identity in watched[0] if identity]
        outside: Reads = {}
        for burst in _bursts(folders, stop):
            if _unwatched_state(project()) != watched:
                break
            if burst or is_first or not are_unchanged(outside, DISK):
                is_first = False
                yield
                outside = {q: answer for each in reads() for q, answer in each.items() if _is_polled(q, folders)}


def _is_polled(query: Query, watched: Sequence[str]) -> bool:
    """Running git is too slow for polling."""
    return query[0] != "ignored" and all(paths.below(path_of_query(query), folder) is None for folder in watched)


def _is_searched(path: str, root: str) -> bool:
    """A root may itself be in a folder that a search would skip."""
    return SKIPPED.isdisjoint(paths.relative(path, root).split("/"))


def _bursts(folders: Sequence[str], stop: threading.Event | None) -> Iterator[bool]:
    """Yields True after changes, and False after a short time without any."""
    try:
        for changed in watchfiles.watch(
            *folders,
            watch_filter=lambda _change, path: any(_is_searched(paths.absolute(path), each) for each in folders),
            step=_QUIET_MILLISECONDS,
            debounce=_LONGEST_WAIT_MILLISECONDS,
            rust_timeout=_POLL_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
        ):
            yield bool(changed)
    except FileNotFoundError:
        return


def _unwatched_state(project: Project) -> tuple[list[tuple[str, int | None]], list[object]]:
    """What a watch on the roots cannot see: a root that is replaced or comes back, and the config above them."""
    folders = [paths.parent(root) if os.path.isfile(root) else root for root in project.roots]
    identities = [(folder, os.stat(folder).st_ino + 1 if os.path.isdir(folder) else None) for folder in folders]
    above = {project.base, project.settings.root, *map(paths.parent, folders)}
    files = [paths.join(folder, name) for folder in sorted(above) for name in (*CONFIG_FILES, GITIGNORE)]
    files += project.settings.named_files
    return identities, [stat_or_none(DISK, path) for path in files]
