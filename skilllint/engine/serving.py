"""Where each skill would stand in a served catalog or an archive, and what keeps it from standing there."""

from collections.abc import Iterator

from skilllint.base import paths
from skilllint.base.limits import MAX_FILES, MAX_SERVED_SKILL_BYTES
from skilllint.base.wording import size
from skilllint.checks.serving import unservable_skill
from skilllint.engine.findings import Stated, make_finding
from skilllint.engine.guard import run_rule
from skilllint.findings import Finding
from skilllint.project.tree import SkillDirectory, Tree


def is_too_large(folder: SkillDirectory) -> bool:
    sizes = [entry.size for entry in folder.entries.values() if entry.kind == "file"]
    return len(sizes) > MAX_FILES or sum(sizes) > MAX_SERVED_SKILL_BYTES


def unservable(folder: SkillDirectory, obstacle: str) -> Iterator[Finding]:
    for _, rule, fact in run_rule(unservable_skill, [obstacle]):
        yield make_finding(Stated.for_no_host(rule, fact), "error", folder.shown, folder.shown)


class Places:
    """Skills take their places in order, and the first keeps one that two would have."""

    def __init__(self, tree: Tree) -> None:
        self._skills = {folder.path: folder for folder in tree.skills}
        self._origins: dict[str, str] = {}  # the folder on disk behind each taken place, and each prefix above one
        self._taken: set[str] = set()

    def outer(self, path: str) -> SkillDirectory | None:
        return next((self._skills[above] for above in paths.ancestors(path) if above in self._skills), None)

    def of(self, folder: SkillDirectory, name: str | None) -> str:
        outer = self.outer(folder.path)
        if folder.path == folder.top and name:
            return name  # a clone's folder may have any name
        if outer is None or outer.path in (folder.places[0].catalog, outer.top):
            return folder.places[0].in_catalog
        return paths.join(self.of(outer, None), paths.relative(folder.path, outer.path))

    def obstacle(self, folder: SkillDirectory, place: str) -> str | None:
        if is_too_large(folder):
            return f"it has more than {MAX_FILES:,} files or {size(MAX_SERVED_SKILL_BYTES)}"
        if "/." in f"/{place}":
            return "it lies in a dot folder"
        if folder.entries[folder.main].kind != "file":
            return f"{folder.main} is a symlink, or no regular file"
        for step, origin in _steps(place, folder.path):
            if (step == place or step in self._taken) and self._origins.get(step, origin) != origin:
                return f"{paths.relative(self._origins[step], folder.base)} has the URI skill://{step} already"
        return None

    def take(self, folder: SkillDirectory, place: str) -> None:
        self._taken.add(place)
        self._origins.update(_steps(place, folder.path))


def _steps(place: str, folder: str) -> Iterator[tuple[str, str]]:
    """A place and those above it, each with its folder on disk."""
    return zip((place, *paths.ancestors(place)), (folder, *paths.ancestors(folder)), strict=False)
