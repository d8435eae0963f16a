"""What each host gets, as Markdown for a pull request."""

from collections.abc import Iterator, Mapping

from skilllint.findings import Report
from skilllint.hosts.profile import HostProfile
from skilllint.output.compat import DOCUMENTED_ONLY, causes, label
from skilllint.output.listing import listing_words, listings
from skilllint.output.markdown import code, table
from skilllint.output.reach import rows
from skilllint.output.style import consequences

_MOST_NAMED = 10


def compat_markdown(report: Report, hosts: Mapping[str, HostProfile]) -> Iterator[str]:
    yield "## Host compatibility\n"
    cells = (
        [code(label(row.host)), row.gets if row.is_whole else f"**{row.gets}**", code(row.through), row.others]
        for row in rows(report, hosts)
    )
    yield from table(["Host", "Gets", "Through", "The others"], cells)
    yield f"\n\\{DOCUMENTED_ONLY}.\n"
    for example, places in causes(report):
        yield f"<details><summary>{example.rule} ({len(places):,})</summary>\n"
        has_one_fix = all(each.help == example.help for _, each in places)
        said = code("; ".join(consequences(example.outcomes, with_unknown=True)))
        yield f"{said}.{f' Fix: {code(example.help)}' * has_one_fix}\n"
        for place, reason in places[:_MOST_NAMED]:
            yield f"- {code(place)}: {code(reason.message)}{f'. Fix: {code(reason.help)}' * (not has_one_fix)}"
        yield from [f"- and {len(places) - _MOST_NAMED:,} more"] * (len(places) > _MOST_NAMED)
        yield "\n</details>\n"
    costs = ([code(label(host)), listing_words(host, shown)] for host, shown in listings(report, hosts))
    yield from table(["Host", "Its listing of these skills"], costs)
