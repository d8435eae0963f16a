"""Files in the user's cache folder. Whatever goes wrong here costs only time."""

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

_UNUSED_FOR = 30 * 24 * 3600
_PACKAGES = ("skilllint", "skilllint_rules")
_LIBRARIES = ("yaml", "pyromark", "jsonschema", "pathspec")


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
        _sweep(folder)


def load_result(kind: str, key: object) -> bytes | None:
    """Only what this very program stored."""
    data, program = load(kind, key), _program()
    return data[len(program) :] if data and data.startswith(program) else None


def store_result(kind: str, key: object, data: bytes) -> None:
    store(kind, key, _program() + data)


@cache
def _sweep(folder: str) -> None:
    for item in list(os.scandir(folder)):
        if item.stat().st_mtime < time.time() - _UNUSED_FOR:
            os.unlink(item.path)


@cache
def _program() -> bytes:
    """Stands for the code, data and parsers that results depend on. In a checkout they change without a release."""
    states = ((path, (status := os.stat(path)).st_size, status.st_mtime_ns) for path in _program_files())
    return blake2b(ascii((sys.version, sorted(states))).encode(), digest_size=16).digest()


def _program_files() -> Iterator[str]:
    for name in (*_PACKAGES, *_LIBRARIES):
        origin = (spec := find_spec(name)) and spec.origin
        yield from filter(None, [origin])
        for folder, below, names in os.walk(os.path.dirname(origin)) if origin and name in _PACKAGES else ():
            below[:] = (each for each in below if each != "__pycache__")
            yield from (os.path.join(folder, each) for each in names)
