"""Finds the skills below some paths, and every path (including symlinks) at which each is found."""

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
_MAIN_SPELLINGS = (paths.SKILL_FILE, "skill.md", "Skill.md", "SKILL.MD")
_MARKDOWN_FOLDERS = frozenset(
    {"agents", "commands", "docs", "prompts", "public", "reference", "references", "rules", "wiki"}
    | {"ISSUE_TEMPLATE", "PULL_REQUEST_TEMPLATE"}
)
_VIRTUAL_ENVIRONMENT_MARKER = "pyvenv.cfg"
_MOST_VISITS_PER_LINK = 8
_VANISHED = FileStat("unreadable", detail="it vanished during the run")


class Filters(NamedTuple):
    exclude: Sequence[Patterns] = ()
    host_folders: Sequence[str] = ()  # such as `.claude/skills`, which a host reads even if git ignores them


def discover(
    source: FileSystem, roots: Iterable[str], base: str, filters: Filters | None = None, towards: str | None = None
) -> Tree:
    """Finds each skill that is at or below one of `roots`, or contains it. `towards` limits the search to one path."""
    return _Walk(Recording(source), base, tuple(roots), filters or Filters(), towards).tree()


def main_file(folder: str, listing: Mapping[str, Kind]) -> str | None:
    if listing.get(paths.SKILL_FILE, "folder") != "folder":
        return paths.SKILL_FILE
    names = [name for name in listing if name.lower() == "skill.md" and listing[name] != "folder"]
    return min(names) if names and not _holds_other_markdown(folder) else None


def _holds_other_markdown(folder: str) -> bool:
    """In such a folder, skill.md is a command named "skill" or a page about skills, and not a misspelled SKILL.md."""
    return paths.name(folder) in _MARKDOWN_FOLDERS and paths.name(paths.parent(folder)) != CATALOG_NAME


def enclosing_skill(source: FileSystem, path: str) -> str | None:
    """The nearest skill folder above `path`, within its repository. No parent folder is listed."""
    for folder in paths.ancestors(path):
        for name in (paths.SKILL_FILE,) if _holds_other_markdown(folder) else _MAIN_SPELLINGS:
            if stat_or_none(source, paths.join(folder, name)) not in (None, FOLDER):
                return folder
        if stat_or_none(source, paths.join(folder, GIT)):
            break
    return None


@dataclass
class _FoundSkill:
    path: str
    main: str
    repository: str | None
    locations: dict[str, SkillLocation]
    is_checked: bool
    entries: dict[str, FileStat] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)


