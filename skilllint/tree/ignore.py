"""`.gitignore` files, and the patterns of the config, which are written the same way."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MIB
from skilllint.tree.source import Source

GITIGNORE = ".gitignore"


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
    spec = GitIgnoreSpec(patterns, backend="simple")
    return lambda path: spec.check_file(path, separators=()).include


def read_gitignore(source: Source, folder: str) -> list[Patterns]:
    try:
        text = source.read(paths.join(folder, GITIGNORE), MIB).decode("utf-8-sig", "surrogateescape")
    except OSError:
        return []
    lines = tuple(line for line in text.splitlines() if line.strip() and not line.startswith("#"))
    return [Patterns(folder, lines)] if lines else []


def is_ignored(rules: Iterable[Patterns], path: str, *, is_folder: bool) -> bool:
    """The first of `rules` with an opinion decides."""
    for patterns in rules:
        if (decision := patterns.decide(path, is_folder=is_folder)) is not None:
            return decision
    return False
