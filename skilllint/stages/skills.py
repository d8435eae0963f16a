"""Checks each skill's own files. This is the only stage that is cached and that runs in parallel."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from skilllint.base import paths
from skilllint.base.limits import KIB
from skilllint.base.secrets import mask
from skilllint.checks.rule import Rule
from skilllint.findings import Outcomes, Reason
from skilllint.fs.recording import Reads
from skilllint.hosts.load import hosts_blind_to
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.parse.directives import MARKER
from skilllint.parse.fences import FENCE
from skilllint.project.metadata import SkillMetadata, read_metadata
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import SkillDirectory
from skilllint.settings import Settings
from skilllint.stages.candidates import FileResult, Locator, Owner, TextRange
from skilllint.stages.rules import run_rules
from skilllint.violations import Violation

_BATCH_BYTES = 512 * KIB
_BATCH_ITEMS = 64
_MARKER_BYTES = MARKER.encode()

_Subject = TypeVar("_Subject", Skill, SkillFile)


class SkillResult(NamedTuple):
    metadata: SkillMetadata
    main: FileResult  # SKILL.md, and the skill's folders
    other_files: tuple[FileResult, ...]
    reasons: tuple[Reason, ...]
    key_ranges: Mapping[str, TextRange]  # the frontmatter values that delivery rules can point at
    dependencies: Reads  # what the rules read, apart from the skill's own files
    is_cacheable: bool


SkillChecker = Callable[[Sequence[SkillDirectory], Settings], Iterable[SkillResult]]


def check_skills(
    folders: Iterable[SkillDirectory], settings: Settings, skipped: Container[str] | None = None
) -> Iterator[SkillResult]:
    """Returns one result for each folder, in order. `skipped` names the rules that are not run.

    Each rule runs on a whole batch, which keeps its code in the CPU's caches and saves about a fifth of the time.
    """
    if skipped is None:
        skipped = settings.skipped_rules
    options = settings.options
    for skills in _batches((Skill(folder, options) for folder in folders), lambda skill: skill.main):
        builders = {skill: _ResultBuilder(skill, settings) for skill in skills}
        for skill, rule, violation in run_rules("skill", skills, skipped):
            path = skill.folder.main if violation.path is None else violation.path
            builders[skill].add(path, rule, violation)
        for skill in skills:
            if declarations := skill.declarations():
                for _, rule, violation in run_rules("declaration", declarations):
                    builders[skill].add(skill.folder.main, rule, violation)
        all_files = (file for skill in skills for file in skill.documents())
        for files in _batches(all_files, lambda file: file):
            for file, rule, violation in run_rules("file", files, skipped):
                builders[file.skill].add(file.path, rule, violation)
            for file in files:
                builders[file.skill].finish_file(file)
        for builder in builders.values():
            yield builder.result()


def _batches(subjects: Iterable[_Subject], file_of: Callable[[_Subject], SkillFile]) -> Iterator[list[_Subject]]:
    """Batches are small enough that memory does not grow with the bytes read."""
    batch, size = [], 0
    for subject in subjects:
        batch.append(subject)
        size += len(file_of(subject).data)
        if size >= _BATCH_BYTES or len(batch) == _BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _ResultBuilder:
    """Collects one skill's violations, and locates each of them while its file is in memory."""

    def __init__(self, skill: Skill, settings: Settings) -> None:
        self._skill = skill
        self._settings = settings
        self._evaluator = settings.evaluator_with(skill.folder.packaging.targets)
        self._owner = Owner(skill.folder.base, skill.folder.path, skill.folder.display_path)
        self._has_main_comments = _MARKER_BYTES in skill.main.data
        self._pending: dict[str, list[EvaluatedViolation]] = {}  # by path within the skill
        self._main_violations: list[EvaluatedViolation] = []
        self._other_files: list[FileResult] = []
        self._reasons: dict[tuple[str, Outcomes], Reason] = {}
        self._is_cacheable = True

    def add(self, path: str, rule: Rule, violation: Violation) -> None:
        if violation.is_transient:
            self._is_cacheable = False
        if evaluated := self._evaluator.evaluate(rule.name, rule.level, violation):
            if evaluated.outcomes and (blind := self._hosts_that_miss(path, rule, violation)):
                evaluated = evaluated.for_hosts(tuple(host for host in self._settings.profiles if host not in blind))
            self._pending.setdefault(path, []).append(evaluated)

    def _hosts_that_miss(self, path: str, rule: Rule, violation: Violation) -> list[str]:
        """The hosts that never read the text which the violation is in."""
        hosts = hosts_blind_to(rule.name, self._skill.text)
        if path == self._skill.main.path and violation.span and self._is_after_inner_dashes(violation.span.start):
            hosts += [name for name, host in self._settings.profiles.items() if host.ends_frontmatter_at_any_dashes]
        return hosts

    def _is_after_inner_dashes(self, offset: int) -> bool:
        frontmatter = self._skill.frontmatter
        fences = frontmatter.fences
        if not (fences and fences.closing and frontmatter.pairs) or offset >= fences.content.end:
            return False
        return self._skill.text.find(FENCE, fences.content.start, offset) >= 0

    def finish_file(self, file: SkillFile) -> None:
        violations = self._pending.pop(file.path, [])
        if violations:
            self._add_reasons(violations)
        # A fix or a recorded path could copy the secret to the cache.
        if file.may_hold_secret and mask(file.text) != file.text:
            self._is_cacheable = False
        if file.is_main:
            self._main_violations = violations
        elif violations or _MARKER_BYTES in file.data:
            is_own = self._skill.owns(file.path)
            if not is_own:
                # A nested skill reports on the content of its own files.
                violations = [each for each in violations if each.violation.span is None]
            result = self._file_result(Locator(file, self._owner), violations, report_unused=is_own)
            if result.candidates or result.comments:
                self._other_files.append(result)

    def result(self) -> SkillResult:
        skill = self._skill
        about_folders = [each for violations in self._pending.values() for each in violations]
        self._add_reasons(about_folders)
        locator = Locator(skill.main, self._owner)
        main = self._file_result(locator, [*self._main_violations, *about_folders], report_unused=True)
        key_ranges = {}
        for key in ("name", "description"):
            if node := skill.frontmatter.get(key):
                key_ranges[key] = locator.text_range(node.span)
        metadata = read_metadata(skill)
        del skill.main  # breaks a reference cycle, which would keep the text until the next garbage collection
        return SkillResult(
            metadata=metadata,
            main=main,
            other_files=tuple(self._other_files),
            reasons=tuple(self._reasons.values()),
            key_ranges=key_ranges,
            dependencies=self._dependencies(),
            is_cacheable=self._is_cacheable,
        )

    def _add_reasons(self, violations: Iterable[EvaluatedViolation]) -> None:
        for each in violations:
            if each.outcomes and (each.rule, each.outcomes) not in self._reasons:
                self._reasons[each.rule, each.outcomes] = each.reason

    def _file_result(
        self, locator: Locator, violations: list[EvaluatedViolation], *, report_unused: bool
    ) -> FileResult:
        comments = locator.comments(report_unused=report_unused)
        # With comments, every violation is kept, because it decides whether a comment is unused.
        if not (comments or self._has_main_comments):
            violations = [each for each in violations if self._settings.may_report(each)]
        return FileResult(tuple(map(locator.candidate, violations)), comments)

    def _dependencies(self) -> Reads:
        folder = self._skill.folder
        return {
            query: answer
            for query, answer in self._skill.source.reads.items()
            if query[0] != "stat" or paths.below(query[1], folder.path) not in folder.entries
        }
