"""Decides which files git ignores, and matches the config's patterns, which use the syntax of `.gitignore`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, read_text
from skilllint.fs.globs import compile_patterns
from skilllint.fs.repository import nearest_repository

GITIGNORE = ".gitignore"


class Patterns(NamedTuple):
    """Patterns that apply below `folder`."""

    folder: str
    lines: tuple[str, ...]

    def decide(self, path: str, *, is_folder: bool) -> bool | None:
        """True if the patterns match `path`, False if a `!` pattern does, and None if none applies."""
        relative_path = paths.below(path, self.folder)
        if not relative_path or not self.lines:
            return None
        return compile_patterns(self.lines).decide(relative_path, is_folder=is_folder)


def read_gitignore(source: FileSystem, folder: str) -> tuple[Patterns, ...]:
    text = read_text(source, paths.join(folder, GITIGNORE))
    lines = tuple(line for line in text.splitlines() if line.strip() and not line.startswith("#"))
    return (Patterns(folder, lines),) if lines else ()


def gitignores_above(source: FileSystem, path: str, top: str) -> list[Patterns]:
    """The `.gitignore` files from the folder of `path` up to `top`, nearest first."""
    folders = [folder for folder in paths.ancestors(path) if paths.below(folder, top) is not None]
    return [patterns for folder in folders for patterns in read_gitignore(source, folder)]


def is_matched(rules: Iterable[Patterns], path: str, *, is_folder: bool) -> bool:
    """The first of `rules` that applies to `path` decides."""
    for patterns in rules:
        if (decision := patterns.decide(path, is_folder=is_folder)) is not None:
            return decision
    return False


class Ignores(NamedTuple):
    """What is ignored in one directory: the paths that git lists or, without git, the `.gitignore` files."""

    by_git: frozenset[str] | None = None
    files: tuple[Patterns, ...] = ()  # nearest first

    def hides(self, real_path: str, *, is_folder: bool) -> bool:
        if self.by_git is not None:
            return real_path in self.by_git
        return is_matched(self.files, real_path, is_folder=is_folder)

    def with_file_in(self, source: FileSystem, folder: str) -> "Ignores":
        """Adds the `.gitignore` of `folder`, unless git has already applied it."""
        if self.by_git is not None:
            return self
        return Ignores(files=read_gitignore(source, folder) + self.files)


class IgnoreFinder:
    """Finds the ignore rules at the start of a search. It never lists a parent directory."""

    def __init__(self, source: FileSystem, base: str, searched: Sequence[str]) -> None:
        self._source = source
        self._base = source.resolve(base)
        self._searched = searched

    def at(self, folder: str) -> Ignores:
        """For a search that starts at the real path `folder`, which is searched even if it is ignored itself."""
        top = nearest_repository(self._source, folder)
        if top and (ignored := self._source.ignored(top, self._common_folder(top, folder))) is not None:
            if ignored.isdisjoint((folder, *paths.ancestors(folder))):
                return Ignores(by_git=ignored)
            return Ignores()
        files = gitignores_above(self._source, folder, top or self._base)
        return Ignores(files=tuple(patterns for patterns in files if not patterns.decide(folder, is_folder=True)))

    def _common_folder(self, top: str, folder: str) -> str:
        """The deepest directory that contains every search in this repository, so that git runs only once."""
        if any(paths.below(top, searched) for searched in self._searched):
            return top
        inside = [searched for searched in self._searched if paths.below(searched, top) is not None]
        return paths.common([folder, *inside])
