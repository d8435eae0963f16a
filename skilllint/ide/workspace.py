"""An editor's folders and its unsaved text."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_TEXT_BYTES
from skilllint.findings import Finding
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, OverlayFileSystem
from skilllint.fs.recording import Recording
from skilllint.ide.manifest import Manifest
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.scan import Scan
from skilllint.parse.lines import BOM
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import discover, enclosing_skill
from skilllint.project.manifests import manifest_root
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import Tree


class View(NamedTuple):
    """A snapshot of one file of a skill, for one request."""

    opened: OpenFolder
    document: SkillFile

    @property
    def is_workspace_root(self) -> bool:
        return self.opened.is_in_workspace and self.opened.path == self.document.skill.folder.path

    @property
    def own_tree(self) -> Tree:
        """A tree with only this skill, so that the cost does not depend on the size of the workspace."""
        folder = self.document.skill.folder
        return Tree(Recording(folder.source), folder.base, (folder.path,), (folder,))


class OpenFile(NamedTuple):
    """A snapshot of any file in a folder, inside or outside a skill, for one request."""

    opened: OpenFolder
    document: SourceFile
    source: FileSystem


def _resolve_symlink(path: str) -> str:
    return DISK.resolve(path) if os.path.islink(path) else path


def _saved(path: str, max_bytes: int) -> bytes:
    with suppress(OSError):
        return DISK.read(path, max_bytes)
    return b""


class _Buffer(NamedTuple):
    text: str
    is_edited: bool  # since it was last saved


class _Overlay(NamedTuple):
    """What saving a buffer would write, and where."""

    file: str
    data: bytes

    def is_saved(self) -> bool:
        return self.data == _saved(self.file, MAX_TEXT_BYTES)


class Workspace:
    def __init__(self) -> None:
        self.targets: Sequence[str] = ()  # overrides the config's
        self._opened: dict[str, OpenFolder] = {}
        self._standalone: dict[str, OpenFolder] = {}  # for skills that are open outside every folder
        self._standalone_skill_of: dict[str, str] = {}  # by buffer
        self._buffers: dict[str, _Buffer] = {}
        self._overlays: dict[str, _Overlay] = {}  # by buffer
        self._source: OverlayFileSystem | None = None
        self._unchecked: set[str] = set()
        self._changed: set[str] = set()  # files whose findings may have changed since they were last taken

    @property
    def folders(self) -> list[OpenFolder]:
        return [*self._opened.values(), *self._standalone.values()]

    @property
    def source(self) -> OverlayFileSystem:
        """The disk, with the text of the open buffers."""
        if self._source is None:
            self._source = OverlayFileSystem(DISK, dict(self._overlays.values()))
        return self._source

    def set_folders(self, folders: Sequence[str]) -> None:
        self._changed.update(path for opened in self.folders for path in opened.files_with_findings())
        self._opened = {path: self._opened.get(path) or OpenFolder(path, self.targets) for path in folders}
        self._unchecked.update(self._buffers)
        self._standalone_skill_of = {}
        for path in self._buffers:
            self._open_standalone_skill(path)
        self._close_unused_standalone_skills()

    def folder_of(self, path: str) -> OpenFolder | None:
        """If workspace folders are nested, the innermost one."""
        for folder in (path, *paths.ancestors(path)):
            if opened := self._opened.get(folder) or self._standalone.get(folder):
                return opened
        return None

    def set_text(self, path: str, text: str, *, is_edited: bool) -> None:
        is_new = path not in self._buffers
        self._buffers[path] = _Buffer(text, is_edited)
        self._update_overlay(path)
        if is_new and self._is_as_scanned(path):
            self._changed.add(path)  # so that restoring many tabs does not lint each skill again
            return
        self._unchecked.add(path)
        if is_new:
            self._open_standalone_skill(path)

    def _is_as_scanned(self, path: str) -> bool:
        opened, overlay = self.folder_of(path), self._overlays.get(path)
        if not (opened and opened.is_in_workspace and overlay and opened.is_unchanged_since_scan(path)):
            return False
        return overlay.is_saved()

    def close(self, path: str) -> None:
        self._buffers.pop(path, None)
        overlay = self._overlays.pop(path, None)
        self._source = None
        if overlay and overlay.is_saved():
            self._changed.add(path)  # the findings are still right
        else:
            self._unchecked.add(path)
        if self._standalone_skill_of.pop(path, None):
            self._close_unused_standalone_skills()

    def refresh_overlays(self) -> None:
        """Needed after a change on disk, which may have added a byte order mark or a symlink."""
        for path in self._buffers:
            self._update_overlay(path)

    def finish_scan(self, opened: OpenFolder, scan: Scan) -> None:
        self.check_buffers()
        self._changed |= opened.finish_scan(scan, self.source)

    def check_buffers(self) -> bool:
        """Lints the buffers that have changed. Returns whether any findings may have changed."""
        pending, self._unchecked = self._unchecked, set()
        by_folder: dict[OpenFolder | None, list[str]] = {}
        for path in sorted(pending):
            by_folder.setdefault(self.folder_of(path), []).append(path)
        for opened, files in by_folder.items():
            self._changed.update(opened.check_files(files, self.source) if opened else files)
        return bool(self._changed)

    def take_changed_findings(self) -> dict[str, Sequence[Finding]]:
        """By absolute path, for each file whose findings may have changed since the last call."""
        changed, self._changed = self._changed, set()
        return {path: self._findings_in(path) for path in changed}

    def _findings_in(self, path: str) -> Sequence[Finding]:
        if opened := self.folder_of(path):
            return opened.findings_in(path)
        # A manifest may be above every folder.
        return next((found for each in self.folders if (found := each.last_scan.findings.get(path))), ())

    def view(self, path: str) -> View | None:
        """An excluded skill gets no findings, but completion and navigation still work in it."""
        opened, source = self.folder_of(path), self.source
        if opened is None or not (skill := enclosing_skill(source, path)):
            return None
        folders = opened.skills_around(path, source) or discover(source, [skill], opened.path).skills
        for folder in reversed(folders):
            if (inside := paths.below(path, folder.path)) and inside in folder.entries:
                parsed = Skill(folder, opened.project.settings.options)
                return View(opened, parsed.file(inside))
        return None

    def manifest(self, path: str) -> Manifest | None:
        opened = self.folder_of(path)
        if opened is None or not manifest_root(path, opened.project.settings.profiles):
            return None
        return Manifest(opened, SourceFile.at(self.source, path, is_main=True), self.source)

    def file(self, path: str) -> OpenFile | None:
        opened = self.folder_of(path)
        return OpenFile(opened, SourceFile.at(self.source, path, is_main=True), self.source) if opened else None

    def text(self, path: str) -> str:
        """The text that the positions of this file's findings refer to."""
        with suppress(OSError):
            return self.source.read(_resolve_symlink(path), MAX_TEXT_BYTES).decode("utf-8", "replace")
        return ""

    def keeps_bom(self, path: str) -> bool:
        """Whether the editor, unlike most, keeps a byte order mark in its text."""
        return path in self._buffers and self._buffers[path].text.startswith(BOM)

    def _update_overlay(self, path: str) -> None:
        """An editor hides a byte order mark and converts other encodings, but restores both when it saves."""
        text, is_edited = self._buffers[path]
        file = _resolve_symlink(path)
        saved = _saved(file, len(BOM.encode()) if is_edited else MAX_TEXT_BYTES)
        self._source = None
        if not is_edited and saved.decode("utf-8", "replace").encode() != saved:
            self._overlays.pop(path, None)
            return
        if saved.startswith(BOM.encode()) and not text.startswith(BOM):
            text = BOM + text
        self._overlays[path] = _Overlay(file, text.encode("utf-8", "replace"))

    def _open_standalone_skill(self, path: str) -> None:
        if self._opened.keys().isdisjoint(paths.ancestors(path)) and (skill := enclosing_skill(self.source, path)):
            self._standalone_skill_of[path] = skill
            if skill not in self._standalone:
                self._standalone[skill] = OpenFolder(skill, self.targets, is_in_workspace=False)

    def _close_unused_standalone_skills(self) -> None:
        for skill in self._standalone.keys() - self._standalone_skill_of.values():
            self._changed |= self._standalone.pop(skill).files_with_findings()
