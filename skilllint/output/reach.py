"""The table of `compat`: how many skills each host gets, by which route, and why it does not get the others."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from skilllint.base.wording import plural
from skilllint.findings import REJECTIONS, Json, Report
from skilllint.hosts.profile import HostProfile
from skilllint.output.style import HostFocus
from skilllint.resolve.routes import HostVerdict, RouteVerdicts, route_verdicts, verdict_of

_MOST_CAUSES = 2
_CAUSES = {
    "unlisted-skill": "not listed",
    "unlisted-plugin": "in unlisted plugins",
    "skill-too-deep": "too deep",
    "nested-skill": "nested",
    "hidden-folder": "in dot folders",
    "linked-folder": "behind links",
    "duplicate-name": "with a name twice",
}


class Row(NamedTuple):
    host: HostProfile
    gets: str
    through: str
    others: str
    is_whole: bool  # whether the host rejects no skill


def hosts_with_manifest(report: Report) -> set[str]:
    return {host for delivery in report.deliveries if delivery.has_own_manifest for host in delivery.hosts}


def own_hosts(report: Report) -> set[str]:
    """The hosts that the repository targets, or has a manifest or other files for."""
    return hosts_with_manifest(report).union(report.used_hosts)


def main_hosts(report: Report) -> list[str]:
    """The hosts that a reader cares about most: the repository's own, then the major agents."""
    own = own_hosts(report)
    return [*sorted(own), *(host for host in report.major_hosts if host not in own)]


def host_focus(report: Report, *, verbose: bool) -> HostFocus:
    return HostFocus(main_hosts(report), report.default_targets, verbose)


def rows(report: Report, hosts: Mapping[str, HostProfile]) -> list[Row]:
    """One row for each host. Those with a manifest come first, then the repository's other hosts and major agents."""
    routes_by_host: dict[str, list[RouteVerdicts]] = {name: [] for name in hosts}
    with_installer: set[str] = set()
    for route in route_verdicts(report, hosts):
        routes_by_host[route.host].append(route)
        if route.route == "installer":
            with_installer.update(route.with_verdict("loads", "altered"))
    with_manifest, own = hosts_with_manifest(report), own_hosts(report)
    order = sorted(hosts, key=lambda name: (name not in with_manifest, name not in own, name not in report.major_hosts))
    return [_row(hosts[name], routes_by_host[name], with_installer, report) for name in order]


def reach_json(report: Report, hosts: Mapping[str, HostProfile]) -> list[Json]:
    """The same table, for the playground and the editor."""
    return [
        {"host": row.host.name, "gets": row.gets, "through": row.through, "others": row.others, "isWhole": row.is_whole}
        for row in rows(report, hosts)
    ]


def _row(host: HostProfile, routes: Sequence[RouteVerdicts], with_installer: set[str], report: Report) -> Row:
    verdicts = {skill.path: verdict_of(host.name, skill.reasons) for skill in report.skills}
    lost = {skill: each for skill, each in verdicts.items() if each.verdict in REJECTIONS}
    unknown = [each for each in verdicts.values() if each.verdict == "unknown"]
    total = len(verdicts)
    gets = f"{total - len(lost) - len(unknown):,} of {total:,}"
    if unknown and len(unknown) == total:
        gets = "unknown"
    others = _causes(lost.values(), unknown)
    are_only_too_deep = all(each.rules == ("skill-too-deep",) for each in lost.values())
    if lost and are_only_too_deep and host.folders and with_installer >= lost.keys():
        others += "; all arrive with the skills installer"
    return Row(host, gets, _through(routes), others, is_whole=not lost)


def _causes(lost: Collection[HostVerdict], unknown: Collection[HostVerdict]) -> str:
    counts = Counter(_CAUSES.get(each.rules[0], each.rules[0]) for each in lost).most_common()
    parts = [f"{count:,} {cause}" for cause, count in counts[:_MOST_CAUSES]]
    if rest := counts[_MOST_CAUSES:]:
        parts.append(f"{sum(count for _, count in rest):,} other")
    if unknown:
        [(rule, _)] = Counter(each.rules[0] for each in unknown).most_common(1)
        parts.append(f"{len(unknown):,} unknown ({rule})")
    return ", ".join(parts)


def _through(routes: Sequence[RouteVerdicts]) -> str:
    if manifests := sorted({each.manifest for each in routes if each.manifest}):
        return manifests[0] if len(manifests) == 1 else plural(len(manifests), "manifest")
    if any(each.route == "installer" for each in routes):
        return "its own search"
    roots = sorted({root for each in routes for root in each.roots})
    return f"the folder {roots[0]}/" if len(roots) == 1 else plural(len(roots), "folder")
