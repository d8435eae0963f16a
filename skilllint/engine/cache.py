"""Keeps a memo in the user's cache folder between runs. Whatever goes wrong here costs only time."""

import io
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import Any

import pyromark
import yaml
from platformdirs import user_cache_dir

import skilllint
from skilllint.base.atomic import write_atomically
from skilllint.base.data import DATA_FOLDER
from skilllint.base.model import Cost, Edit, Excerpt, Finding, Fix, Offered, Position, Reason, Related
from skilllint.base.version import __version__
from skilllint.engine.content import SkillResult
from skilllint.engine.memo import Records
from skilllint.index.head import Head
from skilllint.tree.recording import Failed
from skilllint.tree.source import Entry

_STORED = (SkillResult, Head, Offered, Failed, Cost, Reason, Finding, Position, Fix, Edit, Related, Excerpt, Entry)
_CHECKSUM_SIZE = 16
_UNUSED_FOR = 30 * 24 * 3600


class _Unpickler(pickle.Unpickler):
    """Builds our own value types and nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        return {(each.__module__, each.__name__): each for each in _STORED}[module, name]


def cache_folder() -> str:
    return user_cache_dir("skilllint", appauthor=False)


class Cache:
    def __init__(self, key: object) -> None:
        self._folder = cache_folder()
        self._path = os.path.join(self._folder, _checksum(ascii(key).encode()).hex())
        self._program = ascii((__version__, sys.version, sorted(_program_files()))).encode()

    def load(self) -> Records:
        with suppress(Exception), open(self._path, "rb") as file:
            checksum, data = file.read(_CHECKSUM_SIZE), file.read()
            if checksum == _checksum(self._program + data):
                return dict(_Unpickler(io.BytesIO(data)).load())
        return {}

    def store(self, records: Records) -> None:
        data = pickle.dumps(records, pickle.HIGHEST_PROTOCOL)
        with suppress(OSError):
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            write_atomically(self._path, _checksum(self._program + data) + data)
            for item in list(os.scandir(self._folder)):
                if item.stat().st_mtime < time.time() - _UNUSED_FOR:
                    os.unlink(item.path)


def _checksum(data: bytes) -> bytes:
    return blake2b(data, digest_size=_CHECKSUM_SIZE).digest()


def _program_files() -> Iterator[tuple[str, int, int]]:
    """The code, data and parsers that results depend on. In a checkout they change without a new version."""
    files = [yaml.__file__, pyromark.__file__]
    for top in (os.path.dirname(skilllint.__file__), DATA_FOLDER):
        for folder, below, names in os.walk(top):
            below[:] = (name for name in below if name != "__pycache__")
            files += (os.path.join(folder, name) for name in names)
    for path in files:
        status = os.stat(path)
        yield path, status.st_size, status.st_mtime_ns
