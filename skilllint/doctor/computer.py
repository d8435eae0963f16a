"""The machine that `doctor` examines."""

import os
import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

from skilllint.base import paths
from skilllint.fs.disk import UnfilteredDisk
from skilllint.fs.filesystem import FOLDER, FileSystem, list_or_nothing, stat_or_none

# NUL, and the lone surrogates that do not stand for a byte. A JSON escape can produce both.
_INVALID_IN_PATH = re.compile(r"[\0\ud800-\udc7f\udd00-\udfff]")


class Computer(NamedTuple):
    source: FileSystem
    home: str
    start: str  # the folder in which the host is started
    environment: Mapping[str, str]
    platform: str = sys.platform
    system_root: str = ""  # prefixed to system paths such as /etc, so that a test can supply its own

    @classmethod
    def current(cls, start: str) -> "Computer":
        return cls(UnfilteredDisk(), paths.absolute(os.path.expanduser("~")), start, os.environ)

    def display(self, path: str) -> str:
        """Shortens a path to start at the current folder or at ~."""
        in_start = paths.below(path, self.start)
        if in_start and self.start != self.home:
            return in_start
        in_home = paths.below(path, self.home)
        return path if in_home is None else paths.join("~", in_home)

    def absolute(self, written: str, base: str | None = None) -> str:
        """Normalizes a path from a setting or a variable. A relative one starts at `base` or the current folder."""
        written = _INVALID_IN_PATH.sub("\ufffd", written)
        if self.platform == "win32":
            written = written.replace("\\", "/").removeprefix("//?/")
        return paths.resolve(base or self.start, written)

    def real(self, written: str) -> str:
        return self.source.resolve(self.absolute(written))

    def exists(self, path: str) -> bool:
        return stat_or_none(self.source, path) is not None

    def is_folder(self, path: str) -> bool:
        return stat_or_none(self.source, self.source.resolve(path)) == FOLDER

    def subfolders(self, folder: str) -> list[str]:
        children = (paths.join(folder, name) for name in sorted(list_or_nothing(self.source, folder)))
        return [child for child in children if self.is_folder(child)]
