"""Plans the renaming of a skill on the disk."""

import re
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import quote, unknown
from skilllint.engine.project import Project
from skilllint.fix.moves import edits_for_rename
from skilllint.fix.splice import Change, splice
from skilllint.fix.write import is_behind_link
from skilllint.fs.disk import DISK
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory, Tree


class Plan(NamedTuple):
    old: str
    new: str
    changes: list[Change]
    stale_links: list[str]
    mentions: list[str]  # files that use the old name as a word, which may or may not mean the skill


def plan_rename(project: Project, old: str, name: str) -> Plan:
    tree = project.read_everything()
    folder, real = find_skill(tree, old), writable(tree)
    changes = [
        Change(path, text.encode(), splice(text, edits).encode())
        for path, text, edits in edits_for_rename(project, real, folder, name).values()
    ]
    new = paths.join(paths.parent(folder.path), name)
    changes = [change for change in changes if change.before != change.after]
    if new == folder.path:
        return Plan(folder.path, new, changes, [], [])
    mentions = [paths.moved(path, folder.path, new) for path in _mentioning(real, folder.name, changes)]
    return Plan(folder.path, new, changes, _links_into(tree, folder.path), mentions)


def _mentioning(tree: Tree, name: str, changes: list[Change]) -> list[str]:
    word, changed = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])"), {each.path: each.after for each in changes}
    documents = (document for folder in tree.skills for document in Skill(folder).documents() if document.is_markdown)
    return sorted(
        {d.absolute for d in documents if word.search(changed.get(d.absolute, d.data).decode("utf-8", "replace"))}
    )


def writable(tree: Tree) -> Tree:
    skills = tuple(skill for skill in tree.skills if not is_behind_link(skill.path, tree))
    return tree._replace(skills=skills, files=tuple(path for path in tree.files if not is_behind_link(path, tree)))


def find_skill(tree: Tree, wanted: str) -> SkillDirectory:
    real = [skill for skill in tree.skills if skill.entries[skill.main].kind != "link"]
    matches = (
        [skill for skill in tree.skills if paths.absolute(wanted) in (skill.path, skill.main_path)]
        or [skill for skill in real if skill.name == wanted]
        or [skill for skill in real if Skill(skill).frontmatter.string("name") == wanted]
    )
    if not matches:
        raise unknown("skill", wanted, (skill.name for skill in real), "Give its name, or the path of its folder.")
    if len(matches) > 1:
        places = ", ".join(skill.shown for skill in matches)
        raise UsageError(f"{quote(wanted)} could be any of {places}. Give the path of one.")
    if is_behind_link(matches[0].path, tree):
        raise UsageError(f"{matches[0].shown} lies behind a symlink. Name the real folder.")
    return matches[0]


def _links_into(tree: Tree, folder: str) -> list[str]:
    in_skills = (
        paths.join(skill.path, path)
        for skill in tree.skills
        for path, entry in skill.entries.items()
        if entry.kind == "link" and paths.below(skill.path, folder) is None
    )
    real = DISK.resolve(folder)
    return [link for link in (*tree.links, *in_skills) if paths.below(DISK.resolve(link), real) is not None]
