"""Definitions, links, references and symbols."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.fix.moves import references_to
from skilllint.fs.filesystem import stat_or_none
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.workspace import View
from skilllint.parse.yaml_tree import Node
from skilllint.project.references import Reference
from skilllint.project.skill import SkillFile

_START = Span(0, 0)


class Location(NamedTuple):
    path: str
    span: Span


class Symbol(NamedTuple):
    name: str
    kind: Literal["key", "heading"]
    span: Span  # including its children
    name_span: Span
    children: "list[Symbol]"


def _extent(reference: Reference) -> Span:
    return Span(reference.span.start, (reference.anchor_span or reference.span).end)


def _valid_references(document: SkillFile) -> Iterator[Reference]:
    return (each for each in document.references if each.target and each.status != "missing")


def reference_at(document: SkillFile, offset: int) -> Reference | None:
    return next((each for each in _valid_references(document) if _extent(each).holds(offset)), None)


def _destination(document: SkillFile, reference: Reference) -> Location | None:
    """Editors only open files, so a link to a skill's folder leads to its SKILL.md."""
    skill, target = document.skill, reference.target or ""
    for path in (target, paths.join(target, paths.SKILL_FILE)):
        if (entry := stat_or_none(skill.folder.source, path)) and entry.kind in ("file", "link"):
            inside = paths.below(path, skill.folder.path)
            has_anchor = reference.anchor and inside and inside in skill.files
            span = SkillFile(skill, inside).markdown.place_of(reference.anchor) if has_anchor and inside else None
            return Location(path, span or _START)
    return None


def definition(document: SkillFile, offset: int) -> Location | None:
    reference = reference_at(document, offset)
    return reference and _destination(document, reference)


def links(document: SkillFile) -> list[tuple[Span, Location]]:
    return [(_extent(each), place) for each in _valid_references(document) if (place := _destination(document, each))]


def references(view: View, offset: int) -> list[Location]:
    """References to the file named at `offset`, or else to this file. For SKILL.md, links into the skill count too."""
    document = view.document
    named = reference_at(document, offset)
    itself = document.skill.folder.path if document.is_main else document.absolute
    target = (named.target or "") if named else itself
    return [
        Location(referrer.absolute, _extent(each))
        for referrer, each in references_to(view.opened.tree(document.skill.folder.source), target)
        if each.path and (named or each.target == document.absolute or not paths.below(referrer.absolute, target))
    ]


def symbols(document: SkillFile) -> list[Symbol]:
    outline = _keys(document.frontmatter.pairs)
    open_sections: list[tuple[int, list[Symbol]]] = [(0, outline)]
    headings = document.markdown.headings
    for index, (level, title, span) in enumerate(headings):
        later = (headings[at] for at in range(index + 1, len(headings)))
        end = next((each.span.start - 1 for each in later if each.level <= level), len(document.text))
        name_span = Span(span.start, document.lines.line_at(span.start).end)
        while open_sections[-1][0] >= level:
            open_sections.pop()
        symbol = Symbol(
            title.strip() or "#" * level, "heading", Span(span.start, max(end, name_span.end)), name_span, []
        )
        open_sections[-1][1].append(symbol)
        open_sections.append((level, symbol.children))
    return outline


def _keys(pairs: Iterable[tuple[Node, Node]]) -> list[Symbol]:
    return [
        Symbol(key.text, "key", Span(key.span.start, max(key.span.end, value.span.end)), key.span, _keys(below))
        for key, value in pairs
        if key.text.strip()
        for below in [() if value.is_alias else value.pairs]
    ]


def skills_named(opened: OpenFolder, query: str) -> Iterator[tuple[str, str, int]]:
    """Each matching skill's name, its SKILL.md, and the line of its name there."""
    for folder in opened.last_scan.folders.values():
        name = opened.last_scan.skills[folder.display_path].listing_entry.name
        letters = iter(name.lower())
        if all(letter in letters for letter in query.lower()):
            yield name, folder.main_path, opened.last_scan.skills[folder.display_path].name_line
