"""What rests on where skills lie and on their manifests, and not on their bodies: most edits leave it as it is."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.checks.own_limits import unreadable_file
from skilllint.checks.policy.tables import missing_from_index
from skilllint.engine.content import is_about_content
from skilllint.engine.deliveries import DeliveryJudge, Judged, by_best_way
from skilllint.engine.findings import Sheet, Stated, make_finding, merged
from skilllint.engine.guard import run_rule, run_rules
from skilllint.engine.settings import Settings
from skilllint.findings import (
    REJECTIONS,
    CatalogSummary,
    DeliverySummary,
    Finding,
    Reason,
)
from skilllint.fs.filesystem import FileStat, stat_or_none
from skilllint.parse.directives import MARKER
from skilllint.parse.source_file import SourceFile
from skilllint.project.delivery import Member
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.metadata import SkillMetadata
from skilllint.project.misplaced import find_strays
from skilllint.project.routes import Routes
from skilllint.project.tree import SkillDirectory, Tree


class Outline(NamedTuple):
    """All that a skill's surroundings may know of its content."""

    head: SkillMetadata
    reasons: tuple[Reason, ...] = ()
    awaits_deliveries: bool = False

    @classmethod
    def of(cls, head: SkillMetadata, reasons: tuple[Reason, ...] = (), awaits_deliveries: bool = False) -> "Outline":
        return cls(head._replace(cost=head.cost._replace(body_tokens=0), checksum=0), reasons, awaits_deliveries)


class Surroundings(NamedTuple):
    findings: Sequence[Finding]
    reasons: Mapping[str, tuple[Reason, ...]]  # by the skill's reported path
    catalogs: tuple[CatalogSummary, ...]
    deliveries: tuple[DeliverySummary, ...]
    marked: tuple[str, ...]


def surroundings_of(tree: Tree, routes: Routes, outlines: Mapping[str, Outline], settings: Settings) -> Surroundings:
    """`outlines` are by the absolute paths of the skills and their neighbours."""
    heads = {path: each.head for path, each in outlines.items()}
    by_skill = {folder.shown: outlines[folder.path] for folder in tree.skills}

    def is_valid(host: str, member: Member) -> bool:
        reasons = by_skill[member.head.shown].reasons if member.head.shown in by_skill else ()
        return not any((host, verdict) in reason.outcomes for reason in reasons for verdict in REJECTIONS)

    judged = DeliveryJudge(settings).judge_all(routes.deliveries(heads, is_valid))
    standing = by_best_way(judged)
    manifests = {each.absolute: each for root in routes.manifests.roots for each in routes.manifests.all_in(root)}
    in_manifests = [stated for each in judged for stated in each.in_manifests]
    findings: list[Finding] = []
    for folder in tree.skills:
        stated = standing.get(folder.shown, [])
        in_manifests += (each for each in stated if each.fact.place and each.fact.path in manifests)
        own = [each for each in stated if each.fact.path not in manifests]
        findings += _about_place(tree, folder, by_skill[folder.shown], own, settings)
    findings += _about_manifests(tree, manifests, in_manifests, settings)
    findings += _about_folders(tree, judged, settings)
    findings += _about_indexes(tree, heads, settings)
    return Surroundings(
        findings,
        {skill: _reasons(stated) for skill, stated in standing.items()},
        tuple(_catalog(tree, each) for each in judged if each.delivery.route == "folder"),
        tuple(_summary(tree, each, by_skill) for each in judged),
        _marked(tree, settings),
    )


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
    if not stated:
        return ()
    alike: dict[tuple[str, str], Reason] = {}
    for reason in (each.reason for each in stated if each.judgement.outcomes):
        known = alike.get((reason.rule, reason.message), reason)
        alike[reason.rule, reason.message] = known._replace(
            outcomes=tuple(dict(known.outcomes + reason.outcomes).items())
        )
    return tuple(alike.values())


def _about_place(
    tree: Tree, folder: SkillDirectory, outline: Outline, stated: list[Stated], settings: Settings
) -> Iterator[Finding]:
    """SKILL.md is opened again only if there is something to show or to silence in it."""
    if outline.awaits_deliveries or any(each.final_severity(settings, folder.main_path) for each in stated):
        document = SourceFile.at(tree.source, folder.main_path, is_main=True)
        sheet = Sheet(document, settings, folder.base, folder.path, folder.shown)
        yield from sheet.findings(merged(stated))
        yield from sheet.unused_suppressions(lambda rule: not is_about_content(rule))


def _about_manifests(
    tree: Tree, manifests: Mapping[str, SourceFile], stated: Iterable[Stated], settings: Settings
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
    unreadable = [SourceFile(tree.source, path, FileStat("unreadable", detail=why)) for path, why in tree.unreadable]
    for document, rule, fact in run_rule(unreadable_file, unreadable):
        yield from _about(tree, document.absolute, [Stated.for_no_host(rule, fact)], settings)
    for stray, rule, fact in run_rules("stray", list(find_strays(tree))):
        yield from _about(tree, stray.path, [Stated.for_no_host(rule, fact)], settings)


def _about_indexes(tree: Tree, heads: Mapping[str, SkillMetadata], settings: Settings) -> Iterator[Finding]:
    for policy in settings.policies:
        if policy.index_file:
            own = (
                each
                for each in tree.skills
                if not each.places[0].is_nested and heads[each.path].origin == each.main_path
            )
            skills = {each.path: heads[each.path].offered.name for each in own if policy.covers(each.path)}
            index = SourceFile.at(tree.source, tree.source.resolve(policy.index_file)), settings.root, skills
            for _, rule, fact in run_rule(missing_from_index, [index]):
                yield from _about(tree, policy.index_file, [Stated.for_no_host(rule, fact)], settings)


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


def _summary(tree: Tree, judged: Judged, checked: Container[str]) -> DeliverySummary:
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
