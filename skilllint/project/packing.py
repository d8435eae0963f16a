"""Which of a skill's files are served and packed."""

from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.secrets import is_private
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory

_CACHE = "__pycache__"
_TUCKED_AWAY = "a dotfile or a cache that nothing refers to"


class Withheld(NamedTuple):
    why: str
    is_referred_to: bool = False  # by SKILL.md


def withheld_files(folder: SkillDirectory) -> dict[str, Withheld]:
    """A dotfile travels if the skill's Markdown refers to it. Credentials and links never do."""
    doubtful = {path: why for path, entry in folder.entries.items() if (why := _doubt(path, entry.kind))}
    if not doubtful:
        return {}
    skill = Skill(folder)
    documents = (skill.file(path) for path in skill.files if paths.suffix(path) == ".md")
    named: dict[str, bool] = {}  # each path in the skill, with whether SKILL.md names it
    for document in documents:
        inside = (paths.below(each.target or "", folder.path) for each in document.references)
        named |= {path: document.is_main or named.get(path, False) for path in inside if path}
    for path in doubtful:
        if f"`{path}`" in skill.text:
            named[path] = True
    found = {}
    for path, why in doubtful.items():
        ways = [
            each for each in (path, *paths.ancestors(path)) if each in named and (each == path or _is_tucked_away(each))
        ]
        ways += (each for each in named if folder.entries[path].kind == "link" and paths.below(each, path))
        if not (ways and why == _TUCKED_AWAY):
            found[path] = Withheld(why, any(named[each] for each in ways))
    return found


def _is_tucked_away(path: str) -> bool:
    return "/." in f"/{path}" or _CACHE in path.split("/")


def _doubt(path: str, kind: str) -> str | None:
    if kind != "file":
        return {"folder": None, "link": "a symlink"}.get(kind, "not a file that can be read")
    if is_private(path):
        return "it may hold credentials"
    return _TUCKED_AWAY if _is_tucked_away(path) else None
