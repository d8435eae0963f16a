"""Skills against hosts in 80 columns, for one skill or a thousand."""

from collections import Counter
from collections.abc import Iterator, Mapping

from skilllint.base.model import Report, SkillSummary, Verdict
from skilllint.base.wording import inert, plural
from skilllint.hosts.profile import Host
from skilllint.report.compat import DOCUMENTED_ONLY, budget_shares, causes, label
from skilllint.report.style import WIDTH, Style, consequences, wrapped

_MARKS: dict[Verdict, str] = {"loads": ".", "altered": "~", "refused": "R", "dropped": "D", "unknown": "?"}
_MOST_ROWS = 20
_MOST_COSTS = 10
_MOST_CATALOGS = 3


def compat_text(report: Report, hosts: Mapping[str, Host], style: Style, *, verbose: bool) -> Iterator[str]:
    if len(report.skills) == 1:
        yield from _one_skill(report.skills[0], hosts, style)
    else:
        yield from _matrix(report, hosts, style, verbose=verbose)
    yield style("dim", DOCUMENTED_ONLY)
    yield from _reasons(report, style)
    yield from _costs(report, hosts, style, verbose=verbose)


def _tail(path: str, room: int) -> str:
    path = inert(path)
    return path if len(path) <= room else "..." + path[3 - max(room, 12) :]


def _one_skill(skill: SkillSummary, hosts: Mapping[str, Host], style: Style) -> Iterator[str]:
    yield style("bold", _tail(skill.path, WIDTH))
    width = max(len(label(host)) for host in hosts.values())
    for name, host in hosts.items():
        verdict = skill.verdict(name)
        start = f"  {inert(label(host)):<{width}}  {verdict:<7}  "
        line = wrapped(", ".join(skill.rules(name)), start, " " * len(start)) or start.rstrip()
        yield line.replace(f"  {verdict}", f"  {style(verdict, verdict)}", 1)
    yield ""


def _matrix(report: Report, hosts: Mapping[str, Host], style: Style, *, verbose: bool) -> Iterator[str]:
    """Each host's name stands at the top of its column. In a long list, skills that fare alike share a row."""
    rows: dict[object, list[str]] = {}
    patterns: dict[object, tuple[Verdict, ...]] = {}
    loaded: Counter[str] = Counter()
    is_folded = len(report.skills) > _MOST_ROWS and not verbose
    for skill in report.skills:
        verdicts = skill.verdicts()
        pattern = tuple(verdicts.get(name, "loads") for name in hosts)
        key: object = pattern if is_folded else skill.path
        patterns[key] = pattern
        rows.setdefault(key, []).append(skill.path)
    for key, skills in rows.items():
        loaded.update(
            {name: len(skills) for name, v in zip(hosts, patterns[key], strict=True) if v in ("loads", "altered")}
        )

    width = max(2 * index + len(label(host)) for index, host in enumerate(hosts.values()))
    total = f"{len(report.skills):,}"
    for index, (name, host) in enumerate(hosts.items()):
        share = style("loads" if loaded[name] == len(report.skills) else "altered", f"{loaded[name]:>{len(total)},}")
        yield f"{style('dim', '| ' * index)}{inert(label(host)):<{width - 2 * index}}  loads {share} of {total}"
    yield style("dim", "| " * len(hosts)).rstrip()

    ordered = sorted(rows.items(), key=lambda row: -len(row[1]))
    for key, skills in ordered[:_MOST_ROWS] if is_folded else ordered:
        more = f" and {len(skills) - 1:,} more" if len(skills) > 1 else ""
        marks = " ".join(style(verdict, _MARKS[verdict]) for verdict in patterns[key])
        yield f"{marks}  {_tail(skills[0], WIDTH - 2 * len(hosts) - 1 - len(more))}{more}"
    if is_folded:
        rest = sum(len(skills) for _, skills in ordered[_MOST_ROWS:])
        yield (f"Not shown: {plural(rest, 'skill')}. " if rest else "") + "--verbose lists every skill."
    yield ""
    yield "  ".join(f"{style(verdict, mark)} {verdict}" for verdict, mark in _MARKS.items())


def _reasons(report: Report, style: Style) -> Iterator[str]:
    for index, cause in enumerate(causes(report)):
        if index == 0:
            yield "\n" + style("bold", "Reasons")
        more = f" and {len(cause.places) - 1:,} more" if len(cause.places) > 1 else ""
        rule = cause.example.rule
        yield f"\n{style('warning', rule)}: {_tail(cause.places[0], WIDTH - len(rule + more) - 2)}{more}"
        notes = [inert(cause.example.message), *consequences(cause.example.outcomes, with_unknown=True)]
        yield from (wrapped(note, "  ", "    ") for note in [*notes, f"fix: {inert(cause.example.help)}"])


def _costs(report: Report, hosts: Mapping[str, Host], style: Style, *, verbose: bool) -> Iterator[str]:
    yield "\n" + style("bold", "Context cost") + " in estimated tokens: the listing always, the body when used\n"
    yield style("dim", "  listing     body")
    skills = sorted(report.skills, key=lambda skill: -skill.cost.body_tokens)
    for skill in skills if verbose else skills[:_MOST_COSTS]:
        yield f"  {skill.cost.listing_tokens:>7,}  {skill.cost.body_tokens:>7,}  {_tail(skill.path, WIDTH - 20)}"
    if len(skills) > _MOST_COSTS and not verbose:
        yield f"{'':20}and {len(skills) - _MOST_COSTS:,} with smaller bodies"
    catalogs = sorted(report.catalogs, key=lambda catalog: -catalog.listing_characters)
    for catalog in catalogs if verbose else catalogs[:_MOST_CATALOGS]:
        total = f": {plural(catalog.skills, 'skill')}, listed in {plural(catalog.listing_tokens, 'token')}"
        yield f"\nCatalog {_tail(catalog.path, WIDTH - 8 - len(total))}{total}"
        for host, share in budget_shares(catalog, hosts):
            percent = style("altered" if share > 1 else "loads", f"{share:>7,.0%}")
            yield f"  {percent}  of the budget of {inert(label(host))}"
    if len(catalogs) > _MOST_CATALOGS and not verbose:
        yield f"\nNot shown: {plural(len(catalogs) - _MOST_CATALOGS, 'smaller catalog')}."
