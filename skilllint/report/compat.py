"""What the text and Markdown forms of `compat` share."""

from collections.abc import Mapping
from typing import NamedTuple

from skilllint.base.model import CatalogSummary, Outcomes, Reason, Report, SkillSummary
from skilllint.hosts.profile import Host

DOCUMENTED_ONLY = "* known from documentation only; the loader was not run"


class Cause(NamedTuple):
    """One rule's effect on the same hosts, wherever it occurs."""

    example: Reason
    places: list[str]


def label(host: Host) -> str:
    return host.name + "*" * host.is_documented_only


def causes(report: Report) -> list[Cause]:
    """The most widespread first."""
    found: dict[tuple[str, Outcomes], Cause] = {}
    holders: list[SkillSummary | CatalogSummary] = [*report.skills, *report.catalogs]
    for holder in holders:
        for reason in holder.reasons:
            found.setdefault((reason.rule, reason.outcomes), Cause(reason, [])).places.append(holder.path)
    return sorted(found.values(), key=lambda cause: (-len(cause.places), cause.example.rule))


def budget_shares(catalog: CatalogSummary, hosts: Mapping[str, Host]) -> list[tuple[Host, float]]:
    budgets = ((host, host.limits.get("listing-budget")) for host in hosts.values())
    return [(host, catalog.listing_characters / max(budget.max, 1)) for host, budget in budgets if budget]
