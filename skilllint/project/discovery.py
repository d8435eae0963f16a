"""Finds the skills below some paths, and every way to each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.fs.filesystem import FOLDER, FileStat, FileSystem, Kind, list_or_nothing, stat_or_none
from skilllint.fs.ignore import GITIGNORE, IgnoreFinder, Ignores, Patterns, is_matched
from skilllint.fs.recording import Recording
from skilllint.fs.repository import GIT, repository_of
from skilllint.project.tree import SkillDirectory, SkillLocation, Tree

CATALOG_NAME = "skills"
SKIPPED = frozenset({GIT, "node_modules"})
_VIRTUAL_ENVIRONMENT_MARKER = "pyvenv.cfg"
_MOST_WAYS_THROUGH_A_LINK = 8
_VANISHED = FileStat("unreadable", detail="it vanished during the run")


class Filters(NamedTuple):
    exclude: Sequence[Patterns] = ()
    host_folders: Sequence[str] = ()  # such as `.claude/skills`, which a host reads whatever git says


def discover(
    source: FileSystem, roots: Iterable[str], base: str, filters: Filters | None = None, towards: str | None = None
) -> Tree:
    """The skills at, below or around each of `roots`, each once. `towards` narrows the search to one path."""
    return _Walk(Recording(source), base, tuple(roots), filters or Filters(), towards).tree()


def main_file(listing: Mapping[str, Kind]) -> str | None:
    if listing.get(paths.SKILL_FILE, "folder") != "folder":
        return paths.SKILL_FILE
    names = (name for name in listing if len(name) == len(paths.SKILL_FILE) and paths.is_skill_file(name))
    return min((name for name in names if listing[name] != "folder"), default=None)


def enclosing_skill(source: FileSystem, path: str) -> str | None:
    """The nearest skill folder above `path`, within its repository."""
    for folder in paths.ancestors(path):
        listing = list_or_nothing(source, folder)
        if main_file(listing):
            return folder
        if GIT in listing:
            break
    return None


@dataclass
class _Found:
    path: str
    main: str
    top: str | None
    locations: dict[str, SkillLocation]
    is_named: bool
    entries: dict[str, FileStat] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)


class _Step(NamedTuple):
    """A folder to list, with all that holds there."""

    path: str
    real: str
    top: str | None
    catalog: str  # the nearest folder named `skills`, or else the one that was named
    exclude: Sequence[Patterns]
    ignores: Ignores
    is_linked: bool = False
    is_named: bool = True  # as opposed to a search for neighbours
    outer: str | None = None  # the nearest skill above
    owners: tuple[_Found, ...] = ()  # the skills whose files are being listed


class _Walk:
    def __init__(
        self, source: Recording, base: str, roots: tuple[str, ...], filters: Filters, towards: str | None
    ) -> None:
        self._source = source
        self._base = base
        self._roots = roots
        self._filters = filters
        self._towards = towards
        self._host_folders = tuple(f"/{folder}" for folder in filters.host_folders)
        self._found: dict[str, _Found] = {}  # by real path
        self._unreadable: dict[str, str] = {}
        self._files: dict[str, str] = {}  # by real path, like the next
        self._links: dict[str, str] = {}
        self._unfollowed: list[_Step] = []
        self._times_followed: Counter[str] = Counter()
        self._catalogs = {root: self._named_catalog(root) for root in roots}
        searched = {source.resolve(catalog or root) for root, catalog in self._catalogs.items()}
        self._ignores = IgnoreFinder(source, base, sorted(searched))

    def tree(self) -> Tree:
        # Links come last, so that a skill is reported at its real place when that is searched too.
        for root in sorted(self._roots, key=self._is_behind_link):
            self._search(root)
        self._follow_links()
        for catalog in dict.fromkeys(() if self._towards else self._catalogs.values()):
            if catalog and self._catalogs.keys().isdisjoint((catalog, *paths.ancestors(catalog))):
                self._descend(self._start(catalog)._replace(is_named=False))
        self._follow_links()
        found = sorted(self._found.values(), key=lambda each: each.path)
        return Tree(
            self._source,
            self._base,
            self._roots,
            tuple(self._folder(each) for each in found if each.is_named),
            tuple(self._folder(each) for each in found if not each.is_named),
            tuple(self._unreadable.items()),
            tuple(self._files.values()),
            tuple(self._links.values()),
        )

    def _folder(self, found: _Found) -> SkillDirectory:
        return SkillDirectory(
            self._source,
            self._base,
            found.path,
            paths.relative(found.path, self._base),
            found.main,
            dict(sorted(found.entries.items())),
            frozenset(found.ignored),
            found.top,
            tuple(found.locations.values()),
        )

    def _is_behind_link(self, root: str) -> bool:
        direct = paths.resolve(self._source.resolve(self._base), paths.relative(root, self._base))
        return self._source.resolve(root) != direct

    def _is_skill(self, folder: str) -> bool:
        return main_file(list_or_nothing(self._source, folder)) is not None

    def _named_catalog(self, root: str) -> str | None:
        """The nearest `skills` folder above `root`. What lies around a repository is no part of it."""
        top = repository_of(self._source, root)
        is_within_base = paths.below(root, self._base) or (root == self._base and not self._is_skill(root))
        bound = top or (self._base if is_within_base else "/")
        for folder in paths.ancestors(root):
            if paths.name(folder) == CATALOG_NAME and paths.below(folder, bound) is not None:
                return folder
        return None

    def _search(self, root: str) -> None:
        if stat_or_none(self._source, root) is None:
            raise UsageError(f"{paths.relative(root, self._base)} does not exist. Name a skill or a folder of skills.")
        is_folder = stat_or_none(self._source, self._source.resolve(root)) == FOLDER
        if is_folder and self._descend(self._start(root)):
            return
        if skill := enclosing_skill(self._source, root):
            self._descend(self._start(skill))
        elif not is_folder:
            self._files[root] = root

    def _start(self, root: str) -> _Step:
        real, is_skill = self._source.resolve(root), self._is_skill(root)
        return _Step(
            root,
            real,
            repository_of(self._source, root),
            self._named_catalog(root) or (paths.parent(root) if is_skill else root),
            # A path that the user names is checked even if it is excluded.
            [patterns for patterns in self._filters.exclude if not patterns.decide(root, is_folder=True)],
            self._ignores.at(real),
            is_linked=is_skill and self._source.stat(root).kind == "link",
            outer=None if stat_or_none(self._source, paths.join(root, GIT)) else enclosing_skill(self._source, root),
        )

    def _follow_links(self) -> None:
        while self._unfollowed:
            links, self._unfollowed = self._unfollowed, []
            for link in links:
                target = self._source.resolve(link.real)
                listing = list_or_nothing(self._source, target)
                leads_back = paths.below(paths.parent(link.real), target) is not None
                is_catalog = paths.name(link.path) == CATALOG_NAME
                if leads_back or not (main_file(listing) or is_catalog or paths.name(link.catalog) == CATALOG_NAME):
                    continue
                self._times_followed[link.real] += 1
                if listing and self._times_followed[link.real] <= _MOST_WAYS_THROUGH_A_LINK:
                    ignores = link.ignores if target in self._found else self._ignores.at(target)
                    is_linked = link.is_linked or not is_catalog
                    self._descend(link._replace(real=target, ignores=ignores, is_linked=is_linked))

    def _descend(self, start: _Step) -> bool:
        """Returns whether it met a skill."""
        met_skill = False
        pending = [start]
        while pending:
            step = pending.pop()
            listing = self._list(step)
            if _VIRTUAL_ENVIRONMENT_MARKER in listing and step is not start:
                continue
            if GIT in listing and step is not start:
                step = self._entering_repository(step)
            if GITIGNORE in listing:
                step = step._replace(ignores=step.ignores.with_file_in(self._source, step.real))
            if (main := main_file(listing)) and (entered := self._entering_skill(step, main)):
                met_skill, step = True, entered
                if not step.is_named:
                    continue
            if paths.name(step.path) == CATALOG_NAME and step.path != step.top and not step.is_linked:
                step = step._replace(catalog=step.path)
            pending += reversed(self._children(step, listing))
        return met_skill

    def _entering_repository(self, step: _Step) -> _Step:
        top = repository_of(self._source, step.path)
        is_own_catalog = top == step.path and not self._is_skill(step.path)
        catalog = step.path if is_own_catalog else step.catalog
        return step._replace(top=top, catalog=catalog, ignores=self._ignores.at(step.real))

    def _entering_skill(self, step: _Step, main: str) -> _Step | None:
        if is_matched(step.exclude, f"{step.path}/{main}", is_folder=False):
            return None
        if step.ignores.hides(paths.join(step.real, main), is_folder=False):
            if not self._is_read_by_host(step):
                return None
            step = step._replace(ignores=Ignores())
        is_nested = step.outer is not None and bool(paths.below(step.outer, step.catalog))
        place = SkillLocation(step.path, step.catalog, step.is_linked, is_nested)
        if known := self._found.get(step.real):
            known.locations.setdefault(step.path, place)
            return step._replace(outer=step.path)
        found = self._found[step.real] = _Found(step.path, main, step.top, {step.path: place}, step.is_named)
        found.entries[main] = self._stat(paths.join(step.real, main))
        return step._replace(outer=step.path, owners=(*step.owners, found))

    def _is_read_by_host(self, step: _Step) -> bool:
        return not step.owners and step.catalog.endswith(self._host_folders)

    def _children(self, step: _Step, listing: Mapping[str, Kind]) -> list[_Step]:
        """Notes what a folder holds, and returns the folders to list next."""
        prefix, real_prefix = step.path.rstrip("/") + "/", step.real.rstrip("/") + "/"
        owners, exclude, ignores = step.owners, step.exclude, step.ignores
        is_in_skill = step.outer is not None and paths.below(step.outer, step.catalog) is not None
        within = [(owner, prefix[len(owner.path) :].lstrip("/")) for owner in owners]
        children = []
        for name, kind in sorted(listing.items()):
            path, real, is_folder = prefix + name, real_prefix + name, kind == "folder"
            if self._towards and not owners and paths.below(self._towards, path) is None:
                continue
            is_excluded = name in SKIPPED or (exclude and is_matched(exclude, path, is_folder=is_folder))
            if is_excluded or ignores.hides(real, is_folder=is_folder):
                for owner, folder in within:
                    owner.ignored.add(folder + name)
                if not is_excluded and not owners:
                    children += self._despite_git(step, name, kind)
                continue
            for owner, folder in within:
                if (entry := FOLDER if is_folder else self._stat(real)) != _VANISHED:
                    owner.entries[folder + name] = entry
            if is_folder:
                children.append(_Step(path, real, *step[2:]))
            elif not (owners or is_in_skill):
                self._note(_Step(path, real, *step[2:]), kind)
        return children

    def _despite_git(self, step: _Step, name: str, kind: Kind) -> list[_Step]:
        """What a host reads at or below an ignored entry."""
        path = paths.join(step.path, name)
        ways = [name] if self._is_read_by_host(step) or path.endswith(self._host_folders) else []
        ways += (folder for folder in self._filters.host_folders if folder.startswith(f"{name}/"))
        folders = []
        for way in ways:
            child = step._replace(path=paths.join(step.path, way), real=paths.join(step.real, way), ignores=Ignores())
            found = kind if way == name else (stat_or_none(self._source, child.real) or FileStat("special")).kind
            if found == "folder":
                folders.append(child)
            elif found != "special":
                self._note(child, found)
        return folders

    def _note(self, step: _Step, kind: Kind) -> None:
        """An entry outside skills that is no folder."""
        if kind == "link":
            self._unfollowed.append(step)
        if step.is_named:
            (self._links if kind == "link" else self._files).setdefault(step.real, step.path)

    def _list(self, step: _Step) -> Mapping[str, Kind]:
        try:
            return self._source.list(step.real)
        except OSError as error:
            entry = _unreadable(error)
            for owner in step.owners:
                owner.entries[paths.relative(step.path, owner.path)] = entry
            if step.is_named and not step.owners:
                self._unreadable[step.path] = entry.detail
            return {}

    def _stat(self, path: str) -> FileStat:
        try:
            return self._source.stat(path)
        except OSError as error:
            return _unreadable(error)


def _unreadable(error: OSError) -> FileStat:
    if isinstance(error, FileNotFoundError):
        return _VANISHED
    return FileStat("unreadable", detail=error.strerror or str(error))
