"""Reads marketplaces and plugin manifests as one host does, to find the folders that it searches for skills."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import KeyPath
from skilllint.fs.filesystem import FOLDER, stat_or_none
from skilllint.fs.repository import repository_of
from skilllint.hosts.routes import PluginRoute
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.manifests import Manifests
from skilllint.project.plugins import ROOT_PATH, SKILLS_KEY, Marketplace, Plugin, WrittenPath
from skilllint.project.tree import Tree

# For each type of source object, the key that can hold a local path.
_PATH_KEY_OF_SOURCE = {"local": "path", "url": "url"}
_REMOTE = re.compile(r"[A-Za-z][\w+.-]+:|git@")
_LONGEST_PATH = 4096


class _LocalSource(NamedTuple):
    """A marketplace entry's source, before the disk is asked about it."""

    at: KeyPath
    text: str
    origin: str
    target: str
    is_from_plugin_root: bool = False


@lru_cache(maxsize=1024)  # several hosts read each path
def _target(origin: str, text: str) -> str:
    return paths.resolve(origin, text.replace("\0", "")[:_LONGEST_PATH])


class PluginReader:
    def __init__(self, tree: Tree, manifests: Manifests, host: str, route: PluginRoute) -> None:
        self._source = tree.source
        self._manifests = manifests
        self._host = host
        self._route = route
        self._root_prefixes = tuple(root.rstrip("/") + "/" for root in tree.roots)
        self._above_roots = {folder for root in tree.roots for folder in paths.ancestors(root)}
        self._manifest_paths: dict[SourceFile, list[WrittenPath]] = {}

    def marketplaces(self) -> list[Marketplace]:
        roots = sorted(self._manifests.roots)
        files = {root: file for root in roots if (file := self._manifests.first(root, self._route.marketplaces))}
        names = {root: _entry_names(file) for root, file in files.items()}
        plugins: dict[str, list[Plugin]] = {root: [] for root in files}
        listed = set()
        for root, file in files.items():
            is_all_checked = self._is_in_roots(file.absolute)
            for entry in self._local_sources(root, file):
                listed.add(entry.target)
                if is_all_checked or self._overlaps_roots(entry.target):
                    source = self._source_path(root, file, entry)
                    plugin = self.plugin(source.target, file, source.at[:2], shares_root=source.target == root)
                    is_withheld = self._is_withheld(plugin.entry_fields.get("policy"))
                    plugins[root].append(
                        plugin._replace(source=source, entry_names=names[root], is_withheld=is_withheld)
                    )

        single = []
        for root in roots:
            if root in listed or not (plugin := self.plugin(root)).manifest:
                continue
            above = next((each for each in (root, *paths.ancestors(root)) if each in files), None)
            if above is None:
                is_inner = repository_of(self._source, root) not in (None, root)
                single.append(Marketplace(self._host, self._route, root, None, [plugin._replace(is_inner=is_inner)]))
            elif self._is_in_roots(files[above].absolute) or self._overlaps_roots(root):
                plugins[above].append(
                    plugin._replace(marketplace=files[above], marketplace_root=above, entry_names=names[above])
                )
        return [*(Marketplace(self._host, self._route, root, files[root], plugins[root]) for root in files), *single]

    def _is_withheld(self, policy: object) -> bool:
        if not (self._route.product and isinstance(policy, dict)):
            return False
        products = policy.get("products")
        if isinstance(products, list) and self._route.product not in [str(each).lower() for each in products]:
            return True
        return policy.get("installation") == "NOT_AVAILABLE"

    def _overlaps_roots(self, plugin_root: str) -> bool:
        """Of a marketplace above the checked paths, only the plugins that overlap them are checked."""
        return plugin_root in self._above_roots or self._is_in_roots(plugin_root)

    def _is_in_roots(self, path: str) -> bool:
        return f"{path}/".startswith(self._root_prefixes)

    def _local_sources(self, root: str, marketplace: SourceFile) -> Iterator[_LocalSource]:
        """The source of each entry that is in this repository."""
        entries = marketplace.json.get("plugins")
        if not isinstance(entries, list):
            return
        plugin_root = marketplace.json.get("metadata", "pluginRoot")
        for index, entry in enumerate(entries):
            at: KeyPath = ("plugins", index, "source")
            source = entry.get("source") if isinstance(entry, dict) else None
            if isinstance(source, dict) and (key := _PATH_KEY_OF_SOURCE.get(str(source.get("source")))):
                at, source = (*at, key), source.get(key)
            if isinstance(source, str) and not _REMOTE.match(source):
                if isinstance(plugin_root, str) and self._uses_plugin_root(source):
                    origin = paths.resolve(root, plugin_root)
                    yield _LocalSource(at, source, origin, _target(origin, source), is_from_plugin_root=True)
                else:
                    yield _LocalSource(at, source, root, _target(root, source))

    def _uses_plugin_root(self, source: str) -> bool:
        is_bare_name = "/" not in source and source != "."
        return self._route.plugin_root == "always" or (self._route.plugin_root == "bare" and is_bare_name)

    def _source_path(self, root: str, marketplace: SourceFile, source: _LocalSource) -> WrittenPath:
        allowed = {"root"}
        if source.is_from_plugin_root or marketplace.absolute.endswith(tuple(self._route.bare_sources_in)):
            allowed.add("bare")
        path = self._path(marketplace, source.at, source.text, root, source.origin)
        if path.faults:
            return path._replace(faults=tuple(fault for fault in path.faults if fault not in allowed))
        return path

    def _path(self, manifest: SourceFile, at: KeyPath, text: str, root: str, origin: str) -> WrittenPath:
        target = _target(origin, text)
        is_outside = paths.below(target, root) is None
        stat = None if is_outside else stat_or_none(self._source, target)
        if stat and stat.kind == "link":
            stat = stat_or_none(self._source, self._source.resolve(target))
        faults = []
        if not (text.startswith("./") or text == "."):
            faults.append("bare")
        if is_outside:
            faults.append("outside")
        if ".." in text.split("/"):
            faults.append("dots")
        # A host that ignores "./" and "." still accepts "./." for the same folder.
        if target == root and text != ROOT_PATH:
            faults.append("root")
        # Many plugins list the default folder even though they have no skills.
        if not is_outside and stat is None and target != paths.join(root, CATALOG_NAME):
            faults.append("missing")
        if stat not in (None, FOLDER) and (SKILLS_KEY in at or "source" in at):
            faults.append("file")
        return WrittenPath(manifest, at, text, root, origin, target, tuple(faults))

    def _paths(self, manifest: SourceFile, holder: KeyPath, root: str) -> Iterator[WrittenPath]:
        """The paths in the object at `holder`."""
        fields = manifest.json.get(*holder)
        if not isinstance(fields, dict):
            return
        for key in self._route.path_keys:
            if key not in fields:
                continue
            place: KeyPath = (*holder, key)
            value = fields[key]
            if key == SKILLS_KEY and self._route.reads_skills_object and isinstance(value, dict):
                place, value = (*place, "paths"), value.get("paths")
            items: list[tuple[KeyPath, object]] = [(place, value)]
            if isinstance(value, list):
                items = [((*place, index), item) for index, item in enumerate(value)]
            for at, text in items:
                if isinstance(text, str) and not _REMOTE.match(text):
                    yield self._path(manifest, at, text, root, root)

    def plugin(
        self, root: str, marketplace: SourceFile | None = None, entry: KeyPath = (), *, shares_root: bool = False
    ) -> Plugin:
        """`shares_root` says that the plugin's folder is the marketplace's own."""
        route = self._route
        portable = self._manifests.portable(root, route)
        manifest = portable or self._manifests.first(root, route.manifests)
        siblings = [
            each for each in self._manifests.all_in(root) if each is not manifest and not each.json.get("plugins")
        ]
        uncopyable = list(self._uncopyable_paths(marketplace, entry, root)) if marketplace and entry else []
        if portable:
            folders = [paths.join(root, CATALOG_NAME)]
            return Plugin(
                root,
                manifest,
                marketplace,
                entry,
                paths=uncopyable,
                folders=folders,
                siblings=siblings,
                is_portable=True,
            )

        written: list[WrittenPath] = []
        if manifest:
            if manifest not in self._manifest_paths:
                self._manifest_paths[manifest] = list(self._paths(manifest, (), root))
            written += self._manifest_paths[manifest]
        reads_entry = route.entry_skills == "add" or (route.entry_skills == "stand-in" and not manifest)
        if marketplace and entry and reads_entry:
            written += self._paths(marketplace, entry, root)
        skill_paths = [path for path in written if SKILLS_KEY in path.at]
        written += uncopyable
        folders = self._skill_folders(root, manifest, skill_paths, marketplace if shares_root else None)
        return Plugin(root, manifest, marketplace, entry, None, written, skill_paths, folders, siblings)

    def _uncopyable_paths(self, marketplace: SourceFile, entry: KeyPath, root: str) -> Iterator[WrittenPath]:
        """The entry's paths that make the install fail, in a host that only copies them."""
        if self._route.entry_skills != "copied":
            return
        for path in self._paths(marketplace, entry, root):
            if fatal := [fault for fault in path.faults if fault in ("file", "outside")]:
                yield path._replace(faults=(*fatal, "copied"))

    def _skill_folders(
        self,
        root: str,
        manifest: SourceFile | None,
        skill_paths: Sequence[WrittenPath],
        marketplace_at_root: SourceFile | None,
    ) -> list[str]:
        route = self._route
        accepted = [path for path in skill_paths if set(route.skipped_paths).isdisjoint(path.faults)]
        folders = [path.target for path in accepted if "outside" not in path.faults]
        listed = manifest.json.get(SKILLS_KEY) if manifest else None
        if route.listed_skills == "add":
            outside = [path for path in skill_paths if "outside" in path.faults]
            in_entry = [path for path in (*accepted, *outside) if path.manifest is marketplace_at_root]
            replaces_default = bool(in_entry) and not any(path.target == root for path in in_entry)
        elif route.reads_skills_object and isinstance(listed, dict):
            replaces_default = listed.get("exclusive") is True
        else:
            replaces_default = bool(accepted) or (listed is not None and not route.is_empty_list_default)
        if replaces_default:
            return folders
        default = paths.join(root, CATALOG_NAME)
        may_be_one_skill = route.has_root_skill and not skill_paths and not stat_or_none(self._source, default)
        if may_be_one_skill and stat_or_none(self._source, paths.join(root, paths.SKILL_FILE)):
            default = root
        return [default, *folders]


def _entry_names(marketplace: SourceFile) -> frozenset[str] | None:
    entries = marketplace.json.get("plugins")
    if not isinstance(entries, list):
        return None
    names = (entry.get("name") for entry in entries if isinstance(entry, dict))
    return frozenset(name for name in names if isinstance(name, str))
