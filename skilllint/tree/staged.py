"""Git's index: the files as the next commit would hold them."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import IO, cast

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.tree.disk import DISK
from skilllint.tree.git import GitFailure, git
from skilllint.tree.source import LARGEST_LFS_POINTER, LFS_SIGNATURE, Entry, Kind, ListedSource, missing, stat_or_none

_LINK, _SUBMODULE, _EXECUTABLE = b"120000", b"160000", b"100755"
_KINDS: dict[bytes, Kind] = {_LINK: "link", _SUBMODULE: "folder"}


@contextmanager
def staged_source(folder: str) -> Iterator["StagedSource"]:
    top = paths.absolute(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n")))
    # `git add -N` lists a file in the index without putting it in the commit.
    only_announced = set(_git(top, "diff", "--name-only", "--no-renames", "--diff-filter=A", "-z").split(b"\0"))
    objects = {}
    for record in _git(top, "ls-files", "--stage", "-z").split(b"\0")[:-1]:
        details, _, path = record.partition(b"\t")
        if path not in only_announced:
            mode, object_id, _stage = details.split()
            objects[paths.join(top, os.fsdecode(path))] = (mode, object_id)
    with ExitStack() as stack:
        sizes, contents = (
            stack.enter_context(
                subprocess.Popen(["git", "cat-file", mode], cwd=top, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            )
            for mode in ("--batch-check", "--batch")
        )
        yield StagedSource(top, objects, sizes, contents)


def _git(folder: str, *arguments: str) -> bytes:
    try:
        return git(folder, *arguments)
    except GitFailure as failure:
        raise UsageError(f"--staged needs a git repository: {failure}.") from None


class StagedSource(ListedSource):
    def __init__(
        self,
        top: str,
        objects: Mapping[str, tuple[bytes, bytes]],
        sizes: "subprocess.Popen[bytes]",
        contents: "subprocess.Popen[bytes]",
    ) -> None:
        kinds = {path: _KINDS.get(mode, "file") for path, (mode, _) in objects.items()}
        super().__init__({f"{top}/.git": "special", **kinds})
        self._objects = objects
        self._sizes = sizes
        self._contents = contents
        self._submodules = [path for path, (mode, _) in objects.items() if mode == _SUBMODULE]

    def list(self, folder: str) -> Mapping[str, Kind]:
        return DISK.list(folder) if self._in_submodule(folder) else super().list(folder)

    def stat(self, path: str) -> Entry:
        return DISK.stat(path) if self._in_submodule(path) else super().stat(path)

    def read(self, path: str, most: int) -> bytes:
        return DISK.read(path, most) if self._in_submodule(path) else super().read(path, most)

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        """All that is staged will be committed, whatever the ignore files say."""
        return DISK.ignored(top, folder) if self._in_submodule(top) else frozenset()

    def _in_submodule(self, path: str) -> bool:
        return any(paths.below(path, submodule) is not None for submodule in self._submodules)

    def _entry(self, path: str) -> Entry:
        if path not in self._objects:
            return Entry("special")  # the repository's own folder
        mode, object_id = self._objects[path]
        if mode == _LINK:
            return Entry("link", detail=os.fsdecode(self._content(path)))
        size, _ = self._ask(self._sizes, path)
        if size <= LARGEST_LFS_POINTER:
            size = len(self._content(path))
        return Entry("file", size, mode == _EXECUTABLE, version=object_id)

    def _content(self, path: str) -> bytes:
        size, stream = self._ask(self._contents, path)
        data = stream.read(size + 1)[:-1]
        # Git stages a pointer for every LFS file; what ships is the file that was checked out.
        if data.startswith(LFS_SIGNATURE) and (saved := stat_or_none(DISK, path)):
            return DISK.read(path, saved.size)
        return data

    def _ask(self, batch: "subprocess.Popen[bytes]", path: str) -> tuple[int, IO[bytes]]:
        requests, replies = cast("IO[bytes]", batch.stdin), cast("IO[bytes]", batch.stdout)
        requests.write(self._objects[path][1] + b"\n")
        requests.flush()
        size = replies.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise missing(path)
        return int(size), replies
