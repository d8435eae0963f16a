"""A rule's page, from its docstring: for the terminal, the editor and the rule reference."""

from collections.abc import Iterator
from textwrap import indent

from skilllint.checks import RULES_BY_SUBJECT
from skilllint.checks.rule import Example, Rule
from skilllint.checks.traits import traits_of
from skilllint.output.markdown import code, code_block, table
from skilllint.output.style import Style, wrapped

_LEVELS = {"error": "error", "warning": "warning", "info": "hint", "quiet": "by target"}
_FIXES = {"safe": "safe", "unsafe": "unsafe", "mixed": "safe or unsafe", None: ""}
_LANGUAGES = {"frontmatter": "yaml", "folder": "text", "repository": "text"}
_INTRODUCTION = """# Rules

<!-- Generated from the checks' docstrings by tools/generate.py. -->

The level is a rule's own. Any finding becomes an error when a target refuses or drops the skill over it, and at least
a warning when a target alters it. Rules marked "by target" are reported only then; otherwise they show in
`skilllint compat`. In examples, `<U+FEFF>` and the like stand for what cannot be printed, and a
repository also holds `skills/refunds/SKILL.md`. Traits are the words by
which a profile tells a rule's cases apart; `FIELD` stands for the dotted name of any field."""


def _examples(rule: Rule) -> list[tuple[str, Example]]:
    return [(word, example) for word, example in (("Bad", rule.page.bad), ("Good", rule.page.good)) if example]


def _facts(rule: Rule) -> str:
    return f"Level: {_LEVELS[rule.level]}." + (f" Fix: {_FIXES[rule.fixes]}." if rule.fixes else "")


def rule_text(rule: Rule, style: Style) -> Iterator[str]:
    page = rule.page
    yield style("bold", rule.name)
    yield from (f"\n{wrapped(text)}" for text in (page.summary, page.reason, _facts(rule)))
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
    return "\n\n".join([f"{page.summary} {page.reason}", _facts(rule), *examples])


def rule_list(style: Style) -> Iterator[str]:
    for subject, rules in RULES_BY_SUBJECT.items():
        yield style("bold", subject)
        yield from (wrapped(rule.page.summary, f"  {rule.name:<28}", " " * 30) for rule in rules)
        yield ""


def rule_reference() -> str:
    parts = [_INTRODUCTION]
    for subject, rules in RULES_BY_SUBJECT.items():
        rows = ([f"[{r.name}](#{r.name})", _LEVELS[r.level], _FIXES[r.fixes], r.page.summary] for r in rules)
        parts += [f"## {subject}", "\n".join(table(["Rule", "Level", "Fix", "Reports"], rows))]
    parts.append("## Each rule")
    for rules in RULES_BY_SUBJECT.values():
        for rule in rules:
            parts.append(f"### {rule.name}\n\n{rule_markdown(rule)}")
            if traits := [[code(trait), meaning] for trait, meaning in traits_of(rule).items()]:
                parts.append("\n".join(table(["Trait", "Meaning"], traits)))
    return "\n\n".join(parts) + "\n"
