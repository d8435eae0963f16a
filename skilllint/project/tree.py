"""What discovery found: skills with their files, and the paths at which a host could find each skill."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MIB
from skilllint.fs.filesystem import FileStat, FileSystem, OverlayFileSystem
from skilllint.fs.recording import Recording
from skilllint.project.namespace import Namespace


class SkillLocation(NamedTuple):
    """A path at which a skill is found: its own folder, or a symlink to it."""

    path: str
    catalog: str
    is_linked: bool = False
    is_nested: bool = False  # whether it is inside another skill of the catalog
    outer: str | None = None  # the nearest skill above, even if that is outside the catalog

    @property
    def in_catalog(self) -> str:
        return paths.relative(self.path, self.catalog)


class Packaging(NamedTuple):
    """What the manifests mean for the checks of a skill's files. `PluginIndex` fills this in after discovery."""

    plugin: str | None = None  # the root of the plugin that ships the skill; all of that folder is installed
    targets: tuple[str, ...] = ()  # hosts that are targets because a manifest written for them ships the skill
    alone_for: tuple[str, ...] = ()  # named targets that get the skill's folder without the rest of the plugin
    read_by: tuple[str, ...] = ()  # if the skill is in a folder such as `.claude/skills`, the hosts that read it there
    written_for: tuple[str, ...] = ()  # of those hosts, the ones whose main folder it is
    is_clone: bool = False  # whether the skill is a repository's root, so that its folder can have any name
    namespace: Namespace | None = None  # for a host that prefixes the names of the plugin's parts

    @property
    def has_known_hosts(self) -> bool:
        """Whether the repository shows which hosts the skill is for. Advice about other hosts is then only a hint."""
        return bool(self.targets or self.written_for)


class SkillDirectory(NamedTuple):
    source: FileSystem
    base: str  # reported paths start here
    path: str
    display_path: str  # relative to `base`
    main: str  # the name of SKILL.md, in the letter case that it has on disk
    entries: Mapping[str, FileStat]  # files and folders, sorted by their path within the skill
    ignored: frozenset[str]  # entries that git ignores or the config excludes
    repository: str | None  # the root of its git repository
    locations: tuple[SkillLocation, ...]  # the first is at `path`
    packaging: Packaging = Packaging()

    @property
    def name(self) -> str:
        return paths.name(self.path)

    @property
    def main_path(self) -> str:
        return paths.join(self.path, self.main)

    def with_contents(self, contents: Mapping[str, bytes]) -> "SkillDirectory":
        """This skill with other content in some files, given by their paths within the skill."""
        source = OverlayFileSystem(self.source, {paths.join(self.path, path): data for path, data in contents.items()})
        return self.read_from(source, contents)

    def read_from(self, source: FileSystem, changed: Collection[str] = ()) -> "SkillDirectory":
        """This skill in another file system, where the files in `changed` may differ."""
        updated = {}
        for path in changed:
            if path in self.entries:
                with suppress(OSError):
                    updated[path] = source.stat(paths.join(self.path, path))
        return self._replace(source=source, entries={**self.entries, **updated} if updated else self.entries)

    def read_files(self) -> dict[str, bytes]:
        """The content of every regular file that can be read."""
        contents = {}
        for path, entry in self.entries.items():
            if entry.kind == "file":
                with suppress(OSError):
                    # The file may have grown since it was listed.
                    contents[path] = self.source.read(paths.join(self.path, path), 2 * entry.size + MIB)
        return contents


class Tree(NamedTuple):
    """A fixed list of skills and their files. Content is read one file at a time, as it is checked."""

    source: Recording
    base: str  # reported paths start here
    roots: tuple[str, ...]  # the paths to check
    skills: tuple[SkillDirectory, ...]
    # Skills that are not checked, but share a catalog with one that is. Only their SKILL.md is listed.
    neighbours: tuple[SkillDirectory, ...] = ()
    unreadable: tuple[tuple[str, str], ...] = ()  # folders outside skills, each with the error message
    files: tuple[str, ...] = ()  # regular files outside skills
    links: tuple[str, ...] = ()  # symlinks outside skills
    left_out: tuple[str, ...] = ()  # folders of test data and templates, which are not checked
    selected_from: tuple[str, ...] = ()  # if the editor picked the skills from a larger tree, the roots of that tree

    def covers(self, path: str) -> bool:
        """Whether `path` is at or below one of the checked paths."""
        return any(paths.below(path, root) is not None for root in self.roots)

    def only(self, display_paths: Collection[str | None]) -> "Tree":
        """The other skills become neighbours."""
        others = (folder for folder in self.skills if folder.display_path not in display_paths)
        kept = tuple(folder for folder in self.skills if folder.display_path in display_paths)
        return self._replace(skills=kept, neighbours=(*self.neighbours, *others))

    def with_contents(self, contents: Mapping[str, bytes]) -> "Tree":
        """This tree with other content in some files."""
        return self.read_from(OverlayFileSystem(self.source, contents), contents)

    def read_from(self, file_system: FileSystem, changed: Collection[str]) -> "Tree":
        """This tree in another file system, where the files in `changed` may differ."""
        source = Recording(file_system)
        by_folder: dict[str, list[str]] = {}
        for path in changed:
            for folder in paths.ancestors(path):
                by_folder.setdefault(folder, []).append(paths.relative(path, folder))

        def read_all(folders: tuple[SkillDirectory, ...]) -> tuple[SkillDirectory, ...]:
            return tuple(folder.read_from(source, by_folder.get(folder.path, ())) for folder in folders)

        return self._replace(source=source, skills=read_all(self.skills), neighbours=read_all(self.neighbours))
