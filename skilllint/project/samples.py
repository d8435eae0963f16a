"""Leaves out test data, templates and examples, which are often incomplete on purpose."""

import re
from collections.abc import Iterable, Mapping

from skilllint.base import paths
from skilllint.hosts.profile import HostProfile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.tree import Tree

_SAMPLE_FOLDER = re.compile(
    r"(?i)[_.]*(?:tests?|test[-_]?data|(?:test[-_])?fixtures?|evals?|examples?|samples?|templates?"
    r"|skill[-_]template|template[-_]skill)_*"
)


def without_samples(tree: Tree, hosts: Mapping[str, HostProfile]) -> Tree:
    """Samples stay if a manifest ships them, if the user names their folder, or if there are no other skills."""
    skills = {folder.path for folder in tree.skills}
    roots = set(tree.roots)
    by_skill = {path: _sample_folder(path, roots, skills) for path in skills}
    manifests = [path for path in tree.files if path.endswith(("/plugin.json", "/marketplace.json"))]
    samples = {*by_skill.values(), *(_sample_folder(paths.parent(path), roots, skills) for path in manifests)}
    folders = {folder for folder in samples if folder}
    if not folders or None not in by_skill.values():
        return tree
    folders -= _shipped_folders(tree, hosts, folders)
    for folder in tree.skills:
        if len(folder.locations) > 1:  # a symlink puts it where a host reads it
            folders.discard(by_skill[folder.path])

    def outside_samples(all_paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(path for path in all_paths if folders.isdisjoint(paths.ancestors(path)))

    return tree._replace(
        skills=tuple(folder for folder in tree.skills if by_skill[folder.path] not in folders),
        files=outside_samples(tree.files),
        links=outside_samples(tree.links),
        left_out=tuple(sorted(folders)),
    )


def _sample_folder(path: str, roots: set[str], skills: set[str]) -> str | None:
    """The outermost folder between a checked path and `path` whose name marks it as a sample."""
    if not _SAMPLE_FOLDER.search(path):
        return None
    below_root = []
    for folder in (path, *paths.ancestors(path)):
        if folder in roots:
            break
        below_root.append(folder)
    else:
        return None
    for folder in reversed(below_root):
        name = paths.name(folder)
        # Hosts load everything in a catalog or a skill, where "tests" is just a skill's subject or category.
        if CATALOG_NAME in (name, paths.name(paths.parent(folder))):
            return None
        is_subject = folder in skills and "template" not in name.lower()
        if _SAMPLE_FOLDER.fullmatch(name) and not is_subject:
            return folder
        if folder in skills:
            return None
    return None


def _shipped_folders(tree: Tree, hosts: Mapping[str, HostProfile], samples: set[str]) -> set[str]:
    """The sample folders from which a manifest outside all of them ships something."""
    shipped: set[str] = set()
    for marketplace in PluginIndex(tree, hosts).marketplaces:
        if not samples.isdisjoint(paths.ancestors(marketplace.manifest.absolute)):
            continue
        for plugin in marketplace.plugins:
            if plugin.entry or samples.isdisjoint((plugin.root, *paths.ancestors(plugin.root))):
                for folder in plugin.folders:
                    shipped.update((folder, *paths.ancestors(folder)))
                    shipped.update(sample for sample in samples if paths.parent(sample) == folder)
    return shipped
