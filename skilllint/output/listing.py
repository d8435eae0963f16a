"""The size of each host's listing, for all the skills that it loads."""

from collections.abc import Iterator, Mapping

from skilllint.base.wording import plural
from skilllint.findings import Json, Report
from skilllint.hosts.listing import FittedListing
from skilllint.hosts.profile import HostProfile

_COSTLIEST = 3


def listings(report: Report, hosts: Mapping[str, HostProfile]) -> Iterator[tuple[HostProfile, FittedListing]]:
    for host in (each for each in hosts.values() if each.listing or "listing-budget" in each.limits):
        offered = (skill.listing_entry for skill in report.skills if skill.loading_hosts([host.name]))
        yield host, host.listed(sorted(offered, key=lambda skill: skill.name))


def listing_words(host: HostProfile, shown: FittedListing) -> str:
    total, listing = len(shown.lines), host.listing
    words = plural(shown.characters, "character")
    if shown.room is not None:
        words = f"{shown.characters:,} of {plural(shown.room, 'character')}"
        words += f" at a context of {plural(listing.context, 'token')}" if listing and listing.context else ""
    if listing and not listing.has_descriptions:
        return f"{words}; names only, as it sends no descriptions by default"
    if lost := total - shown.described:
        verb = "loses" if lost == 1 else "lose"
        return f"{words}; {lost:,} of {plural(total, 'skill')} {verb} the description"
    return words


def is_over(shown: FittedListing) -> bool:
    return shown.room is not None and shown.characters > shown.room


def costliest_words(shown: FittedListing) -> str:
    return ", ".join(f"{line.skill.name} ({line.characters:,})" for line in shown.costliest[:_COSTLIEST])


def listing_json(host: HostProfile, shown: FittedListing) -> Json:
    return {
        "characters": shown.characters,
        "budget": shown.budget,
        "built_in": shown.built_in,
        "context": host.listing.context if host.listing else None,
        "skills": len(shown.lines),
        "described": shown.described,
        "costliest": [
            {"name": line.skill.name, "characters": line.characters} for line in shown.costliest[:_COSTLIEST]
        ],
        "summary": listing_words(host, shown),
    }
