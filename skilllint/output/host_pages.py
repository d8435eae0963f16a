"""A host's profile, for the terminal and for the docs."""

from collections.abc import Iterator, Mapping

from skilllint.base.wording import inert
from skilllint.findings import VERDICTS
from skilllint.hosts.profile import HostProfile, Limit
from skilllint.output.markdown import code, table
from skilllint.output.style import Style, wrapped

EVIDENCE = {
    "ran": "loader was run",
    "specification": "specification",
    "documentation": "documentation only",
    "policy": "your config",
}


def _limit(limit: Limit) -> str:
    beyond = "advice" if limit.beyond == "loads" else f"then {limit.beyond}"
    trimming = " after trimming" if limit.trimmed is True else ""
    return f"{limit.describe(limit.max)}{trimming} ({beyond})"


def host_list(hosts: Mapping[str, HostProfile], style: Style) -> Iterator[str]:
    yield style("bold", "Hosts")
    yield from (inert(f"  {host.name:<15}{host.title:<43}{EVIDENCE[host.evidence]}") for host in hosts.values())


def host_text(host: HostProfile, style: Style) -> Iterator[str]:
    yield style("bold", inert(f"{host.name}: {host.title}"))
    details = [
        EVIDENCE[host.evidence],
        host.version and f"version {host.version}",
        host.checked and f"checked {host.checked}",
    ]
    yield inert(f"Evidence: {', '.join(filter(None, details))}")
    fields = (key + (f" ({' or '.join(types)})" if types else "") for key, types in host.fields.items())
    sections = {
        "Notes": host.notes,
        "Limits": [f"{name}: {_limit(limit)}" for name, limit in host.limits.items()],
        "File types": [" ".join(host.file_types)],
        "Reserved words": [", ".join(host.reserved_words)],
        f"Fields (values read as {host.scalars})": [", ".join(fields)],
        **{verdict.capitalize(): [_rules(host, verdict)] for verdict in VERDICTS if verdict != "loads"},
        "Sources": host.sources,
    }
    for title, lines in sections.items():
        if any(lines):
            yield "\n" + style("bold", title)
            yield from (wrapped(inert(line), "  ", "    ") for line in lines)


def _rules(host: HostProfile, verdict: str) -> str:
    names = []
    for rule, cases in host.outcomes.items():
        if cases == verdict:
            names.append(rule)
        elif not isinstance(cases, str) and verdict in cases.values():
            names.append(f"{rule} (some cases)")
    return ", ".join(names)


def host_table(hosts: Mapping[str, HostProfile]) -> str:
    def limits(host: HostProfile) -> str:
        enforced = (limit for limit in host.limits.values() if limit.beyond != "loads")
        return ", ".join(f"{limit.name} {limit.describe(limit.max)}" for limit in enforced) or "none known"

    rows = ([code(h.name), h.title, EVIDENCE[h.evidence], h.version, limits(h)] for h in hosts.values())
    return "\n".join(table(["Target", "Host", "Evidence", "Version", "Limits"], rows))
