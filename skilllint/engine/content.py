"""Checks what skills contain, once each, however many ways lead to them."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple, TypeVar

from skilllint.base import paths
from skilllint.base.limits import KIB
from skilllint.checks import RULES
from skilllint.checks.rule import Scope
from skilllint.engine.findings import Sheet, Stated
from skilllint.engine.guard import run_rules
from skilllint.engine.settings import Settings
from skilllint.findings import Finding, Outcomes, Reason
from skilllint.fs.recording import Reads
from skilllint.hosts.judge import Judge
from skilllint.parse.directives import MARKER
from skilllint.project.metadata import SkillMetadata, head_of
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import SkillDirectory

_BATCH_BYTES = 512 * KIB
_BATCH_ITEMS = 64

_Subject = TypeVar("_Subject", Skill, SkillFile)


class SkillResult(NamedTuple):
    head: SkillMetadata
    findings: tuple[Finding, ...]
    reasons: tuple[Reason, ...]
    awaits_deliveries: bool  # whether SKILL.md suppresses a rule that has yet to run
    reads: Reads  # beyond the skill's own entries


def is_about_content(rule: str) -> bool:
    return rule not in RULES or not RULES[rule].is_about_deliveries


def check_skill(folder: SkillDirectory, settings: Settings) -> SkillResult:
    [result] = check_skills([folder], settings)
    return result


def check_skills(
    folders: Iterable[SkillDirectory], settings: Settings, skipped: Container[str] = ()
) -> Iterator[SkillResult]:
    """Each rule takes a batch in turn. Its code then stays in the processor's caches, which saves a fifth."""
    parsed = (Skill(folder, settings.vocabulary) for folder in folders)
    for skills in _batches(parsed, lambda skill: skill.main):
        tallies = {skill: _Tally(skill, settings) for skill in skills}
        for skill, stated in _state("skill", {skill: tallies[skill].judge for skill in skills}, skipped):
            tallies[skill].hold(stated)
        for files in _batches((each for skill in skills for each in skill.documents()), lambda each: each):
            for file, stated in _state("file", {file: tallies[file.skill].judge for file in files}, skipped):
                tallies[file.skill].add(file, stated)
        yield from [tally.result() for tally in tallies.values()]


def _batches(subjects: Iterable[_Subject], text_of: Callable[[_Subject], SkillFile]) -> Iterator[list[_Subject]]:
    """Small enough that memory does not grow with the bytes read."""
    batch, size = [], 0
    for subject in subjects:
        batch.append(subject)
        size += len(text_of(subject).data)
        if size >= _BATCH_BYTES or len(batch) == _BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _state(
    scope: Scope, judges: dict[_Subject, Judge], skipped: Container[str]
) -> Iterable[tuple[_Subject, list[Stated]]]:
    found: dict[_Subject, list[Stated]] = {subject: [] for subject in judges}
    for subject, rule, fact in run_rules(scope, judges, skipped):
        if judgement := (judge := judges[subject]).judge(rule.name, fact):
            found[subject].append(Stated(rule, fact, judgement, judge))
    return found.items()


class _Tally:
    """Holds the facts about one skill until the file that each concerns comes by."""

    def __init__(self, skill: Skill, settings: Settings) -> None:
        self.judge = settings.judge_with(skill.folder.shipping.targets)
        self._skill = skill
        self._settings = settings
        self._main = self._sheet(skill.main)
        self._held: dict[str, list[Stated]] = {}
        self._findings: list[Finding] = []
        self._reasons: dict[tuple[str, Outcomes], Reason] = {}

    def _sheet(self, file: SkillFile) -> Sheet:
        folder = self._skill.folder
        return Sheet(file, self._settings, folder.base, folder.path, folder.shown)

    def hold(self, stated: Iterable[Stated]) -> None:
        for each in stated:
            path = self._skill.folder.main if each.fact.path is None else each.fact.path
            self._held.setdefault(path, []).append(each)

    def add(self, file: SkillFile, stated: list[Stated]) -> None:
        stated = [*self._held.pop(file.path, ()), *stated]
        self._note_reasons(stated)
        if file.is_main:
            self._findings += self._main.findings(stated)
        elif stated or MARKER.encode() in file.data:
            sheet, is_own = self._sheet(file), self._skill.owns(file.path)
            # A nested skill answers for the content of its own files.
            self._findings += (
                each for each in sheet.findings(stated, self._main.directives) if is_own or not each.start
            )
            self._findings += sheet.unused_suppressions(lambda _: is_own)

    def _note_reasons(self, stated: Iterable[Stated]) -> None:
        for each in stated:
            if (outcomes := each.judgement.outcomes) and (each.rule.name, outcomes) not in self._reasons:
                self._reasons[each.rule.name, outcomes] = each.reason

    def result(self) -> SkillResult:
        skill, folder = self._skill, self._skill.folder
        about_folders = [each for rest in self._held.values() for each in rest]
        self._note_reasons(about_folders)
        self._findings += self._main.findings(about_folders)
        self._findings += self._main.unused_suppressions(is_about_content)
        head = head_of(skill)
        del skill.main  # the two hold each other, and would keep their text until the next garbage collection
        reads = {
            question: answer
            for question, answer in skill.source.reads.items()
            if question[0] != "stat" or paths.below(question[1], folder.path) not in folder.entries
        }
        awaits = not all(is_about_content(each.rule) for each in self._main.directives.all)
        return SkillResult(head, tuple(self._findings), tuple(self._reasons.values()), awaits, reads)
