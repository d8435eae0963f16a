"""A host's profile, for the terminal and for the docs."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from skilllint.base.wording import printable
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
    yield from (printable(f"  {host.name:<15}{host.title:<43}{EVIDENCE[host.evidence]}") for host in hosts.values())


def _evidence(host: HostProfile) -> str:
    details = [
        EVIDENCE[host.evidence],
        host.version and f"version {host.version}",
        host.checked and f"checked {host.checked}",
    ]
    return f"Evidence: {', '.join(filter(None, details))}"


def _sections(host: HostProfile, name: Callable[[str], str], rule: Callable[[str], str]) -> dict[str, Sequence[str]]:
    """The lines of each section that has any. `name` formats a key or a file type, and `rule` a rule's name."""
    fields = (name(key) + (f" ({' or '.join(types)})" if types else "") for key, types in host.fields.items())
    sections: dict[str, Sequence[str]] = {
        "Notes": host.notes,
        "Limits": [f"{name(key)}: {_limit(limit)}" for key, limit in host.limits.items()],
        "File types": [" ".join(map(name, host.file_types))],
        "Reserved words": [", ".join(map(name, host.reserved_words))],
        f"Fields (values read as {host.scalars})": [", ".join(fields)],
        **{verdict.capitalize(): [_rules(host, verdict, rule)] for verdict in VERDICTS if verdict != "loads"},
        "Sources": host.sources,
    }
    return {title: lines for title, lines in sections.items() if any(lines)}


def host_text(host: HostProfile, style: Style) -> Iterator[str]:
    yield style("bold", printable(f"{host.name}: {host.title}"))
    yield printable(_evidence(host))
    for title, lines in _sections(host, str, str).items():
        yield "\n" + style("bold", title)
        yield from (wrapped(printable(line), "  ", "    ") for line in lines)


def host_markdown(host: HostProfile, link: str) -> str:
    """A bundled host's page on the docs site. `link` is a rule's URL, with `{}` for its name."""
    parts = [f"# {host.title}", f"Select this host with {code(f'--target {host.name}')}. {_evidence(host)}."]
    for title, lines in _sections(host, code, lambda rule: f"[{rule}]({link.format(rule)})").items():
        escaped = [line.replace("<", "&lt;") for line in lines]
        body = escaped[0] if len(escaped) == 1 else "\n".join(f"- {line}" for line in escaped)
        parts += [f"## {title}", body]
    return "\n\n".join(parts) + "\n"


def _rules(host: HostProfile, verdict: str, formatted: Callable[[str], str]) -> str:
    names = []
    for rule, cases in host.outcomes.items():
        if cases == verdict:
            names.append(formatted(rule))
        elif not isinstance(cases, str) and verdict in cases.values():
            names.append(f"{formatted(rule)} (some cases)")
    return ", ".join(names)


def host_table(hosts: Mapping[str, HostProfile]) -> str:
    def limits(host: HostProfile) -> str:
        enforced = (limit for limit in host.limits.values() if limit.beyond != "loads")
        return ", ".join(f"{limit.name} {limit.describe(limit.max)}" for limit in enforced) or "none known"

    rows = ([code(h.name), h.title, EVIDENCE[h.evidence], h.version, limits(h)] for h in hosts.values())
    return "\n".join(table(["Target", "Host", "Evidence", "Version", "Limits"], rows))
