"""The file system interface, and its in-memory forms. All paths are absolute, with `/`."""

import errno
import os
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple, Protocol

from skilllint.base import paths
from skilllint.base.limits import MIB

Kind = Literal["file", "folder", "link", "special", "unreadable"]
LFS_SIGNATURE = b"version https://git-lfs.github.com/spec/"
LARGEST_LFS_POINTER = 1024
_MOST_LINK_HOPS = 40


class FileStat(NamedTuple):
    """The result of `lstat`."""

    kind: Kind
    size: int = 0
    executable: bool | None = False  # None where the system has no such bit
    detail: str = ""  # a link's target, or why the entry is unreadable
    changed_at: int = 0  # nanoseconds
    version: object = None  # differs whenever the content does


FOLDER = FileStat("folder")


class FileSystem(Protocol):
    """`list`, `stat` and `read` raise OSError."""

    def list(self, folder: str) -> Mapping[str, Kind]: ...

    def stat(self, path: str) -> FileStat: ...

    def read(self, path: str, most: int) -> bytes:
        """Up to `most` bytes of a regular file, never through a link."""

    def resolve(self, path: str) -> str:
        """`path` with its links followed."""

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        """What the repository at `top` ignores in `folder`, or None if git is not available."""


def list_or_nothing(source: FileSystem, folder: str) -> Mapping[str, Kind]:
    try:
        return source.list(folder)
    except OSError:
        return {}


def stat_or_none(source: FileSystem, path: str) -> FileStat | None:
    try:
        return source.stat(path)
    except OSError:
        return None


def read_text(source: FileSystem, path: str) -> str:
    """The text of a small file, or "" if it cannot be read."""
    try:
        return source.read(path, MIB).decode("utf-8-sig", "surrogateescape")
    except OSError:
        return ""


def read_file(source: FileSystem, path: str) -> bytes:
    """A whole file, following symlinks. Raises OSError."""
    real_path = source.resolve(path)
    return source.read(real_path, source.stat(real_path).size)


def missing(path: str) -> OSError:
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)


class ListedFileSystem:
    """A file system made from a list of paths. Subclasses provide each file's stat and content."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self._folders: dict[str, dict[str, Kind]] = {"/": {}}
        for path, kind in kinds.items():
            below, below_kind = path, kind
            for folder in paths.ancestors(path):
                is_known = folder in self._folders
                self._folders.setdefault(folder, {})[paths.name(below)] = below_kind
                if is_known:
                    break
                below, below_kind = folder, "folder"

    def list(self, folder: str) -> Mapping[str, Kind]:
        if (listing := self._folders.get(self.resolve(folder))) is None:
            raise missing(folder)
        return listing

    def stat(self, path: str) -> FileStat:
        path = self._locate(path)
        if path in self._folders:
            return FOLDER
        if self._kind(path) is None:
            raise missing(path)
        return self._entry(path)

    def read(self, path: str, most: int) -> bytes:
        if self._kind(path := self._locate(path)) != "file":
            raise missing(path)
        return self._content(path)[:most]

    def resolve(self, path: str) -> str:
        for _ in range(_MOST_LINK_HOPS):
            steps = reversed([path, *paths.ancestors(path)])
            link = next((step for step in steps if self._kind(step) == "link"), None)
            if link is None:
                break
            path = paths.resolve(paths.parent(link), self._entry(link).detail) + path[len(link) :]
        return path

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        return None

    def _locate(self, path: str) -> str:
        return paths.join(self.resolve(paths.parent(path)), paths.name(path))

    def _kind(self, path: str) -> Kind | None:
        return self._folders.get(paths.parent(path), {}).get(paths.name(path))

    def _entry(self, path: str) -> FileStat:
        raise NotImplementedError

    def _content(self, path: str) -> bytes:
        raise NotImplementedError


class MemoryFileSystem(ListedFileSystem):
    """Files held in memory. `entries` gives the stat of links, executables and other special files."""

    def __init__(self, contents: Mapping[str, bytes], entries: Mapping[str, FileStat] | None = None) -> None:
        self._contents = contents
        self._entries = {path: FileStat("file", len(data), version=data) for path, data in contents.items()}
        self._entries |= entries or {}
        super().__init__({path: entry.kind for path, entry in self._entries.items()})

    def _entry(self, path: str) -> FileStat:
        return self._entries[path]

    def _content(self, path: str) -> bytes:
        return self._contents[path]


class OverlayFileSystem:
    """Another file system, with some files' content replaced: unsaved buffers, or fixes not yet written."""

    def __init__(self, source: FileSystem, contents: Mapping[str, bytes]) -> None:
        self._source = source
        self._contents = dict(contents)
        self._names: dict[str, dict[str, Kind]] = {}
        for path in contents:
            self._names.setdefault(paths.parent(path), {})[paths.name(path)] = "file"

    @property
    def replaced_files(self) -> Collection[str]:
        """The files whose content is replaced."""
        return self._contents.keys()

    def list(self, folder: str) -> Mapping[str, Kind]:
        listing = self._source.list(folder)
        return {**self._names[folder], **listing} if folder in self._names else listing

    def stat(self, path: str) -> FileStat:
        if (data := self._contents.get(path)) is None:
            return self._source.stat(path)
        saved = stat_or_none(self._source, path) or FileStat("file")
        return saved._replace(size=len(data), version=data) if saved.kind == "file" else saved

    def read(self, path: str, most: int) -> bytes:
        data = self._contents.get(path)
        return self._source.read(path, most) if data is None else data[:most]

    def resolve(self, path: str) -> str:
        return self._source.resolve(path)

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        return self._source.ignored(top, folder)
