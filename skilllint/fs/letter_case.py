"""The real spelling of a path that was typed on a case-insensitive disk."""

import os

from skilllint.base import paths


def spelled_as_on_disk(path: str) -> str:
    """Corrects the letter case of each part of an absolute path. Unlike `realpath`, it keeps symlinks."""
    current, *names = path.split("/")
    for name in names:
        current = f"{current}/{_stored_name(f'{current}/', name)}"
    return current


def _stored_name(directory: str, name: str) -> str:
    # Most disks are case-sensitive, and this test avoids listing their directories.
    if not (os.path.lexists(directory + name.swapcase()) and os.path.lexists(directory + name)):
        return name
    try:
        stored = os.listdir(directory)
    except OSError:
        return name
    if name in stored:
        return name
    return next((entry for entry in stored if paths.fold(entry) == paths.fold(name)), name)
