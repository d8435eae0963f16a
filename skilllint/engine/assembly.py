"""Joins what is known of the skills' contents and of their surroundings into a report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from skilllint.base import paths
from skilllint.engine.content import SkillResult
from skilllint.engine.conventions import with_conventions
from skilllint.engine.memo import Memo
from skilllint.engine.serving import Places, unservable
from skilllint.engine.settings import Settings
from skilllint.engine.surroundings import Outline, surroundings_of
from skilllint.findings import (
    Finding,
    Reason,
    Report,
    SkillSummary,
    in_order,
)
from skilllint.fs.recording import Recording
from skilllint.project.metadata import SkillMetadata, head_of
from skilllint.project.routes import Routes
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory, Tree

_Value = TypeVar("_Value")


class Assembly:
    """One run's work on a tree as a whole. It reads through a recording of its own, which the memo then relies on."""

    def __init__(self, tree: Tree, settings: Settings, memo: Memo | None = None) -> None:
        self._tree = tree._replace(source=Recording(tree.source))
        self._settings = settings
        self._memo = memo

    @cached_property
    def _routes(self) -> Routes:
        return Routes(self._tree, self._settings.profiles, self._settings.named_targets)

    def _recall(self, stage: str, more: object, make: Callable[[], _Value]) -> _Value:
        return self._memo.recall(stage, (self._tree.shape(), more), self._tree.source, make) if self._memo else make()

    def shipped(self) -> tuple[SkillDirectory, ...]:
        """The skills, each with what its manifests mean for its content."""
        skills = self._tree.skills
        shippings = self._recall("shipping", None, lambda: [self._routes.shipped(each).shipping for each in skills])
        return tuple(folder._replace(shipping=each) for folder, each in zip(skills, shippings, strict=True))

    def report(self, results: Sequence[SkillResult]) -> Report:
        """`results` are those of the tree's skills, in order."""
        tree, settings = self._tree, self._settings
        outlines = {
            folder.path: Outline.of(result.head, result.reasons, result.awaits_deliveries)
            for folder, result in zip(tree.skills, results, strict=True)
        }
        outlines |= {each.path: Outline.of(head_of(Skill(each, settings.vocabulary))) for each in tree.neighbours}
        around = self._recall("surroundings", outlines, lambda: surroundings_of(tree, self._routes, outlines, settings))
        heads = {path: each.head for path, each in outlines.items()}
        findings = [*_without_repeats(tree, results), *around.findings]
        findings += _about_serving(tree, heads, findings, settings) if settings.serves_or_packs else ()
        ordered = tuple(with_conventions(tree, heads, in_order(set(findings)), settings))
        skills = (
            _summary(folder, result, around.reasons.get(folder.shown, ()))
            for folder, result in zip(tree.skills, results, strict=True)
        )
        return Report(
            tuple(sorted(skills, key=lambda skill: skill.path)),
            ordered,
            around.catalogs,
            0,
            around.deliveries,
            around.marked,
        )


def _summary(folder: SkillDirectory, result: SkillResult, from_outside: tuple[Reason, ...]) -> SkillSummary:
    head, own = result.head, result.reasons
    catalog = paths.relative(folder.places[0].catalog, folder.base)
    return SkillSummary(
        folder.shown, head.name, catalog, head.cost, own + from_outside, own, head.offered, head.checksum
    )


def _without_repeats(tree: Tree, results: Sequence[SkillResult]) -> Iterable[Finding]:
    """A nested skill's files are its parent's too, and a linked SKILL.md is its target's: report them once."""
    unique: dict[object, Finding] = {}
    # Inner skills sort after outer ones, and links are taken first, so that the real owner has the last word.
    for head, findings, *_ in sorted(results, key=lambda result: result.head.main == result.head.origin):
        shown_main = paths.relative(head.main, tree.base) if findings else ""
        for found in findings:
            is_content = found.path == shown_main and (found.start or found.rule == "long-body")
            unique[head.origin if is_content else found.path, found.rule, found.start, found.message] = found
    return unique.values()


def _about_serving(
    tree: Tree, heads: Mapping[str, SkillMetadata], known: Iterable[Finding], settings: Settings
) -> list[Finding]:
    """What `build` would refuse of the skills that have no error yet."""
    faulty, places = {each.skill for each in known if each.severity == "error"}, Places(tree)
    found: list[Finding] = []
    for folder in (each for each in tree.skills if each.shown not in faulty):
        if obstacle := places.obstacle(folder, place := places.of(folder, heads[folder.path].name)):
            found += (
                each
                for each in unservable(folder, obstacle)
                if settings.final_severity(each.rule, folder.path, "error")
            )
        else:
            places.take(folder, place)
    return found
