"""Where a repository begins."""

import re

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, read_text, stat_or_none

GIT = ".git"
ATTRIBUTES = ".gitattributes"


def nearest_repository(source: FileSystem, folder: str) -> str | None:
    at_or_above = (folder, *paths.ancestors(folder))
    return next((each for each in at_or_above if stat_or_none(source, paths.join(each, GIT))), None)


def submodules(source: FileSystem, top: str) -> list[str]:
    text = read_text(source, paths.join(top, ".gitmodules"))
    return [paths.resolve(top, path) for path in re.findall(r'(?m)^\s*path\s*=\s*"?([^"\r\n]*[^"\s])', text)]


def repository_of(source: FileSystem, folder: str) -> str | None:
    """A submodule counts as part of the repository that holds it."""
    top = nearest_repository(source, folder)
    outer = nearest_repository(source, paths.parent(top)) if top and paths.parent(top) != top else None
    return outer if outer and top in submodules(source, outer) else top
