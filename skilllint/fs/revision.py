"""Files as git holds them: in the index, or in a commit."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import IO, NamedTuple, cast

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import LFS_SIGNATURE, FileStat, Kind, ListedFileSystem, missing, stat_or_none
from skilllint.fs.git import GitFailure, git, start_git
from skilllint.fs.repository import nearest_repository

_LINK, _SUBMODULE, _EXECUTABLE = b"120000", b"160000", b"100755"
_KINDS: dict[bytes, Kind] = {_LINK: "link", _SUBMODULE: "folder"}
_FEW_FILES = 200
_SMALLEST_LFS_POINTER, _USUAL_LFS_POINTER = 120, 140
_Objects = Mapping[str, tuple[bytes, bytes]]  # each path's mode and object


class Difference(NamedTuple):
    status: str  # git's letter
    old: str
    new: str


class Repository:
    """In a hook, git's variables name the repository and its index. They hold only for a command run at its root."""

    def __init__(self, folder: str, stack: ExitStack, option: str) -> None:
        self._stack = stack
        self._option = option
        self.top = nearest_repository(DISK, DISK.resolve(folder)) or folder
        self._ask("rev-parse", "--git-dir")

    def _ask(self, *arguments: str) -> bytes:
        try:
            return git(self.top, *arguments)
        except GitFailure as failure:
            raise UsageError(f"{self._option} needs a git repository: {failure.reason}.") from None

    def _path(self, name: bytes) -> str:
        return paths.join(self.top, os.fsdecode(name))

    def commit_of(self, name: str) -> str | None:
        try:
            return git(self.top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
        except GitFailure:
            return None

    def fork_point(self, name: str) -> str:
        """The commit at which the present branch left `name`."""
        is_shallow = self._ask("rev-parse", "--is-shallow-repository").strip() == b"true"
        if commit := self.commit_of(name):
            try:
                return git(self.top, "merge-base", commit, "HEAD").decode().strip()
            except GitFailure:
                if not is_shallow:
                    return commit
        if is_shallow:
            raise UsageError(
                f"this shallow clone lacks the history back to {name}. Run: git fetch --unshallow origin "
                "'+refs/heads/*:refs/remotes/origin/*'. In GitHub Actions, give the checkout fetch-depth: 0."
            )
        hint = (
            f" Did you mean origin/{name}?"
            if self.commit_of(f"origin/{name}")
            else " Name a branch, a tag or a commit."
        )
        raise UsageError(f"git knows no commit {name}.{hint}")

    def differences(self, *options: str) -> list[Difference]:
        """As `git diff` gives them, with renames."""
        words = iter(
            self._ask("diff", "--name-status", "-z", "--find-renames", "--no-ext-diff", *options).split(b"\0")[:-1]
        )
        found = []
        for status in words:
            old = self._path(next(words))
            found.append(Difference(chr(status[0]), old, self._path(next(words)) if status[0] in b"RC" else old))
        return found

    def untracked(self) -> list[str]:
        return list(map(self._path, self._ask("ls-files", "-z", "--others", "--exclude-standard").split(b"\0")[:-1]))

    def staged(self) -> "GitFileSystem":
        # `git add -N` lists a file in the index without putting it in the commit.
        only_announced = {each.new for each in self.differences("--no-renames", "--diff-filter=A")}
        records = (record.partition(b"\t") for record in self._ask("ls-files", "--stage", "-z").split(b"\0")[:-1])
        objects = {self._path(path): (details[:6], details.split()[1]) for details, _, path in records}
        return GitFileSystem(self, {path: each for path, each in objects.items() if path not in only_announced})

    def at(self, commit: str) -> "GitFileSystem":
        records = (record.partition(b"\t") for record in self._ask("ls-tree", "-r", "-z", commit).split(b"\0")[:-1])
        return GitFileSystem(
            self, {self._path(path): (details[:6], details.split()[2]) for details, _, path in records}
        )

    @cached_property
    def _batch(self) -> "subprocess.Popen[bytes]":
        return self._stack.enter_context(start_git(self.top, "cat-file", "--batch", quiet=True))

    def content(self, object_id: bytes) -> bytes | None:
        requests, replies = cast("IO[bytes]", self._batch.stdin), cast("IO[bytes]", self._batch.stdout)
        requests.write(object_id + b"\n")
        requests.flush()
        size = replies.readline().rpartition(b" ")[2].strip()
        return replies.read(int(size) + 1)[:-1] if size.isdigit() else None

    def sizes(self, object_ids: list[bytes]) -> dict[bytes, int]:
        lines = git(self.top, "cat-file", "--batch-check=%(objectsize)", given=b"\n".join(object_ids)).split(b"\n")
        return {each: int(line) for each, line in zip(object_ids, lines, strict=False) if line.isdigit()}


class GitFileSystem(ListedFileSystem):
    def __init__(self, repository: Repository, objects: _Objects) -> None:
        kinds = {path: _KINDS.get(mode, "file") for path, (mode, _) in objects.items()}
        super().__init__({f"{repository.top}/.git": "special", **kinds})
        self._repository = repository
        self._objects = objects
        self._submodules = [path for path, (mode, _) in objects.items() if mode == _SUBMODULE]
        self.links = [path for path, kind in kinds.items() if kind == "link"]
        self._asked = 0

    def list(self, folder: str) -> Mapping[str, Kind]:
        return DISK.list(folder) if self._in_submodule(folder) else super().list(folder)

    def stat(self, path: str) -> FileStat:
        return DISK.stat(path) if self._in_submodule(path) else super().stat(path)

    def read(self, path: str, most: int) -> bytes:
        return DISK.read(path, most) if self._in_submodule(path) else super().read(path, most)

    def ignored(self, top: str, folder: str) -> frozenset[str] | None:
        """All that git holds ships, whatever the ignore files say."""
        return DISK.ignored(top, folder) if self._in_submodule(top) else frozenset()

    def _in_submodule(self, path: str) -> bool:
        return bool(self._submodules) and any(paths.below(path, each) is not None for each in self._submodules)

    @cached_property
    def _sizes(self) -> dict[bytes, int]:
        return self._repository.sizes([object_id for _, object_id in self._objects.values()])

    def _entry(self, path: str) -> FileStat:
        if path not in self._objects:
            return FileStat("special")  # the repository's own folder
        mode, object_id = self._objects[path]
        if mode == _LINK:
            return FileStat("link", detail=os.fsdecode(self._content(path)))
        # A few files are quicker read than all sizes asked for.
        self._asked += 1
        size = self._sizes.get(object_id) if self._asked > _FEW_FILES else None
        if size is None or _SMALLEST_LFS_POINTER <= size <= _USUAL_LFS_POINTER:
            size = len(self._content(path))
        return FileStat("file", size, mode == _EXECUTABLE, version=object_id)

    def _content(self, path: str) -> bytes:
        if (data := self._repository.content(self._objects[path][1])) is None:
            raise missing(path)
        # Git holds a pointer for every LFS file; what ships is the file that was checked out.
        if data.startswith(LFS_SIGNATURE) and (saved := stat_or_none(DISK, path)):
            return DISK.read(path, saved.size)
        return data
