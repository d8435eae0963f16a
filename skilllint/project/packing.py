"""Which of a skill's files are served and packed."""

from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.secrets import is_private
from skilllint.project.skill import Skill
from skilllint.project.tree import SkillDirectory

_CACHE = "__pycache__"
_UNUSED_HIDDEN_FILE = "a dotfile or a cache that nothing refers to"


class Withheld(NamedTuple):
    why: str
    is_referred_to: bool = False  # by SKILL.md


def withheld_files(folder: SkillDirectory) -> dict[str, Withheld]:
    """A dotfile is included if the skill's Markdown refers to it. Credentials and links never are."""
    candidates = {path: why for path, entry in folder.entries.items() if (why := _reason_to_withhold(path, entry.kind))}
    if not candidates:
        return {}
    skill = Skill(folder)
    documents = (skill.file(path) for path in skill.files if paths.suffix(path) == ".md")
    named: dict[str, bool] = {}  # each path in the skill, with whether SKILL.md names it
    for document in documents:
        inside = (paths.below(each.target or "", folder.path) for each in document.references)
        named |= {path: document.is_main or named.get(path, False) for path in inside if path}
    for path in candidates:
        if f"`{path}`" in skill.text:
            named[path] = True
    found = {}
    for path, why in candidates.items():
        references_to_it = [
            each for each in (path, *paths.ancestors(path)) if each in named and (each == path or _is_hidden(each))
        ]
        references_to_it += (each for each in named if folder.entries[path].kind == "link" and paths.below(each, path))
        if not (references_to_it and why == _UNUSED_HIDDEN_FILE):
            found[path] = Withheld(why, any(named[each] for each in references_to_it))
    return found


def _is_hidden(path: str) -> bool:
    return "/." in f"/{path}" or _CACHE in path.split("/")


def _reason_to_withhold(path: str, kind: str) -> str | None:
    if kind != "file":
        return {"folder": None, "link": "a symlink"}.get(kind, "not a file that can be read")
    if is_private(path):
        return "it may hold credentials"
    return _UNUSED_HIDDEN_FILE if _is_hidden(path) else None
