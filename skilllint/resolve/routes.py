"""Each host's verdict on each skill, for each route by which it can get the skill."""

from collections.abc import Iterable
from typing import NamedTuple

from skilllint.findings import REJECTIONS, VERDICTS, Reason, Report, Route, Verdict


class HostVerdict(NamedTuple):
    verdict: Verdict
    rules: tuple[str, ...]  # the rules that cause it


_LOADS = HostVerdict("loads", ())


def verdict_of(host: str, reasons: Iterable[Reason]) -> HostVerdict:
    found = [(verdict, reason.rule) for reason in reasons for name, verdict in reason.outcomes if name == host]
    if not found:
        return _LOADS
    worst = min((verdict for verdict, _ in found), key=VERDICTS.index)
    equally_bad = REJECTIONS if worst in REJECTIONS else (worst,)
    return HostVerdict(worst, tuple(dict.fromkeys(rule for verdict, rule in found if verdict in equally_bad)))


class RouteVerdicts(NamedTuple):
    """What one host gets by one route and manifest."""

    host: str
    route: Route
    manifest: str | None
    roots: list[str]
    by_skill: dict[str, HostVerdict]

    def with_verdict(self, *verdicts: Verdict) -> list[str]:
        return sorted(skill for skill, each in self.by_skill.items() if each.verdict in verdicts)


def route_verdicts(report: Report, hosts: Iterable[str]) -> list[RouteVerdicts]:
    """In the order of `hosts`. This table is large and only `compat` shows it, so it is made on demand."""
    content_reasons = {skill.path: skill.content_reasons for skill in report.skills}
    by_host: dict[str, dict[tuple[Route, str | None], RouteVerdicts]] = {host: {} for host in hosts}
    for delivery in report.deliveries:
        if not (delivery.skills or delivery.manifest):
            continue
        for host in by_host.keys() & delivery.hosts:
            empty = RouteVerdicts(host, delivery.route, delivery.manifest, [], {})
            route = by_host[host].setdefault((delivery.route, delivery.manifest), empty)
            route.roots.extend(delivery.roots)
            for skill, reasons in delivery.skills:
                found = verdict_of(host, (*reasons, *content_reasons[skill]))
                known = route.by_skill.get(skill)
                if known is None or VERDICTS.index(found.verdict) > VERDICTS.index(known.verdict):
                    route.by_skill[skill] = found
    return [route for routes in by_host.values() for route in routes.values()]
