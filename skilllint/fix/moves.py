"""The edits that keep references true when files, folders or whole skills move."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import quote
from skilllint.checks.frontmatter.names import NAME_SYNTAX, name_traits
from skilllint.engine.config import CONFIG_FILES
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.findings import Edit, Span
from skilllint.fs.filesystem import list_or_nothing, stat_or_none
from skilllint.fs.ignore import GITIGNORE
from skilllint.fs.repository import ATTRIBUTES, repository_of
from skilllint.parse.scalars import written
from skilllint.parse.source_file import MARKDOWN_SUFFIXES, SourceFile
from skilllint.parse.yaml_tree import BLOCK_STYLES, QUOTES
from skilllint.project.layout import folders_above
from skilllint.project.references import Reference, link_text, mentions, rewritten
from skilllint.project.routes import Routes
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.violations import Measure, Name

Moves = Mapping[str, str]  # each old path with its new one. They all happen at once
_Planned = Iterator[tuple[SourceFile, Edit]]


class FileEdits(NamedTuple):
    path: str
    text: str
    edits: list[Edit]


def references_to(tree: Tree, target: str) -> Iterator[tuple[SkillFile, Reference]]:
    """Every reference to a file, or into a folder."""
    for document, references in _references(tree, [target]):
        yield from ((document, each) for each in references if paths.below(each.target or "", target) is not None)


def _may_name(document: SourceFile, around: Collection[str]) -> bool:
    names = {paths.name(path) for path in around}
    spellings = (each for name in names for each in (name, link_text(name), link_text(name, encode_all=True)))
    is_inside = any(paths.below(document.absolute, path) is not None for path in around)
    return is_inside or any(each in document.text for each in spellings)


def _references(tree: Tree, around: Collection[str]) -> Iterator[tuple[SkillFile, list[Reference]]]:
    """The working references of each document that lies in one of `around`, or may name it."""
    names = {paths.name(path) for path in around}
    for folder in tree.skills:
        skill = Skill(folder)
        for path, entry in skill.files.items():
            if entry.kind != "file" or paths.suffix(path) not in MARKDOWN_SUFFIXES or not skill.owns(path):
                continue
            if _may_name(document := skill.file(path), around):
                by_span = {each.span: each for each in [*mentions(document, names), *document.references]}
                yield document, [each for _, each in sorted(by_span.items()) if each.status != "missing"]


def edits_for_moves(project: Project, tree: Tree, moves: Moves) -> dict[str, FileEdits]:
    """In skills, in all other Markdown, in manifests, and in the files that configure skilllint and git."""
    routes = Routes(tree, project.settings.profiles)
    tree = tree._replace(skills=tuple(map(routes.shipped, tree.skills)))
    planned: dict[str, FileEdits] = {}
    for document, edit in (
        *_in_skills(tree, moves),
        *_in_other_markdown(tree, moves),
        *_in_manifests(routes, moves),
        *_in_patterns(tree, moves),
        *_in_baseline(project, tree, moves),
    ):
        if document.text[edit.start : edit.end] != edit.text:
            if document.absolute not in planned:
                planned[document.absolute] = FileEdits(document.absolute, _exact_text(document, tree.base), [])
            planned[document.absolute].edits.append(edit)
    return planned


def left_unchanged(tree: Tree, moves: Moves) -> list[str]:
    """Scripts and the like that name a moved file of their skill. Only their author can say what they mean."""
    found = set()
    for folder in tree.skills:
        if names := {paths.name(old) for old in moves if paths.below(old, folder.path)}:
            documents = (each for each in Skill(folder).documents() if not each.is_markdown)
            found |= {each.absolute for each in documents if any(name in each.text for name in names)}
    return sorted(found - moves.keys())


def _exact_text(document: SourceFile, base: str) -> str:
    if document.text.encode() != document.data:
        raise UsageError(f"{paths.relative(document.absolute, base)} is not UTF-8. Mend that first.")
    return document.text


def _in_skills(tree: Tree, moves: Moves) -> _Planned:
    for document, references in _references(tree, moves):
        skill = document.skill.folder.path
        for reference in (each for each in references if each.target and each.path):
            if reference.status != "from-root" and not reference.path.startswith("/"):
                yield from _relative(document, reference, moves)
                continue
            # The start of such a path is the author's own; only the part that moves is replaced.
            text, above, target = document.text[slice(*reference.span)], paths.parent(skill), reference.target or ""
            before, found, after = text.rpartition(paths.relative(target, above))
            if found:
                yield (
                    document,
                    Edit(*reference.span, before + paths.relative(paths.after_moves(target, moves), above) + after),
                )


def _relative(document: SourceFile, reference: Reference, moves: Moves) -> _Planned:
    target = paths.after_moves(reference.target or "", moves)
    is_own_folder = not reference.has_prefix and reference.origin == paths.parent(document.absolute)
    moved_document = paths.after_moves(document.absolute, moves)
    origin = paths.parent(moved_document) if is_own_folder else paths.after_moves(reference.origin, moves)
    if paths.resolve(origin, reference.path) != target and (origin, target) != (reference.origin, reference.target):
        yield document, Edit(*reference.span, rewritten(document, reference._replace(origin=origin), target))


def _in_other_markdown(tree: Tree, moves: Moves) -> _Planned:
    for path in (each for each in tree.files if paths.suffix(each) in MARKDOWN_SUFFIXES):
        document = SourceFile.at(tree.source, path)
        for destination, (start, end) in document.markdown.links if _may_name(document, moves) else ():
            link = unquote(re.split(r"[#?]", destination)[0])
            is_rooted = link.startswith("/")
            origin = (repository_of(tree.source, path) or tree.base) if is_rooted else paths.parent(path)
            target = paths.resolve(origin, link.lstrip("/"))
            if link and "\0" not in link and stat_or_none(tree.source, target):
                span = Span(start + is_rooted, start + len(re.split(r"[#?]", document.text[start:end])[0]))
                reference = Reference(True, span, link.lstrip("/"), "found", target, origin, has_prefix=is_rooted)
                yield from _relative(document, reference, moves)


def _in_manifests(routes: Routes, moves: Moves) -> _Planned:
    for path in routes.written_paths:
        origin, target = paths.after_moves(path.origin, moves), paths.after_moves(path.target, moves)
        if paths.resolve(origin, path.text) != target and "missing" not in path.faults:
            text = "./" * path.text.startswith("./") + paths.relative(target, origin) + "/" * path.text.endswith("/")
            yield path.manifest, Edit(*path.manifest.json.span(path.at), json.dumps(text, ensure_ascii=False))


def _in_patterns(tree: Tree, moves: Moves) -> _Planned:
    """A path that starts a line of git's files, or a string of the config."""
    for old, new in moves.items():
        for folder in folders_above(old, repository_of(tree.source, old)):
            for name in (*CONFIG_FILES, GITIGNORE, ATTRIBUTES) if paths.below(new, folder) else ():
                document = SourceFile.at(tree.source, paths.join(folder, name))
                start = "[\"']" if name in CONFIG_FILES else "^\ufeff?"
                pattern = rf"""(?m){start}!?(?:\.?/|\*\*/)?({re.escape(paths.relative(old, folder))})(?![^/\s"'])"""
                section = re.search(r"(?ms)^\[tool\.skilllint.*?(?=^\[(?!tool\.skilllint)|\Z)", document.text)
                within = (section.span() if section else (0, 0)) if name == CONFIG_FILES[1] else (0, len(document.text))
                for match in re.compile(pattern).finditer(document.text, *within):
                    if "/" in match[0] or document.text.startswith("/", match.end()) or name not in CONFIG_FILES:
                        yield document, Edit(*match.span(1), paths.relative(new, folder))


