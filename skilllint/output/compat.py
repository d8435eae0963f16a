"""What the text and Markdown forms of `compat` share."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from skilllint.findings import REJECTIONS, CatalogSummary, Outcomes, Reason, Report, SkillSummary
from skilllint.hosts.profile import HostProfile
from skilllint.output.reach import main_hosts, own_hosts

DOCUMENTED_ONLY = "* known from documentation only; the loader was not run"


class Cause(NamedTuple):
    """One rule with the same verdicts, and every skill or catalog that it affects."""

    example: Reason
    places: list[tuple[str, Reason]]


def label(host: HostProfile) -> str:
    return f"{host.name}*" if host.is_documented_only else host.name


def causes(report: Report) -> list[Cause]:
    """Rejections by the repository's own hosts come first, then those by major agents, then the most frequent."""
    found: dict[tuple[str, Outcomes], Cause] = {}
    holders: list[SkillSummary | CatalogSummary] = [*report.skills, *report.catalogs]
    about_catalogs = {reason.rule for catalog in report.catalogs for reason in catalog.reasons}
    for holder in holders:
        for reason in holder.reasons:
            if isinstance(holder, SkillSummary) and reason.rule in about_catalogs:
                continue  # listed once, for the catalog
            found.setdefault((reason.rule, reason.outcomes), Cause(reason, [])).places.append((holder.path, reason))
    own = own_hosts(report)

    main = set(main_hosts(report))

    def weight(cause: Cause) -> tuple[bool, bool, bool, int, str]:
        losing = {host for host, verdict in cause.example.outcomes if verdict in REJECTIONS}
        return own.isdisjoint(losing), main.isdisjoint(losing), not losing, -len(cause.places), cause.example.rule

    return sorted(found.values(), key=weight)


def only_for_hosts(report: Report, hosts: Container[str]) -> Report:
    """Removes the verdicts of all other hosts."""

    def narrowed(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
        kept = (each._replace(outcomes=tuple(pair for pair in each.outcomes if pair[0] in hosts)) for each in reasons)
        return tuple(reason for reason in kept if reason.outcomes)

    return report._replace(
        skills=tuple(skill._replace(reasons=narrowed(skill.reasons)) for skill in report.skills),
        catalogs=tuple(catalog._replace(reasons=narrowed(catalog.reasons)) for catalog in report.catalogs),
    )
