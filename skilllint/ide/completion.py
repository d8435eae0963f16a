"""Completion. Frontmatter is read line by line, because its YAML is invalid while the user types."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.checks.frontmatter.field_types import field_at
from skilllint.findings import Span
from skilllint.ide.describe import field_markdown
from skilllint.ide.manifest import Manifest
from skilllint.ide.workspace import View
from skilllint.parse.fences import find_fences
from skilllint.parse.lines import first_offset
from skilllint.parse.mentions import FOLDER_PREFIX
from skilllint.parse.scalars import written
from skilllint.parse.schema import Field
from skilllint.project.references import link_text
from skilllint.project.skill import SkillFile

_KEY = re.compile(r"( *)([\w.-]*)")
_VALUE = re.compile(r"( *)(?:([\w.-]+):(?: +|$)|- +)(.*)")
_LINK = re.compile(r"(?:\]\(|^ *\[[^\]]+\]: *)(?:<([^<>]*)|([^\s()<>]*))$")
_MAX_PATH_LENGTH = 500


class Completion(NamedTuple):
    label: str
    kind: Literal["key", "value", "file", "anchor", "snippet"]
    span: Span  # what it replaces
    text: str
    documentation: str = ""
    filter_text: str | None = None  # what the editor compares with the typed text, if not the label


def completions(view: View, offset: int) -> list[Completion]:
    document = view.document
    if not document.is_markdown:
        return []
    text = document.text
    before = text[max(document.lines.line_at(offset).start, offset - _MAX_PATH_LENGTH) : offset]
    is_on_first_line = document.lines.position(offset).line == 1
    if document.is_main and is_on_first_line and re.fullmatch(r"-{0,3}\s*", text[first_offset(text) :]):
        return [_snippet(document)]
    fences = find_fences(text) if document.is_main else None
    if fences and offset < (fences.content.end if fences.closing else len(text) + 1) and not _LINK.search(before):
        return list(_in_frontmatter(view, fences.content, before, offset)) if offset >= fences.content.start else []
    return list(_in_body(document, before, offset))


def manifest_completions(manifest: Manifest, offset: int) -> list[Completion]:
    choices = list(manifest.choices(offset))
    if not choices:
        return []
    typed = manifest.document.text[choices[0].start : offset]
    # Editors hide what does not match the typed text. After a typo, that would be everything.
    is_typo = not any(choice.text.startswith((typed, f"./{typed}")) for choice in choices)
    return [
        Completion(text, "file", Span(start, end), text, filter_text=typed if is_typo else None)
        for start, end, text in choices
    ]


def _snippet(document: SkillFile) -> Completion:
    name = re.sub(r"[$}\\]", r"\\\g<0>", written(document.skill.folder.name))
    text = f'---\nname: {name}\ndescription: "${{1:What it does. Use when ...}}"\n---\n\n$0'
    typed = document.lines.line(1)
    return Completion("--- frontmatter", "snippet", typed, text, "A name and a description between two fences.")


def _in_frontmatter(view: View, content: Span, before: str, offset: int) -> Iterator[Completion]:
    text, known = view.document.text, view.document.skill.fields
    line_start = offset - len(before)
    parents = re.findall(r"(?m)^([\w.-]+):(.*)", text[content.start : line_start])
    parent = parents[-1][0] if parents and not parents[-1][1].strip() else ""
    if key := _KEY.fullmatch(before):
        if not key[1]:
            yield from _keys(view, "", known, content, Span(line_start, offset))
        elif owner := field_at((parent,), known):
            yield from _keys(view, f"{parent}.", owner.fields, content, Span(line_start + len(key[1]), offset))
    elif value := _VALUE.fullmatch(before):
        indent, name, typed = value.groups()
        path = (parent,) if name is None else (parent, name) if indent else (name,)
        if field := field_at(path, known):
            # A list of tools is completed word by word.
            typed = re.split(r"[\s,\[\"']", typed)[-1] if field.item_type else typed.lstrip("\"'")
            rest = re.compile(r"[\w.-]*").match(text, offset)
            span = Span(offset - len(typed), rest.end() if rest else offset)
            words = [*field.choices, *field.examples]
            if path == ("name",):
                words.insert(0, written(view.document.skill.folder.name))
            if "boolean" in field.types:
                words += ["true", "false"]
            space = " " if before.endswith(":") else ""
            yield from (Completion(word, "value", span, space + word) for word in words)


def _keys(view: View, prefix: str, known: Mapping[str, Field], content: Span, typed: Span) -> Iterator[Completion]:
    text = view.document.text
    rest = re.compile(r"[\w.-]*( *:)?").match(text, typed.end)
    assert rest  # every part of the pattern is optional
    span = Span(typed.start, rest.start(1) if rest[1] else rest.end())
    others = text[content.start : typed.start] + text[rest.end() : content.end]
    indent = " +" if prefix else ""
    present = re.findall(rf"(?m)^{indent}([\w.-]+) *:", others)
    for key, field in sorted(known.items(), key=lambda pair: (not pair[1].is_required, not pair[1].is_standard)):
        if key not in present:
            documentation = field_markdown(prefix + key, field, view.opened.project.settings.profiles)
            yield Completion(key, "key", span, key if rest[1] else f"{key}: ", documentation)


def _in_body(document: SkillFile, before: str, offset: int) -> Iterator[Completion]:
    skill = document.skill
    link = _LINK.search(before)
    if not link and before.count("`") % 2 == 0 and document.markdown.context_at(offset - 1) != "block":
        return
    typed = link[link.lastindex or 0] if link else re.split(r"[\s`\"']", before)[-1]
    origin = paths.parent(document.absolute) if link else skill.folder.path
    if prefix := FOLDER_PREFIX.match(typed):
        typed, origin = typed[prefix.end() :], skill.folder.path
    start = "./" if typed.startswith("./") else ""
    by_text = {
        start + (link_text(relative) if link and link[1] is None else relative): path
        for path in skill.files
        if (relative := paths.relative(paths.join(skill.folder.path, path), origin))
    }
    file, has_anchor, anchor = typed.partition("#")
    if link and has_anchor:
        path = by_text.get(file) if file else document.path
        span = Span(offset - len(anchor), offset)
        yield from (Completion(each, "anchor", span, each) for each in sorted((path and skill.anchors(path)) or ()))
        return
    for text, path in by_text.items():
        # Most code is not a path, so in code only paths that start with the typed text are offered.
        if path != document.path and ":" not in typed and (link or text.lower().startswith(typed.lower())):
            yield Completion(text, "file", Span(offset - len(typed), offset), text)
