"""The one function behind the command line, the hook, the editor and the preview."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from skilllint.base import paths
from skilllint.base.patterns import forget_timeouts
from skilllint.findings import Report
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem, MemoryFileSystem, OverlayFileSystem
from skilllint.project.discovery import discover
from skilllint.project.find_deliveries import find_deliveries
from skilllint.project.metadata import SkillMetadata, read_metadata
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.samples import without_samples
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.resolve.report import StageResults, resolve
from skilllint.settings import Settings
from skilllint.stages.conventions import find_conventions
from skilllint.stages.deliveries import check_deliveries
from skilllint.stages.parts import check_parts
from skilllint.stages.plugins import PluginResults
from skilllint.stages.repository import check_manifest_policies, check_repository
from skilllint.stages.skills import SkillChecker, SkillResult, check_skills

if TYPE_CHECKING:
    from skilllint.cache import Cache

StrPath = str | os.PathLike[str]


def lint(
    tree: Tree, settings: Settings | None = None, *, cache: "Cache | None" = None, run: SkillChecker = check_skills
) -> Report:
    """Checks every skill in `tree`. `cache` and `run` affect the speed, never the result."""
    settings = settings or Settings()
    forget_timeouts()

    # Read the manifests first: they decide each skill's plugin and targets.
    index = PluginIndex(tree, settings.profiles, settings.named_targets)
    folders = [index.with_packaging(folder) for folder in tree.skills]

    # Check each skill's own files.
    skills = _check_changed_skills(tree, folders, settings, cache, run)
    metadata = _all_metadata(tree, skills, settings)
    own_reasons = {result.metadata.display_path: result.reasons for result in skills}

    # Check the manifests, and each route by which skills reach a host.
    plugins = PluginResults(index.marketplaces, settings)
    deliveries = find_deliveries(tree, index, metadata, own_reasons, settings.options)

    # Check the rest of each plugin: hooks, servers, commands, agents and install instructions.
    parts = check_parts(tree, index, settings)

    manifests = index.manifests.all_files()
    results = StageResults(
        folders=folders,
        skills=skills,
        manifests=manifests,
        manifest_violations=[*plugins.violations, *check_manifest_policies(tree, manifests.values(), settings)],
        parts=parts,
        deliveries=check_deliveries(deliveries, plugins, settings),
        other_files=check_repository(tree, folders, metadata, settings),
        conventions=find_conventions(tree, folders, skills, metadata, settings),
    )

    # Turn violations into findings and verdicts.
    return resolve(tree, results, settings)


def _check_changed_skills(
    tree: Tree, folders: Sequence[SkillDirectory], settings: Settings, cache: "Cache | None", run: SkillChecker
) -> list[SkillResult]:
    """Returns one result for each folder, in order."""
    if cache is None:
        return list(run(folders, settings))
    results = {folder.path: result for folder in folders if (result := cache.get(folder))}
    changed = [folder for folder in folders if folder.path not in results]
    started_at = cache.clock()
    for folder, result in zip(changed, run(changed, settings), strict=True):
        results[folder.path] = result
        cache.put(folder, result, started_at, tree.source.wrapped)
        # A worker process read these. File watchers look them up in the tree.
        tree.source.reads.update(result.dependencies)
    cache.keep_only(results)
    return [results[folder.path] for folder in folders]


def _all_metadata(tree: Tree, skills: Sequence[SkillResult], settings: Settings) -> dict[str, SkillMetadata]:
    """For the checked skills and their neighbours, by absolute path."""
    metadata = {folder.path: result.metadata for folder, result in zip(tree.skills, skills, strict=True)}
    for folder in tree.neighbours:
        metadata[folder.path] = read_metadata(Skill(folder, settings.options))
    return metadata


def read_tree(
    *roots: StrPath, settings: Settings | None = None, overlays: Mapping[StrPath, bytes] | None = None
) -> Tree:
    """Finds the skills at, below or around `roots`. `overlays` gives unsaved content for some files."""
    source: FileSystem = DISK
    if overlays:
        source = OverlayFileSystem(DISK, {paths.absolute(path): data for path, data in overlays.items()})
    base = paths.absolute(".")
    settings = settings or Settings()
    return without_samples(
        discover(source, map(paths.absolute, roots or [base]), base, settings.filters), settings.profiles
    )


def tree_from_files(files: Mapping[str, bytes]) -> Tree:
    """Makes a tree in memory from relative paths, written with `/`, and their content."""
    return discover(MemoryFileSystem({f"/{path}": data for path, data in files.items()}), ["/"], "/")
