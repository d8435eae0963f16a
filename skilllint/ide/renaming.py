"""Changes that reach over several files."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.findings import Span
from skilllint.fix.moves import FileEdits, Moves, add_new_name, edits_for_moves, edits_for_rename, left_unchanged
from skilllint.fs.filesystem import FileSystem
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.workspace import View
from skilllint.parse.yaml_tree import QUOTES
from skilllint.project.skill import SkillFile


class Changes(NamedTuple):
    """The edits name files by their paths before the move."""

    edits: Sequence[FileEdits] = ()
    move: tuple[str, str] | None = None
    create: str | None = None


def name_at(document: SkillFile, offset: int) -> Span | None:
    """The skill's name, if `offset` is on its line."""
    node = document.frontmatter.get("name")
    if node is None or node.kind != "scalar" or not document.lines.line_at(node.span.start).holds(offset):
        return None
    return Span(node.span.start + 1, node.span.end - 1) if node.style in QUOTES else node.span


def rename_skill(view: View, name: str) -> Changes:
    folder = view.document.skill.folder
    edits = edits_for_rename(view.opened.project, view.opened.project.read_everything(folder.source), folder, name)
    new = paths.join(paths.parent(folder.path), name)
    return Changes(list(edits.values()), (folder.path, new) if new != folder.path else None)


def follow_moves(opened: OpenFolder, source: FileSystem, moves: Moves) -> tuple[list[FileEdits], list[str]]:
    """For moves that the editor makes: the edits, and the files with mentions that were left.

    A skill's name follows its folder, if it can.
    """
    tree = opened.project.read_everything(source)
    planned = edits_for_moves(opened.project, tree, moves)
    for folder in tree.skills:
        if (new := moves.get(folder.path)) and paths.parent(new) == paths.parent(folder.path):
            with suppress(UsageError):
                add_new_name(planned, folder, paths.name(new), opened.project.settings)
    return list(planned.values()), left_unchanged(tree, moves)
