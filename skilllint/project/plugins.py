"""Reads marketplaces and plugins as one host does, and so finds the folders that it searches for skills."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.findings import Edit, KeyPath
from skilllint.fs.filesystem import FOLDER, stat_or_none
from skilllint.fs.recording import Recording
from skilllint.hosts.routes import PluginRoute
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.manifests import Manifests

SKILLS_KEY = "skills"
PATH_FAULTS = {
    "bare": "it does not start with ./",
    "outside": "it leaves its plugin or marketplace",
    "dots": "it has a .. part",
    "root": "it names the root itself",
    "missing": "nothing is there",
    "file": "it names a file where a folder is needed",
}
_PATH_IN_SOURCE = {"local": "path", "url": "url"}  # an address may be a path in the marketplace's own repository
_REMOTE = re.compile(r"[A-Za-z][\w+.-]+:|git@")


class WrittenPath(NamedTuple):
    manifest: SourceFile
    at: KeyPath
    text: str
    root: str  # that it may not leave
    origin: str  # where it starts
    target: str
    faults: tuple[str, ...]


class Reading(NamedTuple):
    """One manifest, as one host reads it."""

    manifest: SourceFile
    schema: str
    traits: tuple[str, ...]


class Plugin(NamedTuple):
    root: str
    manifest: SourceFile | None
    marketplace: SourceFile | None = None  # the one that lists it, or should
    entry: KeyPath = ()
    source: WrittenPath | None = None
    paths: Sequence[WrittenPath] = ()
    folders: Sequence[str] = ()  # where skills are sought
    siblings: Sequence[SourceFile] = ()  # other hosts' manifests for the same folder
    is_portable: bool = False
    is_inner: bool = False  # whether only a marketplace of another repository could list it

    @property
    def entry_fields(self) -> dict[str, Any]:
        return self.marketplace.json.get(*self.entry) if self.marketplace and self.entry else {}

    @property
    def skill_paths(self) -> list[WrittenPath]:
        return [path for path in self.paths if SKILLS_KEY in path.at[-2:]]


class Marketplace(NamedTuple):
    """What one host can install from one folder: a marketplace's plugins, or a lone plugin."""

    host: str
    route: PluginRoute
    root: str
    marketplace: SourceFile | None
    plugins: Sequence[Plugin]

    @property
    def manifest(self) -> SourceFile:
        manifest = self.marketplace or self.plugins[0].manifest
        assert manifest
        return manifest

    def owns(self, plugin: Plugin | None = None) -> bool:
        """Whether a manifest was written for this very host."""
        manifests = (self.marketplace, plugin.manifest) if plugin else (self.manifest,)
        own = tuple(f"/{kind}" for kind in self.route.own)
        return any(manifest and manifest.absolute.endswith(own) for manifest in manifests)


