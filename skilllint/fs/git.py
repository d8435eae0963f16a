"""Questions put to git. None of them changes the repository."""

import os

from skilllint.base import paths

# A hook's variables describe its own repository, which is not the one that lies inside it.
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
# A repository's own config may name a program as its file monitor.
COMMAND = ("git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "--no-optional-locks")


class GitFailure(Exception):
    """What git said."""


def git(folder: str, *arguments: str, environment: dict[str, str] | None = None, given: bytes = b"") -> bytes:
    import subprocess

    try:
        done = subprocess.run(
            [*COMMAND, *arguments], cwd=folder, env=environment, input=given, capture_output=True, check=False
        )
    except OSError:
        raise GitFailure("git is not on PATH") from None
    if done.returncode:
        raise GitFailure(os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: "))
    return done.stdout


def environment_for(top: str) -> dict[str, str]:
    """Makes git use the repository at `top`, and no other."""
    kept = {name: value for name, value in os.environ.items() if name not in _OF_ONE_REPOSITORY}
    return kept | {"GIT_CEILING_DIRECTORIES": paths.parent(top)}


def listed_files(top: str, *arguments: str) -> frozenset[str] | None:
    """The absolute paths that `git ls-files` gives, or None if git cannot say."""
    try:
        listing = git(top, "ls-files", "-z", *arguments, environment=environment_for(top))
    except GitFailure:
        return None
    return frozenset(paths.join(top, os.fsdecode(path).rstrip("/")) for path in listing.split(b"\0")[:-1])
