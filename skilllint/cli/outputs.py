"""Guards the files that a command is told to write."""

import os
from collections.abc import Callable

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.fs.disk import DISK
from skilllint.project.tree import Tree


def output_path(given: str, kind: str, is_of_kind: Callable[[str], bool]) -> str:
    """The real file to replace. Only an empty one, or one of the same `kind`, may be there."""
    path = DISK.resolve(paths.absolute(given))
    if os.path.exists(given) and not os.path.isfile(given):
        raise UsageError(f"{given} is {'a folder' if os.path.isdir(given) else 'no regular file'}. Name a file.")
    if os.path.isfile(path) and os.path.getsize(path) and not is_of_kind(path):
        raise UsageError(f"{given} exists and is not a {kind}, so it was left alone. Name another file.")
    return path


def require_outside_skills(given: str, tree: Tree) -> None:
    path = DISK.resolve(paths.absolute(given))
    for folder in tree.skills:
        inside = paths.below(path, DISK.resolve(folder.path))
        # What git ignores is not packed.
        if inside is not None and folder.ignored.isdisjoint((inside, *paths.ancestors(inside))):
            raise UsageError(f"{given} would become part of the skill {folder.shown}. Write it somewhere else.")