class PluginReader:
    def __init__(self, source: Recording, manifests: Manifests, host: str, route: PluginRoute) -> None:
        self._source = source
        self._manifests = manifests
        self._host = host
        self._route = route

    def offers(self) -> list[Marketplace]:
        roots, route = sorted(self._manifests.roots), self._route
        markets = {root: each for root in roots if (each := self._manifests.first(root, route.marketplaces))}
        plugins = {root: list(self._entries(root, marketplace)) for root, marketplace in markets.items()}
        listed = {plugin.root for each in plugins.values() for plugin in each}
        lone = []
        for root in roots:
            if root in listed or not (plugin := self.plugin(root)).manifest:
                continue
            if market := next((each for each in (root, *paths.ancestors(root)) if each in markets), None):
                plugins[market].append(plugin._replace(marketplace=markets[market]))
            else:
                lone.append(Marketplace(self._host, route, root, None, [plugin]))
        return [*(Marketplace(self._host, route, root, markets[root], plugins[root]) for root in markets), *lone]

    def _entries(self, root: str, marketplace: SourceFile) -> Iterator[Plugin]:
        """Those whose source lies in this repository."""
        entries = marketplace.json.get("plugins")
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            at: KeyPath = ("plugins", index, "source")
            if key := _PATH_IN_SOURCE.get(str(marketplace.json.get(*at, "source"))):
                at = (*at, key)
            if (
                isinstance(entry, dict)
                and isinstance(text := marketplace.json.get(*at), str)
                and not _REMOTE.match(text)
            ):
                source = self._source_path(root, marketplace, at, text)
                shares_root = source.target == root
                yield self.plugin(source.target, marketplace, at[:2], shares_root=shares_root)._replace(source=source)

    def _source_path(self, root: str, marketplace: SourceFile, at: KeyPath, text: str) -> WrittenPath:
        route, common = self._route, marketplace.json.get("metadata", "pluginRoot")
        is_bare_name = "/" not in text and text != "."
        is_joined = isinstance(common, str) and (
            route.plugin_root == "always" or (route.plugin_root == "bare" and is_bare_name)
        )
        path = self._path(marketplace, at, text, root, paths.resolve(root, common) if is_joined else root)
        allowed = (
            {"root", "bare"} if is_joined or marketplace.absolute.endswith(tuple(route.bare_sources_in)) else {"root"}
        )
        return path._replace(faults=tuple(fault for fault in path.faults if fault not in allowed))

    def _path(self, manifest: SourceFile, at: KeyPath, text: str, root: str, origin: str) -> WrittenPath:
        target = paths.resolve(origin, text.replace("\0", "")[:4096])
        is_outside = paths.below(target, root) is None
        entry = None if is_outside else stat_or_none(self._source, self._source.resolve(target))
        faults = {
            "bare": not (text.startswith("./") or text == "."),
            "outside": is_outside,
            "dots": ".." in text.split("/"),
            "root": target == root,
            # Naming the default folder is a habit, even in a plugin that has no skills.
            "missing": not is_outside and entry is None and target != paths.join(root, CATALOG_NAME),
            "file": entry not in (None, FOLDER) and not {SKILLS_KEY, "source"}.isdisjoint(at),
        }
        return WrittenPath(
            manifest, at, text, root, origin, target, tuple(fault for fault, holds in faults.items() if holds)
        )

    def _paths(self, manifest: SourceFile | None, holder: KeyPath, root: str) -> Iterator[WrittenPath]:
        for key in self._route.path_keys if manifest else ():
            assert manifest
            value = manifest.json.get(*holder, key)
            places = [(index,) for index in range(len(value))] if isinstance(value, list) else [()]
            for at in ((*holder, key, *place) for place in places):
                if isinstance(text := manifest.json.get(*at), str) and not _REMOTE.match(text):
                    yield self._path(manifest, at, text, root, root)

    def plugin(
        self, root: str, marketplace: SourceFile | None = None, entry: KeyPath = (), *, shares_root: bool = False
    ) -> Plugin:
        route, default = self._route, paths.join(root, CATALOG_NAME)
        portable = self._manifests.portable(root, route)
        manifest = portable or self._manifests.first(root, route.manifests)
        siblings = [
            each for each in self._manifests.all_in(root) if each is not manifest and not each.json.get("plugins")
        ]
        plugin = Plugin(root, manifest, marketplace, entry, siblings=siblings, is_portable=portable is not None)
        if portable:
            return plugin._replace(folders=[default])
        reads_entry = entry and (route.entry_skills == "add" or (route.entry_skills == "stand-in" and not manifest))
        own, in_entry = self._paths(manifest, (), root), self._paths(marketplace if reads_entry else None, entry, root)
        plugin = plugin._replace(paths=[*own, *in_entry])
        listed = [path for path in plugin.skill_paths if set(route.skipped_paths).isdisjoint(path.faults)]
        folders = [path.target for path in listed if "outside" not in path.faults]
        if route.listed_skills == "add":
            is_replaced = shares_root and any(path.manifest is marketplace for path in listed)
        else:
            has_key = manifest is not None and manifest.json.get(SKILLS_KEY) is not None
            is_replaced = bool(listed) or (has_key and not route.is_empty_list_default)
        if not is_replaced:
            is_one_skill = route.has_root_skill and not plugin.skill_paths and not stat_or_none(self._source, default)
            has_main = is_one_skill and stat_or_none(self._source, paths.join(root, paths.SKILL_FILE))
            folders.insert(0, root if has_main else default)
        return plugin._replace(folders=folders)


def listing_edit(last: WrittenPath, path: str) -> Edit | None:
    """Adds `path` after the last item of a list, laid out as that is."""
    if not isinstance(last.at[-1], int):
        return None
    span, lines = last.manifest.json.span(last.at), last.manifest.lines
    indent = last.manifest.text[lines.line_at(span.start).start : span.start]
    gap = " " if indent.strip() else lines.newline + indent
    return Edit(span.end, span.end, f",{gap}{json.dumps(path, ensure_ascii=False)}")
