"""Finds the unknown frontmatter keys that a repository uses on purpose. Each gets one hint instead of many warnings."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.checks.frontmatter.field_keys import unknown_key
from skilllint.findings import Finding
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import discover
from skilllint.project.metadata import SkillMetadata
from skilllint.project.tree import Tree
from skilllint.settings import Settings
from skilllint.stages.skills import SkillResult

FEWEST_USES = 3


class Convention(NamedTuple):
    repository: str | None
    key: str


def custom_key(finding: Finding) -> str | None:
    """The key, if the finding only says that no host reads it."""
    is_harmless = finding.rule == unknown_key.name and finding.severity == "warning" and "own" in finding.traits
    return finding.excerpt.marked.strip("\"'") if is_harmless and finding.excerpt else None


def find_conventions(
    tree: Tree, results: Sequence[SkillResult], metadata: Mapping[str, SkillMetadata], settings: Settings
) -> frozenset[Convention]:
    if unknown_key.name in settings.severity:
        return frozenset()
    custom_keys: dict[str | None, set[str]] = {}  # by repository
    for folder, result in zip(tree.skills, results, strict=True):
        for candidate in result.main.candidates:
            if key := custom_key(candidate.finding):
                custom_keys.setdefault(folder.repository, set()).add(key)
    if not custom_keys:
        return frozenset()

    keys_by_file: dict[str | None, dict[str, Sequence[str]]] = {}  # by repository, then by real SKILL.md
    for folder in (*tree.skills, *tree.neighbours):
        skill = metadata[folder.path]
        keys_by_file.setdefault(folder.repository, {})[skill.real_path] = skill.keys
    conventions: set[Convention] = set()
    for repository, keys in custom_keys.items():
        files = keys_by_file[repository]
        common = keys & _common_keys(files.values())
        # The rest of the repository is read only if the checked skills do not settle the question.
        if common != keys and repository and not _was_searched(tree, repository):
            _add_other_skills(files, tree, repository, settings)
            common = keys & _common_keys(files.values())
        conventions.update(Convention(repository, key) for key in common)
    return frozenset(conventions)


def _common_keys(key_lists: Iterable[Sequence[str]]) -> set[str]:
    uses = Counter(key for keys in key_lists for key in keys)
    return {key for key, count in uses.items() if count >= FEWEST_USES}


def _was_searched(tree: Tree, repository: str) -> bool:
    return any(paths.below(repository, root) is not None for root in tree.selected_from or tree.roots)


def _add_other_skills(files: dict[str, Sequence[str]], tree: Tree, repository: str, settings: Settings) -> None:
    for folder in discover(tree.source, [repository], tree.base, settings.filters).skills:
        if folder.repository == repository and folder.main_path not in files:
            main = SourceFile(folder.source, folder.main_path, folder.entries[folder.main], is_main=True)
            files[main.origin] = [key.text for key, _ in main.frontmatter.pairs]
