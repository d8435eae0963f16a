"""What discovery found: skills with their files, and the places at which a host could find each."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.fs.filesystem import FileStat, FileSystem, OverlayFileSystem
from skilllint.fs.recording import Recording


class SkillLocation(NamedTuple):
    """One way to a skill: its own folder, or a link."""

    path: str
    catalog: str
    is_linked: bool = False
    is_nested: bool = False

    @property
    def in_catalog(self) -> str:
        return paths.relative(self.path, self.catalog)


class Shipping(NamedTuple):
    """What a skill's deliveries mean for its content. Discovery leaves this to the index."""

    plugin: str | None = None  # the root of a plugin that brings its whole folder along
    targets: tuple[str, ...] = ()  # hosts that a manifest of their own makes targets
    alone_for: tuple[str, ...] = ()  # named targets that take the skill's folder and nothing else
    is_clone: bool = False  # whether its folder is a repository's, and so has any name


class SkillDirectory(NamedTuple):
    source: FileSystem
    base: str  # reported paths start here
    path: str
    shown: str  # its path from `base`
    main: str  # SKILL.md, as it is spelt here
    entries: Mapping[str, FileStat]  # by path within the skill, in order; folders too
    ignored: frozenset[str]
    top: str | None  # the root of its repository
    places: tuple[SkillLocation, ...]  # the first is at `path`
    shipping: Shipping = Shipping()

    @property
    def name(self) -> str:
        return paths.name(self.path)

    @property
    def main_path(self) -> str:
        return paths.join(self.path, self.main)

    def with_contents(self, contents: Mapping[str, bytes]) -> "SkillDirectory":
        """This skill, with other bytes in some of its files, each named by its path within the skill."""
        source = OverlayFileSystem(self.source, {paths.join(self.path, path): data for path, data in contents.items()})
        return self.read_from(source, contents)

    def read_from(self, source: FileSystem, changed: Collection[str] = ()) -> "SkillDirectory":
        entries = {path: source.stat(paths.join(self.path, path)) for path in changed if path in self.entries}
        return self._replace(source=source, entries={**self.entries, **entries} if entries else self.entries)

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

    source: Recording
    base: str
    roots: tuple[str, ...]
    skills: tuple[SkillDirectory, ...]
    # Skills that were not named, but share a catalog with one that was. Only their SKILL.md is listed.
    neighbours: tuple[SkillDirectory, ...] = ()
    unreadable: tuple[tuple[str, str], ...] = ()  # folders outside skills, each with the system's reason
    files: tuple[str, ...] = ()  # outside skills, like the next
    links: tuple[str, ...] = ()

    def shape(self) -> object:
        """What lies where, without what any file holds, as plain values."""
        folders = [
            (f.path, f.main, f.top, list(map(tuple, f.places)), list(f.entries))
            for f in (*self.skills, *self.neighbours)
        ]
        return self.base, self.roots, len(self.skills), folders, self.unreadable, self.files, self.links

    def only(self, shown: Collection[str | None]) -> "Tree":
        """The other skills become neighbours."""
        others = (folder for folder in self.skills if folder.shown not in shown)
        kept = tuple(folder for folder in self.skills if folder.shown in shown)
        return self._replace(skills=kept, neighbours=(*self.neighbours, *others))

    def with_contents(self, contents: Mapping[str, bytes]) -> "Tree":
        """This tree, with other bytes in some of its files."""
        source = Recording(OverlayFileSystem(self.source, contents))
        changed: dict[str, list[str]] = {}
        for path in contents:
            for folder in paths.ancestors(path):
                changed.setdefault(folder, []).append(paths.relative(path, folder))
        skills, neighbours = (
            tuple(folder.read_from(source, changed.get(folder.path, ())) for folder in folders)
            for folders in (self.skills, self.neighbours)
        )
        return self._replace(source=source, skills=skills, neighbours=neighbours)
