"""Finds the practices that a repository follows on purpose. Their warnings become hints."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import Finding
from skilllint.parse.source_file import SourceFile
from skilllint.project import practices
from skilllint.project.discovery import discover
from skilllint.project.metadata import SkillMetadata
from skilllint.project.samples import without_samples
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.settings import Settings
from skilllint.stages.skills import SkillResult

FEWEST_USES = 3
_BODY_LIMITS = ("body-lines", "body-tokens")


class Convention(NamedTuple):
    repository: str | None
    rule: str


def possible_convention(finding: Finding, folder: SkillDirectory, settings: Settings) -> Convention | None:
    """The convention that would make this finding a hint, if enough skills follow it."""
    rule = finding.rule
    if finding.severity != "warning" or rule in settings.severity:
        return None
    if rule == practices.CUSTOM_KEYS:
        is_possible = "own" in finding.traits  # a misspelled key is never a convention
    elif rule in (practices.PATHS_FROM_ROOT, practices.SHARED_FILES):
        # An author's own installer can keep such paths working. A host's plugin installer does not.
        is_possible = not (settings.targets or folder.packaging.plugin)
    elif rule == practices.UNQUOTED_DATES:
        is_possible = "date" in finding.traits and not settings.targets
    elif rule == practices.LONG_BODY:
        is_possible = not settings.targets and settings.options.own_limits.isdisjoint(_BODY_LIMITS)
    else:
        is_possible = rule == practices.NOT_CALLABLE and not settings.targets
    return Convention(folder.repository, rule) if is_possible else None


def find_conventions(
    tree: Tree,
    folders: Sequence[SkillDirectory],
    results: Sequence[SkillResult],
    metadata: Mapping[str, SkillMetadata],
    settings: Settings,
) -> frozenset[Convention]:
    in_question: dict[str | None, set[str]] = {}  # rules, by repository
    for folder, result in zip(folders, results, strict=True):
        for file in (result.main, *result.other_files):
            for candidate in file.candidates:
                if convention := possible_convention(candidate.finding, folder, settings):
                    in_question.setdefault(convention.repository, set()).add(convention.rule)
    if not in_question:
        return frozenset()

    by_repository: dict[str | None, dict[str, Sequence[str]]] = {}  # practices, by the real path of each SKILL.md
    for folder in (*tree.skills, *tree.neighbours):
        skill = metadata[folder.path]
        by_repository.setdefault(folder.repository, {})[skill.real_path] = skill.practices
    conventions: set[Convention] = set()
    for repository, rules in in_question.items():
        by_file = by_repository[repository]
        common = rules & _common(by_file.values())
        # The rest of the repository is read only if the checked skills do not settle the question.
        if common != rules and repository and not _was_searched(tree, repository):
            _add_other_skills(by_file, tree, repository, settings)
            common = rules & _common(by_file.values())
        conventions.update(Convention(repository, rule) for rule in common)
    return frozenset(conventions)


def _common(practices_by_skill: Iterable[Sequence[str]]) -> set[str]:
    uses = Counter(practice for of_skill in practices_by_skill for practice in of_skill)
    return {practice for practice, count in uses.items() if count >= FEWEST_USES}


def _was_searched(tree: Tree, repository: str) -> bool:
    return any(paths.below(repository, root) is not None for root in tree.selected_from or tree.roots)


def _add_other_skills(by_file: dict[str, Sequence[str]], tree: Tree, repository: str, settings: Settings) -> None:
    whole = without_samples(discover(tree.source, [repository], tree.base, settings.filters), settings.profiles)
    for folder in whole.skills:
        if folder.repository == repository and folder.main_path not in by_file:
            main = SourceFile(folder.source, folder.main_path, folder.entries[folder.main], is_main=True)
            by_file[main.origin] = tuple(practices.practices_in(main, settings.options.known_keys))
