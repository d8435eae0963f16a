"""One skill as discovery found it: its place and the list of its files."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.tree.source import Entry, Overlaid, Source


class SkillFolder(NamedTuple):
    source: Source
    base: str  # reported paths start here
    path: str
    shown: str  # its path from `base`
    main: str  # SKILL.md, as it is spelt here
    entries: Mapping[str, Entry]  # by path within the skill, in order; folders too
    ignored: frozenset[str]
    catalog: str
    top: str | None  # the root of its repository
    is_linked: bool
    is_nested: bool
    spellings: dict[str, dict[str, str]]  # names in outer folders, by lower case too; a whole tree shares it

    @property
    def name(self) -> str:
        return paths.name(self.path)

    @property
    def path_in_catalog(self) -> str:
        return paths.relative(self.path, self.catalog)

    def with_contents(self, contents: Mapping[str, bytes]) -> "SkillFolder":
        """This skill, with other bytes in some of its files, each named by its path within the skill."""
        source = Overlaid(self.source, {paths.join(self.path, path): data for path, data in contents.items()})
        changed = {path: self.entries[path]._replace(size=len(data), version=data) for path, data in contents.items()}
        return self._replace(source=source, entries={**self.entries, **changed})

    def read_files(self) -> dict[str, bytes]:
        """The bytes of every regular file that can be read."""
        contents = {}
        for path, entry in self.entries.items():
            if entry.kind == "file":
                with suppress(OSError):
                    # A file that grew since it was listed is read whole, within reason.
                    contents[path] = self.source.read(paths.join(self.path, path), 2 * entry.size + 2**20)
        return contents


class Tree(NamedTuple):
    """A frozen list of skills and their files. Content is read one file at a time, as it is checked."""

    base: str
    skills: tuple[SkillFolder, ...]
    unreadable: tuple[tuple[str, str], ...] = ()  # folders outside skills, each with the system's reason
    links: tuple[str, ...] = ()  # symlinks outside skills
