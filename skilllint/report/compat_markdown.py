"""Skills against hosts as Markdown, for a README or a pull request."""

from collections.abc import Iterator, Mapping

from skilllint.base.model import Report
from skilllint.base.wording import plural
from skilllint.hosts.profile import Host
from skilllint.report.compat import DOCUMENTED_ONLY, budget_shares, causes, label
from skilllint.report.markdown import code, table
from skilllint.report.style import consequences

_MARKS = {"loads": "✓", "altered": "altered", "refused": "**refused**", "dropped": "**dropped**", "unknown": "?"}
_MOST_NAMED = 5


def compat_markdown(report: Report, hosts: Mapping[str, Host]) -> Iterator[str]:
    yield "## Host compatibility\n"
    rows = []
    for skill in report.skills:
        verdicts = skill.verdicts()
        marks = (_MARKS[verdicts.get(name, "loads")] for name in hosts)
        rows.append([code(skill.path), *marks, f"{skill.cost.listing_tokens:,}", f"{skill.cost.body_tokens:,}"])
    yield from table(["Skill", *(code(label(host)) for host in hosts.values()), "Listing tokens", "Body tokens"], rows)
    yield f"\n✓ loads, ? unknown. Tokens are estimates. \\{DOCUMENTED_ONLY}.\n"
    for catalog in report.catalogs:
        shares = ", ".join(f"{share:,.0%} for {code(host.name)}" for host, share in budget_shares(catalog, hosts))
        tokens = plural(catalog.listing_tokens, "token")
        yield f"- The listing of {code(catalog.path)} takes {tokens}: of the budget, {shares}."
    if found := causes(report):
        yield "\n### Reasons\n"
        yield from table(
            ["Rule", "Where", "For example", "Hosts", "Fix"],
            (
                [
                    code(cause.example.rule),
                    ", ".join(map(code, cause.places[:_MOST_NAMED]))
                    + (f" and {len(cause.places) - _MOST_NAMED:,} more" if len(cause.places) > _MOST_NAMED else ""),
                    code(cause.example.message),
                    "; ".join(consequences(cause.example.outcomes, with_unknown=True)),
                    code(cause.example.help),
                ]
                for cause in found
            ),
        )