def _in_baseline(project: Project, tree: Tree, moves: Moves) -> _Planned:
    baseline, path = project.baseline, project.settings.baseline_path
    if baseline and path:
        moved = baseline.moved(lambda each: paths.after_moves(each, moves)).serialised(path)
        if moved != baseline.serialised(path):
            document = SourceFile.at(tree.source, path)
            yield document, Edit(0, len(document.text), moved.decode())


def check_name(name: str, settings: Settings) -> None:
    if not name or name_traits(name):
        raise UsageError(f"{quote(name)} is not a valid name. Use {NAME_SYNTAX}.")
    if len(name) > (most := settings.limits.get("name-length", len(name))):
        raise UsageError(f"the name is {len(name)} characters long; your config allows {most}.")
    for target in settings.selected_targets:
        host = settings.profiles[target]
        if limit := host.exceeded(Measure("name-length", name)):
            raise UsageError(f"the name is {limit.describe(len(name))} long; the limit is {limit.max}.")
        if objection := host.objection(Name(name)):
            raise UsageError(f'{target} refuses names that hold "{objection.limit}". Choose another.')


def check_rename(settings: Settings, folder: SkillDirectory, name: str) -> str:
    """Returns the new folder."""
    check_name(name, settings)
    new = paths.join(paths.parent(folder.path), name)
    if new != folder.path and name in list_or_nothing(folder.source, paths.parent(new)):
        raise UsageError(f"{paths.relative(new, folder.base)} exists already. Choose another name.")
    return new


def edits_for_rename(project: Project, tree: Tree, folder: SkillDirectory, name: str) -> dict[str, FileEdits]:
    """The skill's own name, and every reference to its folder."""
    planned = edits_for_moves(project, tree, {folder.path: check_rename(project.settings, folder, name)})
    add_new_name(planned, folder, name, project.settings)
    return planned


def add_new_name(planned: dict[str, FileEdits], folder: SkillDirectory, name: str, settings: Settings) -> None:
    check_name(name, settings)
    skill = Skill(folder)
    node = skill.frontmatter.get("name")
    if skill.main.entry.kind != "file":
        raise UsageError(f"{folder.shown}/{folder.main} is a link. Rename the skill that it points to.")
    if node is None or node.kind != "scalar" or node.style in BLOCK_STYLES or not skill.frontmatter.written(node):
        raise UsageError(f"{folder.shown}/{folder.main} has no name on one line. Run skilllint check on it first.")
    own = planned.setdefault(folder.main_path, FileEdits(folder.main_path, _exact_text(skill.main, folder.base), []))
    own.edits.insert(0, Edit(*node.span, f"{node.style}{name}{node.style}" if node.style in QUOTES else written(name)))
