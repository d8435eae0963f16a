"""What each host gets, as Markdown for a pull request."""

from collections.abc import Iterator, Mapping

from skilllint.base.model import Report
from skilllint.base.wording import plural
from skilllint.hosts.profile import Host
from skilllint.report.compat import DOCUMENTED_ONLY, budget_shares, causes, label
from skilllint.report.markdown import code, table
from skilllint.report.reach import rows
from skilllint.report.style import consequences

_MOST_NAMED = 10


def compat_markdown(report: Report, hosts: Mapping[str, Host]) -> Iterator[str]:
    yield "## Host compatibility\n"
    cells = (
        [code(label(row.host)), row.gets if row.is_whole else f"**{row.gets}**", code(row.through), row.others]
        for row in rows(report, hosts)
    )
    yield from table(["Host", "Gets", "Through", "The others"], cells)
    yield f"\n\\{DOCUMENTED_ONLY}.\n"
    for example, places in causes(report):
        yield f"<details><summary>{example.rule} ({len(places):,})</summary>\n"
        yield f"{code('; '.join(consequences(example.outcomes, with_unknown=True)))}. Fix: {code(example.help)}\n"
        yield from (f"- {code(place)}: {code(message)}" for place, message in places[:_MOST_NAMED])
        yield from [f"- and {len(places) - _MOST_NAMED:,} more"] * (len(places) > _MOST_NAMED)
        yield "\n</details>\n"
    for catalog in report.catalogs:
        shares = ", ".join(f"{share:,.0%} for {code(host.name)}" for host, share in budget_shares(catalog, hosts))
        tokens = plural(catalog.listing_tokens, "token")
        yield f"- The listing of {code(catalog.path)} takes about {tokens}: of the budget, {shares}."
