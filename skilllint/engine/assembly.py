"""Joins what is known of the skills' contents and of their deliveries into a report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from skilllint.base import paths
from skilllint.base.model import (
    REJECTIONS,
    CatalogSummary,
    DeliverySummary,
    Finding,
    Reason,
    Report,
    SkillSummary,
    in_order,
)
from skilllint.checks import RULES
from skilllint.checks.own_limits import unreadable_file
from skilllint.checks.policy import missing_from_index
from skilllint.engine.content import SkillResult, is_about_content
from skilllint.engine.conventions import with_conventions
from skilllint.engine.deliveries import DeliveryJudge, Judged, by_best_way
from skilllint.engine.findings import Sheet, Stated, make_finding, merged
from skilllint.engine.guard import run_rule
from skilllint.engine.serving import Places, unservable
from skilllint.engine.settings import Settings
from skilllint.index.delivery import Member
from skilllint.index.head import Head, head_of
from skilllint.index.routes import Routes
from skilllint.index.skill import Skill
from skilllint.index.strays import find_strays
from skilllint.syntax.directives import MARKER
from skilllint.syntax.document import Document
from skilllint.tree.discovery import CATALOG_NAME
from skilllint.tree.folder import SkillFolder, Tree
from skilllint.tree.source import Entry, stat_or_none

_STRAY_RULES = [rule for rule in RULES.values() if rule.scope == "stray"]


def assemble(tree: Tree, routes: Routes, results: Sequence[SkillResult], settings: Settings) -> Report:
    """`results` are those of `tree.skills`, in order."""
    by_skill = {result.head.shown: result for result in results}
    heads = {folder.path: by_skill[folder.shown].head for folder in tree.skills}
    heads |= {folder.path: head_of(Skill(folder, settings.vocabulary)) for folder in tree.neighbours}

    def is_valid(host: str, member: Member) -> bool:
        reasons = by_skill[member.head.shown].reasons if member.head.shown in by_skill else ()
        return not any((host, verdict) in reason.outcomes for reason in reasons for verdict in REJECTIONS)

    judged = DeliveryJudge(settings).judge_all(routes.deliveries(heads, is_valid))
    standing = by_best_way(judged)
    manifests = {each.absolute: each for root in routes.manifests.roots for each in routes.manifests.all_in(root)}
    in_manifests = [stated for each in judged for stated in each.in_manifests]
    findings, skills = list(_without_repeats(tree, results)), []
    for folder in tree.skills:
        result, stated = by_skill[folder.shown], standing.get(folder.shown, [])
        in_manifests += (each for each in stated if each.fact.place and each.fact.path in manifests)
        findings += _about_place(folder, result, [each for each in stated if each.fact.path not in manifests], settings)
        catalog, reasons = paths.relative(folder.places[0].catalog, tree.base), result.reasons + _reasons(stated)
        head = result.head
        skills.append(
            SkillSummary(
                folder.shown, head.name, catalog, head.cost, reasons, result.reasons, head.offered, head.checksum
            )
        )
    findings += _about_manifests(tree, manifests, in_manifests, settings)
    findings += _about_folders(tree, judged, settings)
    findings += _about_indexes(tree, heads, settings)
    findings += _about_serving(tree, heads, findings, settings) if settings.serves_or_packs else ()
    ordered = tuple(with_conventions(tree, heads, in_order(set(findings)), settings))
    catalogs = tuple(_catalog(tree, each) for each in judged if each.delivery.route == "folder")
    deliveries = tuple(_summary(tree, each, by_skill) for each in judged)
    skills.sort(key=lambda skill: skill.path)
    return Report(tuple(skills), ordered, catalogs, 0, deliveries, _marked(tree, settings))


def _marked(tree: Tree, settings: Settings) -> tuple[str, ...]:
    tops = {folder.top or tree.base for folder in tree.skills}
    return tuple(
        name
        for name, host in settings.profiles.items()
        if name in settings.named_targets
        or any(stat_or_none(tree.source, paths.join(top, marker)) for top in tops for marker in host.markers)
    )


def _reasons(stated: Sequence[Stated]) -> tuple[Reason, ...]:
    """One for each rule and message, with all the hosts that it holds for."""
    alike: dict[tuple[str, str], Reason] = {}
    for reason in (each.reason for each in stated if each.judgement.outcomes):
        known = alike.get((reason.rule, reason.message), reason)
        alike[reason.rule, reason.message] = known._replace(
            outcomes=tuple(dict(known.outcomes + reason.outcomes).items())
        )
    return tuple(alike.values())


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
        yield from sheet.findings(merged(stated))
        yield from sheet.unused_suppressions(lambda rule: not is_about_content(rule))


def _about_manifests(
    tree: Tree, manifests: Mapping[str, Document], stated: Iterable[Stated], settings: Settings
) -> Iterator[Finding]:
    by_path: dict[str | None, list[Stated]] = {path: [] for path, each in manifests.items() if MARKER in each.text}
    for each in merged({id(each): each for each in stated}.values()):
        by_path.setdefault(each.fact.path, []).append(each)
    for path, held in by_path.items():
        if path is None:  # a crash
            yield from _about(tree, tree.base, held, settings)
            continue
        sheet = Sheet(manifests[path], settings, tree.base, paths.parent(path), None)
        yield from sheet.findings(held)
        yield from sheet.unused_suppressions(lambda _: _is_named(tree, path))  # noqa: B023


def _is_named(tree: Tree, path: str) -> bool:
    return any(paths.below(path, root) is not None for root in tree.roots)


def _about_folders(tree: Tree, judged: Iterable[Judged], settings: Settings) -> Iterator[Finding]:
    by_root: dict[str, list[Stated]] = {}
    for each in judged:
        by_root.setdefault(each.delivery.root, []).extend(each.whole)
    for root, stated in by_root.items():
        if _is_named(tree, root) or _is_named(tree, paths.join(root, CATALOG_NAME)):
            yield from _about(tree, root, merged(stated), settings)
    strays = list(find_strays(tree))
    unreadable = [Document(tree.source, path, Entry("unreadable", detail=why)) for path, why in tree.unreadable]
    for document, rule, fact in run_rule(unreadable_file, unreadable):
        yield from _about(tree, document.absolute, [Stated.for_no_host(rule, fact)], settings)
    for stray, rule, fact in (found for each in _STRAY_RULES for found in run_rule(each, strays)):
        yield from _about(tree, stray.path, [Stated.for_no_host(rule, fact)], settings)


def _about_indexes(tree: Tree, heads: Mapping[str, Head], settings: Settings) -> Iterator[Finding]:
    for policy in settings.policies:
        if policy.index_file:
            own = (
                each
                for each in tree.skills
                if not each.places[0].is_nested and heads[each.path].origin == each.main_path
            )
            skills = {each.path: heads[each.path].offered.name for each in own if policy.covers(each.path)}
            index = Document.at(tree.source, tree.source.resolve(policy.index_file)), settings.root, skills
            for _, rule, fact in run_rule(missing_from_index, [index]):
                yield from _about(tree, policy.index_file, [Stated.for_no_host(rule, fact)], settings)


def _about_serving(
    tree: Tree, heads: Mapping[str, Head], known: Iterable[Finding], settings: Settings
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


def _about(tree: Tree, path: str, stated: Iterable[Stated], settings: Settings) -> Iterator[Finding]:
    for each in stated:
        if severity := each.final_severity(settings, path):
            yield make_finding(each, severity, paths.relative(path, tree.base), None)


def _catalog(tree: Tree, judged: Judged) -> CatalogSummary:
    costs = [member.head.cost for member in judged.delivery.members]
    characters, tokens = sum(cost.listing_characters for cost in costs), sum(cost.listing_tokens for cost in costs)
    return CatalogSummary(
        paths.relative(judged.delivery.root, tree.base), len(costs), characters, tokens, _reasons(judged.whole)
    )


def _summary(tree: Tree, judged: Judged, checked: Mapping[str, SkillResult]) -> DeliverySummary:
    delivery, offer = judged.delivery, judged.delivery.offer
    whole = [each for each in judged.whole if any(verdict in REJECTIONS for _, verdict in each.judgement.outcomes)]
    skills = (
        (head.shown, _reasons([*whole, *judged.against(place.path)]))
        for head, place in (*delivery.members, *delivery.strays)
        if head.shown in checked
    )
    manifest = paths.relative(offer.manifest.absolute, tree.base) if offer else None
    is_own = offer is not None and offer.owns(delivery.plugin)
    return DeliverySummary(
        delivery.hosts, delivery.route, paths.relative(delivery.root, tree.base), manifest, is_own, tuple(skills)
    )
