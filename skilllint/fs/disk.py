"""The real file system."""

import errno
import os
import stat
from collections.abc import Mapping

from skilllint.base import paths
from skilllint.fs.filesystem import FOLDER, FileStat, Kind
from skilllint.fs.git import listed_files

# A file may become a link or a pipe between listing and opening: do not follow it or block on it.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_HAS_MODES = os.name == "posix"
_JUNCTION = 0xA0000003


def _is_junction(status: os.stat_result) -> bool:
    return getattr(status, "st_reparse_tag", 0) == _JUNCTION


def _is_link_or_junction(item: "os.DirEntry[str]") -> bool:
    return item.is_symlink() or _is_junction(item.stat(follow_symlinks=False))


_is_link = os.DirEntry.is_symlink if _HAS_MODES else _is_link_or_junction


class DiskFileSystem:
    def list(self, folder: str) -> Mapping[str, Kind]:
        # The slash makes "C:" the root of its drive.
        with os.scandir(folder + "/") as items:
            return {item.name: "link" if _is_link(item) else "folder" if item.is_dir() else "file" for item in items}

    def stat(self, path: str) -> FileStat:
        status = os.lstat(path)
        mode = status.st_mode
        if stat.S_ISREG(mode):
            executable = bool(mode & 0o111) if _HAS_MODES else None
            version = (status.st_mtime_ns, status.st_ino, mode)
            changed_at = status.st_ctime_ns if _HAS_MODES else status.st_mtime_ns
            return FileStat("file", status.st_size, executable, "", changed_at, version)
        if stat.S_ISLNK(mode) or _is_junction(status):
            return FileStat("link", detail=os.readlink(path))
        return FOLDER if stat.S_ISDIR(mode) else FileStat("special")

    def read(self, path: str, most: int) -> bytes:
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise OSError(errno.EINVAL, "Not a regular file", path)
            data, wanted = b"", min(most, status.st_size)
            while len(data) < wanted and (more := os.read(descriptor, wanted - len(data))):
                data += more
            return data
        finally:
            os.close(descriptor)

    def resolve(self, path: str) -> str:
        return os.path.realpath(path).replace(os.sep, "/")

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        options = ("--others", "--ignored", "--exclude-standard", "--directory")
        return listed_files(top, *options, "--", paths.relative(folder, top))


class UnfilteredDisk(DiskFileSystem):
    """The disk as a host reads it, including the files that git ignores."""

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        return frozenset()


DISK = DiskFileSystem()
