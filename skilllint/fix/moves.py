"""The edits that keep references working when files, directories or whole skills move."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, quote
from skilllint.checks.frontmatter.names import NAME_SYNTAX, name_traits
from skilllint.config import CONFIG_FILES
from skilllint.findings import Edit, Span
from skilllint.fix.gitignore import ignore_changes
from skilllint.fix.path_text import label_edit, variable_path_edits
from skilllint.fix.splice import splice
from skilllint.fs.filesystem import list_or_nothing, stat_or_none
from skilllint.fs.ignore import GITIGNORE
from skilllint.fs.repository import ATTRIBUTES, nearest_repository, repository_of, submodules
from skilllint.parse.scalars import written
from skilllint.parse.source_file import MARKDOWN_SUFFIXES, SourceFile
from skilllint.parse.yaml_tree import BLOCK_STYLES, QUOTES
from skilllint.project.layout import folders_above
from skilllint.project.namespace import PluginNames, name_mentions
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.references import Reference, link_text, mentions, rewritten
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.runner import Project
from skilllint.settings import Settings
from skilllint.violations import Measure, Name

Moves = Mapping[str, str]  # each old path with its new one. They all happen at once
_Planned = Iterator[tuple[SourceFile, Edit]]
_COMMAND_FILE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".json", ".sh", ".toml", ".yaml", ".yml")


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
    """The working references of each document that is inside one of `around`, or may mention it."""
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
    """Covers skills, other Markdown, manifests, hooks and servers, and the config files of skilllint and git."""
    routes = PluginIndex(tree, project.settings.profiles)
    tree = tree._replace(skills=tuple(map(routes.with_packaging, tree.skills)))
    links = [*_in_skills(tree, moves), *_in_other_markdown(tree, moves)]
    labels = [(document, edit) for document, link in links if (edit := label_edit(document.text, link))]
    planned: dict[str, FileEdits] = {}
    for document, edit in (
        *links,
        *labels,
        *_in_manifests(routes, moves),
        *_in_patterns(tree, moves),
        *_in_baseline(project, tree, moves),
        *_after_variables(tree, moves),
    ):
        if document.text[edit.start : edit.end] != edit.text:
            if document.absolute not in planned:
                planned[document.absolute] = FileEdits(document.absolute, _exact_text(document, tree.base), [])
            planned[document.absolute].edits.append(edit)
    return {path: file._replace(edits=_without_overlaps(file.edits)) for path, file in planned.items()}


def _without_overlaps(edits: list[Edit]) -> list[Edit]:
    """One path can be found twice, such as in backticks and as a link's label."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def left_unchanged(tree: Tree, moves: Moves) -> list[str]:
    """Files other than Markdown that mention a moved file of their skill. They are too ambiguous to edit."""
    found = set()
    for folder in tree.skills:
        if names := {paths.name(old) for old in moves if paths.below(old, folder.path)}:
            documents = (each for each in Skill(folder).documents() if not each.is_markdown)
            found |= {each.absolute for each in documents if any(name in each.text for name in names)}
    return sorted(found - moves.keys())


def _exact_text(document: SourceFile, base: str) -> str:
    if document.text.encode() != document.data:
        raise UsageError(f"{paths.relative(document.absolute, base)} is not UTF-8. Convert it first.")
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


def _in_manifests(routes: PluginIndex, moves: Moves) -> _Planned:
    for path in routes.written_paths:
        origin, target = paths.after_moves(path.origin, moves), paths.after_moves(path.target, moves)
        if paths.resolve(origin, path.text) != target and "missing" not in path.faults:
            prefix = "./" if path.text.startswith("./") else ""
            suffix = "/" if path.text.endswith("/") else ""
            text = prefix + paths.relative(target, origin) + suffix
            yield path.manifest, Edit(*path.manifest.json.span(path.at), json.dumps(text, ensure_ascii=False))


def _after_variables(tree: Tree, moves: Moves) -> _Planned:
    for path in (*tree.files, *(skill.main_path for skill in tree.skills)):
        if paths.suffix(path) in _COMMAND_FILE_SUFFIXES:
            document = SourceFile.at(tree.source, path)
            yield from ((document, edit) for edit in variable_path_edits(tree.source, document, moves))


def _in_patterns(tree: Tree, moves: Moves) -> _Planned:
    """Paths at the start of a line in git's files, and at the start of a string in the config."""
    for old, new in moves.items():
        for folder in folders_above(old, repository_of(tree.source, old)):
            if not paths.below(new, folder):
                continue
            for name in (*CONFIG_FILES, GITIGNORE, ATTRIBUTES):
                document = SourceFile.at(tree.source, paths.join(folder, name))
                for span in _pattern_spans(document, paths.relative(old, folder)):
                    yield document, Edit(span.start, span.end, paths.relative(new, folder))


