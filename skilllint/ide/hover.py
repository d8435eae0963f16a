"""Hover text, as Markdown."""

from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.secrets import mask
from skilllint.base.wording import plural, printable, size
from skilllint.checks import RULES
from skilllint.checks.frontmatter.field_types import field_at
from skilllint.findings import Span
from skilllint.ide.describe import field_markdown, limits_of, names
from skilllint.ide.navigation import reference_at
from skilllint.ide.workspace import View
from skilllint.output.markdown import code, code_block
from skilllint.output.rule_pages import rule_markdown
from skilllint.parse.directives import find_directives
from skilllint.parse.lines import LINE_END
from skilllint.project.metadata import estimate_tokens
from skilllint.project.references import Reference
from skilllint.project.skill import SkillFile
from skilllint.violations import Measure

_SHOWN_LINES = 8
_SHOWN_COLUMNS = 160


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(view: View, offset: int) -> Hover | None:
    document, hosts = view.document, view.opened.project.settings.profiles
    for directive in find_directives(document):
        if directive.span.holds(offset) and directive.rule in RULES:
            return Hover(directive.span, rule_markdown(RULES[directive.rule]))
    for path, key, node in document.frontmatter.visits:
        if not key or not (field := field_at(path, document.skill.fields)):
            continue
        name = ".".join(map(str, path))
        lengths = _lengths(view, name, node.text)
        if key.span.holds(offset):
            return Hover(key.span, "\n\n".join([field_markdown(name, field, hosts), *lengths[:1]]))
        if lengths and node.span.holds(offset):
            return Hover(node.span, "\n\n".join(lengths))
    reference = reference_at(document, offset)
    return Hover(reference.span, _target(document, reference)) if reference else None


def _lengths(view: View, key: str, text: str) -> list[str]:
    lines = []
    for wording, hosts in limits_of(key, view.opened.project.settings.profiles).items():
        limit = hosts[0].limits[f"{key}-length"]
        length = limit.measure(Measure(limit.name, text))
        warning = ", **too long**" if length > limit.max else ""
        lines.append(f"- {length:,} of {wording}{warning}: {names(hosts)}")
    heading = f"This {key} has {plural(len(text), 'character')}, about {plural(estimate_tokens(text), 'token')}."
    return [heading, "\n".join(lines)] if lines else []


def _target(document: SkillFile, reference: Reference) -> str:
    skill = document.skill
    path = paths.relative(reference.target or "", skill.folder.path)
    if path not in skill.files:
        is_folder = path == "." or path in skill.folder.entries
        return f"{code(path)} {'is a folder' if is_folder else 'does not ship with the skill'}"
    target = SkillFile(skill, path)
    if not target.is_read:
        return f"{code(path)} · {size(target.size)}" + (" · binary" if target.is_binary else "")
    anchor = target.markdown.place_of(reference.anchor) if reference.anchor else None
    start = anchor.start if anchor else target.lines.line(1).start
    lines = LINE_END.split(mask(target.text)[start:].rstrip(), _SHOWN_LINES)[:_SHOWN_LINES]
    excerpt = "\n".join(printable(line[:_SHOWN_COLUMNS].expandtabs(4)) for line in lines)
    tokens = plural(estimate_tokens(target.text), "token")
    block = code_block(excerpt, "markdown" if target.is_markdown else "text")
    return f"{code(path)} · {size(target.size)} · about {tokens}\n\n{block}"
