"""Descriptions of fields and skills, shared by hover, completion and the code lens."""

from collections.abc import Iterator, Mapping

from skilllint.base.wording import plural, printable
from skilllint.findings import SkillSummary
from skilllint.hosts.profile import HostProfile
from skilllint.output.style import consequences
from skilllint.parse.schema import Field


def limits_of(key: str, hosts: Mapping[str, HostProfile]) -> dict[str, list[HostProfile]]:
    """The hosts that limit a field's length, grouped by limit, such as "1,024 characters"."""
    groups: dict[str, list[HostProfile]] = {}
    for host in hosts.values():
        if limit := host.limits.get(f"{key}-length"):
            groups.setdefault(limit.describe(limit.max), []).append(host)
    return groups


def names(hosts: list[HostProfile]) -> str:
    return ", ".join(host.name for host in hosts)


def field_markdown(key: str, field: Field, hosts: Mapping[str, HostProfile]) -> str:
    status = "required" if field.is_required else "optional" if field.is_standard else "not in the specification"
    parts = [f"**{key}** ({status})", field.description]
    if field.choices:
        parts.append(f"One of: {', '.join(field.choices)}.")
    parts += (f"At most {limit} on {names(limited_hosts)}." for limit, limited_hosts in limits_of(key, hosts).items())
    if readers := [host for host in hosts.values() if key in host.fields]:
        parts.append(f"Read by {'every host' if len(readers) == len(hosts) else names(readers)}.")
    return "\n\n".join(parts)


def reach(skill: SkillSummary, hosts: Mapping[str, HostProfile]) -> str:
    return f"Loads on {len(skill.loading_hosts(hosts))} of {plural(len(hosts), 'host')}"


def lens_title(skill: SkillSummary, hosts: Mapping[str, HostProfile]) -> str:
    cost = skill.cost
    return (
        f"{reach(skill, hosts)} · about {plural(cost.listing_tokens, 'token')} listed, {cost.body_tokens:,} when used"
    )


def reasons(skill: SkillSummary) -> Iterator[str]:
    for reason in skill.reasons:
        yield f"{printable(reason.message)}: {'; '.join(consequences(reason.outcomes, with_unknown=True))}."
