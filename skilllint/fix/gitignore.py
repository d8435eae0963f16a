"""Predicts what git will ignore after a change, so that no text leaves git and no private file enters it."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, OverlayFileSystem
from skilllint.fs.git import GitFailure, environment_for, git, listed_files
from skilllint.fs.ignore import read_gitignore
from skilllint.fs.repository import nearest_repository


class IgnoreChanges(NamedTuple):
    """Files, by their paths after a rename."""

    exposed: list[str]  # ignored before, but not after
    hidden: list[str]  # the reverse


def ignored_by_git(top: str, candidates: Iterable[str]) -> set[str]:
    """The candidates that the repository at `top` ignores. They need not exist."""
    # With "./", git does not read a leading colon as pathspec magic.
    by_argument = {os.fsencode(f"./{paths.relative(path, top)}"): path for path in candidates}
    given = b"\0".join(by_argument)
    try:
        listing = git(top, "check-ignore", "-z", "--stdin", environment=environment_for(top), given=given)
    except GitFailure:
        return set()  # it also fails when nothing is ignored
    return {by_argument[argument] for argument in listing.split(b"\0") if argument in by_argument}


def is_ignored(source: FileSystem, path: str, base: str) -> bool:
    """Outside a repository, the `.gitignore` files up to `base` decide, as they do for `check` and `build`."""
    path = paths.join(source.resolve(paths.parent(path)), paths.name(path))
    if top := nearest_repository(source, paths.parent(path)):
        return bool(ignored_by_git(top, [path]))
    return bool(_gitignore_decision(source, path, source.resolve(base)))


def ignore_changes(source: FileSystem, old: str, new: str, edited: Mapping[str, bytes]) -> IgnoreChanges:
    """The effect of renaming the directory `old` to `new` and writing the `edited` files."""
    top = nearest_repository(source, paths.parent(old))
    if top is None:
        return IgnoreChanges([], [])
    ignored = listed_files(top, "--others", "--ignored", "--exclude-standard") or frozenset()
    visible = listed_files(top, "--cached", "--others", "--exclude-standard", "--", paths.relative(old, top))
    # An edited pattern contains the old name, so it can also affect another directory of that name.
    affected = [path for path in (*ignored, *(visible or ())) if paths.name(old) in path.split("/")]
    new_paths = {path: paths.moved(path, old, new) for path in affected}
    ignored_at_new_path = ignored_by_git(top, new_paths.values())
    edited_source = OverlayFileSystem(source, edited)

    def is_ignored_after(path: str) -> bool:
        # The skill's own .gitignore files move with it, and take precedence over those above.
        decision = _gitignore_decision(edited_source, path, old)
        if decision is None:
            decision = _gitignore_decision(edited_source, new_paths[path], top)
        if decision is not None:
            return decision
        if _gitignore_decision(source, new_paths[path], top) is not None:
            return False  # the pattern that matched has been edited
        return new_paths[path] in ignored_at_new_path  # by .git/info/exclude or a global file

    return IgnoreChanges(
        exposed=sorted(new_paths[path] for path in new_paths if path in ignored and not is_ignored_after(path)),
        hidden=sorted(new_paths[path] for path in new_paths if path not in ignored and is_ignored_after(path)),
    )


def _gitignore_decision(source: FileSystem, path: str, top: str) -> bool | None:
    """What the nearest matching `.gitignore` between `path` and `top` says. None if none matches."""
    for directory in paths.ancestors(path):
        if paths.below(directory, top) is None:
            break
        for patterns in read_gitignore(source, directory):
            if (decision := patterns.decide(path, is_folder=False)) is not None:
                return decision
    return None
