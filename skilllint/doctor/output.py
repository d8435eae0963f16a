"""What each agent on a machine sees and misses."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from skilllint.base.wording import inert, plural
from skilllint.checks import RULES
from skilllint.doctor.diagnosis import Diagnosis, Miss
from skilllint.findings import Json
from skilllint.output.compat import DOCUMENTED_ONLY, label
from skilllint.output.json_format import FORMAT_VERSION, finding_json
from skilllint.output.listing import costliest_words, is_over, listing_json, listing_words
from skilllint.output.style import Style, wrapped

_MOST_NAMED = 6
Shorten = Callable[[str], str]


def doctor_json(diagnoses: Sequence[Diagnosis]) -> Json:
    hosts = {
        each.host.name: {
            "sees": [{"path": seen.path, "name": seen.name, "scope": seen.scope} for seen in each.sees],
            "misses": [
                {key: value for key, value in miss._asdict().items() if key != "is_failure"} for miss in each.misses
            ],
            "listing": listing_json(each.host, each.listing),
        }
        for each in diagnoses
    }
    findings = [finding_json(finding) for each in diagnoses for finding in each.findings]
    return {"version": FORMAT_VERSION, "hosts": hosts, "findings": findings}


def doctor_text(diagnoses: Sequence[Diagnosis], shorten: Shorten, style: Style, *, verbose: bool) -> Iterator[str]:
    for each in diagnoses:
        yield f"{style('bold', inert(label(each.host)))} sees {plural(len(each.sees), 'skill')}"
        for (scope, folder), count in Counter((seen.scope, seen.folder) for seen in each.sees).items():
            yield f"  {count:>4,}  {scope:<7}  {inert(shorten(folder))}"
            if verbose:
                yield wrapped(inert(", ".join(s.name for s in each.sees if s.folder == folder)), " " * 17, " " * 17)
        if each.sees:
            yield wrapped(f"listing: {listing_words(each.host, each.listing)}", "  ", "    ")
        if is_over(each.listing):
            yield wrapped(inert(f"costliest: {costliest_words(each.listing)}"), "  ", "    ")
        yield from _settings(each, shorten, style)
        alike: dict[tuple[str, str, str], list[Miss]] = {}
        for miss in sorted(each.misses, key=lambda miss: not miss.is_failure):
            alike.setdefault((miss.rule, miss.message, miss.help), []).append(miss)
        for misses in alike.values():
            names = [
                shorten(miss.path) if miss.is_failure or miss.rule == "shadowed-skill" else miss.name for miss in misses
            ]
            more = 0 if verbose or misses[0].is_failure else len(names) - _MOST_NAMED
            named = ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" if more > 0 else ", ".join(names)
            yield from _miss(misses[0], named, style)
        yield ""
    yield from _footnote(diagnoses, style)
    failures = len({miss.path for each in diagnoses for miss in each.misses if miss.is_failure})
    if failures:
        yield style(
            "error",
            f"{plural(failures, 'skill')} in an agent's own folders {'do' if failures > 1 else 'does'} not load there.",
        )
    yield "Ask about one skill with: skilllint doctor NAME"


def one_skill_text(diagnoses: Sequence[Diagnosis], shorten: Shorten, style: Style) -> Iterator[str]:
    for each in diagnoses:
        verb = style("loads", "sees it") if each.sees else style("refused", "does not see it")
        yield f"{style('bold', inert(label(each.host)))} {verb}"
        for seen in each.sees:
            yield inert(f"  {shorten(seen.path)} ({seen.scope})" + (f", unless {seen.doubt}" if seen.doubt else ""))
        yield from _settings(each, shorten, style)
        for miss in each.misses:
            yield from _miss(miss, shorten(miss.path), style)
    yield from _footnote(diagnoses, style)


def _miss(miss: Miss, subject: str, style: Style) -> Iterator[str]:
    role = "error" if miss.is_failure else "warning" if RULES[miss.rule].level == "warning" else "info"
    yield wrapped(inert(f"{miss.rule}: {subject}"), "  ", "    ").replace(miss.rule, style(role, miss.rule), 1)
    yield wrapped(inert(miss.message), "    ", "    ")
    yield wrapped(inert(f"fix: {miss.help}"), "    ", "      ")


def _settings(diagnosis: Diagnosis, shorten: Shorten, style: Style) -> Iterator[str]:
    for found in diagnosis.findings:
        yield from _miss(Miss(found.path, "", found.rule, found.message, found.help, True), shorten(found.path), style)


def _footnote(diagnoses: Sequence[Diagnosis], style: Style) -> Iterator[str]:
    if any(each.host.is_documented_only for each in diagnoses):
        yield style("dim", DOCUMENTED_ONLY)
