"""A rule's page, from its docstring: for the terminal, the editor and the rule reference."""

from collections.abc import Iterator, Mapping
from functools import cache
from textwrap import indent

from skilllint.checks import RULES_BY_SUBJECT
from skilllint.checks.rule import Example, Rule
from skilllint.checks.traits import traits_of
from skilllint.findings import Verdict
from skilllint.hosts.load import load_hosts
from skilllint.hosts.profile import FailedTest, HostProfile
from skilllint.output.markdown import code, code_block, table
from skilllint.output.style import Style, wrapped

_LEVELS = {
    "error": "error",
    "warning": "warning",
    "info": "info (a hint)",
    "quiet": "quiet (only if a target is affected)",
}
_FIXES = {"safe": "safe", "unsafe": "unsafe", "mixed": "safe or unsafe", None: ""}
_LANGUAGES = {"frontmatter": "yaml", "folder": "text", "repository": "text"}
_VERDICT_LABELS = {
    "refused": "Refused by",
    "dropped": "Silently dropped by",
    "altered": "Altered by",
    "unknown": "Unknown in",
}
_INTRODUCTION = """# Rules

<!-- Generated from the rules' docstrings and the host profiles by tools/generate.py. -->

Each rule has a default level. A finding becomes an error if a target rejects or drops the skill because of it, and at
least a warning if a target alters the skill. Rules at the level "quiet" are reported only in those cases, and otherwise
appear in `skilllint compat`.

In the examples, `<U+FEFF>` and similar notation stands for text that cannot be printed, and a repository also contains
`skills/refunds/SKILL.md`. Traits are labels for a rule's cases, which a host profile can use. The trait `FIELD` stands
for the dotted name of any field."""


def host_verdicts(rule: Rule, hosts: Mapping[str, HostProfile]) -> list[str]:
    """Lines such as "Refused by: codex, gemini (some cases)", from the profiles."""
    names: dict[str, list[str]] = {verdict: [] for verdict in _VERDICT_LABELS}
    for host in hosts.values():
        for verdict, note in _verdicts_of(rule, host).items():
            if verdict in names:
                names[verdict].append(f"{host.name} ({note})" if note else host.name)
    return [f"{_VERDICT_LABELS[verdict]}: {', '.join(found)}." for verdict, found in names.items() if found]


def _verdicts_of(rule: Rule, host: HostProfile) -> dict[str, str]:
    """Each verdict that the host can give, with a note on when."""
    cases = host.outcomes.get(rule.name)
    if rule.limits:
        found: dict[str, str] = {}
        for limit in (host.limits[name] for name in rule.limits if name in host.limits):
            failed = FailedTest("", limit.beyond, traits=(limit.name,))
            found[host.outcome(rule.name, (), failed)] = f"over {limit.describe(limit.max)}"
        return found
    if rule.profile_list:
        listed = getattr(host, rule.profile_list)
        if not any(listed.values() if isinstance(listed, Mapping) else listed):
            return {}
        if not isinstance(cases, Mapping):
            default: Verdict = "altered" if rule.profile_list in ("commands", "dropped_files") else "refused"
            return {cases or default: "some cases"}
    if isinstance(cases, str):
        return {cases: ""}
    return dict.fromkeys(cases.values(), "some cases") if cases else {}


@cache
def _bundled_hosts() -> dict[str, HostProfile]:
    return load_hosts({})


def _examples(rule: Rule) -> list[tuple[str, Example]]:
    return [(word, example) for word, example in (("Bad", rule.page.bad), ("Good", rule.page.good)) if example]


def _level_and_fix(rule: Rule) -> str:
    return f"Level: {_LEVELS[rule.level]}." + (f" Fix: {_FIXES[rule.fixes]}." if rule.fixes else "")


def rule_text(rule: Rule, style: Style) -> Iterator[str]:
    page = rule.page
    yield style("bold", rule.name)
    yield from (f"\n{wrapped(text)}" for text in (page.summary, page.reason, _level_and_fix(rule)))
    for line in host_verdicts(rule, _bundled_hosts()):
        yield wrapped(line, "", "  ")
    for word, example in _examples(rule):
        yield f"\n{style('bold', f'{word} {example.part}:')}\n{indent(example.text, '    ')}"
    if traits := traits_of(rule):
        yield f"\n{style('bold', 'Traits, for profiles:')}"
        yield from (wrapped(meaning, f"    {trait:<25} ", " " * 30) for trait, meaning in traits.items())


def rule_markdown(rule: Rule) -> str:
    page = rule.page
    examples = (
        f"{word} {example.part}:\n\n{code_block(example.text, _LANGUAGES.get(example.part, 'markdown'))}"
        for word, example in _examples(rule)
    )
    return "\n\n".join(
        [f"{page.summary} {page.reason}", _level_and_fix(rule), *host_verdicts(rule, _bundled_hosts()), *examples]
    )


def rule_list(style: Style) -> Iterator[str]:
    for subject, rules in RULES_BY_SUBJECT.items():
        yield style("bold", subject)
        yield from (wrapped(rule.page.summary, f"  {rule.name:<28}", " " * 30) for rule in rules)
        yield ""


def rule_with_traits(rule: Rule) -> str:
    parts = [rule_markdown(rule)]
    if traits := [[code(trait), meaning] for trait, meaning in traits_of(rule).items()]:
        parts.append("\n".join(table(["Trait", "Meaning"], traits)))
    return "\n\n".join(parts)


def rule_index(link: str) -> str:
    """A table of rules for each subject. `link` is a rule's URL, with `{}` for its name."""
    parts = [_INTRODUCTION]
    for subject, rules in RULES_BY_SUBJECT.items():
        rows = (
            [f"[{rule.name}]({link.format(rule.name)})", _LEVELS[rule.level], _FIXES[rule.fixes], rule.page.summary]
            for rule in rules
        )
        parts += [f"## {subject}", "\n".join(table(["Rule", "Level", "Fix", "Reports"], rows))]
    return "\n\n".join(parts)


def rule_reference() -> str:
    parts = [rule_index("#{}"), "## Each rule"]
    for rules in RULES_BY_SUBJECT.values():
        parts += [f"### {rule.name}\n\n{rule_with_traits(rule)}" for rule in rules]
    return "\n\n".join(parts) + "\n"
