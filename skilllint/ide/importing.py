"""Copies a skill from elsewhere into a project, under a name that is valid and free."""

import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import series
from skilllint.findings import Finding
from skilllint.fix.moves import FileEdits, add_new_name, check_name
from skilllint.fix.splice import splice
from skilllint.fs.disk import DISK
from skilllint.linter import lint
from skilllint.project.discovery import discover
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory
from skilllint.settings import Settings

_MAX_SKILLS_SUGGESTED = 3


class ImportResult(NamedTuple):
    name: str
    main_path: str | None = None  # None if nothing was copied
    errors: tuple[Finding, ...] = ()
    name_problem: str | None = None  # why the skill needs another name


def import_skill(directory: str, origin: str, name: str | None, settings: Settings) -> ImportResult:
    """Copies nothing if the skill has an error. The original is never changed."""
    original = _skill_at(origin)
    # A download's folder is often called NAME-main, so the frontmatter is the better source.
    own_name = Skill(original).frontmatter.string("name")
    name = name or own_name or original.name
    if own_name and (problem := _name_problem(directory, name, settings)):
        return ImportResult(name, name_problem=problem)

    with tempfile.TemporaryDirectory() as scratch:
        staged = paths.join(paths.absolute(scratch), name if own_name else original.name)
        _copy(original, staged)
        if own_name and name != own_name:
            _set_name(_skill_at(staged), name, settings)
        tree = discover(DISK, [staged], paths.parent(staged))
        report = lint(tree, replace(settings, select=(), per_path_ignores={}))
        if errors := tuple(finding for finding in report.findings if finding.severity == "error"):
            return ImportResult(name, errors=errors)
        if problem := _name_problem(directory, name, settings):
            return ImportResult(name, name_problem=problem)
        destination = paths.join(directory, name)
        _copy(_skill_at(staged), destination)
    return ImportResult(name, paths.join(destination, original.main))


def _skill_at(folder: str) -> SkillDirectory:
    skills = discover(DISK, [folder], paths.parent(folder)).skills
    for skill in skills:
        if skill.path == folder:
            return skill
    inside = [skill.display_path for skill in skills[:_MAX_SKILLS_SUGGESTED]]
    example = f", such as {series(inside, 'or')}" if inside else ""
    raise UsageError(f"{paths.name(folder)} has no {paths.SKILL_FILE}. Choose a skill's own folder{example}.")


def _name_problem(directory: str, name: str, settings: Settings) -> str | None:
    try:
        check_name(name, settings)
    except UsageError as error:
        return str(error)
    if os.path.lexists(paths.join(directory, name)):
        return f"{paths.name(directory)}/{name} exists already. Choose another name."
    return None


def _copy(skill: SkillDirectory, destination: str) -> None:
    os.makedirs(destination)
    try:
        for path, entry in skill.entries.items():
            if entry.kind == "folder":
                os.mkdir(paths.join(destination, path))
            else:
                shutil.copy(paths.join(skill.path, path), paths.join(destination, path), follow_symlinks=False)
    except BaseException:
        with suppress(OSError):
            shutil.rmtree(destination)
        raise


def _set_name(skill: SkillDirectory, name: str, settings: Settings) -> None:
    planned: dict[str, FileEdits] = {}
    add_new_name(planned, skill, name, settings)
    file = planned[skill.main_path]
    with open(file.path, "wb") as stream:
        stream.write(splice(file.text, file.edits).encode())
