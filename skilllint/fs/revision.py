"""Reads a repository's commits, its index and the differences between them."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cached_property
from subprocess import Popen
from typing import IO, NamedTuple, cast

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.limits import MIB
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import LFS_SIGNATURE, read_file, stat_or_none
from skilllint.fs.git import GitFailure, environment_for, git, start_git
from skilllint.fs.git_files import SUBMODULE_MODE, GitEntry, GitFileSystem, RevertedFileSystem
from skilllint.fs.repository import GIT, nearest_repository

_MOST_KEPT_BYTES = 8 * MIB
_PARTIAL_CLONE_HELP = "skilllint never fetches, so clone without --filter, or run: git fetch --refetch --no-filter"


class Difference(NamedTuple):
    status: str  # as in `git diff --name-status`: A, D, M, R, T or U
    old: str
    new: str  # differs from `old` only for a rename


class Repository:
    """One repository. Its methods take and return absolute paths, and include the files of checked-out submodules."""

    def __init__(self, top: str, stack: ExitStack, environment: dict[str, str] | None = None) -> None:
        self.top = top
        self._stack = stack  # closes the processes that stay open
        self._environment = environment
        self._submodules: dict[str, Repository] = {}
        # Two commits share most of their objects, so git is asked about each one once.
        self._sizes: dict[str, int] = {}
        self._contents: dict[str, bytes] = {}
        self._kept_bytes = 0

    @classmethod
    def containing(cls, folder: str, stack: ExitStack, option: str) -> "Repository":
        """Git runs at the root, because in a hook its environment variables hold paths relative to the root."""
        repository = cls(nearest_repository(DISK, DISK.resolve(folder)) or folder, stack)
        try:
            repository._git("rev-parse", "--git-dir")
        except GitFailure as failure:
            raise UsageError(f"{option} needs a git repository: {failure.reason}.") from None
        return repository

    def commit_of(self, name: str) -> str | None:
        try:
            return self._git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
        except GitFailure:
            return None

    def require_commit(self, name: str) -> str:
        if commit := self.commit_of(name):
            return commit
        if self.commit_of(f"origin/{name}"):
            raise UsageError(f"git knows no commit {name}. Did you mean origin/{name}?")
        self._require_full_history(name)
        raise UsageError(f"git knows no commit {name}. Name a branch, a tag or a commit.")

    def fork_point(self, name: str, branch: str = "HEAD") -> str:
        """The commit at which `branch` left `name`, or `name` itself if they share no history."""
        commit = self.require_commit(name)
        try:
            return self._git("merge-base", commit, branch).decode().strip()
        except GitFailure:
            self._require_full_history(name)
            return commit

    def _require_full_history(self, name: str) -> None:
        if self._git("rev-parse", "--is-shallow-repository").strip() == b"true":
            raise UsageError(
                f"this shallow clone lacks the history back to {name}. Run: git fetch --unshallow origin "
                "'+refs/heads/*:refs/remotes/origin/*'. In GitHub Actions, give the checkout fetch-depth: 0."
            )

    def staged(self) -> GitFileSystem:
        """The files that `git commit` would record."""
        entries = dict(self._index)
        for difference in self._diff("--no-renames", "--diff-filter=A"):
            entries.pop(difference.new, None)  # `git add -N` lists a file in the index, but it is not committed
        return GitFileSystem(self.top, self._with_submodules(entries, required=True))

    def at(self, commit: str, *, is_checked: bool = False) -> GitFileSystem:
        """The files of a commit. If they are to be checked, a submodule that lacks its commit is an error."""
        return GitFileSystem(self.top, self._with_submodules(self._tree(commit), required=is_checked))

    def working_tree_at(self, commit: str, differences: Iterable[Difference]) -> RevertedFileSystem:
        """The working tree with `differences` undone."""
        changed = set()
        for difference in differences:
            changed.add(difference.old)
            changed.add(difference.new)
        changed -= self._not_checked_out
        entries = self._with_submodules(self._tree(commit), required=False)
        restored = {
            path: entry for path, entry in entries.items() if not changed.isdisjoint((path, *paths.ancestors(path)))
        }
        uses_crlf = self._git("config", "--type=bool-or-str", "--default=false", "core.autocrlf").strip() == b"true"
        return RevertedFileSystem(GitFileSystem(self.top, restored), changed, uses_crlf=uses_crlf)

    def unstaged_differences(self) -> list[Difference]:
        return self._diff("--no-renames")

    def differences(self, old: GitFileSystem, new: GitFileSystem, *revisions: str) -> list[Difference]:
        """Between two snapshots. `revisions` names the same two to `git diff`, which detects the renames."""
        changed = {path for path, entry in old.entries.items() if new.entries.get(path) != entry}
        added = new.entries.keys() - old.entries.keys()
        found = []
        if added and not changed <= new.entries.keys():
            found = self._diff("--find-renames", "--diff-filter=R", *revisions)
        renamed_from = {rename.old for rename in found}
        renamed_to = {rename.new for rename in found}
        found += (Difference("M" if path in new.entries else "D", path, path) for path in changed - renamed_from)
        found += (Difference("A", path, path) for path in added - renamed_to)
        return sorted(found)

    def working_tree_differences(self, commit: str) -> list[Difference]:
        """Between a commit and the working tree, including untracked files."""
        before = self._tree(commit)
        found = []
        compared_submodules = set()
        for path, entry in before.items():
            if entry.mode != SUBMODULE_MODE or not (submodule := self._submodule(path)):
                continue
            if submodule.commit_of(entry.object_id):
                found += submodule.working_tree_differences(entry.object_id)
                compared_submodules.add(path)
        for difference in self._diff("--find-renames", commit):
            if difference.old in compared_submodules:
                continue
            if difference.status != "M" or not _is_same_lfs_file(difference.new, before.get(difference.old)):
                found.append(difference)
        for name in self._records("ls-files", "--others", "--exclude-standard"):
            found.append(Difference("A", self._path(name), self._path(name)))
        return found

    def content(self, object_id: str) -> bytes:
        if object_id in self._contents:
            return self._contents[object_id]
        data = self._read_object(object_id)
        if self._kept_bytes + len(data) <= _MOST_KEPT_BYTES:
            self._contents[object_id] = data
            self._kept_bytes += len(data)
        return data

    def _read_object(self, object_id: str) -> bytes:
        requests = cast("IO[bytes]", self._object_reader.stdin)
        replies = cast("IO[bytes]", self._object_reader.stdout)
        with suppress(OSError):  # if git has exited, the reply is empty
            os.write(requests.fileno(), f"{object_id}\n".encode())
        size = replies.readline().rpartition(b" ")[2].strip()
        if size.isdigit() and len(data := replies.read(int(size) + 1)) > int(size):
            return data[:-1]
        advice = _PARTIAL_CLONE_HELP if self._is_partial_clone else "To look for damage, run: git fsck"
        raise GitFailure("cat-file", f"the object {object_id} cannot be read. {advice}")

    def sizes(self, object_ids: list[str]) -> dict[str, int]:
        """Leaves out the objects that git cannot read."""
        if unknown := list(set(object_ids) - self._sizes.keys()):
            with suppress(GitFailure):
                lines = self._git("cat-file", "--batch-check=%(objectsize)", given="\n".join(unknown).encode())
                replies = zip(unknown, lines.splitlines(), strict=False)
                self._sizes.update((object_id, int(size)) for object_id, size in replies if size.isdigit())
        return {object_id: self._sizes[object_id] for object_id in object_ids if object_id in self._sizes}

    @cached_property
    def _object_reader(self) -> Popen[bytes]:
        process = start_git(self.top, "cat-file", "--batch", environment=self._environment, quiet=True)
        return self._stack.enter_context(process)

    @cached_property
    def _index_records(self) -> list[str]:
        return self._records("ls-files", "--stage", "-t")

    @cached_property
    def _index(self) -> dict[str, GitEntry]:
        entries = {}
        for record in self._index_records:
            details, _, name = record.partition("\t")
            _tag, mode, object_id, _stage = details.split()
            entries[self._path(name)] = GitEntry(mode, object_id, self)
        return entries

    @cached_property
    def _not_checked_out(self) -> set[str]:
        """The files that a sparse checkout leaves out."""
        skipped = (self._path(record.partition("\t")[2]) for record in self._index_records if record.startswith("S"))
        return {path for path in skipped if not os.path.lexists(path)}

    @cached_property
    def _is_partial_clone(self) -> bool:
        keys = self._records("config", "--list", "--name-only")
        return any(key.endswith((".promisor", ".partialclone")) for key in keys)

    def _tree(self, commit: str) -> dict[str, GitEntry]:
        entries = {}
        for record in self._records("ls-tree", "-r", commit):
            details, _, name = record.partition("\t")
            mode, _type, object_id = details.split()
            entries[self._path(name)] = GitEntry(mode, object_id, self)
        return entries

    def _with_submodules(self, entries: dict[str, GitEntry], *, required: bool) -> dict[str, GitEntry]:
        """Adds the files of each checked-out submodule, at the commit that `entries` records for it."""
        if self._not_checked_out and self._is_partial_clone:
            # Their content was never downloaded.
            entries = {path: entry for path, entry in entries.items() if path not in self._not_checked_out}
        complete = dict(entries)
        for path, entry in entries.items():
            if entry.mode != SUBMODULE_MODE or not (submodule := self._submodule(path)):
                continue
            if submodule.commit_of(entry.object_id):
                complete |= submodule._with_submodules(submodule._tree(entry.object_id), required=required)
            elif required:
                name = paths.relative(path, self.top)
                raise UsageError(f"the submodule {name} lacks commit {entry.object_id}. Run: git submodule update")
        return complete

    def _submodule(self, path: str) -> "Repository | None":
        """None unless it is checked out."""
        if path not in self._submodules and DISK.resolve(path) == path and stat_or_none(DISK, paths.join(path, GIT)):
            self._submodules[path] = Repository(path, self._stack, environment_for(path))
        return self._submodules.get(path)

    def _diff(self, *options: str) -> list[Difference]:
        try:
            fields = iter(self._records("diff", "--name-status", *options, "--"))
        except GitFailure as failure:
            if self._is_partial_clone:
                raise GitFailure("diff", f"{failure.reason}. {_PARTIAL_CLONE_HELP}") from None
            raise
        found = []
        for status in fields:
            old = self._path(next(fields))
            new = self._path(next(fields)) if status.startswith("R") else old
            found.append(Difference(status[0], old, new))
        return found

    def _git(self, subcommand: str, *arguments: str, given: bytes = b"") -> bytes:
        return git(self.top, subcommand, *arguments, environment=self._environment, given=given)

    def _records(self, subcommand: str, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(subcommand, "-z", *arguments)).split("\0")[:-1]

    def _path(self, name: str) -> str:
        return paths.join(self.top, name.rstrip("/"))


def _is_same_lfs_file(path: str, entry: GitEntry | None) -> bool:
    """With the LFS filter switched off, git takes a checked-out file to differ from its own pointer."""
    if entry is None or entry.mode == SUBMODULE_MODE or os.path.islink(path) or not os.path.isfile(path):
        return False
    pointer = entry.objects.content(entry.object_id)
    if not pointer.startswith(LFS_SIGNATURE):
        return False
    return f"oid sha256:{hashlib.sha256(read_file(DISK, path)).hexdigest()}".encode() in pointer
