"""How an installer that needs no manifest searches a repository."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, list_or_nothing
from skilllint.hosts.profile import HostProfile
from skilllint.hosts.routes import InstallerRoute
from skilllint.parse.source_file import SourceFile
from skilllint.project.delivery import DeliveredSkill, Delivery
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.options import RuleOptions
from skilllint.project.tree import Tree


class _Search(NamedTuple):
    found: list[DeliveredSkill]
    too_deep: list[DeliveredSkill]
    missed: list[DeliveredSkill]


def installer_delivery(
    tree: Tree,
    host: HostProfile,
    root: str,
    members: Sequence[DeliveredSkill],
    rejected: Container[str],
    options: RuleOptions,
) -> Delivery:
    """`rejected` has the reported paths of the skills that the installer skips as invalid."""
    route, hosts = host.installer, (host.name,)
    assert route
    by_path = {member.location.path: member for member in members}

    # A valid skill at the root ends the search.
    if root_skill := by_path.get(root):
        if root_skill.metadata.display_path not in rejected:
            others = [member for member in members if member is not root_skill]
            return Delivery(hosts, "installer", root, [root_skill.found_in(root)], options, others, ("root-skill",))
    elif paths.SKILL_FILE in list_or_nothing(tree.source, root):
        return Delivery(hosts, "installer", root, [], options, members, ("root-skill",))

    depths = {paths.resolve(root, folder): depth for folder, depth in route.folders.items()}
    for folder in _folders_in_manifests(tree.source, route, root):
        depths.setdefault(folder, 1)
    search = _search_known_folders(members, depths, by_path)
    direct = [each for each in search.found if not (each.location.is_linked or each.location.is_nested)]
    if tree.covers(root):
        has_found_skill = any(each.metadata.display_path not in rejected for each in direct)
    else:
        # The skills that were not checked are assumed to be valid. A large folder is listed only if necessary.
        has_found_skill = bool(direct) or any(
            _contains_skill(tree.source, folder, depth) for folder, depth in depths.items()
        )
    # The whole repository is searched only if the known folders have no skill.
    if not has_found_skill:
        search = _search_everything(members, route, root)
    return Delivery(hosts, "installer", root, [*search.found, *search.too_deep], options, search.missed)


def _search_known_folders(
    members: Sequence[DeliveredSkill], depths: Mapping[str, int], skill_paths: Container[str]
) -> _Search:
    """`depths` has the folders in search order, each with the number of levels that are searched."""
    order = {folder: index for index, folder in enumerate(depths)}
    search = _Search([], [], [])
    searched_above: dict[str, list[str]] = {}  # by the skill's parent
    for member in members:
        parent = paths.parent(member.location.path)
        if parent not in searched_above:
            searched_above[parent] = [each for each in (parent, *paths.ancestors(parent)) if each in depths]
        within_reach, out_of_reach = [], []
        for folder in searched_above[parent]:
            if folder == member.location.path:
                continue
            if member.location.path.count("/", len(folder.rstrip("/"))) <= depths[folder]:
                # The installer searches a known folder even if that folder has a SKILL.md of its own.
                found = member.found_in(folder, skill_paths)
                if found.location.is_nested and folder in skill_paths:
                    between = (each for each in paths.ancestors(member.location.path) if len(each) > len(folder))
                    found = member.found_in(folder, [each for each in between if each in skill_paths])
                within_reach.append(found)
            elif depths[folder] > 1:
                out_of_reach.append(folder)
        if within_reach:
            within_reach.sort(key=lambda each: (each.location.is_nested, order[each.location.catalog]))
            search.found.append(within_reach[0])
        elif out_of_reach:
            search.too_deep.append(member.found_in(out_of_reach[0], skill_paths))
        else:
            search.missed.append(member)
    search.found.sort(key=lambda member: (order[member.location.catalog], member.location.path))
    return search


def _search_everything(members: Sequence[DeliveredSkill], route: InstallerRoute, root: str) -> _Search:
    search = _Search([], [], [])
    skipped = set(route.skipped)
    for member in members:
        steps = paths.relative(member.location.path, root).split("/")
        found = member.found_in(paths.parent(member.location.path))
        if len(steps) <= route.fallback_depth and skipped.isdisjoint(steps):
            search.found.append(found)
        else:
            search.missed.append(found)
    return search


def _contains_skill(source: FileSystem, folder: str, depth: int) -> bool:
    for name, kind in list_or_nothing(source, folder).items():
        child = paths.join(folder, name)
        if kind != "folder":
            continue
        if paths.SKILL_FILE in list_or_nothing(source, child):
            return True
        if depth > 1 and _contains_skill(source, child, depth - 1):
            return True
    return False


def _folders_in_manifests(source: FileSystem, route: InstallerRoute, root: str) -> Iterator[str]:
    """The installer looks in the parent of each listed skill, and in each plugin's `skills` folder."""
    plugins = list(_marketplace_plugins(_read_json(source, paths.join(root, route.marketplace)), root))
    if manifest := _read_json(source, paths.join(root, route.manifest)):
        plugins.append((root, manifest.get("skills")))
    for folder, listed in plugins:
        if isinstance(listed, list):
            yield from (paths.parent(paths.resolve(folder, path)) for path in listed if str(path).startswith("./"))
        yield paths.join(folder, CATALOG_NAME)


def _marketplace_plugins(marketplace: Mapping[str, Any], root: str) -> Iterator[tuple[str, object]]:
    """Each local entry's folder and its `skills` value."""
    metadata, entries = marketplace.get("metadata"), marketplace.get("plugins")
    plugin_root = (metadata.get("pluginRoot") if isinstance(metadata, dict) else None) or "./"
    if not (isinstance(entries, list) and str(plugin_root).startswith("./")):
        return
    for entry in entries:
        source = entry.get("source", "./") if isinstance(entry, dict) else None
        if isinstance(source, str) and source.startswith("./"):
            yield paths.resolve(root, f"{plugin_root}/{source}"), entry.get("skills")


def _read_json(source: FileSystem, path: str) -> Mapping[str, Any]:
    """The installer ignores a manifest that it cannot parse, including one with a byte order mark."""
    file = SourceFile.at(source, path, is_main=True)
    if not file.is_read or file.text.startswith("\ufeff"):
        return {}
    return file.json.value if isinstance(file.json.value, dict) else {}
