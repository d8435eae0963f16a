"""What git ignores, and the patterns of the config, which are written as in `.gitignore`."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, read_text
from skilllint.fs.repository import nearest_repository

GITIGNORE = ".gitignore"
# Between two stars the first match is as good as any. Trying the others takes a power of the name's length.
_STAR_BEFORE_STAR = re.compile(r"\[\^/\]\*((?>\\[^/]|\[[^\]]*\](?![*+])|[^\\\[()/?$|])*+)(?=\[\^/\]\*)")


class Patterns(NamedTuple):
    """Patterns that apply below `folder`."""

    folder: str
    lines: tuple[str, ...]

    def decide(self, path: str, *, is_folder: bool) -> bool | None:
        """True if the patterns name `path`, False if they except it, None if they say nothing."""
        inside = paths.below(path, self.folder)
        if not inside or not self.lines:
            return None
        return _matcher(self.lines)(inside + "/" if is_folder else inside)


@lru_cache(maxsize=256)
def _matcher(lines: tuple[str, ...]) -> Callable[[str], bool | None]:
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        # Git skips a malformed pattern, too.
        with suppress(ValueError):
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    for pattern in (each for each in patterns if each.regex):
        pattern.regex = re.compile(_STAR_BEFORE_STAR.sub(r"(?>[^/]*?\1)", pattern.regex.pattern))
    spec = GitIgnoreSpec(patterns, backend="simple")
    return lambda path: spec.check_file(path, separators=()).include


def read_gitignore(source: FileSystem, folder: str) -> tuple[Patterns, ...]:
    text = read_text(source, paths.join(folder, GITIGNORE))
    lines = tuple(line for line in text.splitlines() if line.strip() and not line.startswith("#"))
    return (Patterns(folder, lines),) if lines else ()


def is_matched(rules: Iterable[Patterns], path: str, *, is_folder: bool) -> bool:
    """The first of `rules` with an opinion decides."""
    for patterns in rules:
        if (decision := patterns.decide(path, is_folder=is_folder)) is not None:
            return decision
    return False


class Ignores(NamedTuple):
    """What is ignored around one folder: git's own answer or, where there is none, the `.gitignore` files."""

    by_git: frozenset[str] | None = None
    files: tuple[Patterns, ...] = ()

    def hides(self, real_path: str, *, is_folder: bool) -> bool:
        if self.by_git is not None:
            return real_path in self.by_git
        return bool(self.files) and is_matched(self.files, real_path, is_folder=is_folder)

    def with_file_in(self, source: FileSystem, folder: str) -> "Ignores":
        return self if self.by_git is not None else Ignores(None, read_gitignore(source, folder) + self.files)


class IgnoreFinder:
    """Asks git once a repository, about the smallest folder that holds all of `searched` there."""

    def __init__(self, source: FileSystem, base: str, searched: Sequence[str]) -> None:
        self._source = source
        self._base = source.resolve(base)
        self._searched = searched

    def at(self, folder: str) -> Ignores:
        """For a search that starts at the real path `folder`, which is entered even if it is ignored itself."""
        if top := nearest_repository(self._source, folder):
            inside = [each for each in self._searched if paths.below(each, top) is not None]
            inside += [top] * any(paths.below(top, each) for each in self._searched)
            by_git = self._source.ignored(top, paths.common([folder, *inside]))
            if by_git is not None:
                return Ignores(by_git if by_git.isdisjoint((folder, *paths.ancestors(folder))) else None)
        above = (each for each in paths.ancestors(folder) if paths.below(each, top or self._base) is not None)
        files = (patterns for each in above for patterns in read_gitignore(self._source, each))
        return Ignores(None, tuple(patterns for patterns in files if not patterns.decide(folder, is_folder=True)))
