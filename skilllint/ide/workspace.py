"""An editor's folders and its unsaved text."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_TEXT_BYTES
from skilllint.findings import Finding
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import OverlayFileSystem
from skilllint.fs.recording import Recording
from skilllint.ide.manifest import Manifest
from skilllint.ide.open_folder import OpenFolder, Scan
from skilllint.ide.summary import Summary
from skilllint.parse.lines import BOM
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import discover, enclosing_skill
from skilllint.project.manifests import manifest_root
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import Tree


class View(NamedTuple):
    """One file of a skill, frozen for one request."""

    opened: OpenFolder
    document: SkillFile

    @property
    def own_tree(self) -> Tree:
        """Its skill alone, so that work on it does not grow with the workspace."""
        folder = self.document.skill.folder
        return Tree(Recording(folder.source), folder.base, (folder.path,), (folder,))


def _behind_link(path: str) -> str:
    return DISK.resolve(path) if os.path.islink(path) else path


def _saved(path: str, most: int) -> bytes:
    with suppress(OSError):
        return DISK.read(path, most)
    return b""


class Workspace:
    def __init__(self) -> None:
        self.targets: Sequence[str] = ()  # in place of the config's
        self._opened: dict[str, OpenFolder] = {}
        self._loose: dict[str, OpenFolder] = {}  # for skills that are open outside every folder
        self._buffers: dict[str, tuple[str, bool]] = {}  # each text, and whether it was edited since it was saved
        self._overlays: dict[str, tuple[str, bytes]] = {}  # by buffer: the file that it would be saved to, and how
        self._unchecked: set[str] = set()
        self._changed: set[str] = set()  # files whose findings may differ from those last taken

    @property
    def folders(self) -> list[OpenFolder]:
        return [*self._opened.values(), *self._loose.values()]

    @property
    def source(self) -> OverlayFileSystem:
        return OverlayFileSystem(DISK, dict(self._overlays.values()))

    def set_folders(self, folders: Sequence[str]) -> None:
        self._changed.update(path for opened in self.folders for path in opened.files_with_findings())
        self._opened = {path: self._opened.get(path) or OpenFolder(path, self.targets) for path in folders}
        self._unchecked.update(self._buffers)
        self._find_loose_skills()

    def folder_of(self, path: str) -> OpenFolder | None:
        """Of nested folders, the innermost."""
        holders = (opened for opened in self.folders if paths.below(path, opened.path) is not None)
        return max(holders, key=lambda opened: len(opened.path), default=None)

    def set_text(self, path: str, text: str, *, is_edited: bool) -> None:
        is_new = path not in self._buffers
        self._buffers[path] = text, is_edited
        self._lay_over(path)
        self._unchecked.add(path)
        if is_new:
            self._find_loose_skills()

    def close(self, path: str) -> None:
        self._buffers.pop(path, None)
        self._overlays.pop(path, None)
        self._unchecked.add(path)
        self._find_loose_skills()

    def adopt(self, opened: OpenFolder, scan: Scan) -> None:
        """Only the buffers that differ from what the scan read are checked again."""
        self._changed |= opened.files_with_findings()
        opened.adopt(scan)
        for path in (each for each in self._buffers if self.folder_of(each) is opened):
            self._lay_over(path)
            file, data = self._overlays.get(path, (path, None))
            if not opened.has_scanned(file) or data not in (None, _saved(file, MAX_TEXT_BYTES)):
                self._unchecked.add(path)
        self.check_buffers()

    def adopt_summary(self, opened: OpenFolder, summary: Summary) -> None:
        self._changed |= opened.adopt_summary(summary)

    def check_buffers(self) -> bool:
        """Brings the findings up to the buffers' text. Returns whether there was anything to do."""
        pending, self._unchecked = self._unchecked, set()
        for path in sorted(pending):
            self._changed |= opened.check_file(path, self.source) if (opened := self.folder_of(path)) else {path}
        return bool(pending)

    def take_changed_findings(self) -> dict[str, Sequence[Finding]]:
        """By absolute path, for each file whose findings may have changed since the last call."""
        changed, self._changed = self._changed, set()
        return {path: self._findings_in(path) for path in changed}

    def _findings_in(self, path: str) -> Sequence[Finding]:
        if opened := self.folder_of(path):
            return opened.findings_in(path)
        # A manifest may lie above every folder.
        return next((found for each in self.folders if (found := each.summary.findings.get(path))), ())

    def view(self, path: str) -> View | None:
        """A skill that is excluded gets no findings, but can still be edited in comfort."""
        opened, source = self.folder_of(path), self.source
        if opened is None or not (skill := enclosing_skill(source, path)):
            return None
        folders = opened.skills_around(path, source) or discover(source, [skill], opened.path).skills
        for folder in reversed(folders):
            if (inside := paths.below(path, folder.path)) and inside in folder.entries:
                parsed = Skill(folder, opened.project.settings.vocabulary)
                return View(opened, parsed.file(inside))
        return None

    def manifest(self, path: str) -> Manifest | None:
        opened = self.folder_of(path)
        if opened is None or not manifest_root(path, opened.project.settings.profiles):
            return None
        return Manifest(opened, SourceFile.at(self.source, path, is_main=True), self.source)

    def text(self, path: str) -> str:
        """The text that findings' places in this file refer to."""
        with suppress(OSError):
            return self.source.read(_behind_link(path), MAX_TEXT_BYTES).decode("utf-8", "replace")
        return ""

    def shows_mark(self, path: str) -> bool:
        """Whether the editor, unlike most, keeps a byte order mark in its text."""
        return self._buffers.get(path, ("",))[0].startswith(BOM)

    def _lay_over(self, path: str) -> None:
        """An editor hides a byte order mark and a foreign encoding, but saves them again."""
        text, is_edited = self._buffers[path]
        saved = _saved(file := _behind_link(path), len(BOM.encode()) if is_edited else MAX_TEXT_BYTES)
        if not is_edited and saved.decode("utf-8", "replace").encode() != saved:
            self._overlays.pop(path, None)
        else:
            is_hidden = saved.startswith(BOM.encode()) and not text.startswith(BOM)
            self._overlays[path] = file, (BOM * is_hidden + text).encode("utf-8", "replace")

    def _find_loose_skills(self) -> None:
        outside = (path for path in self._buffers if self._opened.keys().isdisjoint(paths.ancestors(path)))
        skills = filter(None, (enclosing_skill(self.source, path) for path in outside))
        before, self._loose = (
            self._loose,
            {path: self._loose.get(path) or OpenFolder(path, self.targets) for path in skills},
        )
        self._changed.update(
            path for skill in before.keys() - self._loose.keys() for path in before[skill].files_with_findings()
        )
