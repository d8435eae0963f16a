"""Puts planned changes on the disk."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from skilllint.base import paths
from skilllint.base.atomic import replacing, write_atomically
from skilllint.edits.splice import Change
from skilllint.tree.disk import DISK
from skilllint.tree.folder import Tree


class LeftAlone(Exception):
    """Why a file was not written."""


def is_behind_link(path: str, tree: Tree) -> bool:
    """Whether a link lies between `path` and the working folder or, outside that, the path that was named."""
    starts = (tree.base, *map(paths.parent, tree.roots))
    start = next((each for each in starts if paths.below(path, each) is not None), paths.parent(path))
    return DISK.resolve(path) != paths.resolve(DISK.resolve(start), paths.relative(path, start))


def write_change(change: Change) -> None:
    try:
        with replacing(change.path) as file:
            file.write(change.after)
            # Compared last, to leave an editor the shortest time to slip in.
            if DISK.stat(change.path).kind != "file":
                raise LeftAlone("it is not a regular file")
            if DISK.read(change.path, len(change.before) + 1) != change.before:
                raise LeftAlone("it has changed since it was read")
    except OSError as error:
        raise LeftAlone(error.strerror or str(error)) from None


def write_all_and_move(changes: Sequence[Change], old: str, new: str) -> None:
    """All of it or, on a failure or an interruption, none."""
    started = []
    try:
        for change in changes:
            started.append(change)
            try:
                write_change(change)
            except LeftAlone as reason:
                started.pop()
                raise LeftAlone(f"{paths.relative(change.path, paths.absolute('.'))}: {reason}") from None
        os.rename(old, new)
    except BaseException:
        if os.path.isdir(old):
            for change in started:
                write_atomically(change.path, change.before)
        raise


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
