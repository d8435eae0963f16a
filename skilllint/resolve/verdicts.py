"""Picks each host's best delivery of each skill, and makes the verdict tables."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.findings import (
    REJECTIONS,
    VERDICTS,
    CatalogSummary,
    DeliverySummary,
    Reason,
    Verdict,
    worst_verdicts,
)
from skilllint.hosts.verdicts import EvaluatedViolation
from skilllint.stages.deliveries import DeliveryResult


class SkillDelivery(NamedTuple):
    """One skill in one delivery."""

    skill: str  # its reported path
    hosts: tuple[str, ...]
    is_symlink: bool
    inherited: Sequence[EvaluatedViolation]  # from its plugin or its whole catalog, and reported there
    own: Sequence[EvaluatedViolation]

    @property
    def violations(self) -> list[EvaluatedViolation]:
        return [*self.inherited, *self.own]


def skill_deliveries(
    result: DeliveryResult, from_parts: Mapping[str, Sequence[EvaluatedViolation]]
) -> list[SkillDelivery]:
    """`from_parts` has the violations in other parts of a plugin that affect a skill, by the skill's folder."""
    delivery = result.delivery
    inherited = [*_best_entry(result), *filter(_is_rejection, result.about_catalog)]
    return [
        SkillDelivery(
            metadata.display_path,
            delivery.hosts,
            location.is_linked,
            [*inherited, *_affecting(delivery.hosts, from_parts[location.path])]
            if delivery.plugin and location.path in from_parts
            else inherited,
            result.by_location.get(location.path, ()),
        )
        for metadata, location in (*delivery.members, *delivery.unlisted)
    ]


def _affecting(hosts: Container[str], violations: Iterable[EvaluatedViolation]) -> list[EvaluatedViolation]:
    return [each for each in violations if any(host in hosts for host, _ in each.outcomes)]


def _best_entry(result: DeliveryResult) -> Sequence[EvaluatedViolation]:
    """If several marketplace entries ship the same skills, one that installs is enough."""
    if len(result.blocking_by_entry) <= 1:
        return result.blocking_by_entry[0] if result.blocking_by_entry else ()
    [host] = result.delivery.hosts
    return min(result.blocking_by_entry, key=lambda blocking: _badness(_verdicts(blocking).get(host, "loads")))


def _is_rejection(evaluated: EvaluatedViolation) -> bool:
    return any(verdict in REJECTIONS for _, verdict in evaluated.outcomes)


def _verdicts(violations: Iterable[EvaluatedViolation]) -> dict[str, Verdict]:
    return worst_verdicts(each.outcomes for each in violations)


def _badness(verdict: Verdict) -> int:
    return -VERDICTS.index(verdict)


def best_deliveries(deliveries: Sequence[SkillDelivery]) -> Iterator[SkillDelivery]:
    """A host needs only one working route to a skill. On a tie, a real directory beats a symlink.

    Returns the deliveries that are some host's best, each with the verdicts of only those hosts.
    """
    if not any(each.inherited or each.own for each in deliveries):
        return
    all_hosts = [host for each in deliveries for host in each.hosts]
    if len(set(all_hosts)) == len(all_hosts):
        yield from deliveries  # no host has a choice
        return

    ordered = sorted(deliveries, key=lambda each: each.is_symlink)
    best_index: dict[str, int] = {}
    best_badness: dict[str, int] = {}
    for index, delivery in enumerate(ordered):
        verdicts = _verdicts(delivery.violations)
        for host in delivery.hosts:
            badness = _badness(verdicts.get(host, "loads"))
            if host not in best_index or badness < best_badness[host]:
                best_index[host] = index
                best_badness[host] = badness
    for index, delivery in enumerate(ordered):
        if hosts := tuple(host for host in delivery.hosts if best_index[host] == index):
            inherited = [each.for_hosts(hosts) for each in delivery.inherited]
            own = [each.for_hosts(hosts) for each in delivery.own]
            yield SkillDelivery(delivery.skill, hosts, delivery.is_symlink, inherited, own)


def reasons_for(violations: Iterable[EvaluatedViolation]) -> tuple[Reason, ...]:
    """One reason for each rule and message, with all the hosts that it applies to."""
    reasons: dict[tuple[str, str], Reason] = {}
    for each in violations:
        if not each.outcomes:
            continue
        reason = each.reason
        if known := reasons.get((reason.rule, reason.message)):
            reason = known._replace(outcomes=tuple(dict(known.outcomes + reason.outcomes).items()))
        reasons[reason.rule, reason.message] = reason
    return tuple(reasons.values())


def catalog_summary(result: DeliveryResult, base: str) -> CatalogSummary:
    costs = [member.metadata.cost for member in result.delivery.members]
    return CatalogSummary(
        path=paths.relative(result.delivery.root, base),
        skills=len(costs),
        listing_characters=sum(cost.listing_characters for cost in costs),
        listing_tokens=sum(cost.listing_tokens for cost in costs),
        reasons=reasons_for(result.about_catalog),
    )


def delivery_summaries(
    results: Iterable[tuple[DeliveryResult, Sequence[SkillDelivery]]], checked: Container[str], base: str
) -> tuple[DeliverySummary, ...]:
    """One summary for each route, manifest and set of hosts. Neighbours of the checked skills are left out."""
    groups: dict[object, list[tuple[DeliveryResult, Sequence[SkillDelivery]]]] = {}
    for result, skills in results:
        delivery = result.delivery
        key = (delivery.hosts, delivery.route, id(delivery.marketplace), delivery.has_own_manifest)
        groups.setdefault(key, []).append((result, skills))
    summaries = []
    for group in groups.values():
        first = group[0][0].delivery
        manifest = first.marketplace.manifest.absolute if first.marketplace else None
        roots = []
        reasons = []
        for result, skills in group:
            selected = [each for each in skills if each.skill in checked]
            if selected and not manifest:
                roots.append(paths.relative(result.delivery.root, base))
            reasons += [
                (each.skill, reasons_for(each.violations) if each.inherited or each.own else ()) for each in selected
            ]
        summaries.append(
            DeliverySummary(
                hosts=first.hosts,
                route=first.route,
                roots=tuple(roots),
                manifest=manifest and paths.relative(manifest, base),
                has_own_manifest=first.has_own_manifest,
                skills=tuple(reasons),
            )
        )
    return tuple(summaries)
