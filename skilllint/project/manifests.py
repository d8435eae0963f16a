"""Finds the manifests in and above a tree."""

from collections.abc import Iterable, Mapping
from functools import cache

from skilllint.base import paths
from skilllint.fs.filesystem import stat_or_none
from skilllint.fs.repository import repository_of
from skilllint.hosts.profile import HostProfile
from skilllint.hosts.routes import PluginRoute
from skilllint.parse.source_file import SourceFile
from skilllint.project.layout import folders_above
from skilllint.project.tree import SkillDirectory, Tree

_PORTABLE_SCHEMA = "https://agent-plugins.org/"


def manifest_names(routes: Iterable[PluginRoute]) -> list[str]:
    """The longest first: .github/plugin/plugin.json is not a plugin.json in the folder .github/plugin."""
    kinds = {kind for route in routes for kind in (*route.manifests, *route.marketplaces, route.portable) if kind}
    return sorted(kinds, key=lambda kind: (-len(kind), kind))


def manifest_root(path: str, hosts: Mapping[str, HostProfile]) -> str | None:
    """The folder that `path` describes, if some host would take it for a manifest."""
    kinds = manifest_names(host.plugins for host in hosts.values() if host.plugins)
    return next((path.removesuffix(f"/{kind}") or "/" for kind in kinds if path.endswith(f"/{kind}")), None)


def _is_example(skill: SkillDirectory, path: str) -> bool:
    """A skill about writing plugins contains example plugins. A skill at a repository's root contains real ones."""
    return skill.path != skill.repository and paths.is_sample(path.partition("/")[0])


class Manifests:
    def __init__(self, tree: Tree, routes: Iterable[PluginRoute]) -> None:
        self._source = source = tree.source
        self._open = cache(lambda path: SourceFile.at(source, path, is_main=True))
        kinds = manifest_names(routes)
        names = tuple({f"/{paths.name(kind)}" for kind in kinds})
        found = [path for path in (*tree.files, *tree.links) if path.endswith(names)]
        found += (
            paths.join(folder.path, path)
            for folder in tree.skills
            for path in folder.entries
            if f"/{path}".endswith(names) and not _is_example(folder, path)
        )
        starts = {paths.parent(root) if root in tree.files else root for root in tree.roots}
        above = {each for start in starts for each in folders_above(start, repository_of(source, start))}
        for folder in above | (starts - set(tree.roots)):
            found += (path for kind in kinds if stat_or_none(source, path := paths.join(folder, kind)))
        self.roots: dict[str, set[str]] = {}  # each folder that has manifests, with their paths in it
        for path in sorted(found):
            if kind := next((kind for kind in kinds if path.endswith(f"/{kind}")), None):
                self.roots.setdefault(path.removesuffix(f"/{kind}") or "/", set()).add(kind)

    def first(self, root: str, kinds: Iterable[str]) -> SourceFile | None:
        present = self.roots.get(root, ())
        return next((self._open(paths.join(root, kind)) for kind in kinds if kind in present), None)

    def portable(self, root: str, route: PluginRoute) -> SourceFile | None:
        """A manifest in the format that several hosts share, which only its `$schema` tells from other files."""
        manifest = self.first(root, [route.portable])
        return manifest if manifest and str(manifest.json.get("$schema")).startswith(_PORTABLE_SCHEMA) else None

    def all_files(self) -> dict[str, SourceFile]:
        """By absolute path."""
        return {file.absolute: file for root in self.roots for file in self.all_in(root)}

    def all_in(self, root: str) -> list[SourceFile]:
        return [self._open(paths.join(root, kind)) for kind in sorted(self.roots.get(root, ()))]
