"""Adds a new skill to a catalog."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.checks.body.leftovers import NEW_DESCRIPTION, placeholder_description
from skilllint.findings import KeyPath
from skilllint.fix.moves import check_name
from skilllint.fix.setup import sample_directory
from skilllint.fix.splice import Change, splice
from skilllint.fix.write import LeftAlone, create_files, write_change
from skilllint.fs.disk import DISK
from skilllint.linter import lint, tree_from_files
from skilllint.parse.scalars import quoted, written
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import CATALOG_NAME, discover
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.plugins import WrittenPath, listing_edit
from skilllint.runner import Project
from skilllint.settings import ALL, Settings


def skill_directories(base: str, settings: Settings) -> list[str]:
    """The directories in which the project at `base` keeps skills, best for a new skill first. Never empty."""
    configured = [paths.resolve(settings.root, path) for path in settings.paths if path != "."]
    if not configured and paths.name(base) == CATALOG_NAME:
        return [base]
    if configured:
        found = (directory for root in configured for directory in _directories_in_use(root, base, settings) or [root])
        return list(dict.fromkeys(found))
    usual = [paths.join(base, directory) for directory in (CATALOG_NAME, *settings.filters.host_folders)]
    return _directories_in_use(base, base, settings) or list(filter(os.path.isdir, usual)) or usual[:1]


def _directories_in_use(root: str, base: str, settings: Settings) -> list[str]:
    if not os.path.isdir(root):
        return []
    counts: Counter[str] = Counter()
    for skill in discover(DISK, [root], base, settings.filters).skills:
        location = skill.locations[0]
        if location.is_nested or sample_directory(skill):
            continue
        if paths.name(location.catalog) == CATALOG_NAME:
            counts[location.catalog] += 1
        elif paths.below(skill.path, root):
            counts[paths.parent(skill.path)] += 1

    def rank(directory: str) -> tuple[bool, int]:
        # Beside a visible directory, a host's dot directory usually has copies or installed skills.
        is_hidden = any(part.startswith(".") for part in (paths.below(directory, root) or "").split("/"))
        return is_hidden, -counts[directory]

    return sorted(counts, key=rank)


def create_skill(home: str, name: str, description: str | None, settings: Settings) -> str:
    """Returns the path of its SKILL.md."""
    everywhere = replace(settings, targets=[ALL], policy=(), ignore=[placeholder_description.name])
    check_name(name, everywhere)
    data = (
        f"---\nname: {written(name)}\ndescription: {quoted(description or NEW_DESCRIPTION)}\n---\n\n"
        f"# {name.replace('-', ' ').capitalize()}\n\nWrite the steps that the agent should follow.\n"
    ).encode("utf-8", "replace")
    if findings := lint(tree_from_files({f"{name}/{paths.SKILL_FILE}": data}), everywhere).findings:
        raise UsageError(f"the skill would not pass: {findings[0].message}.")
    create_files({(path := paths.join(_free_place(home, name), paths.SKILL_FILE)): data})
    return path


def list_in_manifests(project: Project, folder: str) -> tuple[list[str], list[str]]:
    """Adds a skill to each manifest that lists its siblings.

    Returns the manifests that were updated, and those that the author must update.
    """
    home = paths.parent(folder)
    tree = discover(DISK, [home], project.base, project.settings.filters)
    last_siblings: dict[SourceFile, dict[KeyPath, WrittenPath]] = {}  # by manifest, then by list
    for plugin in (
        plugin for offer in PluginIndex(tree, project.settings.profiles).marketplaces for plugin in offer.plugins
    ):
        if any(path.target == folder for path in plugin.skill_paths):
            continue
        for path in plugin.skill_paths:
            if paths.parent(path.target) == home:
                last_siblings.setdefault(path.manifest, {})[path.at[:-1]] = path
    updated = []
    for manifest, by_list in last_siblings.items():
        sibling, *in_other_lists = by_list.values()
        edit = listing_edit(sibling, f"./{paths.relative(folder, sibling.origin)}")
        if edit and manifest.is_editable and not in_other_lists:
            with suppress(LeftAlone):
                write_change(Change(manifest.absolute, manifest.data, splice(manifest.text, [edit]).encode()))
                updated.append(manifest.absolute)
    return updated, [manifest.absolute for manifest in last_siblings if manifest.absolute not in updated]


def _free_place(home: str, name: str) -> str:
    if os.path.lexists(place := paths.join(home, name)):
        raise UsageError(f"{paths.name(home)}/{name} exists already. Choose another name.")
    return place
