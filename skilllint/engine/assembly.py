"""Joins what is known of the skills' contents and of their deliveries into a report."""

from collections.abc import Iterable, Iterator, Sequence

from skilllint.base import paths
from skilllint.base.model import CatalogSummary, Finding, Report, SkillSummary, in_order
from skilllint.checks.own_limits import unreadable_file
from skilllint.engine.content import SkillResult, is_about_content
from skilllint.engine.deliveries import Judged, by_best_way, judge_deliveries
from skilllint.engine.findings import Sheet, Stated, make_finding
from skilllint.engine.guard import run_rule
from skilllint.engine.settings import Settings
from skilllint.index.delivery import folder_deliveries
from skilllint.index.head import head_of
from skilllint.index.skill import Skill
from skilllint.syntax.document import Document
from skilllint.tree.folder import SkillFolder, Tree
from skilllint.tree.source import Entry


def assemble(tree: Tree, results: Sequence[SkillResult], settings: Settings) -> Report:
    """`results` are those of `tree.skills`, in order."""
    heads = {folder.path: result.head for folder, result in zip(tree.skills, results, strict=True)}
    heads |= {folder.path: head_of(Skill(folder, settings.vocabulary)) for folder in tree.neighbours}
    judged = judge_deliveries(folder_deliveries((*tree.skills, *tree.neighbours), heads, settings.profiles), settings)
    standing = by_best_way(judged, settings)
    findings = list(_without_repeats(tree, results))
    skills = []
    for folder, result in zip(tree.skills, results, strict=True):
        stated = standing.get(folder.shown, [])
        findings += _about_place(folder, result, stated, settings)
        reasons = {(each.rule.name, each.judgement.outcomes): each for each in stated if each.judgement.outcomes}
        catalog = paths.relative(folder.places[0].catalog, tree.base)
        all_reasons = (*result.reasons, *(each.reason for each in reasons.values()))
        skills.append(SkillSummary(folder.shown, result.head.name, catalog, result.head.cost, all_reasons))
    for delivery, whole, _ in judged:
        if any(paths.below(delivery.root, root) is not None for root in tree.roots):
            findings += _about_folder(tree, delivery.root, whole, settings)
    for path, why in tree.unreadable:
        facts = run_rule(unreadable_file, [Document(tree.source, path, Entry("unreadable", detail=why))])
        findings += _about_folder(tree, path, (Stated.for_no_host(rule, fact) for _, rule, fact in facts), settings)
    catalogs = tuple(_catalog(tree, each) for each in judged)
    return Report(tuple(sorted(skills, key=lambda skill: skill.path)), in_order(set(findings)), catalogs)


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


def _about_place(
    folder: SkillFolder, result: SkillResult, stated: list[Stated], settings: Settings
) -> Iterator[Finding]:
    """SKILL.md is opened again only if there is something to show or to silence in it."""
    if result.awaits_deliveries or any(each.final_severity(settings, folder.main_path) for each in stated):
        document = Document(folder.source, folder.main_path, folder.entries[folder.main], is_main=True)
        sheet = Sheet(document, settings, folder.base, folder.path, folder.shown)
        yield from sheet.findings(stated)
        yield from sheet.unused_suppressions(lambda rule: not is_about_content(rule))


def _about_folder(tree: Tree, path: str, stated: Iterable[Stated], settings: Settings) -> Iterator[Finding]:
    for each in stated:
        if severity := each.final_severity(settings, path):
            yield make_finding(each, severity, paths.relative(path, tree.base), None)


def _catalog(tree: Tree, judged: Judged) -> CatalogSummary:
    costs = [member.head.cost for member in judged.delivery.members]
    characters, tokens = sum(cost.listing_characters for cost in costs), sum(cost.listing_tokens for cost in costs)
    reasons = tuple(each.reason for each in judged.whole if each.judgement.outcomes)
    return CatalogSummary(paths.relative(judged.delivery.root, tree.base), len(costs), characters, tokens, reasons)
