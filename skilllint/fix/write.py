"""Writes planned changes to disk."""

import os
import stat
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack

from skilllint.base import paths
from skilllint.base.atomic import replacing, write_atomically
from skilllint.base.errors import UsageError
from skilllint.fix.splice import Change
from skilllint.fs.disk import DISK
from skilllint.project.tree import Tree


class LeftAlone(Exception):
    """Why a file was not written."""


def is_behind_link(path: str, tree: Tree) -> bool:
    """Whether there is a symlink between `path` and the working directory or, outside that, the named path."""
    starts = (tree.base, *map(paths.parent, tree.roots))
    start = next((each for each in starts if paths.below(path, each) is not None), paths.parent(path))
    return DISK.resolve(path) != paths.resolve(DISK.resolve(start), paths.relative(path, start))


def write_change(change: Change) -> None:
    try:
        if change.before is None:
            create_files({change.path: change.after})
            return
        status = os.lstat(change.path)
        if not stat.S_ISREG(status.st_mode):
            raise LeftAlone("it is not a regular file")
        if not status.st_mode & stat.S_IWUSR:
            raise LeftAlone("it is read-only")
        if status.st_nlink > 1:
            raise LeftAlone("it has other hard links, which would keep the old text")
        with replacing(change.path) as file:
            file.write(change.after)
            # Compare last, to shorten the race with an editor that saves the file.
            if DISK.read(change.path, len(change.before) + 1) != change.before:
                raise LeftAlone("it has changed since it was read")
    except OSError as error:
        raise LeftAlone(error.strerror or str(error)) from None


def write_all(changes: Sequence[Change], move: tuple[str, str] | None = None) -> None:
    """Writes every change and then renames a directory. A failure or an interruption undoes them all."""
    started = []
    new_directories = {paths.parent(each.path) for each in changes if not os.path.isdir(paths.parent(each.path))}
    try:
        for change in changes:
            started.append(change)  # before the write, since a signal can arrive right after it
            try:
                write_change(change)
            except LeftAlone as reason:
                started.pop()
                raise LeftAlone(f"{_shown(change.path)}: {reason}") from None
        if move:
            os.rename(*move)
    except BaseException:
        # Use the listing: after a change of letter case, the old path still exists on some disks.
        if not move or paths.name(move[0]) in DISK.list(paths.parent(move[0])):
            _undo(started, new_directories)
        raise


def _undo(changes: Sequence[Change], new_directories: Collection[str]) -> None:
    """New files are deleted only once the others are restored, as they may have the only copy of some text."""
    not_restored = []
    for change in changes:
        if change.before is not None:
            try:
                write_atomically(change.path, change.before)
            except OSError:
                not_restored.append(change.path)
    created = [change.path for change in changes if change.before is None and os.path.lexists(change.path)]
    if not_restored:
        changed = ", ".join(map(_shown, [*not_restored, *created]))
        raise UsageError(f"a write failed and could not be undone. These files have their new content: {changed}.")
    for path in created:
        os.unlink(path)
    for directory in filter(os.path.isdir, new_directories):
        os.rmdir(directory)


def _shown(path: str) -> str:
    return paths.relative(path, paths.absolute("."))


def create_files(contents: Mapping[str, bytes]) -> None:
    """Creates every file with its directories, or none, so that a retry finds nothing in its way."""
    with ExitStack() as undo:
        for path, data in contents.items():
            for folder in reversed([each for each in paths.ancestors(path) if not os.path.isdir(each)]):
                os.mkdir(folder)
                undo.callback(os.rmdir, folder)
            with open(path, "xb") as file:
                undo.callback(os.unlink, path)
                file.write(data)
        undo.pop_all()
