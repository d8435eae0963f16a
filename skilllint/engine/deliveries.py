"""Joins the results of single skills into a report, adding what the catalog rules find."""

from collections.abc import Iterable, Sequence

from skilllint.base import paths
from skilllint.base.facts import UNREPORTED
from skilllint.base.model import CatalogSummary, Finding, Reason, Report, SkillSummary, in_order
from skilllint.checks import RULES
from skilllint.checks.own_limits import unreadable, unreadable_file
from skilllint.engine.settings import Settings
from skilllint.engine.skill import SkillResult
from skilllint.tree.folder import Tree

_CATALOG_RULES = [rule for rule in RULES.values() if rule.scope == "catalog"]


def combine(tree: Tree, results: Sequence[SkillResult], settings: Settings) -> Report:
    findings = list(_without_repeats(tree, results))
    by_catalog: dict[str, list[SkillResult]] = {}
    for result in results:
        by_catalog.setdefault(result.member.summary.catalog, []).append(result)
    skills = {result.member.summary.path: result.member.summary for result in results}
    catalogs = [
        _check_catalog(tree.base, path, members, settings, skills, findings)
        for path, members in sorted(by_catalog.items())
    ]
    for folder, reason in tree.unreadable:
        if severity := settings.final_severity(unreadable_file.name, folder, "error"):
            fact, path = unreadable(reason), paths.relative(folder, tree.base)
            findings.append(Finding(unreadable_file.name, severity, fact.message, None, path, help=fact.help))
    return Report(tuple(skills[path] for path in sorted(skills)), in_order(findings), tuple(catalogs))


def _without_repeats(tree: Tree, results: Sequence[SkillResult]) -> Iterable[Finding]:
    """A nested skill's files are its parent's too, and a linked SKILL.md is its target's: report them once."""
    unique: dict[object, Finding] = {}
    mains = [paths.join(folder.path, folder.main) for folder in tree.skills]
    # Inner skills sort after outer ones, and links are taken first, so that the real owner has the last word.
    for main, result in sorted(zip(mains, results, strict=True), key=lambda pair: pair[0] == pair[1].member.origin):
        shown_main = paths.relative(main, tree.base) if result.findings else ""
        for found in result.findings:
            is_content = found.path == shown_main and (found.start or found.rule == "long-body")
            unique[result.member.origin if is_content else found.path, found.rule, found.start, found.message] = found
    return unique.values()


def _check_catalog(
    base: str,
    path: str,
    results: list[SkillResult],
    settings: Settings,
    skills: dict[str, SkillSummary],
    findings: list[Finding],
) -> CatalogSummary:
    """Adds to `findings`, and to the reasons of `skills`."""
    members = [result.member for result in results]
    silenced = {(r.member.summary.path, rule): unused for r in results for rule, unused in r.awaiting_catalog}
    used: set[tuple[str | None, str]] = set()
    reasons = []
    for rule in _CATALOG_RULES:
        for member, fact in rule.check(members):
            if not (judgement := settings.judge.judge(rule.name, fact)):
                continue
            message, outcomes = judgement
            reason = Reason(rule.name, message, fact.help, outcomes)
            skill = member and member.summary.path
            place = (member and member.at_name) or Finding("", "info", "", skill, skill or path)
            if member is None:
                reasons.append(reason)
            elif outcomes:
                summary = skills[member.summary.path]
                skills[summary.path] = summary._replace(reasons=(*summary.reasons, reason))
            judged = settings.judge.severity(fact.level or rule.level, outcomes)
            if (place.skill, rule.name) in silenced:
                used.add((place.skill, rule.name))
            elif fact.defect != UNREPORTED and (
                severity := settings.final_severity(rule.name, paths.resolve(base, place.path), judged)
            ):
                stated = place._replace(rule=rule.name, severity=severity, message=message, outcomes=outcomes)
                findings.append(stated._replace(help=fact.help, related=fact.related))
    findings += (unused for key, unused in silenced.items() if unused and key not in used)
    costs = [member.summary.cost for member in members]
    characters, tokens = sum(cost.listing_characters for cost in costs), sum(cost.listing_tokens for cost in costs)
    return CatalogSummary(path, len(members), characters, tokens, tuple(reasons))
