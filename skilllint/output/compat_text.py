"""What each host gets, in 80 columns, for one skill or a thousand."""

from collections.abc import Iterator, Mapping, Sequence

from skilllint.base.wording import plural, printable
from skilllint.findings import Report
from skilllint.hosts.profile import HostProfile
from skilllint.output.compat import DOCUMENTED_ONLY, causes, label
from skilllint.output.listing import costliest_words, is_over, listing_words, listings
from skilllint.output.reach import Row, main_hosts, rows
from skilllint.output.style import WIDTH, Style, consequences, wrapped
from skilllint.resolve.routes import verdict_of

_MOST_PLACES = 3
_MOST_COSTS = 5
_WIDEST_ROUTE = 32


def compat_text(report: Report, hosts: Mapping[str, HostProfile], style: Style, *, verbose: bool) -> Iterator[str]:
    yield from (_one_skill if len(report.skills) == 1 else _table)(report, hosts, style)
    if any(host.is_documented_only for host in hosts.values()):
        yield style("dim", f"\n{DOCUMENTED_ONLY}")
    yield from _reasons(report, style, verbose=verbose)
    yield from _costs(report, hosts, style, verbose=verbose)


def _tail(path: str, room: int) -> str:
    """Leaves out whole folders, where that is enough."""
    if len(path := printable(path)) <= room:
        return path
    end = path[3 - max(room, 12) :]
    return "..." + end[max(end.find("/"), 0) :]


def _one_skill(report: Report, hosts: Mapping[str, HostProfile], style: Style) -> Iterator[str]:
    [skill] = report.skills
    yield style("bold", _tail(skill.path, WIDTH)) + "\n"
    lines = []
    for row in rows(report, hosts):
        verdict, rules = verdict_of(row.host.name, skill.reasons)
        lines.append((row._replace(gets=verdict, others=", ".join(rules)), verdict))
    yield from _columns(("Host", "Verdict", "Through", "Why"), lines, style)


def _table(report: Report, hosts: Mapping[str, HostProfile], style: Style) -> Iterator[str]:
    lines = [(row, "loads" if row.is_whole else "altered") for row in rows(report, hosts)]
    return _columns(("Host", "Gets", "Through", "The others"), lines, style)


def _columns(header: Sequence[str], lines: Sequence[tuple[Row, str]], style: Style) -> Iterator[str]:
    """Each row comes with the colour of its second column."""
    cells = [(printable(label(row.host)), row.gets, _tail(row.through, _WIDEST_ROUTE)) for row, _ in lines]
    widths = [max(len(line[column]) for line in (header, *cells)) + 2 for column in range(len(header) - 1)]
    yield style("bold", "".join(map(str.ljust, header, widths)) + header[-1])
    # Where the last column would be too narrow to read, it goes below its row.
    room = WIDTH - sum(widths)
    for (row, colour), (host, gets, through) in zip(lines, cells, strict=True):
        start = f"{host:<{widths[0]}}{style(colour, gets)}{' ' * (widths[1] - len(gets))}{through:<{widths[2]}}"
        if len(row.others) <= room:
            yield (start + row.others).rstrip()
        else:
            yield start.rstrip()
            yield wrapped(row.others, " " * sum(widths[:2]), " " * sum(widths[:2]))


def _reasons(report: Report, style: Style, *, verbose: bool) -> Iterator[str]:
    main = set(main_hosts(report))
    all_causes = causes(report)
    relevant = [each for each in all_causes if verbose or any(host in main for host, _ in each.example.outcomes)]
    for index, (example, places) in enumerate(relevant):
        if index == 0:
            yield "\n" + style("bold", "Reasons")
        hosts = "; ".join(consequences(example.outcomes, with_unknown=True))
        yield "\n" + wrapped(f"{example.rule}: {hosts}", "", "  ").replace(
            example.rule, style("warning", example.rule), 1
        )
        shown = places if verbose else places[:_MOST_PLACES]
        is_alike, has_one_fix = (len({getattr(each, part) for _, each in places}) == 1 for part in ("message", "help"))
        if is_alike:
            yield wrapped(printable(f"{example.message}:"), "  ", "  ")
        for place, reason in shown:
            yield f"  {_tail(place, WIDTH - 2)}"
            if not is_alike:
                yield wrapped(printable(reason.message), "    ", "    ")
            if not has_one_fix:
                yield wrapped(f"fix: {printable(reason.help)}", "    ", "      ")
        if len(places) > len(shown):
            yield style("dim", f"  and {len(places) - len(shown):,} more, which --verbose lists")
        if has_one_fix:
            yield wrapped(f"fix: {printable(example.help)}", "  ", "    ")
    if hidden := len(all_causes) - len(relevant):
        note = f"Not shown: {plural(hidden, 'reason')} for other hosts. Add --verbose or --target HOST."
        yield "\n" + style("dim", wrapped(note))


def _costs(report: Report, hosts: Mapping[str, HostProfile], style: Style, *, verbose: bool) -> Iterator[str]:
    explanation = "in estimated tokens: the listing is always sent, the body when used"
    yield f"\n{style('bold', 'Context cost')} {explanation}\n"
    yield style("dim", "  listing     body")
    skills = sorted(report.skills, key=lambda skill: -skill.cost.body_tokens)
    for skill in skills if verbose else skills[:_MOST_COSTS]:
        yield f"  {skill.cost.listing_tokens:>7,}  {skill.cost.body_tokens:>7,}  {_tail(skill.path, WIDTH - 20)}"
    if len(skills) > _MOST_COSTS and not verbose:
        yield f"{'':20}and {len(skills) - _MOST_COSTS:,} with smaller bodies"
    for index, (host, shown) in enumerate(listings(report, hosts)):
        if index == 0:
            yield "\n" + style("bold", "Listings") + " of all the skills that each host gets\n"
        yield wrapped(listing_words(host, shown), f"  {printable(label(host)):<13}", " " * 15)
        if is_over(shown):
            yield style("dim", wrapped(printable(f"costliest: {costliest_words(shown)}"), " " * 15, " " * 15))
