"""What the text and Markdown forms of `compat` share."""

from collections.abc import Mapping
from typing import NamedTuple

from skilllint.hosts.profile import Host
from skilllint.model import VERDICTS, CatalogSummary, Outcomes, Reason, Report, Verdict

DOCUMENTED_ONLY = "* known from documentation only; the loader was not run"


class Cause(NamedTuple):
    """One rule's effect on the same hosts, wherever it occurs."""

    example: Reason
    places: list[str]
    outcomes: Outcomes


def label(host: Host) -> str:
    return host.name + "*" * host.is_documented_only


def causes(report: Report) -> list[Cause]:
    """By rule, the most widespread first. A host's worst verdict stands for the rule."""
    found: dict[str, tuple[Reason, dict[str, None], dict[str, Verdict]]] = {}
    for path, reasons in [(each.path, each.reasons) for each in (*report.skills, *report.catalogs)]:
        for reason in reasons:
            _, places, worst = found.setdefault(reason.rule, (reason, {}, {}))
            places[path] = None
            for host, verdict in reason.outcomes:
                worst[host] = min(verdict, worst.get(host, verdict), key=VERDICTS.index)
    grouped = [Cause(example, list(places), tuple(worst.items())) for example, places, worst in found.values()]
    return sorted(grouped, key=lambda cause: (-len(cause.places), cause.example.rule))


def budget_shares(catalog: CatalogSummary, hosts: Mapping[str, Host]) -> list[tuple[Host, float]]:
    budgets = ((host, host.limits.get("listing-budget")) for host in hosts.values())
    return [(host, catalog.listing_characters / max(budget.max, 1)) for host, budget in budgets if budget]
