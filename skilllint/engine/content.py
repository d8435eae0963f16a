"""Runs the rules over skills and their files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from skilllint.base import paths
from skilllint.base.facts import Fact
from skilllint.base.limits import KIB
from skilllint.base.model import Finding, SkillSummary
from skilllint.base.secrets import mask
from skilllint.checks import RULES
from skilllint.checks.catalog import Member
from skilllint.checks.own_limits import internal_error
from skilllint.checks.rule import Rule
from skilllint.engine.collect import Collector, Stated
from skilllint.engine.locate import Locator
from skilllint.engine.settings import Settings
from skilllint.hosts.judge import Judge, Judgement
from skilllint.index.skill import Document, Skill
from skilllint.tree.folder import SkillFolder
from skilllint.tree.source import Entry

_SKILL_RULES = [rule for rule in RULES.values() if rule.scope == "skill"]
_FILE_RULES = [rule for rule in RULES.values() if rule.scope == "file"]
_BATCH_BYTES = 512 * KIB
_BATCH_ITEMS = 64

_Subject = TypeVar("_Subject", Skill, Document)


class SkillResult(NamedTuple):
    member: Member
    findings: tuple[Finding, ...]
    # Suppressions of catalog rules, each with the finding to report if it turns out unused.
    awaiting_catalog: tuple[tuple[str, Finding | None], ...]
    probed: tuple[tuple[str, str | None], ...]
    followed: tuple[tuple[str, tuple[str, Entry | None]], ...]


def check_skill(folder: SkillFolder, settings: Settings) -> SkillResult:
    [result] = check_skills([folder], settings)
    return result


def check_skills(folders: Iterable[SkillFolder], settings: Settings) -> Iterator[SkillResult]:
    """Each rule takes a batch in turn. Its code then stays in the processor's caches, which saves a fifth."""
    parsed = (Skill(folder, settings.all_known_keys) for folder in folders)
    for skills in _batches(parsed, lambda skill: skill.main):
        collectors = {
            skill: Collector(skill, settings, stated) for skill, stated in _state(_SKILL_RULES, skills, settings.judge)
        }
        for documents in _batches((each for skill in skills for each in skill.documents()), lambda each: each):
            for document, stated in _state(_FILE_RULES, documents, settings.judge):
                collectors[document.skill].add(document, stated)
        yield from [_result(skill, collector) for skill, collector in collectors.items()]


def _batches(subjects: Iterable[_Subject], text_of: Callable[[_Subject], Document]) -> Iterator[list[_Subject]]:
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


def _state(rules: Iterable[Rule], subjects: Sequence[_Subject], judge: Judge) -> list[tuple[_Subject, list[Stated]]]:
    found: list[tuple[_Subject, list[Stated]]] = [(subject, []) for subject in subjects]
    for rule in rules:
        name, check = rule.name, rule.check
        for subject, stated in found:
            try:
                for fact in check(subject):
                    if judgement := judge.judge(name, fact):
                        stated.append(Stated(rule, fact, judgement))
            except Exception as error:
                [fact] = internal_error.check((name, error))
                stated.append(Stated(internal_error, fact, Judgement(fact.message, ())))
    return found


def _result(skill: Skill, collector: Collector) -> SkillResult:
    collector.finish()
    folder, main = skill.folder, skill.main
    name = skill.frontmatter.string("name")
    node = skill.frontmatter.get("name")
    catalog = paths.relative(folder.catalog, folder.base)
    summary = SkillSummary(folder.shown, name and mask(name), catalog, skill.cost, tuple(collector.reasons.values()))
    at_name = Locator(main).finding("", "info", "", Fact("", node.span), ()) if node else None
    origin = skill.followed[main.absolute][0] if main.entry.kind == "link" else main.absolute
    del skill.main  # the two hold each other, and would keep their text until the next garbage collection
    return SkillResult(
        Member(summary, at_name, origin, _folder_depths(skill)),
        tuple(collector.findings),
        tuple(collector.awaiting_catalog),
        tuple(skill.probed.items()),
        tuple(skill.followed.items()),
    )


def _folder_depths(skill: Skill) -> tuple[int, ...]:
    depth = skill.folder.path_in_catalog.count("/") + 1
    folders = skill.folder.entries.keys() - skill.files.keys()
    return depth, *sorted(depth + path.count("/") + 1 for path in folders if skill.owns(f"{path}/."))
