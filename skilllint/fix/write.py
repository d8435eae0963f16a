"""Puts planned changes on the disk."""

import os
import stat
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack

from skilllint.base import paths
from skilllint.base.atomic import replacing, write_atomically
from skilllint.fix.splice import Change
from skilllint.fs.disk import DISK
from skilllint.project.tree import Tree


class LeftAlone(Exception):
    """Why a file was not written."""


def is_behind_link(path: str, tree: Tree) -> bool:
    """Whether a link lies between `path` and the working folder or, outside that, the path that was named."""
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
            # Compared last, to leave an editor the shortest time to slip in.
            if DISK.read(change.path, len(change.before) + 1) != change.before:
                raise LeftAlone("it has changed since it was read")
    except OSError as error:
        raise LeftAlone(error.strerror or str(error)) from None


def write_all(changes: Sequence[Change], move: tuple[str, str] | None = None) -> None:
    """All of it, and then the move; or, on a failure or an interruption, none."""
    started = []
    new_folders = {paths.parent(each.path) for each in changes if not os.path.isdir(paths.parent(each.path))}
    try:
        for change in changes:
            started.append(change)
            try:
                write_change(change)
            except LeftAlone as reason:
                started.pop()
                raise LeftAlone(f"{paths.relative(change.path, paths.absolute('.'))}: {reason}") from None
        if move:
            os.rename(*move)
    except BaseException:
        # Asked of the listing, as a folder whose letter case alone has changed still answers to its old name.
        if not move or paths.name(move[0]) in DISK.list(paths.parent(move[0])):
            _undo(started, new_folders)
        raise


def _undo(changes: Sequence[Change], new_folders: Collection[str]) -> None:
    for change in changes:
        if change.before is not None:
            write_atomically(change.path, change.before)
        elif os.path.lexists(change.path):
            os.unlink(change.path)
    for folder in filter(os.path.isdir, new_folders):
        os.rmdir(folder)


def create_files(contents: Mapping[str, bytes]) -> None:
    """All of them, with their folders, or none: a full disk must leave nothing in the way of another try."""
    with ExitStack() as undo:
        for path, data in contents.items():
            for folder in reversed([each for each in paths.ancestors(path) if not os.path.isdir(each)]):
                os.mkdir(folder)
                undo.callback(os.rmdir, folder)
            with open(path, "xb") as file:
                undo.callback(os.unlink, path)
                file.write(data)
        undo.pop_all()
