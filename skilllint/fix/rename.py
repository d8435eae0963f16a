"""Plans the renaming of a skill on disk."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import quote, unknown
from skilllint.fix.gitignore import ignore_changes
from skilllint.fix.moves import edits_for_rename
from skilllint.fix.splice import Change, splice
from skilllint.fix.write import is_behind_link
from skilllint.fs.disk import DISK
from skilllint.parse.source_file import MARKDOWN_SUFFIXES, SourceFile
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.runner import Project

# In other files, such as source code, the bare name is unlikely to mean the skill.
_PROSE_AND_CONFIG = (*MARKDOWN_SUFFIXES, ".mdc", ".mdx", ".txt", ".json", ".toml", ".yaml", ".yml")


class Mention(NamedTuple):
    """The old name on a line that the rename does not change."""

    path: str  # after the rename
    line: int
    is_in_path: bool  # as opposed to a word on its own


class Plan(NamedTuple):
    old: str
    new: str
    changes: list[Change]
    broken_symlinks: list[str]
    mentions: list[Mention]
    newly_ignored: list[str]


def plan_rename(project: Project, old: str, name: str) -> Plan:
    tree = project.read_everything()
    skill = find_skill(tree, old)
    new = paths.join(paths.parent(skill.path), name)
    changes = []
    for file in edits_for_rename(project, writable(tree), skill, name).values():
        edited = splice(file.text, file.edits)
        if edited != file.text:
            changes.append(Change(file.path, file.text.encode(), edited.encode()))
    if new == skill.path:
        return Plan(skill.path, new, changes, broken_symlinks=[], mentions=[], newly_ignored=[])
    contents = {change.path: change.after for change in changes}
    return Plan(
        skill.path,
        new,
        changes,
        broken_symlinks=symlinks_into(tree, skill.path),
        mentions=remaining_mentions(writable(tree).with_contents(contents), skill.path, new),
        newly_ignored=ignore_changes(tree.source, skill.path, new, contents).hidden,
    )


def remaining_mentions(edited: Tree, old: str, new: str) -> list[Mention]:
    """Where the name of the directory `old` still appears in a tree that has the rename's edits."""
    name = re.escape(paths.name(old))
    as_word = re.compile(rf"(?<![\w-]){name}(?![\w-])")
    in_path = re.compile(rf"[/\\]{name}(?![\w-]|\.\w)|(?<![\w-]){name}/")
    mentions = []
    for path in sorted(set(_all_files(edited))):
        text = SourceFile.at(edited.source, path).text
        if not as_word.search(text):
            continue
        for number, line in enumerate(text.split("\n"), 1):
            is_in_path = in_path.search(line) is not None
            if is_in_path or (paths.suffix(path) in _PROSE_AND_CONFIG and as_word.search(line)):
                mentions.append(Mention(paths.moved(path, old, new), number, is_in_path))
    return mentions


def _all_files(tree: Tree) -> Iterator[str]:
    yield from tree.files
    for skill in tree.skills:
        yield from (paths.join(skill.path, path) for path, entry in skill.entries.items() if entry.kind == "file")


def writable(tree: Tree) -> Tree:
    """The tree without what is reached through a symlink."""
    skills = tuple(skill for skill in tree.skills if not is_behind_link(skill.path, tree))
    files = tuple(path for path in tree.files if not is_behind_link(path, tree))
    return tree._replace(skills=skills, files=files)


def find_skill(tree: Tree, wanted: str) -> SkillDirectory:
    """By its path, its directory's name or its frontmatter's name, in that order."""
    real = [skill for skill in tree.skills if skill.entries[skill.main].kind != "link"]
    matches = (
        [skill for skill in tree.skills if paths.absolute(wanted) in (skill.path, skill.main_path)]
        or [skill for skill in real if skill.name == wanted]
        or [skill for skill in real if Skill(skill).frontmatter.string("name") == wanted]
    )
    if not matches:
        raise unknown("skill", wanted, (skill.name for skill in real), "Give its name, or the path of its folder.")
    if len(matches) > 1:
        candidates = ", ".join(skill.display_path for skill in matches)
        raise UsageError(f"{quote(wanted)} could be any of {candidates}. Give the path of one.")
    if is_behind_link(matches[0].path, tree):
        raise UsageError(f"{matches[0].display_path} is reached through a symlink. Name the real folder.")
    return matches[0]


def symlinks_into(tree: Tree, directory: str) -> list[str]:
    """The symlinks outside `directory` that point into it."""
    links = list(tree.links)
    for skill in tree.skills:
        if paths.below(skill.path, directory) is None:
            links += (paths.join(skill.path, path) for path, entry in skill.entries.items() if entry.kind == "link")
    real = DISK.resolve(directory)
    return [link for link in links if paths.below(DISK.resolve(link), real) is not None]
