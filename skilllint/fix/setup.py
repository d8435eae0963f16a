"""The config and the manifests that `init` writes."""

import json
import re
from collections.abc import Collection, Mapping, Sequence

from skilllint.base import paths
from skilllint.findings import Report
from skilllint.fs.git import GitFailure, git
from skilllint.hosts.profile import HostProfile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.tree import SkillDirectory, Tree

_MAX_PATHS = 6
_FIRST_VERSION = "0.1.0"


def own_skills(tree: Tree, report: Report) -> list[SkillDirectory]:
    """The skills without fixtures and templates, unless a manifest delivers those."""
    delivered = {
        skill for each in report.deliveries if each.has_own_manifest for skill, reasons in each.skills if not reasons
    }
    return [skill for skill in tree.skills if skill.display_path in delivered or not sample_directory(skill)]


def sample_directory(skill: SkillDirectory) -> str | None:
    """The outermost directory whose name marks the skill as an example, a template or test data."""
    candidates = list(paths.ancestors(skill.display_path))
    # In a catalog, a name such as "tests" is the skill's subject.
    is_in_catalog = paths.name(paths.parent(skill.display_path)) == CATALOG_NAME
    if not is_in_catalog or "template" in skill.name:
        candidates.insert(0, skill.display_path)
    return next(filter(paths.is_sample, reversed(candidates)), None)


def config_text(tree: Tree, skills: Sequence[SkillDirectory], targets: Sequence[str], has_plugins: bool) -> str:
    # Manifests are checked only if they are inside the configured paths.
    roots = ["."] if has_plugins else _covering_directories(skills, tree.base)
    own = {skill.path for skill in skills}
    excluded = set()
    for skill in tree.skills:
        sample = None if skill.path in own else sample_directory(skill)
        if sample and any(root == "." or paths.below(sample, root) for root in roots):
            excluded.add(f"/{sample}/")
    lines = ["# Where the skills are.", f"paths = {json.dumps(roots, ensure_ascii=False)}"]
    if excluded:
        lines.append("# Examples, templates and test data.")
        lines.append(f"exclude = {json.dumps(sorted(excluded), ensure_ascii=False)}")
    lines.append("# If one of these hosts rejects a skill, that is an error. `skilllint explain` lists them all.")
    lines.append(f"targets = {json.dumps(list(targets))}")
    return "\n".join(lines) + "\n"


def _covering_directories(skills: Sequence[SkillDirectory], base: str) -> list[str]:
    """A few directories that together contain every skill."""
    catalogs = {paths.below(skill.locations[0].catalog, base) or "." for skill in skills}
    if not catalogs:
        return [CATALOG_NAME]
    top_level = {catalog.partition("/")[0] for catalog in catalogs}
    for directories in (catalogs, top_level):
        if len(directories) <= _MAX_PATHS and "." not in directories:
            return sorted(each for each in directories if directories.isdisjoint(paths.ancestors(each)))
    return ["."]


def manifest_texts(
    base: str, skills: Sequence[SkillDirectory], hosts: Mapping[str, HostProfile], present: Collection[str]
) -> dict[str, str]:
    """The fewest files with which each of `hosts` can install the repository, by path relative to `base`."""
    name = "-".join(re.findall(r"[a-z0-9]+", paths.name(base).lower())) or CATALOG_NAME
    marketplace = {
        "name": name,
        "owner": {"name": _git_user(base) or name},
        "plugins": [{"name": name, "source": "./"}],
    }
    shipped = (skill for skill in skills if not skill.display_path.startswith(".") and not skill.locations[0].is_nested)
    skill_paths = [f"./{skill.display_path}" for skill in shipped]
    has_default_layout = all(paths.parent(path) == f"./{CATALOG_NAME}" for path in skill_paths)
    routes = [host.plugins for host in hosts.values() if host.plugins]
    texts: dict[str, str] = {}
    # Start with the hosts that read only their own files, since other hosts read those too.
    for route in sorted(routes, key=lambda route: len(route.manifests)):
        plugin: dict[str, object] = {"name": name, "version": _FIRST_VERSION}
        if route.path_keys and not has_default_layout:
            plugin["skills"] = skill_paths
        for accepted, content in ((route.manifests, plugin), (route.marketplaces, marketplace)):
            if accepted and not any(path in texts or path in present for path in accepted):
                path = next((path for path in accepted if path in route.own), accepted[0])
                texts[path] = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    return texts


def _git_user(directory: str) -> str:
    try:
        return git(directory, "config", "user.name").decode("utf-8", "replace").strip()
    except GitFailure:
        return ""
