"""A skill's list of files, and the lookup of paths that its text refers to."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Literal

from skilllint.base import paths
from skilllint.base.limits import MAX_FILES
from skilllint.fs.filesystem import FileStat, read_text, stat_or_none
from skilllint.fs.recording import Recording
from skilllint.fs.repository import ATTRIBUTES
from skilllint.parse.source_file import SourceFile
from skilllint.project.tree import SkillDirectory

Status = Literal[
    "found",
    "wrong-case",  # found only on a case-insensitive disk
    "from-root",  # a file of this skill, written from the repository's root or an install folder
    "outside",
    "no-plugin",  # starts at the root of a plugin, but the skill is in none
    "ignored",  # exists, but is ignored by git or excluded
    "behind-link",
    "missing",
]
CONVENTIONAL_FOLDERS = ("references", "scripts", "assets", "templates")
_FOLDERS_ABOVE_WITHOUT_REPOSITORY = 4
_LONGEST_PATH = 4096


def folders_above(path: str, top: str | None) -> list[str]:
    """Where the root of a plugin or of the repository may be, nearest first."""
    above = list(paths.ancestors(path))
    if top:
        return [folder for folder in above if paths.below(folder, top) is not None]
    return above[:-1][:_FOLDERS_ABOVE_WITHOUT_REPOSITORY]


def _one_letter_deleted(path: str) -> set[str]:
    return {path[:at] + path[at + 1 :] for at in range(len(path) + 1)}


class SkillFiles:
    """The part of `Skill` that needs no file content."""

    def __init__(self, folder: SkillDirectory) -> None:
        self.folder = folder
        self.source = Recording(folder.source)  # rules must read through this, so that the cache knows their inputs
        self.files = {path: entry for path, entry in folder.entries.items() if entry.kind != "folder"}
        self.has_too_many_files = len(self.files) > MAX_FILES
        self.nested = [paths.parent(path) for path in self.files if "/" in path and paths.is_skill_file(path)]

    def owns(self, path: str) -> bool:
        """Whether a file is this skill's own, as opposed to a nested skill's."""
        return not self.nested or self._nested.isdisjoint(paths.ancestors(path))

    @cached_property
    def _nested(self) -> frozenset[str]:
        return frozenset(self.nested)

    @cached_property
    def first_segments(self) -> frozenset[str]:
        """How a path into this skill may start, in lower case."""
        return frozenset([*CONVENTIONAL_FOLDERS, *(path.lower() for path in self.folder.entries if "/" not in path)])

    @cached_property
    def folders_above(self) -> list[str]:
        return folders_above(self.folder.path, self.folder.repository)

    @cached_property
    def git_attributes(self) -> list[tuple[str, str]]:
        """Each folder with a `.gitattributes` file that applies, outermost first, and the text of that file."""
        above = reversed(self.folders_above) if self.folder.repository else ()
        folders = [each for each in above if type(self.source.outcome(("stat", f"{each}/{ATTRIBUTES}"))) is FileStat]
        if ATTRIBUTES in self.files and self.folder.repository:
            folders.append(self.folder.path)
        return [(folder, read_text(self.source, paths.join(folder, ATTRIBUTES))) for folder in folders]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in self.files:
            files.setdefault(paths.name(path), []).append(path)
        return files

    def one_typo_from(self, path: str) -> list[str]:
        """Files whose path differs by one added, missing, changed or swapped letter."""
        return sorted({file for variant in _one_letter_deleted(path) for file in self._by_variant.get(variant, ())})

    @cached_property
    def _by_variant(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in self.files:
            for variant in _one_letter_deleted(path):
                files.setdefault(variant, []).append(path)
        return files

    @cached_property
    def _by_folded_path(self) -> dict[str, str]:
        return {paths.fold(path): path for path in self.folder.entries}

    def locate(self, target: str) -> tuple[Status, str]:
        """What is at an absolute path, and the path in the letter case that it has on disk."""
        inside = paths.below(target, self.folder.path)
        if len(target) > _LONGEST_PATH:
            return "missing", target
        if inside is None:
            on_disk = self.spelling(target)
            return (
                ("missing", target) if on_disk is None else ("outside" if on_disk == target else "wrong-case", on_disk)
            )
        if not inside or inside in self.folder.entries:
            return "found", target
        for step in (inside, *paths.ancestors(inside)):
            if step in self.folder.ignored:
                return ("ignored" if self.spelling(target) else "missing"), target
            if step in self.files:
                return "behind-link", target
        if on_disk := self._by_folded_path.get(paths.fold(inside)):
            return "wrong-case", paths.join(self.folder.path, on_disk)
        return "missing", target

    def spelling(self, target: str) -> str | None:
        """`target` in the letter case that it has on disk, or None if it does not exist."""
        on_disk = next(
            (each for each in paths.ancestors(self.folder.path) if paths.below(target, each) is not None), None
        )
        if on_disk is None or "\0" in target:
            return None
        for name in filter(None, (paths.below(target, on_disk) or "").split("/")):
            if (found := self.source.spell(on_disk, name)) is None:
                return None
            on_disk = paths.join(on_disk, found)
        return on_disk

    @cached_property
    def anchors(self) -> Callable[[str], frozenset[str] | None]:
        return cache(partial(self._anchors, self.source, self.folder))

    def follow(self, link: str) -> FileStat | None:
        """The stat of a symlink's target."""
        return stat_or_none(self.source, self.source.resolve(link))

    @staticmethod
    def _anchors(source: Recording, folder: SkillDirectory, path: str) -> frozenset[str] | None:
        """The anchors of one of the skill's files, or None if it is not Markdown that can be read."""
        document = SourceFile(source, paths.join(folder.path, path), folder.entries[path], is_main=path == folder.main)
        return document.markdown.anchors if document.is_markdown and document.is_read else None
