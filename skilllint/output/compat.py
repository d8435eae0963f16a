"""What the text and Markdown forms of `compat` share."""

from typing import NamedTuple

from skilllint.findings import REJECTIONS, CatalogSummary, Outcomes, Reason, Report, SkillSummary
from skilllint.hosts.profile import HostProfile
from skilllint.output.reach import own_hosts

DOCUMENTED_ONLY = "* known from documentation only; the loader was not run"


class Cause(NamedTuple):
    """One rule's effect on the same hosts, wherever it occurs."""

    example: Reason
    places: list[tuple[str, Reason]]


def label(host: HostProfile) -> str:
    return host.name + "*" * host.is_documented_only


def causes(report: Report) -> list[Cause]:
    """Losses on the repository's own hosts first, and then the most widespread."""
    found: dict[tuple[str, Outcomes], Cause] = {}
    holders: list[SkillSummary | CatalogSummary] = [*report.skills, *report.catalogs]
    about_catalogs = {reason.rule for catalog in report.catalogs for reason in catalog.reasons}
    for holder in holders:
        for reason in holder.reasons:
            if isinstance(holder, SkillSummary) and reason.rule in about_catalogs:
                continue  # listed once, for the catalog
            found.setdefault((reason.rule, reason.outcomes), Cause(reason, [])).places.append((holder.path, reason))
    own = own_hosts(report)

    def weight(cause: Cause) -> tuple[bool, bool, int, str]:
        losing = {host for host, verdict in cause.example.outcomes if verdict in REJECTIONS}
        return own.isdisjoint(losing), not losing, -len(cause.places), cause.example.rule

    return sorted(found.values(), key=weight)
