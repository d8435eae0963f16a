"""The config and the manifests that `init` writes."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from skilllint.base import paths
from skilllint.findings import Report
from skilllint.fs.git import GitFailure, git
from skilllint.hosts.profile import HostProfile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.tree import SkillDirectory, Tree

_MOST_PATHS = 6
_FIRST_VERSION = "0.1.0"


def own_skills(tree: Tree, report: Report) -> list[SkillDirectory]:
    """Without fixtures and templates, unless a manifest delivers them."""
    delivered = {skill for each in report.deliveries if each.is_own for skill, reasons in each.skills if not reasons}
    return [each for each in tree.skills if each.shown in delivered or not _sample_folder(each)]


def _sample_folder(folder: SkillDirectory) -> str | None:
    steps = reversed([folder.shown, *paths.ancestors(folder.shown)])
    is_own_name = paths.name(paths.parent(folder.shown)) == CATALOG_NAME and "template" not in folder.name
    return next((each for each in steps if paths.is_sample(each) and not (each == folder.shown and is_own_name)), None)


def config_text(tree: Tree, skills: Sequence[SkillDirectory], targets: Sequence[str], has_plugins: bool) -> str:
    # Manifests beside the skills are checked only if the paths lead past them.
    folders = ["."] if has_plugins else _folders(skills, tree.base)
    kept = {each.path for each in skills}
    samples = {_sample_folder(each) for each in tree.skills if each.path not in kept}
    inside = sorted(f"/{each}/" for each in samples if each and any(f == "." or paths.below(each, f) for f in folders))
    lines = ["# Where the skills are.", f"paths = {json.dumps(folders, ensure_ascii=False)}"]
    if inside:
        lines += ["# Examples, templates and test data.", f"exclude = {json.dumps(inside, ensure_ascii=False)}"]
    lines += ["# The hosts whose refusals are errors. `skilllint explain` lists them all."]
    return "\n".join([*lines, f"targets = {json.dumps(list(targets))}", ""])


def _folders(skills: Sequence[SkillDirectory], base: str) -> list[str]:
    """The fewest folders that hold every skill."""
    catalogs = {paths.below(skill.places[0].catalog, base) or "." for skill in skills}
    if not catalogs:
        return [CATALOG_NAME]
    for folders in (catalogs, {catalog.partition("/")[0] for catalog in catalogs}):
        if len(folders) <= _MOST_PATHS and "." not in folders:
            return sorted(each for each in folders if folders.isdisjoint(paths.ancestors(each)))
    return ["."]


def manifest_texts(
    base: str, skills: Sequence[SkillDirectory], hosts: Mapping[str, HostProfile], present: Collection[str]
) -> dict[str, str]:
    """The fewest files, by their path from `base`, with which each of `hosts` can install the repository."""
    name = "-".join(re.findall(r"[a-z0-9]+", paths.name(base).lower())) or CATALOG_NAME
    owner = name
    with suppress(GitFailure):
        owner = git(base, "config", "user.name").decode("utf-8", "replace").strip() or name
    places = [f"./{each.shown}" for each in skills if not (each.shown.startswith(".") or each.places[0].is_nested)]
    is_usual = all(paths.parent(place) == f"./{CATALOG_NAME}" for place in places)
    texts: dict[str, str] = {}
    # A host that reads only its own files goes first, as others read those too.
    for route in sorted(
        (host.plugins for host in hosts.values() if host.plugins), key=lambda each: len(each.manifests)
    ):
        plugin = {"name": name, "version": _FIRST_VERSION} | (
            {} if is_usual or not route.path_keys else {"skills": places}
        )
        marketplace = {"name": name, "owner": {"name": owner}, "plugins": [{"name": name, "source": "./"}]}
        for kinds, content in ((route.manifests, plugin), (route.marketplaces, marketplace)):
            if kinds and not any(kind in texts or kind in present for kind in kinds):
                path = next((kind for kind in kinds if kind in route.own), kinds[0])
                texts[path] = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    return texts
