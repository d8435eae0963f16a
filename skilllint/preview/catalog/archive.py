"""The snapshot archive: a zip of `manifest.json` and the files under `skills/`."""

import json
import stat
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import BinaryIO

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.limits import MAX_SNAPSHOT_BYTES
from skilllint.base.wording import quote, size
from skilllint.findings import Json
from skilllint.fs.zip import BOUNDED_METHODS, ZIP_DAMAGE
from skilllint.preview.catalog.frontmatter import entry_fault, frontmatter_of
from skilllint.preview.catalog.snapshot import File, Snapshot
from skilllint.preview.catalog.uris import path_of

FORMAT = "skilllint-snapshot"
FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_FILES = "skills/"
_UNIX = 3
_FIXED_DATE = (1980, 1, 1, 0, 0, 0)
_FILE_MODE = stat.S_IFREG | 0o644
_SCRIPT_MODE = stat.S_IFREG | 0o755
_READ_ERRORS = (*ZIP_DAMAGE, KeyError, TypeError, AttributeError)  # the last three come from a malformed manifest


def write_snapshot(snapshot: Snapshot, output: BinaryIO) -> None:
    """Uncompressed and without modes, so that every machine writes the same bytes."""
    manifest = {"format": FORMAT, "version": FORMAT_VERSION, "skills": list(snapshot.entries.values())}
    members = [(_MANIFEST, File.of(json.dumps(manifest, indent=1).encode()))]
    members += ((_FILES + path, file._replace(is_executable=False)) for path, file in snapshot.files.items())
    if sum(len(file.data) for _, file in members) > MAX_SNAPSHOT_BYTES:
        raise UsageError(f"a snapshot holds at most {size(MAX_SNAPSHOT_BYTES)}. Split the catalog.")
    _write_zip(members, output, zipfile.ZIP_STORED)


def write_upload(snapshot: Snapshot, skill: str, output: BinaryIO) -> None:
    """One skill in the layout that upload forms expect: its directory at the top of the zip."""
    parent = paths.parent(skill)
    members = (
        (paths.relative(path, parent) if parent else path, snapshot.files[path])
        for path in snapshot.files_by_skill[skill]
    )
    _write_zip(members, output, zipfile.ZIP_DEFLATED)


def is_snapshot_file(path: str) -> bool:
    """Whether `write_snapshot` wrote this file, and nothing was added to it."""
    with suppress(*_READ_ERRORS, UsageError), zipfile.ZipFile(path) as archive:
        _entries(archive, path)
        has_our_layout = all(name == _MANIFEST or name.startswith(_FILES) for name in archive.namelist())
        return has_our_layout and _has_our_metadata(archive)
    return False


def is_upload_file(path: str) -> bool:
    """Whether `write_upload` wrote this file, and nothing was added to it."""
    with suppress(*_READ_ERRORS), zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        top_level = {name.partition("/")[0] for name in names}
        is_one_skill = len(top_level) == 1 and f"{top_level.pop()}/{paths.SKILL_FILE}" in names
        return is_one_skill and _has_our_metadata(archive)
    return False


def _has_our_metadata(archive: zipfile.ZipFile) -> bool:
    """Other programs store real dates, directories or extra fields."""
    for member in archive.infolist():
        mode = member.external_attr >> 16
        if member.date_time != _FIXED_DATE or mode not in (_FILE_MODE, _SCRIPT_MODE) or member.extra:
            return False
    return not archive.comment


def _write_zip(members: Iterable[tuple[str, File]], output: BinaryIO, compression: int) -> None:
    with zipfile.ZipFile(output, "w") as archive:
        for name, file in members:
            member = zipfile.ZipInfo(name, _FIXED_DATE)
            member.create_system = _UNIX
            member.external_attr = (_SCRIPT_MODE if file.is_executable else _FILE_MODE) << 16
            archive.writestr(member, file.data, compression)


def read_snapshot(stream: BinaryIO, shown: str) -> Snapshot:
    """Nothing is unpacked to the disk, and every digest is checked."""
    try:
        with zipfile.ZipFile(stream) as archive:
            entries = _entries(archive, shown)
            listed = {record["uri"]: record for entry in entries for record in entry["resources"]}
            files = dict(_file(archive, record) for record in listed.values())
        snapshot = Snapshot(dict(_skill(entry, files) for entry in entries), files)
        if {entry["uri"]: entry for entry in entries} != snapshot.entries:
            raise zipfile.BadZipFile("its entries do not match its files")
    except _READ_ERRORS as error:
        cause = error if isinstance(error, zipfile.BadZipFile) else "its content cannot be read"
        raise UsageError(f"{shown} is not a snapshot, or is damaged: {cause}. skilllint build makes one.") from None
    return snapshot


def _entries(archive: zipfile.ZipFile, shown: str) -> list[Json]:
    members = archive.infolist()
    if (total := sum(member.file_size for member in members)) > MAX_SNAPSHOT_BYTES:
        raise UsageError(f"{shown} unpacks to {size(total)}; a snapshot holds at most {size(MAX_SNAPSHOT_BYTES)}.")
    if any(member.compress_type not in BOUNDED_METHODS for member in members):
        raise zipfile.BadZipFile("it uses an unknown compression")
    manifest = json.loads(_member(archive, _MANIFEST))
    if manifest["format"] != FORMAT:
        raise zipfile.BadZipFile(f"its {_MANIFEST} is from another program")
    if manifest["version"] > FORMAT_VERSION:
        raise UsageError(f"{shown} has snapshot format {manifest['version']}. Upgrade skilllint to read it.")
    return list(manifest["skills"])


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise zipfile.BadZipFile(f"it lacks {quote(name)}") from None
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _file(archive: zipfile.ZipFile, record: Json) -> tuple[str, File]:
    if (path := path_of(record["uri"])) is None:
        raise zipfile.BadZipFile(f"{quote(record['uri'])} is not the URI of a file")
    file = File.of(_member(archive, _FILES + path))
    if file.digest != record["digest"]:
        raise zipfile.BadZipFile(f"{quote(path)} does not match its digest")
    return path, file


def _skill(entry: Json, files: Mapping[str, File]) -> tuple[str, Json]:
    path = path_of(entry["uri"]) or ""
    frontmatter = frontmatter_of(files[path].data)
    if fault := entry_fault(frontmatter, paths.name(paths.parent(path))):
        raise zipfile.BadZipFile(f"{quote(path)} cannot be served, as {fault}")
    return paths.parent(path), frontmatter or {}