class _Visit(NamedTuple):
    """A folder to list, with the state of the search at that point."""

    path: str
    real: str
    repository: str | None
    catalog: str  # the nearest folder named `skills`, or else the path that the user gave
    exclude: Sequence[Patterns]
    ignores: Ignores
    is_linked: bool = False
    is_checked: bool = True  # false in a search for neighbours
    outer: str | None = None  # the nearest skill above
    owners: tuple[_FoundSkill, ...] = ()  # the skills whose files are being listed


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
        self._found: dict[str, _FoundSkill] = {}  # by real path
        self._unreadable: dict[str, str] = {}
        self._files: dict[str, str] = {}  # by real path
        self._links: dict[str, str] = {}  # by real path
        self._unfollowed: list[_Visit] = []
        self._times_followed: Counter[str] = Counter()
        self._catalogs = {root: self._named_catalog(root) for root in roots}
        searched = {source.resolve(catalog or root) for root, catalog in self._catalogs.items()}
        self._ignores = IgnoreFinder(source, base, sorted(searched))

    def tree(self) -> Tree:
        # Links come last, so that a skill is reported at its real path when that is searched too.
        for root in sorted(self._roots, key=self._is_behind_link):
            self._search(root)
        self._follow_links()
        for catalog in dict.fromkeys(() if self._towards else self._catalogs.values()):
            if catalog and self._catalogs.keys().isdisjoint((catalog, *paths.ancestors(catalog))):
                self._descend(self._start(catalog)._replace(is_checked=False))
        self._follow_links()
        found = sorted(self._found.values(), key=lambda each: each.path)
        return Tree(
            self._source,
            self._base,
            self._roots,
            tuple(self._folder(each) for each in found if each.is_checked),
            tuple(self._folder(each) for each in found if not each.is_checked),
            tuple(self._unreadable.items()),
            tuple(self._files.values()),
            tuple(self._links.values()),
        )

    def _folder(self, found: _FoundSkill) -> SkillDirectory:
        return SkillDirectory(
            self._source,
            self._base,
            found.path,
            paths.relative(found.path, self._base),
            found.main,
            dict(sorted(found.entries.items())),
            frozenset(found.ignored),
            found.repository,
            tuple(found.locations.values()),
        )

    def _is_behind_link(self, root: str) -> bool:
        direct = paths.resolve(self._source.resolve(self._base), paths.relative(root, self._base))
        return self._source.resolve(root) != direct

    def _is_skill(self, folder: str) -> bool:
        return main_file(folder, list_or_nothing(self._source, folder)) is not None

    def _named_catalog(self, root: str) -> str | None:
        """The nearest `skills` folder above `root`. The search stops at the root of the repository."""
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

    def _start(self, root: str) -> _Visit:
        real, is_skill = self._source.resolve(root), self._is_skill(root)
        return _Visit(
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
                is_loop = paths.below(paths.parent(link.real), target) is not None
                is_catalog = paths.name(link.path) == CATALOG_NAME
                if is_loop or not (
                    main_file(link.path, listing) or is_catalog or paths.name(link.catalog) == CATALOG_NAME
                ):
                    continue
                self._times_followed[link.real] += 1
                if listing and self._times_followed[link.real] <= _MOST_VISITS_PER_LINK:
                    ignores = link.ignores if target in self._found else self._ignores.at(target)
                    is_linked = link.is_linked or not is_catalog
                    self._descend(link._replace(real=target, ignores=ignores, is_linked=is_linked))

    def _descend(self, start: _Visit) -> bool:
        """Searches below a folder. Returns whether it found a skill."""
        has_found_skill = False
        pending = [start]
        while pending:
            visit = pending.pop()
            listing = self._list(visit)
            if _VIRTUAL_ENVIRONMENT_MARKER in listing and visit is not start:
                continue
            if GIT in listing and visit is not start:
                visit = self._entering_repository(visit)
            if GITIGNORE in listing:
                visit = visit._replace(ignores=visit.ignores.with_file_in(self._source, visit.real))
            if (main := main_file(visit.path, listing)) and (entered := self._entering_skill(visit, main)):
                has_found_skill, visit = True, entered
                if not visit.is_checked:
                    continue
            if paths.name(visit.path) == CATALOG_NAME and visit.path != visit.repository and not visit.is_linked:
                visit = visit._replace(catalog=visit.path)
            pending += reversed(self._children(visit, listing))
        return has_found_skill

    def _entering_repository(self, visit: _Visit) -> _Visit:
        top = repository_of(self._source, visit.path)
        is_own_catalog = top == visit.path and not self._is_skill(visit.path)
        catalog = visit.path if is_own_catalog else visit.catalog
        return visit._replace(repository=top, catalog=catalog, ignores=self._ignores.at(visit.real))

    def _entering_skill(self, visit: _Visit, main: str) -> _Visit | None:
        if is_matched(visit.exclude, f"{visit.path}/{main}", is_folder=False):
            return None
        if visit.ignores.hides(paths.join(visit.real, main), is_folder=False):
            if not self._is_read_by_host(visit):
                return None
            visit = visit._replace(ignores=Ignores())
        is_nested = visit.outer is not None and bool(paths.below(visit.outer, visit.catalog))
        location = SkillLocation(visit.path, visit.catalog, visit.is_linked, is_nested, visit.outer)
        if known := self._found.get(visit.real):
            known.locations.setdefault(visit.path, location)
            return visit._replace(outer=visit.path)
        found = self._found[visit.real] = _FoundSkill(
            visit.path, main, visit.repository, {visit.path: location}, visit.is_checked
        )
        found.entries[main] = self._stat(paths.join(visit.real, main))
        return visit._replace(outer=visit.path, owners=(*visit.owners, found))

    def _is_read_by_host(self, visit: _Visit) -> bool:
        return not visit.owners and visit.catalog.endswith(self._host_folders)

    def _children(self, visit: _Visit, listing: Mapping[str, Kind]) -> list[_Visit]:
        """Records the entries of a folder, and returns the folders to list next."""
        prefix, real_prefix = visit.path.rstrip("/") + "/", visit.real.rstrip("/") + "/"
        owners, exclude, ignores = visit.owners, visit.exclude, visit.ignores
        is_in_skill = visit.outer is not None and paths.below(visit.outer, visit.catalog) is not None
        within = [(owner, prefix[len(owner.path) :].lstrip("/")) for owner in owners]
        can_ignore = bool(ignores.by_git or ignores.files)
        children = []
        for name, kind in sorted(listing.items()):
            path, real, is_folder = prefix + name, real_prefix + name, kind == "folder"
            if self._towards and not owners and paths.below(self._towards, path) is None:
                continue
            is_excluded = name in SKIPPED or (exclude and is_matched(exclude, path, is_folder=is_folder))
            if is_excluded or (can_ignore and ignores.hides(real, is_folder=is_folder)):
                for owner, folder in within:
                    owner.ignored.add(folder + name)
                if not is_excluded and not owners:
                    children += self._read_though_ignored(visit, name, kind)
                continue
            for owner, folder in within:
                entry = FOLDER if is_folder else self._stat(real)
                if entry is not _VANISHED:
                    owner.entries[folder + name] = entry
            if is_folder:
                children.append(_Visit(path, real, *visit[2:]))
            elif is_in_skill:
                continue
            elif owners:
                # A skill at a repository's root contains the catalogs, and hosts follow the links in those.
                if kind == "link":
                    self._unfollowed.append(visit._replace(path=path, real=real, owners=()))
            elif kind == "link":
                self._add_outside_entry(_Visit(path, real, *visit[2:]), kind)
            elif visit.is_checked:
                self._files.setdefault(real, path)
        return children

    def _read_though_ignored(self, visit: _Visit, name: str, kind: Kind) -> list[_Visit]:
        """The folders at or below a git-ignored entry that a host still reads."""
        path = paths.join(visit.path, name)
        subpaths = [name] if self._is_read_by_host(visit) or path.endswith(self._host_folders) else []
        subpaths += (folder for folder in self._filters.host_folders if folder.startswith(f"{name}/"))
        folders = []
        for subpath in subpaths:
            child = visit._replace(
                path=paths.join(visit.path, subpath), real=paths.join(visit.real, subpath), ignores=Ignores()
            )
            found = kind if subpath == name else (stat_or_none(self._source, child.real) or FileStat("special")).kind
            if found == "folder":
                folders.append(child)
            elif found != "special":
                self._add_outside_entry(child, found)
        return folders

    def _add_outside_entry(self, visit: _Visit, kind: Kind) -> None:
        """Records a file or a symlink that is outside every skill."""
        if kind == "link":
            self._unfollowed.append(visit)
        if visit.is_checked:
            (self._links if kind == "link" else self._files).setdefault(visit.real, visit.path)

    def _list(self, visit: _Visit) -> Mapping[str, Kind]:
        try:
            return self._source.list(visit.real)
        except OSError as error:
            entry = _unreadable(error)
            for owner in visit.owners:
                owner.entries[paths.relative(visit.path, owner.path)] = entry
            if visit.is_checked and not visit.owners:
                self._unreadable[visit.path] = entry.detail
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
