"""The edits that keep references true when a file, a folder or a whole skill moves."""

from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.facts import Measure, Name
from skilllint.base.model import Edit
from skilllint.base.wording import quote
from skilllint.checks.names import NAME_SYNTAX, name_traits
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.index.references import Reference, link_text, mentions, rewritten
from skilllint.index.skill import Skill, SkillFile
from skilllint.syntax.document import MARKDOWN_SUFFIXES
from skilllint.syntax.scalars import written
from skilllint.syntax.yaml_tree import BLOCK_STYLES, QUOTES
from skilllint.tree.disk import DISK
from skilllint.tree.folder import SkillFolder, Tree
from skilllint.tree.source import list_or_nothing


class FileEdits(NamedTuple):
    path: str
    text: str
    edits: list[Edit]


def references_to(tree: Tree, target: str) -> Iterator[tuple[SkillFile, Reference]]:
    """Every reference to a file, or into a folder."""
    for document, references in _references(tree, target):
        yield from ((document, each) for each in references if paths.below(each.target or "", target) is not None)


def _references(tree: Tree, around: str) -> Iterator[tuple[SkillFile, list[Reference]]]:
    """The working references of each document that lies in `around` or may name it."""
    name = paths.name(around)
    spellings = {name, link_text(name), link_text(name, encode_all=True)}
    for folder in tree.skills:
        skill = Skill(folder)
        for path, entry in skill.files.items():
            if entry.kind != "file" or paths.suffix(path) not in MARKDOWN_SUFFIXES or not skill.owns(path):
                continue
            document = skill.file(path)
            if paths.below(document.absolute, around) is not None or any(each in document.text for each in spellings):
                by_span = {each.span: each for each in [*mentions(document, name), *document.references]}
                yield document, [each for _, each in sorted(by_span.items()) if each.status != "missing"]


def edits_for_move(project: Project, tree: Tree, old: str, new: str) -> dict[str, FileEdits]:
    """The references, and the paths in the baseline."""
    planned = {}
    baseline, path = project.baseline, project.settings.baseline_path
    if baseline and path and (moved := baseline.moved(old, new).serialised(path)) != baseline.serialised(path):
        text = DISK.read(path, DISK.stat(path).size).decode("utf-8", "replace")
        planned[path] = FileEdits(path, text, [Edit(0, len(text), moved.decode())])
    for document, references in _references(tree, old):
        if edits := [edit for each in references if (edit := _follow(document, each, old, new))]:
            planned[document.absolute] = FileEdits(document.absolute, _exact_text(document), edits)
    return planned


def _exact_text(document: SkillFile) -> str:
    if document.text.encode() != document.data:
        raise UsageError(
            f"{paths.relative(document.absolute, document.skill.folder.base)} is not UTF-8. Mend that first."
        )
    return document.text


def _follow(document: SkillFile, reference: Reference, old: str, new: str) -> Edit | None:
    if not reference.target or not reference.path:
        return None
    target = paths.moved(reference.target, old, new)
    text = document.text[reference.span.start : reference.span.end]
    if reference.status == "from-root" or reference.path.startswith("/"):
        # The start of such a path is the author's own; only the part that moves is replaced.
        above = paths.parent(document.skill.folder.path)
        before, found, after = text.rpartition(paths.relative(reference.target, above))
        replacement = before + paths.relative(target, above) + after if found else text
    else:
        is_own_folder = not reference.has_prefix and reference.origin == paths.parent(document.absolute)
        moved_document = paths.moved(document.absolute, old, new)
        origin = paths.parent(moved_document) if is_own_folder else paths.moved(reference.origin, old, new)
        if paths.resolve(origin, reference.path) == target or (origin, target) == (reference.origin, reference.target):
            return None
        replacement = rewritten(document, reference._replace(origin=origin), target)
    return Edit(*reference.span, replacement) if replacement != text else None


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


def edits_for_rename(project: Project, tree: Tree, folder: SkillFolder, name: str) -> dict[str, FileEdits]:
    """The skill's own name, and every reference to its folder."""
    check_name(name, project.settings)
    new = paths.join(paths.parent(folder.path), name)
    if new != folder.path and name in list_or_nothing(folder.source, paths.parent(new)):
        raise UsageError(f"{paths.relative(new, tree.base)} exists already. Choose another name.")
    skill = Skill(folder)
    node = skill.frontmatter.get("name")
    if skill.main.entry.kind != "file":
        raise UsageError(f"{folder.shown}/{folder.main} is a link. Rename the skill that it points to.")
    if node is None or node.kind != "scalar" or node.style in BLOCK_STYLES or not skill.frontmatter.written(node):
        raise UsageError(f"{folder.shown}/{folder.main} has no name on one line. Run skilllint check on it first.")
    planned = edits_for_move(project, tree, folder.path, new)
    own = planned.setdefault(skill.main.absolute, FileEdits(skill.main.absolute, _exact_text(skill.main), []))
    own.edits.insert(0, Edit(*node.span, f"{node.style}{name}{node.style}" if node.style in QUOTES else written(name)))
    return planned
