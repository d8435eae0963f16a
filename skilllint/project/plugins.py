"""Marketplaces and plugins, as one host reads them."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from skilllint.findings import Edit, KeyPath
from skilllint.hosts.routes import PluginRoute
from skilllint.parse.source_file import SourceFile

SKILLS_KEY = "skills"
ROOT_PATH = "./."  # the only spelling of the plugin's own folder that every host accepts
PATH_FAULTS = {
    "bare": "the path does not start with ./",
    "outside": "the path leads out of its plugin or marketplace",
    "dots": "the path contains ..",
    "root": "the path is the root folder itself",
    "missing": "the path does not exist",
    "file": "the path is a file, but must be a folder",
    "copied": "the host copies the path when it installs from git, but loads nothing from it",
}


class WrittenPath(NamedTuple):
    """A path in a manifest."""

    manifest: SourceFile
    at: KeyPath
    text: str
    root: str  # the folder that it must stay in
    origin: str  # the folder that it is relative to
    target: str
    faults: tuple[str, ...]  # keys of PATH_FAULTS


class HostManifest(NamedTuple):
    """A manifest, with the schema that one host validates it against."""

    manifest: SourceFile
    schema: str
    traits: tuple[str, ...]
    host_title: str
    is_tested: bool  # whether the schema comes from running the host, and not from its documentation
    skips_invalid_entries: bool  # whether the host still loads a marketplace's other entries


class Plugin(NamedTuple):
    root: str
    manifest: SourceFile | None
    marketplace: SourceFile | None = None  # the marketplace that lists it, or should
    entry: KeyPath = ()  # of its entry in the marketplace
    source: WrittenPath | None = None  # its entry's source
    paths: Sequence[WrittenPath] = ()
    skill_paths: Sequence[WrittenPath] = ()  # the paths under a `skills` key
    folders: Sequence[str] = ()  # where the host looks for skills
    siblings: Sequence[SourceFile] = ()  # other hosts' manifests for the same folder
    entry_names: frozenset[str] | None = None  # of all entries in the marketplace, if it has a list of them
    is_portable: bool = False  # whether the manifest has the Agent Plugins format
    is_inner: bool = False  # whether it is below the root of a repository that has no marketplace
    marketplace_root: str = ""  # set if the marketplace should list it but does not
    is_withheld: bool = False  # whether its entry's policy excludes this host

    @property
    def entry_fields(self) -> dict[str, Any]:
        return self.marketplace.json.get(*self.entry) if self.marketplace and self.entry else {}

    @property
    def traits(self) -> tuple[str, ...]:
        return ("plugin", "portable") if self.is_portable else ("plugin",)


class Marketplace(NamedTuple):
    """What one host can install from one folder: the plugins of a marketplace file, or a single plugin without one."""

    host: str
    route: PluginRoute
    root: str
    file: SourceFile | None
    plugins: Sequence[Plugin]
    host_title: str = ""

    @property
    def manifest(self) -> SourceFile:
        """The marketplace file, or else the single plugin's manifest."""
        manifest = self.file or self.plugins[0].manifest
        assert manifest
        return manifest

    def is_for_this_host(self, plugin: Plugin | None = None) -> bool:
        """Whether the author wrote a manifest for this host, as opposed to one that the host also reads."""
        files: list[SourceFile | None] = [plugin.manifest if plugin else self.manifest]
        # A marketplace says nothing about a plugin that it does not list.
        if plugin and plugin.entry:
            files.append(self.file)
        for file in files:
            for name in self.route.own:
                if file and file.absolute.endswith("/" + name):
                    return True
        return False


def listing_edit(last: WrittenPath, path: str) -> Edit | None:
    """Adds `path` after the last item of a list, with the same layout."""
    if not isinstance(last.at[-1], int):
        return None
    span, lines = last.manifest.json.span(last.at), last.manifest.lines
    line_start = lines.line_at(span.start).start
    indent = last.manifest.text[line_start : span.start]
    gap = " " if indent.strip() else lines.newline + indent
    return Edit(span.end, span.end, f",{gap}{json.dumps(path, ensure_ascii=False)}")
