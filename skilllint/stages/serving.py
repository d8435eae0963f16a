"""The path of each skill in a served catalog or a zip, and why a skill cannot be served."""

from collections.abc import Iterator

from skilllint.base import paths
from skilllint.base.limits import MAX_FILES, MAX_SERVED_SKILL_BYTES
from skilllint.base.wording import size
from skilllint.checks.serving import unservable_skill
from skilllint.findings import Finding
from skilllint.project.tree import SkillDirectory, Tree
from skilllint.stages.candidates import Owner, make_candidate
from skilllint.stages.rules import violations_of


def is_too_large(folder: SkillDirectory) -> bool:
    sizes = [entry.size for entry in folder.entries.values() if entry.kind == "file"]
    return len(sizes) > MAX_FILES or sum(sizes) > MAX_SERVED_SKILL_BYTES


def unservable(folder: SkillDirectory, obstacle: str) -> Iterator[Finding]:
    owner = Owner(folder.base, folder.path, folder.display_path)
    for each in violations_of(unservable_skill, obstacle):
        yield make_candidate(each, folder.path, owner).finding._replace(severity="error")


class ServedPaths:
    """Assigns served paths in order. If two skills need the same path, the first gets it."""

    def __init__(self, tree: Tree) -> None:
        self._skills = {folder.path: folder for folder in tree.skills}
        self._folders: dict[str, str] = {}  # the folder on disk behind each taken path, and behind each of its parents
        self._taken: set[str] = set()

    def outer(self, path: str) -> SkillDirectory | None:
        """The nearest skill that contains `path`."""
        return next((self._skills[above] for above in paths.ancestors(path) if above in self._skills), None)

    def of(self, folder: SkillDirectory, name: str | None) -> str:
        if folder.path == folder.repository and name:
            return name  # a clone's folder can have any name
        outer = self.outer(folder.path)
        if outer is None or outer.path in (folder.locations[0].catalog, outer.repository):
            return folder.locations[0].in_catalog
        return paths.join(self.of(outer, None), paths.relative(folder.path, outer.path))

    def obstacle(self, folder: SkillDirectory, served_path: str) -> str | None:
        """Why the skill cannot be served at that path, if it cannot."""
        if is_too_large(folder):
            return f"it has more than {MAX_FILES:,} files or {size(MAX_SERVED_SKILL_BYTES)}"
        if "/." in f"/{served_path}":
            return "it is in a folder whose name starts with a dot"
        if folder.entries[folder.main].kind != "file":
            return f"{folder.main} is a symlink or a special file"
        for path, on_disk in _with_parents(served_path, folder.path):
            is_skill_path = path == served_path or path in self._taken
            if is_skill_path and self._folders.get(path, on_disk) != on_disk:
                return f"{paths.relative(self._folders[path], folder.base)} has the URI skill://{path} already"
        return None

    def take(self, folder: SkillDirectory, served_path: str) -> None:
        self._taken.add(served_path)
        self._folders.update(_with_parents(served_path, folder.path))


def _with_parents(served_path: str, folder: str) -> Iterator[tuple[str, str]]:
    """A served path and its parents, each with its folder on disk."""
    return zip((served_path, *paths.ancestors(served_path)), (folder, *paths.ancestors(folder)), strict=False)
