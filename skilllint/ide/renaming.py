"""Renames and moves, which edit several files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import quote, series
from skilllint.findings import Span
from skilllint.fix.gitignore import ignore_changes
from skilllint.fix.moves import FileEdits, Moves, add_new_name, edits_for_moves, edits_for_rename, left_unchanged
from skilllint.fix.rename import remaining_mentions, symlinks_into, writable
from skilllint.fix.splice import splice
from skilllint.fs.filesystem import FileSystem
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.workspace import View
from skilllint.parse.yaml_tree import QUOTES
from skilllint.project.skill import SkillFile
from skilllint.project.tree import Tree

_MAX_PATHS_LISTED = 8


class Changes(NamedTuple):
    """The edits name files by their paths before the move."""

    edits: Sequence[FileEdits] = ()
    move: tuple[str, str] | None = None
    create: str | None = None
    warnings: Sequence[str] = ()  # what the user still has to do


def name_at(document: SkillFile, offset: int) -> Span | None:
    """The skill's name, if `offset` is on its line."""
    node = document.frontmatter.get("name")
    if node is None or node.kind != "scalar" or not document.lines.line_at(node.span.start).holds(offset):
        return None
    return Span(node.span.start + 1, node.span.end - 1) if node.style in QUOTES else node.span


def rename_skill(view: View, name: str) -> Changes:
    project, folder = view.opened.project, view.document.skill.folder
    if view.is_workspace_root:
        return _rename_in_place(view, name)
    tree = project.read_everything(folder.source)
    edits = list(edits_for_rename(project, writable(tree), folder, name).values())
    new = paths.join(paths.parent(folder.path), name)
    if new == folder.path:
        return Changes(edits)
    return Changes(edits, move=(folder.path, new), warnings=list(_leftovers(tree, edits, folder.path, new)))


def _rename_in_place(view: View, name: str) -> Changes:
    """Moving the workspace's own folder would leave the editor with an empty window."""
    folder = view.document.skill.folder
    planned: dict[str, FileEdits] = {}
    add_new_name(planned, folder, name, view.opened.project.settings)
    warnings = []
    if name != folder.name:
        warnings.append(
            f"The folder {quote(folder.name)} was not renamed, because it is the root of this workspace. "
            f"Close it, rename it to {quote(name)}, and open it again."
        )
    return Changes(list(planned.values()), warnings=warnings)


def _leftovers(tree: Tree, edits: Iterable[FileEdits], old: str, new: str) -> Iterator[str]:
    contents = {file.path: splice(file.text, file.edits).encode() for file in edits}
    mentions = remaining_mentions(writable(tree).with_contents(contents), old, new)
    # Paths come first, as they are the most likely to be broken.
    mentions.sort(key=lambda mention: not mention.is_in_path)
    if lines := [f"{mention.path}:{mention.line}" for mention in mentions]:
        yield f"The old name {quote(paths.name(old))} is still in {_listed(lines, tree.base)}."
    if links := symlinks_into(tree, old):
        yield f"Broken symlinks: {_listed(links, tree.base)}. They point at the old folder, so create them again."
    if ignored := ignore_changes(tree.source, old, new, contents).hidden:
        yield f"Under the new name, git ignores {_listed(ignored, tree.base)}."


def _listed(files: Sequence[str], base: str) -> str:
    shown = [paths.relative(path, base) for path in files[:_MAX_PATHS_LISTED]]
    if len(files) > len(shown):
        shown.append(f"{len(files) - len(shown):,} more")
    return series(shown, "and")


def follow_moves(opened: OpenFolder, source: FileSystem, moves: Moves) -> Changes:
    """The edits for moves that the editor makes itself. A skill's name follows its folder, if that is a valid name."""
    tree = opened.project.read_everything(source)
    planned = edits_for_moves(opened.project, tree, moves)
    for folder in tree.skills:
        if (new := moves.get(folder.path)) and paths.parent(new) == paths.parent(folder.path):
            with suppress(UsageError):
                add_new_name(planned, folder, paths.name(new), opened.project.settings)
    # An edit to a file that is overwritten would stay in an unsaved buffer, and later replace what was moved there.
    overwritten = set(moves.values()) - moves.keys()
    edits = [file for path, file in planned.items() if overwritten.isdisjoint((path, *paths.ancestors(path)))]
    warnings = []
    if unchanged := left_unchanged(tree, moves):
        warnings.append(f"The old name is still in {_listed(unchanged, opened.path)}. Update it by hand.")
    return Changes(edits, warnings=warnings)
