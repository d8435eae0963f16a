"""Adds a skill to a catalog: a new one, or a copy of a folder."""

import os
import shutil
from contextlib import suppress
from dataclasses import replace

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.checks.body.leftovers import NEW_DESCRIPTION, placeholder_description
from skilllint.engine.lint import lint, tree_from_files
from skilllint.engine.project import Project
from skilllint.engine.settings import ALL, Settings
from skilllint.findings import KeyPath, Report
from skilllint.fix.moves import check_name
from skilllint.fix.splice import Change, splice
from skilllint.fix.write import LeftAlone, create_files, write_change
from skilllint.fs.disk import DISK
from skilllint.parse.scalars import quoted, written
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import CATALOG_NAME, discover
from skilllint.project.plugins import WrittenPath, listing_edit
from skilllint.project.routes import Routes


def home_for_skills(base: str, settings: Settings) -> str:
    if configured := next((path for path in settings.paths if path != "."), None):
        return paths.resolve(settings.root, configured)
    return base if paths.name(base) == CATALOG_NAME else paths.join(base, CATALOG_NAME)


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
    """Adds a skill to each manifest that lists its siblings. Returns those, and the ones left to the author."""
    home = paths.parent(folder)
    tree = discover(DISK, [home], project.base, project.settings.filters)
    lists: dict[SourceFile, dict[KeyPath, WrittenPath]] = {}
    for plugin in (plugin for offer in Routes(tree, project.settings.profiles).offers for plugin in offer.plugins):
        for path in plugin.skill_paths:
            if paths.parent(path.target) == home and all(each.target != folder for each in plugin.skill_paths):
                lists.setdefault(path.manifest, {})[path.at[:-1]] = path
    listed = []
    for manifest, (last, *others) in ((manifest, by_place.values()) for manifest, by_place in lists.items()):
        edit = listing_edit(last, f"./{paths.relative(folder, last.origin)}")
        if edit and manifest.is_editable and not others:
            with suppress(LeftAlone):
                write_change(Change(manifest.absolute, manifest.data, splice(manifest.text, [edit]).encode()))
                listed.append(manifest.absolute)
    return listed, [manifest.absolute for manifest in lists if manifest.absolute not in listed]


def import_skill(home: str, origin: str, settings: Settings) -> tuple[str | None, Report]:
    """Copy the folder `origin` if it has no error. Returns the new SKILL.md, if any, and what was found."""
    tree = discover(DISK, [origin], paths.parent(origin))
    folder = next((skill for skill in tree.skills if skill.path == origin), None)
    if folder is None:
        raise UsageError(f"{paths.name(origin)} has no {paths.SKILL_FILE}. Choose a skill's own folder.")
    place = _free_place(home, folder.name)
    report = lint(tree, replace(settings, select=(), per_path_ignores={}))
    if report.count_of("error"):
        return None, report
    os.makedirs(place)
    try:
        for path, entry in folder.entries.items():
            if entry.kind == "folder":
                os.mkdir(paths.join(place, path))
            else:
                shutil.copy(paths.join(origin, path), paths.join(place, path), follow_symlinks=False)
    except BaseException:
        shutil.rmtree(place)
        raise
    return paths.join(place, folder.main), report


def _free_place(home: str, name: str) -> str:
    if os.path.lexists(place := paths.join(home, name)):
        raise UsageError(f"{paths.name(home)}/{name} exists already. Choose another name.")
    return place