def _pattern_spans(document: SourceFile, path: str) -> Iterator[Span]:
    name, text = paths.name(document.absolute), document.text
    is_config = name in CONFIG_FILES
    start, end = 0, len(text)
    if name == "pyproject.toml":
        own_tables = re.search(r"(?ms)^\[tool\.skilllint.*?(?=^\[(?!tool\.skilllint)|\Z)", text)
        start, end = own_tables.span() if own_tables else (0, 0)
    opening = "[\"']" if is_config else "^\ufeff?"
    pattern = re.compile(rf"""(?m){opening}!?(?:\.?/|\*\*/)?({re.escape(path)})(?![^/\s"'])""")
    for match in pattern.finditer(text, start, end):
        # In the config, a string without a slash may be the name of a host or a key.
        if not is_config or "/" in match[0] or text.startswith("/", match.end()):
            yield Span(*match.span(1))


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
        if failed := host.run_test(Measure("name-length", name)):
            raise UsageError(f"the name is {failed.measured} long; the limit is {failed.limit}.")
        if objection := host.run_test(Name(name)):
            raise UsageError(f'{target} rejects names that contain "{objection.limit}". Choose another.')


def check_rename(settings: Settings, folder: SkillDirectory, name: str) -> str:
    """Returns the new directory."""
    check_name(name, settings)
    new = paths.join(paths.parent(folder.path), name)
    if new != folder.path and name in list_or_nothing(folder.source, paths.parent(new)):
        raise UsageError(f"{paths.relative(new, folder.base)} exists already. Choose another name.")
    top = nearest_repository(folder.source, paths.parent(folder.path))
    if top and new != folder.path:
        for submodule in submodules(folder.source, top):
            # Git stores a submodule's location in several places, which only `git mv` updates.
            if paths.below(submodule, folder.path) is not None:
                shown = paths.relative(new, folder.base)
                raise UsageError(
                    f"{paths.relative(submodule, folder.base)} is a git submodule, listed in .gitmodules. "
                    f"Run git mv {folder.display_path} {shown}, then change the skill's name and the links to it."
                )
    return new


def edits_for_rename(project: Project, tree: Tree, folder: SkillDirectory, name: str) -> dict[str, FileEdits]:
    """The skill's own name, and every reference to its folder."""
    new = check_rename(project.settings, folder, name)
    planned = edits_for_moves(project, tree, {folder.path: new})
    add_new_name(planned, folder, name, project.settings)
    for document, edit in _prefixed_names(project, tree, folder, name):
        file = planned.setdefault(document.absolute, FileEdits(document.absolute, _exact_text(document, tree.base), []))
        file.edits.append(edit)
    planned = {path: file._replace(edits=_without_overlaps(file.edits)) for path, file in planned.items()}
    edited = {path: splice(file.text, file.edits).encode() for path, file in planned.items()}
    if exposed := ignore_changes(tree.source, folder.path, new, edited).exposed:
        others = f" and {plural(len(exposed) - 1, 'other file')}" if len(exposed) > 1 else ""
        raise UsageError(
            f"after the rename, git would no longer ignore {paths.relative(exposed[0], folder.base)}{others}. "
            "Add an ignore pattern that does not depend on the old name first."
        )
    return planned


def _prefixed_names(project: Project, tree: Tree, folder: SkillDirectory, name: str) -> _Planned:
    """Each PLUGIN:NAME that means this skill, in any Markdown file."""
    namespace = PluginIndex(tree, project.settings.profiles).with_packaging(folder).packaging.namespace
    if namespace is None or name == folder.name:
        return
    names = PluginNames(tree.source, namespace)
    # A command or an agent with the same name may be the one that is meant.
    part = names.find(folder.name)
    if part is None or part.path != folder.main_path or folder.name in names.agents:
        return
    in_skills = (paths.join(skill.path, path) for skill in tree.skills for path in skill.entries)
    for path in sorted({*tree.files, *in_skills}):
        if paths.suffix(path) in MARKDOWN_SUFFIXES and paths.name(path).upper() != "CHANGELOG.MD":
            document = SourceFile.at(tree.source, path)
            for mention in name_mentions(document.text, namespace.name):
                if mention.name == folder.name:
                    yield document, Edit(*mention.span, name)


def add_new_name(planned: dict[str, FileEdits], folder: SkillDirectory, name: str, settings: Settings) -> None:
    check_name(name, settings)
    skill = Skill(folder)
    node = skill.frontmatter.get("name")
    if skill.main.entry.kind != "file":
        raise UsageError(f"{folder.display_path}/{folder.main} is a symlink. Rename the skill that it points to.")
    if node is None or node.kind != "scalar" or node.style in BLOCK_STYLES or not skill.frontmatter.written(node):
        raise UsageError(f"{folder.display_path}/{folder.main} has no name on one line. Fix its frontmatter first.")
    own = planned.setdefault(folder.main_path, FileEdits(folder.main_path, _exact_text(skill.main, folder.base), []))
    own.edits.insert(0, Edit(*node.span, f"{node.style}{name}{node.style}" if node.style in QUOTES else written(name)))
