"""The search of an installer that needs no manifest."""

from collections.abc import Callable, Iterator, Sequence

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, list_or_nothing
from skilllint.hosts.routes import InstallerRoute
from skilllint.parse.source_file import SourceFile
from skilllint.project.delivery import Delivery, Member
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.tree import Tree


def installer_delivery(
    tree: Tree,
    host: str,
    route: InstallerRoute,
    root: str,
    members: Sequence[Member],
    is_valid: Callable[[Member], bool],
) -> Delivery:
    """A valid skill at the root ends the search. The whole repository is searched only if nothing else is found."""
    by_path = {member.place.path: member for member in members}
    top = by_path.get(root)
    if is_valid(top) if top else paths.SKILL_FILE in list_or_nothing(tree.source, root):
        others = [member for member in members if member is not top]
        return Delivery((host,), "installer", root, [top.within(root)] if top else [], others, ("root-skill",))
    depths = {paths.resolve(root, folder): depth for folder, depth in route.folders.items()}
    depths = {**depths, **dict.fromkeys(_named_in_manifests(tree.source, route, root), 1), **depths}
    order = {folder: index for index, folder in enumerate(depths)}
    reached, beyond, strays = [], [], []
    for member in members:
        above = [each for each in paths.ancestors(member.place.path) if each in depths]
        placed = [member.within(folder, by_path) for folder in above]
        if near := [each for each in placed if each.depth <= depths[each.place.catalog]]:
            reached.append(min(near, key=lambda each: (each.place.is_nested, order[each.place.catalog])))
        elif far := [each for each in placed if depths[each.place.catalog] > 1]:
            beyond.append(far[0])
        else:
            strays.append(member)
    is_whole = any(paths.below(root, named) is not None for named in tree.roots)
    is_found = any(is_valid(each) and not (each.place.is_linked or each.place.is_nested) for each in reached)
    if is_found or (not is_whole and any(_holds_skill(tree.source, *pair) for pair in depths.items())):
        reached.sort(key=lambda member: (order[member.place.catalog], member.place.path))
        return Delivery((host,), "installer", root, [*reached, *beyond], strays)
    reached, strays = [], []
    for member in members:
        steps = paths.relative(member.place.path, root).split("/")
        is_met = len(steps) <= route.fallback_depth and set(route.skipped).isdisjoint(steps)
        (reached if is_met else strays).append(member.within(paths.parent(member.place.path)))
    return Delivery((host,), "installer", root, reached, strays)


def _holds_skill(source: FileSystem, folder: str, depth: int) -> bool:
    below = (paths.join(folder, name) for name, kind in list_or_nothing(source, folder).items() if kind == "folder")
    return any(
        paths.SKILL_FILE in list_or_nothing(source, each) or (depth > 1 and _holds_skill(source, each, depth - 1))
        for each in below
    )


def _named_in_manifests(source: FileSystem, route: InstallerRoute, root: str) -> Iterator[str]:
    """It looks beside each listed skill, and in each plugin's own folder of skills."""
    documents = (
        SourceFile.at(source, paths.join(root, kind), is_main=True) for kind in (route.marketplace, route.manifest)
    )
    marketplace, manifest = (None if each.text.startswith("\ufeff") else each.json for each in documents)
    plugins = [(root, manifest.get("skills"))] if manifest and manifest.value else []
    common, entries = (
        (marketplace.get("metadata", "pluginRoot"), marketplace.get("plugins")) if marketplace else ("", 0)
    )
    for entry in entries if isinstance(entries, list) and str(common or "./").startswith("./") else ():
        if isinstance(entry, dict) and isinstance(place := entry.get("source", "./"), str) and place.startswith("./"):
            plugins.insert(-1, (paths.resolve(root, f"{common or '.'}/{place}"), entry.get("skills")))
    for folder, listed in plugins:
        written = [each for each in listed if str(each).startswith("./")] if isinstance(listed, list) else []
        yield from (paths.parent(paths.resolve(folder, each)) for each in written)
        yield paths.join(folder, CATALOG_NAME)
