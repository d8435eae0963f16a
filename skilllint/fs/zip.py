"""A zip as a source. It is read into memory within fixed bounds, and never unpacked."""

import os
import stat
import zipfile
import zlib
from collections.abc import Mapping

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES
from skilllint.base.wording import quote, size
from skilllint.fs.filesystem import FileStat, MemoryFileSystem

# Others cannot be made to stop at the size that the archive declares.
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
_FINDER_FOLDER = "__MACOSX/"
_LONGEST_NAME = 1024
_DEEPEST_ENTRY = 32


class _Refusal(Exception):
    pass


def zipped_source(path: str, shown: str) -> MemoryFileSystem:
    """Its entries lie below `path`, as if that were a folder."""
    with open(path, "rb") as file:
        try:
            if (own_size := os.path.getsize(path)) > MAX_ARCHIVE_BYTES:
                raise _Refusal(f"it is {size(own_size)}; skilllint opens at most {size(MAX_ARCHIVE_BYTES)}")
            with zipfile.ZipFile(file) as archive:
                return _read(archive, _members(archive, path))
        except _Refusal as refusal:
            raise UsageError(f"{shown} was not read: {refusal}.") from None
        except ZIP_DAMAGE as error:
            raise UsageError(f"{shown} is not a zip, or is damaged: {error}.") from None


def _members(archive: zipfile.ZipFile, root: str) -> dict[str, zipfile.ZipInfo]:
    listed = archive.infolist()
    if len(listed) > MAX_ARCHIVE_ENTRIES:
        raise _Refusal(f"it has {len(listed):,} entries; skilllint opens at most {MAX_ARCHIVE_ENTRIES:,}")
    if (total := sum(each.file_size for each in listed)) > MAX_ARCHIVE_BYTES:
        raise _Refusal(f"it unpacks to {size(total)}; skilllint opens at most {size(MAX_ARCHIVE_BYTES)}")
    members: dict[str, zipfile.ZipInfo] = {}
    folders: set[str] = set()
    for each in (each for each in listed if not (each.is_dir() or each.filename.startswith(_FINDER_FOLDER))):
        name, steps = quote(each.filename), each.filename.replace("\\", "/").split("/")
        if not steps[0] or steps[0].endswith(":") or ".." in steps:
            raise _Refusal(f"its entry {name} leads out of the archive")
        if len(each.filename) > _LONGEST_NAME:
            raise _Refusal(f"the name of its entry {name} is too long")
        if len(steps) > _DEEPEST_ENTRY:
            raise _Refusal(f"its entry {name} is more than {_DEEPEST_ENTRY} levels deep")
        folders.update(paths.ancestors(each.filename))
        if len(folders) > MAX_ARCHIVE_ENTRIES:
            raise _Refusal(f"it has more than {MAX_ARCHIVE_ENTRIES:,} folders")
        if each.flag_bits & 1 or each.compress_type not in BOUNDED_METHODS:
            raise _Refusal(f"its entry {name} is encrypted, or not packed with deflate")
        if members.setdefault(paths.resolve(root, each.filename), each) is not each:
            raise _Refusal(f"it holds {name} twice")
    if not members:
        raise _Refusal("it is empty")
    if both := next((above for path in members for above in paths.ancestors(path) if above in members), None):
        raise _Refusal(f"it holds {quote(paths.relative(both, root))} as a file and as a folder")
    return members


def _read(archive: zipfile.ZipFile, members: Mapping[str, zipfile.ZipInfo]) -> MemoryFileSystem:
    contents, entries = {}, {}
    for path, member in members.items():
        with archive.open(member) as stream:
            contents[path] = data = stream.read(member.file_size + 1)
        mode = member.external_attr >> 16
        if stat.S_ISLNK(mode):
            entries[path] = FileStat("link", detail=data[:_LONGEST_NAME].decode("utf-8", "replace"))
        else:
            entries[path] = FileStat("file", len(data), bool(mode & 0o111) if mode else None)
    return MemoryFileSystem(contents, entries)
