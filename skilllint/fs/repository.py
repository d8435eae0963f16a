"""Finds the root of a repository and its submodules, without running git or listing any directory."""

import re

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, read_text, stat_or_none

GIT = ".git"
ATTRIBUTES = ".gitattributes"
_SUBMODULE_PATH = r'(?m)^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])'


def nearest_repository(source: FileSystem, folder: str) -> str | None:
    """The nearest directory at or above `folder` that has a `.git`."""
    for candidate in (folder, *paths.ancestors(folder)):
        if stat_or_none(source, paths.join(candidate, GIT)):
            return candidate
    return None


def submodules(source: FileSystem, top: str) -> list[str]:
    """The absolute paths that `.gitmodules` lists."""
    text = read_text(source, paths.join(top, ".gitmodules"))
    return [paths.resolve(top, path) for path in re.findall(_SUBMODULE_PATH, text)]


def repository_of(source: FileSystem, folder: str) -> str | None:
    """Like `nearest_repository`, but a submodule counts as part of the repository that contains it."""
    top = nearest_repository(source, folder)
    if top is None or paths.parent(top) == top:
        return top
    outer = nearest_repository(source, paths.parent(top))
    if outer and top in submodules(source, outer):
        return outer
    return top
