"""What each host gets, by which way, and why it does not get the others."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from skilllint.base.wording import plural
from skilllint.findings import REJECTIONS, VERDICTS, DeliverySummary, Json, Reason, Report, Route, Verdict
from skilllint.hosts.profile import HostProfile


class Fate(NamedTuple):
    verdict: Verdict
    rules: tuple[str, ...]  # behind a loss, or a doubt


class Way(NamedTuple):
    """All of one host's deliveries by one route and manifest."""

    host: str
    route: Route
    manifest: str | None
    roots: list[str]
    fates: dict[str, Fate]  # by skill

    def with_verdict(self, *verdicts: Verdict) -> list[str]:
        return sorted(skill for skill, fate in self.fates.items() if fate.verdict in verdicts)


_LOADS = Fate("loads", ())


def ways(report: Report, hosts: Iterable[str]) -> list[Way]:
    content = {skill.path: skill.content_reasons for skill in report.skills}
    found: dict[tuple[str, Route, str | None], Way] = {}
    for delivery in report.deliveries:
        for host in delivery.hosts if delivery.skills or delivery.manifest else ():
            key = (host, delivery.route, delivery.manifest)
            _add(found.setdefault(key, Way(*key, [], {})), delivery, content)
    order = {host: index for index, host in enumerate(hosts)}
    return sorted(found.values(), key=lambda way: order[way.host])


def _add(way: Way, delivery: DeliverySummary, content: Mapping[str, tuple[Reason, ...]]) -> None:
    way.roots.extend(delivery.roots)
    for skill, reasons in delivery.skills:
        fate = fate_on(way.host, (*reasons, *content[skill])) if reasons or content[skill] else _LOADS
        way.fates[skill] = max(way.fates.get(skill, fate), fate, key=lambda each: VERDICTS.index(each.verdict))


def fate_on(host: str, reasons: Iterable[Reason]) -> Fate:
    said = [(verdict, reason.rule) for reason in reasons for each, verdict in reason.outcomes if each == host]
    worst = next((each for each in VERDICTS if any(verdict == each for verdict, _ in said)), _LOADS.verdict)
    alike = REJECTIONS if worst in REJECTIONS else (worst,)
    return Fate(worst, tuple(dict.fromkeys(rule for verdict, rule in said if verdict in alike)))


class Row(NamedTuple):
    host: HostProfile
    gets: str
    through: str
    others: str
    is_whole: bool


def own_hosts(report: Report) -> set[str]:
    return {host for delivery in report.deliveries if delivery.has_own_manifest for host in delivery.hosts} | set(
        report.used_hosts
    )


def rows(report: Report, hosts: Mapping[str, HostProfile]) -> list[Row]:
    """One a host, those of the repository's own manifests first."""
    by_host: dict[str, list[Way]] = {name: [] for name in hosts}
    for way in ways(report, hosts):
        by_host[way.host].append(way)
    installed = {
        s
        for each in by_host.values()
        for w in each
        if w.route == "installer"
        for s in w.with_verdict("loads", "altered")
    }
    with_manifest, own = (
        {host for each in report.deliveries if each.has_own_manifest for host in each.hosts},
        own_hosts(report),
    )
    order = sorted(hosts, key=lambda name: (name not in with_manifest, name not in own))
    return [_row(hosts[name], by_host[name], installed, report) for name in order]


def reach_json(report: Report, hosts: Mapping[str, HostProfile]) -> list[Json]:
    """The table of `compat`, for the playground and the editor."""
    return [
        {"host": row.host.name, "gets": row.gets, "through": row.through, "others": row.others, "isWhole": row.is_whole}
        for row in rows(report, hosts)
    ]


def _row(host: HostProfile, its_ways: list[Way], installed: set[str], report: Report) -> Row:
    fates = {skill.path: fate_on(host.name, skill.reasons) for skill in report.skills}
    lost = {skill: fate for skill, fate in fates.items() if fate.verdict in REJECTIONS}
    doubts = [fate for fate in fates.values() if fate.verdict == "unknown"]
    total, gets = len(fates), len(fates) - len(lost) - len(doubts)
    counts = Counter(_PHRASES.get(fate.rules[0], fate.rules[0]) for fate in lost.values()).most_common()
    others = [f"{count:,} {phrase}" for phrase, count in counts[:2]]
    others += [f"{sum(count for _, count in counts[2:]):,} other"] * (len(counts) > 2)
    if doubts:
        others.append(f"{len(doubts):,} unknown ({Counter(fate.rules[0] for fate in doubts).most_common(1)[0][0]})")
    is_placement = all(fate.rules == ("skill-too-deep",) for fate in lost.values())
    hint = (
        "; all arrive with the skills installer"
        if lost and is_placement and host.folders and installed >= lost.keys()
        else ""
    )
    shown = "unknown" if doubts and len(doubts) == total else f"{gets:,} of {total:,}"
    return Row(host, shown, _through(its_ways), ", ".join(others) + hint, not lost)


_PHRASES = {
    "unlisted-skill": "not listed",
    "unlisted-plugin": "in unlisted plugins",
    "skill-too-deep": "too deep",
    "nested-skill": "nested",
    "hidden-folder": "in dot folders",
    "linked-folder": "behind links",
    "duplicate-name": "with a name twice",
}


def _through(its_ways: list[Way]) -> str:
    if manifests := sorted({way.manifest for way in its_ways if way.manifest}, key=len):
        return manifests[0] if len(manifests) == 1 else plural(len(manifests), "manifest")
    if any(way.route == "installer" for way in its_ways):
        return "its own search"
    roots = sorted({root for way in its_ways for root in way.roots})
    return f"{roots[0]}/, as it is" if len(roots) == 1 else f"{plural(len(roots), 'folder')}, as they are"
