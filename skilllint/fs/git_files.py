"""File systems whose content comes from git."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple, Protocol

from skilllint.base import paths
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import (
    FOLDER,
    LFS_SIGNATURE,
    FileStat,
    Kind,
    ListedFileSystem,
    list_or_nothing,
    missing,
    stat_or_none,
)
from skilllint.fs.repository import GIT

SUBMODULE_MODE = "160000"
_LINK_MODE = "120000"
_EXECUTABLE_MODE = "100755"
_KINDS: dict[str, Kind] = {_LINK_MODE: "link", SUBMODULE_MODE: "folder"}
_LFS_POINTER_SIZES = range(120, 141)


class ObjectStore(Protocol):
    def content(self, object_id: str) -> bytes: ...

    def sizes(self, object_ids: list[str]) -> dict[str, int]: ...


class GitEntry(NamedTuple):
    mode: str
    object_id: str
    objects: ObjectStore  # the repository or submodule that has the object


class GitFileSystem(ListedFileSystem):
    """The files of a commit or of the index."""

    def __init__(self, top: str, entries: Mapping[str, GitEntry]) -> None:
        kinds: dict[str, Kind] = {paths.join(top, GIT): "special"}
        for path, entry in entries.items():
            if entry.mode == SUBMODULE_MODE and stat_or_none(DISK, paths.join(path, GIT)):
                kinds[paths.join(path, GIT)] = "special"
            else:
                kinds[path] = _KINDS.get(entry.mode, "file")
        super().__init__(kinds)
        for path, kind in kinds.items():
            if kind == "folder":
                self._folders.setdefault(path, {})  # a submodule that is not checked out
        self.entries = entries
        self._has_links = "link" in kinds.values()
        self._stats: dict[str, FileStat] = {}

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        """Ignore files do not apply to tracked files."""
        return frozenset()

    def stat(self, path: str) -> FileStat:
        if path not in self._stats:
            self._stats[path] = super().stat(path)
        return self._stats[path]

    def resolve(self, path: str) -> str:
        # A listed directory has no symlink in its path.
        if not self._has_links or path in self._folders:
            return path
        return super().resolve(path)

    @cached_property
    def _sizes(self) -> dict[str, int]:
        object_ids = defaultdict(list)
        for entry in self.entries.values():
            if entry.mode != SUBMODULE_MODE:
                object_ids[entry.objects].append(entry.object_id)
        sizes: dict[str, int] = {}
        for objects, wanted in object_ids.items():
            sizes |= objects.sizes(wanted)
        return sizes

    def _entry(self, path: str) -> FileStat:
        if (entry := self.entries.get(path)) is None:
            return FileStat("special")  # .git
        if entry.mode == _LINK_MODE:
            return FileStat("link", detail=os.fsdecode(self._content(path)))
        size = self._sizes.get(entry.object_id)
        if size is None or size in _LFS_POINTER_SIZES:
            size = len(self._content(path))
        return FileStat("file", size, entry.mode == _EXECUTABLE_MODE, version=entry.object_id)

    def _content(self, path: str) -> bytes:
        entry = self.entries[path]
        data = entry.objects.content(entry.object_id)
        # Git stores only a pointer to an LFS file. Users get the file that is checked out.
        if data.startswith(LFS_SIGNATURE) and (saved := stat_or_none(DISK, path)):
            return DISK.read(path, saved.size)
        return data


class RevertedFileSystem(ListedFileSystem):
    """The working tree with some paths as they were in a commit.

    Everything else comes from the disk. A comparison with the working tree then shows only what was changed, and not
    what is peculiar to this checkout: converted line endings, ignored skills, or files that are not checked out.
    """

    def __init__(self, restored: GitFileSystem, changed: Collection[str], *, uses_crlf: bool) -> None:
        """`restored` has those of the `changed` paths that existed in the commit."""
        self._restored = restored
        self._changed = set(changed)
        self._uses_crlf = uses_crlf
        self._restored_folders = {folder for path in restored.entries for folder in paths.ancestors(path)}
        self._real_folders: dict[str, str] = {}
        # A directory in which every file is new did not exist. The deepest ones are decided first.
        for folder in sorted({each for path in changed for each in paths.ancestors(path)}, key=len, reverse=True):
            if folder not in self._restored_folders and all(
                paths.join(folder, name) in self._changed for name in list_or_nothing(DISK, folder)
            ):
                self._changed.add(folder)

    def list(self, folder: str) -> Mapping[str, Kind]:
        folder = self.resolve(folder)
        if self._is_changed(folder):
            return self._restored.list(folder)
        if folder not in self._restored_folders:
            on_disk = DISK.list(folder)
            restored: Mapping[str, Kind] = {}
        else:
            on_disk = list_or_nothing(DISK, folder)
            restored = self._restored.list(folder)
        unchanged = {name: kind for name, kind in on_disk.items() if paths.join(folder, name) not in self._changed}
        return {**restored, **unchanged}

    def stat(self, path: str) -> FileStat:
        return self._entry(self._locate(path))

    def read(self, path: str, most: int) -> bytes:
        path = self._locate(path)
        if not self._is_changed(path):
            return DISK.read(path, most)
        if self._kind(path) != "file":
            raise missing(path)
        return self._content(path)[:most]

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        """A restored file was tracked, so it is not ignored, even in a directory that is ignored as a whole today."""
        # Git cannot be asked about a directory that no longer exists.
        ignored_today = DISK.ignored(top, folder) if os.path.isdir(top) else frozenset()
        if ignored_today is None:
            return None
        ignored = set()
        pending = [*ignored_today]
        while pending:
            path = pending.pop()
            if path in self._restored_folders:
                pending += (paths.join(path, name) for name in list_or_nothing(DISK, path))
            elif path not in self._restored.entries:
                ignored.add(path)
        return frozenset(ignored)

    def _is_changed(self, path: str) -> bool:
        return not self._changed.isdisjoint((path, *paths.ancestors(path)))

    def _locate(self, path: str) -> str:
        folder = paths.parent(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = self.resolve(folder)
        return paths.join(self._real_folders[folder], paths.name(path))

    def _kind(self, path: str) -> Kind | None:
        try:
            return self._entry(path).kind
        except OSError:
            return None

    def _entry(self, path: str) -> FileStat:
        if path in self._restored_folders:
            return FOLDER
        if not self._is_changed(path):
            return DISK.stat(path)
        status = self._restored.stat(path)
        if status.kind == "file" and self._uses_crlf:
            size = len(self._content(path))
            return status._replace(size=size, version=(status.version, size))
        return status

    def _content(self, path: str) -> bytes:
        data = self._restored.read(path, self._restored.stat(path).size)
        if self._uses_crlf and b"\r" not in data and b"\0" not in data and _has_crlf_on_disk(path):
            return data.replace(b"\n", b"\r\n")
        return data


def _has_crlf_on_disk(path: str) -> bool:
    """Attributes can exempt a file from `core.autocrlf`, and the checked-out file shows whether they did."""
    try:
        return b"\r\n" in DISK.read(path, DISK.stat(path).size)
    except OSError:
        return True  # it was moved or deleted
