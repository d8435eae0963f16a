"""Judges each delivery: its manifests, and the places where its skills lie."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skilllint.base import paths
from skilllint.checks.plugins.entries import unlisted_plugin
from skilllint.checks.rule import Rule
from skilllint.engine.findings import Stated
from skilllint.engine.guard import run_rules
from skilllint.engine.settings import Settings
from skilllint.findings import VERDICTS, worst_verdicts
from skilllint.project.delivery import Delivery
from skilllint.project.plugins import Marketplace, Plugin, Reading
from skilllint.violations import UNREPORTED, Violation


class Judged(NamedTuple):
    delivery: Delivery
    in_manifests: list[Stated]  # what refuses the plugin stands against each of its skills
    whole: list[Stated]
    by_place: dict[str, list[Stated]]

    def against(self, place: str) -> list[Stated]:
        refusals = [each for each in self.in_manifests if each.is_decisive]
        return [*refusals, *self.by_place.get(place, ())] if refusals else self.by_place.get(place, [])


class DeliveryJudge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def judge_all(self, deliveries: Sequence[Delivery]) -> list[Judged]:
        offers = {id(each.offer): each.offer for each in deliveries if each.offer}
        marketplaces = {key: self._marketplace(offer) for key, offer in offers.items()}
        return [self._judge(each, marketplaces.get(id(each.offer), [])) for each in deliveries]

    def _judge(self, delivery: Delivery, in_marketplace: list[Stated]) -> Judged:
        offer, plugin = delivery.offer, delivery.plugin
        in_manifests = [each for each in in_marketplace if offer and _concerns(each, offer, plugin)]
        if offer and plugin:
            in_manifests += self._plugin(offer, plugin)
        is_own = offer is not None and offer.owns(plugin)
        judged = Judged(self._with_lists_complete(delivery), in_manifests, [], {})
        # A manifest makes its host a target for the skills that it delivers, and for no others.
        left_out = {each.place.path for each in judged.delivery.strays}
        left_out |= {each.place.path for each in delivery.members if each.place.is_nested}
        for _, rule, fact in run_rules("delivery", [judged.delivery]):
            if stated := self._state(
                rule, fact, delivery.hosts, is_own=is_own, is_meant=fact.place not in left_out, route=delivery.route
            ):
                (judged.by_place.setdefault(fact.place, []) if fact.place else judged.whole).append(stated)
        return judged

    def _with_lists_complete(self, delivery: Delivery) -> Delivery:
        """Where a manifest lists skills, one that lies too deep to be found without the list is simply not listed."""
        limit = self._settings.profiles[delivery.hosts[0]].limits.get("discovery-depth")
        if not (limit and delivery.plugin and any(each.depth == 0 for each in delivery.members)):
            return delivery
        members = [each for each in delivery.members if each.depth <= limit.max]
        strays = [*delivery.strays, *(each for each in delivery.members if each.depth > limit.max)]
        emptied = {paths.parent(each.place.path) for each in strays} - {paths.parent(e.place.path) for e in members}
        return delivery._replace(members=members, strays=strays, delivered_folders=delivery.delivered_folders - emptied)

    def _marketplace(self, offer: Marketplace) -> list[Stated]:
        if offer.marketplace is None:
            return []
        return self._manifest(offer, Reading(offer.marketplace, offer.route.marketplace_schema, ("marketplace",)), None)

    def _manifest(self, offer: Marketplace, reading: Reading, plugin: Plugin | None) -> list[Stated]:
        path = reading.manifest.absolute
        located = ((rule, fact._replace(path=path)) for _, rule, fact in run_rules("manifest", [reading]))
        is_own = offer.owns(plugin)
        return [each for rule, fact in located if (each := self._state(rule, fact, (offer.host,), is_own=is_own))]

    def _plugin(self, offer: Marketplace, plugin: Plugin) -> Iterator[Stated]:
        if plugin.manifest:
            traits = ("listed" if plugin.marketplace else "lone",)
            schema = "" if plugin.is_portable else offer.route.manifest_schema
            yield from self._manifest(offer, Reading(plugin.manifest, schema, traits), plugin)
        for _, rule, fact in run_rules("plugin", [plugin]):
            is_meant = rule is not unlisted_plugin
            if stated := self._state(rule, fact, (offer.host,), is_own=offer.owns(plugin), is_meant=is_meant):
                yield stated

    def _state(
        self,
        rule: Rule,
        fact: Violation,
        hosts: tuple[str, ...],
        *,
        is_own: bool,
        is_meant: bool = True,
        route: str = "plugin",
    ) -> Stated | None:
        """A fault on the way to a host that is no target belongs in `compat`, and is no finding."""
        settings = self._settings
        is_implied = is_own and not settings.targets
        judge = settings.judge_with(hosts if is_implied and is_meant else ())
        if not (judgement := judge.judge(rule.name, fact, hosts)):
            return None
        is_broken_anywhere = (fact.level or rule.level) == "error" and (is_own or rule.scope == "engine")
        if not (route == "folder" or is_implied or is_broken_anywhere or hosts[0] in judge.targets):
            fact = fact._replace(defect=UNREPORTED)
        return Stated(rule, fact, judgement, judge)


def _concerns(stated: Stated, offer: Marketplace, plugin: Plugin | None) -> bool:
    """A fault in one entry costs some hosts that entry, and others the whole marketplace."""
    span, entries = stated.fact.span, offer.manifest.json.root.get("plugins")
    if not (plugin and span and entries and entries.span.start < span.start < entries.span.end):
        return True
    own = offer.manifest.json.root.at(plugin.entry) if plugin.entry else None
    return stated.rule.name not in offer.route.faults_of_one_entry or bool(own and own.span.holds(span.start))


def by_best_way(judged: Iterable[Judged]) -> dict[str, list[Stated]]:
    """What stands against each skill. A host that gets it by one way does not mind the others."""
    ways: dict[str, list[tuple[bool, Sequence[str], list[Stated]]]] = {}
    for each in judged:
        for head, place in (*each.delivery.members, *each.delivery.strays):
            ways.setdefault(head.shown, []).append((place.is_linked, each.delivery.hosts, each.against(place.path)))
    return {
        skill: _standing([way[1:] for way in sorted(its, key=lambda way: way[0])])
        for skill, its in ways.items()
        if any(stated for _, _, stated in its)
    }


def _standing(ways: Sequence[tuple[Sequence[str], list[Stated]]]) -> list[Stated]:
    best: dict[str, tuple[int, int]] = {}  # by host: the rank of its best way, and that way's index, negated
    for index, (hosts, stated) in enumerate(ways):
        worst = worst_verdicts(each.judgement.outcomes for each in stated)
        for host in hosts:
            rank = VERDICTS.index(worst.get(host, "loads")), -index
            best[host] = max(best.get(host, rank), rank)
    standing = []
    for index, (hosts, stated) in enumerate(ways):
        for each in stated if any(best[host][1] == -index for host in hosts) else ():
            outcomes = tuple(pair for pair in each.judgement.outcomes if best[pair[0]][1] == -index)
            standing.append(each._replace(judgement=each.judgement._replace(outcomes=outcomes)))
    return standing
