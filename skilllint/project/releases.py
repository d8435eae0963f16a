"""Finds, in git's history, what changed in a plugin since its version was last raised."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import KeyPath
from skilllint.fs.git import GitFailure, environment_for, git
from skilllint.parse.source_file import SourceFile
from skilllint.project.plugins import Plugin

# What hosts load from a plugin besides its skills. A changed README does not need a release.
_DEFAULT_PARTS = ("commands", "agents", "hooks", "scripts", "bin", ".mcp.json", ".lsp.json")
_MOST_COMMITS = 100
_VERSION_LINE = '-G"version"'


class Version(NamedTuple):
    manifest: SourceFile
    key: KeyPath
    content_paths: list[str]  # a change in one of these needs a new version

    @property
    def value(self) -> object:
        return self.manifest.json.get(*self.key)


def version_of(plugin: Plugin) -> Version | None:
    """The plugin's own manifest takes precedence over its marketplace entry."""
    content_paths = [*plugin.folders, *(path.target for path in plugin.paths)]
    content_paths += (paths.join(plugin.root, name) for name in _DEFAULT_PARTS)
    candidates = []
    if plugin.manifest:
        candidates.append(Version(plugin.manifest, ("version",), content_paths))
    if plugin.marketplace and plugin.entry:
        candidates.append(Version(plugin.marketplace, (*plugin.entry, "version"), content_paths))
    return next((each for each in candidates if isinstance(each.value, str)), None)


class Commit(NamedTuple):
    tags: list[str]
    files: dict[str, str]  # each changed file's absolute path, by its own path and by each folder above it
    versioned: Collection[str]  # the manifests in which a "version" line changed


class UnreleasedChange(NamedTuple):
    file: str
    release: str | None  # a tag that has the change under the old version


def read_history(top: str, manifests: Sequence[str]) -> list[Commit]:
    """The latest commits of the current branch, newest first. Empty if git cannot tell."""
    options = ["--first-parent", "--no-renames", "--name-only", "-z", f"--max-count={_MOST_COMMITS + 1}"]
    options += ["--format=%x01%H %D", "--decorate=short"]
    environment = environment_for(top)
    try:
        changes = dict(_commits(top, git(top, "log", *options, environment=environment)))
        # Without a limit, the search for versions would read the whole history.
        revisions = "HEAD"
        if len(changes) > _MOST_COMMITS:
            too_old, _ = changes.popitem()
            revisions = f"{too_old.split()[0]}..HEAD"
        names = [paths.relative(each, top) for each in manifests]
        output = git(top, "log", *options, _VERSION_LINE, revisions, "--", *names, environment=environment)
    except GitFailure:
        return []
    versioned = dict(_commits(top, output))
    return [
        Commit(
            re.findall(r"tag: ([^\s,]+)", header),
            {folder: file for file in reversed(files) for folder in (file, *paths.ancestors(file))},
            versioned.get(header, ()),
        )
        for header, files in changes.items()
    ]


def with_new_version(top: str, manifests: Sequence[str]) -> set[str]:
    """The manifests in which a "version" line has changed since the last commit."""
    names = [paths.relative(each, top) for each in manifests]
    arguments = ["--name-only", "-z", _VERSION_LINE, "HEAD", "--", *names]
    try:
        output = git(top, "diff", *arguments, environment=environment_for(top))
    except GitFailure:
        return set(manifests)
    return {paths.join(top, name) for name in os.fsdecode(output).split("\0") if name}


def _commits(top: str, output: bytes) -> Iterator[tuple[str, list[str]]]:
    for record in os.fsdecode(output).split("\x01")[1:]:
        header, *names = record.split("\0")
        yield header, [paths.join(top, name.lstrip("\n")) for name in names if name.strip()]


def unreleased_change(history: Sequence[Commit], plugin_name: str, version: Version) -> UnreleasedChange | None:
    is_release = re.compile(rf"(?:{re.escape(plugin_name)}[-_/@]+)?v?\d+\.\d+\.\d+").fullmatch
    release = None
    found = None
    for commit in history:
        if version.manifest.absolute in commit.versioned:
            break
        release = next(filter(is_release, commit.tags), release)
        # A tag with this version means that the version was raised ahead of its release.
        if release and release.endswith(str(version.value)):
            return found
        changed = next((commit.files[path] for path in version.content_paths if path in commit.files), None)
        if changed and (found is None or (release and not found.release)):
            found = UnreleasedChange(changed, release)
    return found
