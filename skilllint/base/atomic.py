"""Writes a file so that a reader, or an interruption, sees all of the old content or all of the new."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """A file that takes the place and the mode of `path` if the block ends well. A link there is replaced."""
    draft = os.path.join(os.path.dirname(path), f".skilllint-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                _copy_permissions(os.lstat(path), draft)
            yield file
        os.replace(draft, path)
    except OSError as error:
        error.filename = path if error.filename == draft else error.filename
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _copy_permissions(original: os.stat_result, draft: str) -> None:
    if stat.S_ISREG(original.st_mode):
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(draft, original.st_uid, original.st_gid)
        os.chmod(draft, stat.S_IMODE(original.st_mode))


def write_atomically(path: str, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
