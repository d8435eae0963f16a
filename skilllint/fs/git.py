"""Runs git without letting the repository run anything.

A directory can arrive with its own `.git/config`, and many config keys name a program. Every git process therefore
starts in `start_git`, which allows only subcommands that read, and switches off each way in which they start a program.
"""

import os
from typing import TYPE_CHECKING

from skilllint.base import paths
from skilllint.base.errors import UsageError

if TYPE_CHECKING:
    from subprocess import Popen

# Before adding a subcommand, find out which programs it can start, and cover it in tests/commands/test_git.py.
_DIFF_SUBCOMMANDS = frozenset({"diff", "log", "show"})
_SUBCOMMANDS = _DIFF_SUBCOMMANDS | {
    "cat-file",
    "check-ignore",
    "config",
    "for-each-ref",
    "ls-files",
    "ls-tree",
    "merge-base",
    "rev-list",
    "rev-parse",
}
_OPTIONS_THAT_RUN_PROGRAMS = frozenset(
    {"--ext-diff", "--textconv", "--filters", "--modified", "-m", "--remerge-diff", "--alternate-refs"}
)
_SAFE_CONFIG = {
    "core.fsmonitor": "",  # before git 2.36, "false" would be the name of a program
    "core.hooksPath": os.devnull,
    "diff.submodule": "short",
    "log.showSignature": "false",
    "gpg.program": os.devnull,
    "gpg.ssh.program": os.devnull,
    "gpg.x509.program": os.devnull,
}
_SAFE_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    # For versions of git that lack the variable above: the only allowed protocol is one that does not exist.
    "GIT_ALLOW_PROTOCOL": "_none_",
    "GIT_TERMINAL_PROMPT": "0",
}
# To find out whether a submodule is dirty, git would run `git status` in it, with the submodule's own filters.
_SAFE_DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
# Git sets these for a hook. They describe the hook's repository, not one that is nested in it.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitFailure(UsageError):
    """Git is not installed, or it exited with an error."""

    def __init__(self, subcommand: str, reason: str) -> None:
        super().__init__(f"git {subcommand} failed: {reason.rstrip('.')}.")
        self.reason = reason.rstrip(".")


def git(
    folder: str, subcommand: str, *arguments: str, environment: dict[str, str] | None = None, given: bytes = b""
) -> bytes:
    """Runs a git subcommand in `folder` with `given` as its input, and returns its output."""
    with start_git(folder, subcommand, *arguments, environment=environment) as process:
        output, errors = process.communicate(given)
    if process.returncode:
        raise GitFailure(subcommand, _reason(errors) or f"exit code {process.returncode}")
    return output


def start_git(
    folder: str, subcommand: str, *arguments: str, environment: dict[str, str] | None = None, quiet: bool = False
) -> "Popen[bytes]":
    """Starts git with pipes for its streams. `quiet` discards stderr, for a caller that would never read it."""
    from subprocess import DEVNULL, PIPE, Popen

    options = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if subcommand not in _SUBCOMMANDS or not _OPTIONS_THAT_RUN_PROGRAMS.isdisjoint(options):
        raise ValueError(f"not known to be safe in an untrusted repository: git {subcommand} {' '.join(options)}")

    environment = dict(os.environ if environment is None else environment) | _SAFE_ENVIRONMENT
    environment.pop("GIT_CONFIG", None)  # it would hide the repository's filters from `git config` alone
    config = _SAFE_CONFIG
    if subcommand in _DIFF_SUBCOMMANDS:
        config = config | _disabled_filters(folder, environment)
        arguments = (*_SAFE_DIFF_OPTIONS, *arguments)

    command = [_find_git(subcommand), "--no-pager", "--no-optional-locks"]
    if subcommand != "check-ignore":  # it rejects this option
        command.append("--literal-pathspecs")
    for key, value in config.items():
        command += ["-c", f"{key}={value}"]
    command += [subcommand, *arguments]
    try:
        return Popen(command, cwd=folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=DEVNULL if quiet else PIPE)
    except OSError as error:
        raise GitFailure(subcommand, error.strerror or str(error)) from None


def _find_git(subcommand: str) -> str:
    """Skips the current directory, which Windows searches first, because it may be the checked one."""
    name = "git.exe" if os.name == "nt" else "git"
    for directory in os.get_exec_path():
        program = os.path.join(directory, name)
        if os.path.isabs(program) and os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise GitFailure(subcommand, "git is not on PATH")


def _disabled_filters(folder: str, environment: dict[str, str]) -> dict[str, str]:
    """Git has no switch for all filters, so each one that is configured is overridden by name."""
    keys = git(folder, "config", "--list", "--name-only", "-z", environment=environment)
    overrides = {}
    for key in os.fsdecode(keys).split("\0"):
        if not key.startswith("filter."):
            continue
        if "=" in key:
            raise GitFailure("config", 'a filter with "=" in its name cannot be switched off')
        section = key.rpartition(".")[0]
        for setting in ("clean", "smudge", "process"):
            overrides[f"{section}.{setting}"] = ""
        overrides[f"{section}.required"] = "false"
    return overrides


def _reason(errors: bytes) -> str:
    """The line of git's stderr that says why it stopped. Warnings may come before it."""
    lines = os.fsdecode(errors).strip().splitlines()
    for line in lines:
        if line.startswith("fatal: "):
            return line.removeprefix("fatal: ")
    return lines[0] if lines else ""


def environment_for(top: str) -> dict[str, str]:
    """An environment in which git uses the repository at `top`, and no other."""
    kept = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    return kept | {"GIT_CEILING_DIRECTORIES": paths.parent(top)}


def listed_files(top: str, *arguments: str) -> frozenset[str] | None:
    """The absolute paths that `git ls-files` prints, or None if it fails."""
    try:
        listing = git(top, "ls-files", "-z", *arguments, environment=environment_for(top))
    except GitFailure:
        return None
    return frozenset(paths.join(top, os.fsdecode(path).rstrip("/")) for path in listing.split(b"\0")[:-1])
