"""An editor's folders and its unsaved text."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skilllint import paths
from skilllint.ide.root import Root
from skilllint.limits import MAX_TEXT_BYTES
from skilllint.model import Finding
from skilllint.parse.lines import BOM
from skilllint.parse.skill import Document, Skill
from skilllint.tree.discovery import discover, enclosing_skill
from skilllint.tree.disk import DISK
from skilllint.tree.source import Overlaid, Source


class View(NamedTuple):
    """One file of a skill, frozen for one request."""

    root: Root
    document: Document


def _behind_link(path: str) -> str:
    return DISK.resolve(path) if os.path.islink(path) else path


class Workspace:
    def __init__(self) -> None:
        self.targets: Sequence[str] = ()  # in place of the config's
        self._folders: dict[str, Root] = {}
        self._loose: dict[str, Root] = {}  # for skills that are open outside every folder
        self._buffers: dict[str, tuple[str, bool]] = {}  # each text, and whether it was edited since it was saved
        self._overlays: dict[str, tuple[str, bytes]] = {}  # by buffer: the file that it would be saved to, and how
        self._unchecked: set[str] = set()

    @property
    def roots(self) -> list[Root]:
        return [*self._folders.values(), *self._loose.values()]

    @property
    def source(self) -> Source:
        return Overlaid(DISK, dict(self._overlays.values()))

    def set_folders(self, folders: Sequence[str]) -> None:
        self._folders = {path: self._folders.get(path) or Root(path, self.targets) for path in folders}
        self._unchecked.update(self._buffers)
        self._find_loose_skills()

    def root_of(self, path: str) -> Root | None:
        """Of nested folders, the innermost."""
        holders = (root for root in self.roots if paths.below(path, root.path) is not None)
        return max(holders, key=lambda root: len(root.path), default=None)

    def set_text(self, path: str, text: str, *, is_edited: bool) -> None:
        is_new = path not in self._buffers
        self._buffers[path] = text, is_edited
        self._lay_over(path)
        if is_new:
            self._find_loose_skills()

    def close(self, path: str) -> None:
        self._buffers.pop(path, None)
        self._overlays.pop(path, None)
        self._find_loose_skills()
        for root in self.roots:
            root.forget_buffer(path)
            root.sum_up()
        self._unchecked.update(self._buffers)
        self.check_buffers()

    def notice_disk(self) -> None:
        for path in self._buffers:
            self._lay_over(path)

    def check_buffers(self) -> bool:
        """Brings the findings up to the buffers' text. Returns whether there was anything to do."""
        pending, self._unchecked = self._unchecked & self._buffers.keys(), set()
        roots = ((path, self.root_of(path)) for path in sorted(pending))
        changed = {root for path, root in roots if root and root.check_buffer(path, self.source)}
        for root in changed:
            root.sum_up()
        return bool(changed)

    def findings(self) -> dict[str, list[Finding]]:
        """By absolute path."""
        roots = self.roots
        return {
            path: findings
            for root in roots
            for path, findings in root.findings.items()
            if len(roots) == 1 or self.root_of(path) in (root, None)
        }

    def view(self, path: str) -> View | None:
        """A skill that is excluded gets no findings, but can still be edited in comfort."""
        root, source = self.root_of(path), self.source
        if root is None or not (skill := enclosing_skill(source, path)):
            return None
        folders = root.skills_around(path, source) or discover(source, [skill], root.path).skills
        for folder in reversed(folders):
            if (inside := paths.below(path, folder.path)) and inside in folder.entries:
                parsed = Skill(folder, root.project.settings.all_known_keys)
                return View(root, parsed.main if inside == folder.main else Document(parsed, inside))
        return None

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
        file, saved = _behind_link(path), b""
        with suppress(OSError):
            saved = DISK.read(file, len(BOM.encode()) if is_edited else MAX_TEXT_BYTES)
        if not is_edited and saved.decode("utf-8", "replace").encode() != saved:
            self._overlays.pop(path, None)
        else:
            is_hidden = saved.startswith(BOM.encode()) and not text.startswith(BOM)
            self._overlays[path] = file, (BOM * is_hidden + text).encode("utf-8", "replace")
        self._unchecked.add(path)

    def _find_loose_skills(self) -> None:
        outside = (path for path in self._buffers if self._folders.keys().isdisjoint(paths.ancestors(path)))
        skills = filter(None, (enclosing_skill(self.source, path) for path in outside))
        self._loose = {path: self._loose.get(path) or Root(path, self.targets) for path in skills}
