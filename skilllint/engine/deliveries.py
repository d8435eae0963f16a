"""Judges each delivery, and so finds what every host makes of the places where a skill lies."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skilllint.base.model import VERDICTS, Reason
from skilllint.checks import RULES
from skilllint.engine.findings import Stated
from skilllint.engine.guard import run_rule
from skilllint.engine.settings import Settings
from skilllint.index.delivery import Delivery

_RULES = [rule for rule in RULES.values() if rule.scope == "delivery"]


class Judged(NamedTuple):
    delivery: Delivery
    whole: list[Stated]
    by_place: dict[str, list[Stated]]


def judge_deliveries(deliveries: Sequence[Delivery], settings: Settings) -> list[Judged]:
    judged = {id(delivery): Judged(delivery, [], {}) for delivery in deliveries}
    for each in _RULES:
        for delivery, rule, fact in run_rule(each, deliveries):
            if judgement := settings.judge.judge(rule.name, fact, delivery.hosts):
                _, whole, by_place = judged[id(delivery)]
                stated = Stated.of(rule, fact, judgement, settings.judge)
                (by_place.setdefault(fact.place, []) if fact.place else whole).append(stated)
    return list(judged.values())


def by_best_way(judged: Iterable[Judged], settings: Settings) -> dict[str, list[Stated]]:
    """What stands against each skill. A host that gets it by one way does not mind the others."""
    ways: dict[str, list[tuple[Sequence[str], list[Stated]]]] = {}
    for delivery, _, by_place in judged:
        for head, place in delivery.members:
            ways.setdefault(head.shown, []).append((delivery.hosts, by_place.get(place.path, [])))
    return {skill: _standing(each, settings) for skill, each in ways.items()}


def _standing(ways: Sequence[tuple[Sequence[str], list[Stated]]], settings: Settings) -> list[Stated]:
    if len(ways) == 1 or not any(stated for _, stated in ways):
        return ways[0][1]
    ranks = [_worst_ranks(each.reason for each in stated) for _, stated in ways]
    best: dict[str, tuple[int, int]] = {}  # by host: the rank of its best way, and that way's index, negated
    for index, ((hosts, _), rank) in enumerate(zip(ways, ranks, strict=True)):
        best |= {host: max(best.get(host, (-1, 0)), (rank.get(host, len(VERDICTS)), -index)) for host in hosts}
    standing = []
    for index, (_, stated) in enumerate(ways):
        for each in stated:
            outcomes = tuple(pair for pair in each.judgement.outcomes if best[pair[0]][1] == -index)
            standing.append(Stated.of(each.rule, each.fact, each.judgement._replace(outcomes=outcomes), settings.judge))
    return standing


def _worst_ranks(reasons: Iterable[Reason]) -> Mapping[str, int]:
    ranks: dict[str, int] = {}
    for reason in reasons:
        for host, verdict in reason.outcomes:
            ranks[host] = min(VERDICTS.index(verdict), ranks.get(host, len(VERDICTS)))
    return ranks
