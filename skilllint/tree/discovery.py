"""Finds the skills below some paths."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.tree.folder import SkillFolder, Tree
from skilllint.tree.ignore import GITIGNORE, Patterns, is_ignored, read_gitignore
from skilllint.tree.source import FOLDER, Entry, Kind, Source, list_or_nothing, stat_or_none

CATALOG_NAME = "skills"
SKIPPED = frozenset({".git", "node_modules"})
_VIRTUAL_ENVIRONMENT_MARKER = "pyvenv.cfg"


def discover(
    source: Source, roots: Iterable[str], base: str, exclude: Sequence[Patterns] = (), towards: str | None = None
) -> Tree:
    """The skills at, below or around each of `roots`, each once. `towards` narrows the search to one path."""
    walk = _Walk(source, base, exclude, towards)
    for root in roots:
        walk.search(root)
    walk.follow_links()
    skills = sorted(walk.skills(), key=lambda skill: skill.path)
    return Tree(base, tuple(skills), tuple(walk.unreadable), tuple(link for link, *_ in walk.links))


def main_file(listing: Mapping[str, Kind]) -> str | None:
    if listing.get(paths.SKILL_FILE, "folder") != "folder":
        return paths.SKILL_FILE
    names = (name for name in listing if len(name) == len(paths.SKILL_FILE) and paths.is_skill_file(name))
    return min((name for name in names if listing[name] != "folder"), default=None)


def enclosing_skill(source: Source, path: str) -> str | None:
    """The nearest skill folder above `path`, within its repository."""
    for folder in paths.ancestors(path):
        listing = list_or_nothing(source, folder)
        if main_file(listing):
            return folder
        if ".git" in listing:
            break
    return None


@dataclass
class _Place:
    """What holds for everything that is found from one starting point."""

    root: str
    given: str  # the catalog of skills that have no `skills` folder above them
    top: str | None
    is_linked: bool
    skill_above: str | None


@dataclass
class _Found:
    path: str
    main: str
    place: _Place
    skill_above: str | None
    entries: dict[str, Entry] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)


class _Walk:
    def __init__(self, source: Source, base: str, exclude: Sequence[Patterns], towards: str | None) -> None:
        self.unreadable: list[tuple[str, str]] = []
        self._source = source
        self._base = base
        self._exclude = exclude
        self._towards = towards
        self._found: dict[str, _Found] = {}  # by real path
        self.links: list[tuple[str, _Place, list[Patterns], list[Patterns]]] = []

    def search(self, root: str) -> None:
        entry = stat_or_none(self._source, root)
        if entry is None:
            raise UsageError(f"{paths.relative(root, self._base)} does not exist. Name a skill or a folder of skills.")
        if stat_or_none(self._source, self._source.resolve(root)) == FOLDER and self._search_folder(root, entry):
            return
        if skill := enclosing_skill(self._source, root):
            self._search_folder(skill, self._source.stat(skill))

    def _search_folder(self, root: str, entry: Entry) -> bool:
        above = list(paths.ancestors(root))
        top = next((each for each in [root, *above] if ".git" in list_or_nothing(self._source, each)), None)
        governing = [folder for folder in above if paths.below(folder, top or self._base) is not None]
        gitignores = [patterns for folder in governing for patterns in read_gitignore(self._source, folder)]
        # A path that the user names is checked even if it is ignored.
        exclude, gitignores = (
            [patterns for patterns in rules if not patterns.decide(root, is_folder=True)]
            for rules in (self._exclude, gitignores)
        )
        is_skill = main_file(list_or_nothing(self._source, root)) is not None
        given = paths.parent(root) if is_skill else root
        place = _Place(root, given, top, is_skill and entry.kind == "link", enclosing_skill(self._source, root))
        return self._descend(place, exclude, gitignores)

    def follow_links(self) -> None:
        """Links come last, so that a skill is reported at its real place when that is searched too."""
        followed = set()
        for link, place, exclude, gitignores in self.links:  # grows as we go
            target = self._source.resolve(link)
            if target in followed or target in self._found or not (listing := list_or_nothing(self._source, link)):
                continue
            leads_back = paths.below(self._source.resolve(paths.parent(link)), target) is not None
            in_catalog = CATALOG_NAME in paths.relative(link, paths.parent(place.given)).split("/")
            if not leads_back and (main_file(listing) or in_catalog):
                followed.add(target)
                is_linked = place.is_linked or paths.name(link) != CATALOG_NAME
                self._descend(_Place(link, place.given, place.top, is_linked, None), exclude, gitignores)

    def _descend(self, place: _Place, exclude: list[Patterns], gitignores: list[Patterns]) -> bool:
        real_root = self._source.resolve(place.root)
        met_skill = False
        pending: list[tuple[str, list[Patterns], tuple[_Found, ...]]] = [(place.root, gitignores, ())]
        while pending:
            folder, gitignores, owners = pending.pop()
            listing = self._list(folder, owners)
            if _VIRTUAL_ENVIRONMENT_MARKER in listing and folder != place.root:
                continue
            if GITIGNORE in listing:
                gitignores = read_gitignore(self._source, folder) + gitignores
            main = main_file(listing)
            if main and not _is_skipped(exclude, gitignores, paths.join(folder, main), "file"):
                met_skill = True
                found = _Found(folder, main, place, owners[-1].path if owners else place.skill_above)
                self._found.setdefault(real_root + folder[len(place.root) :], found)
                owners = (*owners, found)
            prefix = folder.rstrip("/") + "/"
            for name, kind in sorted(listing.items()):
                path = prefix + name
                if self._towards and not owners and paths.below(self._towards, path) is None:
                    continue
                if name in SKIPPED or ((exclude or gitignores) and _is_skipped(exclude, gitignores, path, kind)):
                    for owner in owners:
                        owner.ignored.add(path[len(owner.path) :].lstrip("/"))
                    continue
                if kind == "folder":
                    pending.append((path, gitignores, owners))
                if owners:
                    _add(owners, path, FOLDER if kind == "folder" else self._stat(path))
                elif kind == "link":
                    self.links.append((path, place, exclude, gitignores))
        return met_skill

    def _list(self, folder: str, owners: tuple[_Found, ...]) -> Mapping[str, Kind]:
        try:
            return self._source.list(folder)
        except OSError as error:
            entry = _unreadable(error)
            _add(owners, folder, entry)
            if not owners:
                self.unreadable.append((folder, entry.detail))
            return {}

    def _stat(self, path: str) -> Entry:
        try:
            return self._source.stat(path)
        except OSError as error:
            return _unreadable(error)

    def skills(self) -> Iterable[SkillFolder]:
        spellings: dict[str, dict[str, str]] = {}
        for found in self._found.values():
            place = found.place
            named = next((folder for folder in paths.ancestors(found.path) if paths.name(folder) == CATALOG_NAME), None)
            catalog = named or place.given
            is_nested = found.skill_above is not None and bool(paths.below(found.skill_above, catalog))
            yield SkillFolder(
                self._source,
                self._base,
                found.path,
                paths.relative(found.path, self._base),
                found.main,
                dict(sorted(found.entries.items())),
                frozenset(found.ignored),
                catalog,
                place.top,
                place.is_linked,
                is_nested,
                spellings,
            )


def _is_skipped(exclude: list[Patterns], gitignores: list[Patterns], path: str, kind: Kind) -> bool:
    is_folder = kind == "folder"
    return is_ignored(exclude, path, is_folder=is_folder) or is_ignored(gitignores, path, is_folder=is_folder)


def _add(owners: tuple[_Found, ...], path: str, entry: Entry) -> None:
    for owner in owners:
        owner.entries[path[len(owner.path) :].lstrip("/")] = entry


def _unreadable(error: OSError) -> Entry:
    return Entry("unreadable", detail=error.strerror or str(error))
