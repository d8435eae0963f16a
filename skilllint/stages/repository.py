"""Checks the rest: unreadable folders, misplaced skill files, and policies for indexes and manifests."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from skilllint.base import paths
from skilllint.checks.own_limits import unreadable_file
from skilllint.checks.policy.tables import ManifestPolicy, SkillIndex, missing_from_index, policy_plugin_schema
from skilllint.fs.filesystem import FileStat
from skilllint.hosts.verdicts import EvaluatedViolation, without_hosts
from skilllint.parse.source_file import SourceFile
from skilllint.project.metadata import SkillMetadata
from skilllint.project.misplaced import find_misplaced
from skilllint.project.policy import Policy
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.settings import Settings
from skilllint.stages.candidates import Candidate, FileResult, Owner, make_candidate
from skilllint.stages.rules import run_rules, violations_of


def check_repository(
    tree: Tree, folders: Sequence[SkillDirectory], metadata: Mapping[str, SkillMetadata], settings: Settings
) -> list[FileResult]:
    """`metadata` is keyed by each skill's absolute path."""
    owner = Owner(tree.base, tree.base)
    found: list[Candidate] = []
    for path, reason in tree.unreadable:
        file = SourceFile(tree.source, path, FileStat("unreadable", detail=reason))
        found += (make_candidate(each, path, owner) for each in violations_of(unreadable_file, file))
    for misplaced, rule, violation in run_rules("misplaced", list(find_misplaced(tree))):
        found.append(make_candidate(without_hosts(rule.name, rule.level, violation), misplaced.path, owner))
    for policy in settings.policies:
        if policy.index_file:
            file = SourceFile.at(tree.source, tree.source.resolve(policy.index_file))
            plugins = {folder.path: folder.packaging.plugin for folder in folders}
            index = SkillIndex(file, settings.root, dict(_skills_to_index(tree, metadata, policy)), plugins)
            found += (
                make_candidate(each, policy.index_file, owner) for each in violations_of(missing_from_index, index)
            )
    return [FileResult((candidate,)) for candidate in found]


def check_manifest_policies(
    tree: Tree, manifests: Iterable[SourceFile], settings: Settings
) -> list[EvaluatedViolation]:
    found: list[EvaluatedViolation] = []
    policies = [policy for policy in settings.policies if policy.plugin_schema]
    for manifest in manifests:
        folder, _, name = manifest.absolute.rpartition("/")
        for policy in policies:
            if name == "plugin.json" and policy.covers(folder, name) and tree.covers(manifest.absolute):
                found += violations_of(policy_plugin_schema, ManifestPolicy(manifest, policy.plugin_schema))
    return found


def _skills_to_index(tree: Tree, metadata: Mapping[str, SkillMetadata], policy: Policy) -> Iterator[tuple[str, str]]:
    for folder in tree.skills:
        skill = metadata[folder.path]
        is_link = skill.real_path != paths.join(folder.path, folder.main)
        if policy.covers(folder.path) and not is_link and not folder.locations[0].is_nested:
            yield folder.path, skill.listing_entry.name
