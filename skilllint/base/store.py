"""Files in the user's cache folder. Errors are ignored, because a cache miss only costs time."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from zlib import crc32

from platformdirs import user_cache_dir

from skilllint.base.atomic import write_atomically

MAX_CACHE_BYTES = 256 * 2**20
_MAX_AGE_SECONDS = 30 * 24 * 3600
_PACKAGES = ("skilllint", "skilllint_rules")
_LIBRARIES = ("yaml", "pyromark", "jsonschema")


def _path(kind: str, key: object) -> str:
    name = blake2b(ascii(key).encode(), digest_size=16).hexdigest()
    return os.path.join(user_cache_dir("skilllint", appauthor=False), f"{kind}-{name}")


def load(kind: str, key: object) -> bytes | None:
    with suppress(OSError), open(_path(kind, key), "rb") as file:
        checksum, data = file.read(4), file.read()
        if checksum == crc32(data).to_bytes(4):
            return data
    return None


def store(kind: str, key: object, data: bytes) -> None:
    folder = os.path.dirname(path := _path(kind, key))
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        write_atomically(path, crc32(data).to_bytes(4) + data)


def load_result(kind: str, key: object) -> bytes | None:
    """Like `load`, but ignores data that another version of the program stored."""
    data, program = load(kind, key), _program_hash()
    return data[len(program) :] if data and data.startswith(program) else None


def store_result(kind: str, key: object, data: bytes) -> None:
    store(kind, key, _program_hash() + data)
    with suppress(OSError):
        _remove_old_files(os.path.dirname(_path(kind, key)))


def _remove_old_files(folder: str) -> None:
    """Keeps the newest files that fit in `MAX_CACHE_BYTES`."""
    files = [(item.path, item.stat()) for item in os.scandir(folder)]
    files.sort(key=lambda file: file[1].st_mtime, reverse=True)
    oldest = time.time() - _MAX_AGE_SECONDS
    total = 0
    for path, status in files:
        total += status.st_size
        if total > MAX_CACHE_BYTES or status.st_mtime < oldest:
            os.unlink(path)


@cache
def _program_hash() -> bytes:
    """Hashes the code, data and parsers that results depend on. In a checkout they change without a new version."""
    states = ((path, (status := os.stat(path)).st_size, status.st_mtime_ns) for path in _program_files())
    return blake2b(ascii((sys.version, sorted(states))).encode(), digest_size=16).digest()


def _program_files() -> Iterator[str]:
    for name in (*_PACKAGES, *_LIBRARIES):
        spec = find_spec(name)
        if spec is None or spec.origin is None:
            continue
        yield spec.origin
        if name in _PACKAGES:
            for folder, subfolders, files in os.walk(os.path.dirname(spec.origin)):
                subfolders[:] = (subfolder for subfolder in subfolders if subfolder != "__pycache__")
                yield from (os.path.join(folder, file) for file in files)
