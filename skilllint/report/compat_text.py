"""What each host gets, in 80 columns, for one skill or a thousand."""

from collections.abc import Iterator, Mapping

from skilllint.base.model import Report, SkillSummary
from skilllint.base.wording import inert
from skilllint.hosts.profile import Host
from skilllint.report.compat import DOCUMENTED_ONLY, causes, label
from skilllint.report.listing import costliest_words, is_over, listing_words, listings
from skilllint.report.reach import rows
from skilllint.report.style import WIDTH, Style, consequences, wrapped

_MOST_PLACES = 3
_MOST_COSTS = 5
_WIDEST_WAY = 32


def compat_text(report: Report, hosts: Mapping[str, Host], style: Style, *, verbose: bool) -> Iterator[str]:
    if len(report.skills) == 1:
        yield from _one_skill(report.skills[0], report, hosts, style)
        yield style("dim", f"\n{DOCUMENTED_ONLY}")
        yield from _fixes(report, style)
    else:
        yield from _table(report, hosts, style)
        yield style("dim", f"\n{DOCUMENTED_ONLY}")
        yield from _reasons(report, style, verbose=verbose)
    yield from _costs(report, hosts, style, verbose=verbose)


def _tail(path: str, room: int) -> str:
    path = inert(path)
    return path if len(path) <= room else "..." + path[3 - max(room, 12) :]


def _one_skill(skill: SkillSummary, report: Report, hosts: Mapping[str, Host], style: Style) -> Iterator[str]:
    yield style("bold", _tail(skill.path, WIDTH)) + "\n"
    width = max(len(label(host)) for host in hosts.values())
    for host, _, through, *_ in rows(report, hosts):
        verdict = skill.verdict(host.name)
        way = _tail(through, WIDTH - width - 11)
        yield f"{inert(label(host)):<{width}}  {style(verdict, f'{verdict:<7}')}  {style('dim', way)}"
        for reason in (each for each in skill.reasons if host.name in dict(each.outcomes)):
            yield wrapped(inert(f"{reason.message} ({reason.rule})"), " " * (width + 11), " " * (width + 11))


def _fixes(report: Report, style: Style) -> Iterator[str]:
    if advice := {(cause.example.rule, cause.example.help): None for cause in causes(report)}:
        yield "\n" + style("bold", "Fixes")
        yield from (wrapped(inert(f"{rule}: {text}"), "  ", "    ") for rule, text in advice)


def _table(report: Report, hosts: Mapping[str, Host], style: Style) -> Iterator[str]:
    found = rows(report, hosts)
    cells = [(inert(label(row.host)), row.gets, _tail(row.through, _WIDEST_WAY)) for row in found]
    header = ("Host", "Gets", "Through")
    widths = [max(len(line[column]) for line in (header, *cells)) + 2 for column in range(len(header))]
    yield style("bold", "".join(map(str.ljust, header, widths)) + "The others")
    # Where the last column would be too narrow to read, it goes below its row.
    room = WIDTH - sum(widths)
    for row, (host, gets, through) in zip(found, cells, strict=True):
        count = style("loads" if row.is_whole else "altered", gets) + " " * (widths[1] - len(gets))
        start = f"{host:<{widths[0]}}{count}{through:<{widths[2]}}"
        if len(row.others) <= room:
            yield (start + row.others).rstrip()
        else:
            yield start.rstrip()
            yield wrapped(row.others, " " * sum(widths[:2]), " " * sum(widths[:2]))


def _reasons(report: Report, style: Style, *, verbose: bool) -> Iterator[str]:
    for index, (example, places) in enumerate(causes(report)):
        if index == 0:
            yield "\n" + style("bold", "Reasons")
        hosts = "; ".join(consequences(example.outcomes, with_unknown=True))
        yield "\n" + wrapped(f"{example.rule}: {hosts}", "", "  ").replace(
            example.rule, style("warning", example.rule), 1
        )
        shown = places if verbose else places[:_MOST_PLACES]
        is_alike, has_one_fix = (len({getattr(each, part) for _, each in places}) == 1 for part in ("message", "help"))
        if is_alike:
            yield wrapped(inert(f"{example.message}:"), "  ", "  ")
        for place, reason in shown:
            yield f"  {_tail(place, WIDTH - 2)}"
            if not is_alike:
                yield wrapped(inert(reason.message), "    ", "    ")
            if not has_one_fix:
                yield wrapped(f"fix: {inert(reason.help)}", "    ", "      ")
        if len(places) > len(shown):
            yield style("dim", f"  and {len(places) - len(shown):,} more, which --verbose lists")
        if has_one_fix:
            yield wrapped(f"fix: {inert(example.help)}", "  ", "    ")


def _costs(report: Report, hosts: Mapping[str, Host], style: Style, *, verbose: bool) -> Iterator[str]:
    yield "\n" + style("bold", "Context cost") + " in estimated tokens: the listing always, the body when used\n"
    yield style("dim", "  listing     body")
    skills = sorted(report.skills, key=lambda skill: -skill.cost.body_tokens)
    for skill in skills if verbose else skills[:_MOST_COSTS]:
        yield f"  {skill.cost.listing_tokens:>7,}  {skill.cost.body_tokens:>7,}  {_tail(skill.path, WIDTH - 20)}"
    if len(skills) > _MOST_COSTS and not verbose:
        yield f"{'':20}and {len(skills) - _MOST_COSTS:,} with smaller bodies"
    yield "\n" + style("bold", "Listings") + " of all the skills that each host gets\n"
    for host, shown in listings(report, hosts):
        yield wrapped(listing_words(host, shown), f"  {inert(label(host)):<13}", " " * 15)
        if is_over(shown):
            yield style("dim", wrapped(inert(f"costliest: {costliest_words(shown)}"), " " * 15, " " * 15))
