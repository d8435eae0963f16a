"""Finds files and folders that were meant to be skills, but that hosts skip silently."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.fs.filesystem import stat_or_none
from skilllint.fs.ignore import gitignores_above, is_matched
from skilllint.fs.repository import repository_of
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.tree import Tree

_MISSPELT_SKILL_FILE = re.compile(
    r"(?i)(?:skills|skil|skll|sklil|skill(?: ?\(\d\)| copy)?)(?:\.md|\.markdown|\.mdx|\.txt|\.rtf)* ?"
)
_SUPPORT_FOLDER = re.compile(
    r"(?i)[._].*|(?:.*[-_])?(?:shared|common|docs?|libs?|scripts?|templates?|assets?|references?|resources?|tests?"
    r"|examples?|utils?|tools?|evals?|workspace|bin|data|images?|schemas?|config|src|dist|agents|commands|hooks|archive)"
)
# A folder named `skills` in one of these holds pages or prompts.
_NOT_ABOVE_CATALOGS = ("agents", "commands", "content", "docs")


class MisplacedFile(NamedTuple):
    kind: Literal["flat", "misnamed", "empty", "dangling"]
    path: str
    folder: str  # where the skill would be
    detail: str = ""
    is_convention: bool = False


def find_misplaced(tree: Tree) -> Iterator[MisplacedFile]:
    locations = [location for folder in (*tree.skills, *tree.neighbours) for location in folder.locations]
    catalogs = {location.catalog for location in locations if paths.name(location.catalog) == CATALOG_NAME}
    with_skills = {each for location in locations for each in paths.ancestors(location.path)}
    beside_skills = {paths.parent(location.path) for location in locations}
    without_skill_file: dict[str, list[str]] = {}  # by the folder just below a catalog
    for path in tree.files:
        before, found, inside = path.rpartition(f"/{CATALOG_NAME}/")
        folder, catalog = paths.parent(path), f"{before}/{CATALOG_NAME}"
        if found and paths.name(before) in _NOT_ABOVE_CATALOGS and catalog not in catalogs:
            continue
        if found and "/" not in inside and inside.endswith(".md") and _has_skill_frontmatter(tree, path):
            is_convention = path.endswith(f".{paths.SKILL_FILE}")
            stem = path.removesuffix(".md").removesuffix(".SKILL")
            yield MisplacedFile("flat", path, stem, is_convention=is_convention)
        elif found and "/" in inside and folder not in with_skills:
            without_skill_file.setdefault(paths.join(catalog, inside.partition("/")[0]), []).append(path)
        elif (
            paths.parent(folder) in beside_skills and folder not in with_skills and _is_misspelt_skill_file(tree, path)
        ):
            yield MisplacedFile("misnamed", path, folder)
    for folder, files in without_skill_file.items():
        misnamed = [path for path in files if _is_misspelt_skill_file(tree, path)]
        own_names = (f"{folder}/{name}.md" for name in (paths.name(folder), "README", "index"))
        misnamed = misnamed or [path for path in own_names if path in files and _has_skill_frontmatter(tree, path)][:1]
        yield from (MisplacedFile("misnamed", path, paths.parent(path)) for path in misnamed)
        is_among_skills = paths.parent(folder) in catalogs & beside_skills and folder not in with_skills
        is_suspect = is_among_skills and not misnamed and not _SUPPORT_FOLDER.fullmatch(paths.name(folder))
        if is_suspect and not stat_or_none(tree.source, paths.join(folder, paths.SKILL_FILE)):  # it may be excluded
            yield MisplacedFile("empty", folder, folder)
    for link in tree.links:
        if CATALOG_NAME in link.split("/")[-2:] and (entry := stat_or_none(tree.source, link)):
            target = stat_or_none(tree.source, tree.source.resolve(link))
            if (target is None or target.kind == "link") and not _points_to_ignored_path(tree, link):
                yield MisplacedFile("dangling", link, link, entry.detail)


def _points_to_ignored_path(tree: Tree, link: str) -> bool:
    """Then a tool creates the target after the clone."""
    target = tree.source.resolve(link)
    top = repository_of(tree.source, paths.parent(link)) or tree.base
    # Git lists only the ignored paths that exist, so this reads the patterns.
    return is_matched(gitignores_above(tree.source, target, top), target, is_folder=True)


def _is_misspelt_skill_file(tree: Tree, path: str) -> bool:
    name = paths.name(path)
    return bool(_MISSPELT_SKILL_FILE.fullmatch(name)) and (
        name.startswith(paths.SKILL_FILE) or _has_skill_frontmatter(tree, path)
    )


def _has_skill_frontmatter(tree: Tree, path: str) -> bool:
    frontmatter = Frontmatter(SourceFile.at(tree.source, path).text)
    return bool(frontmatter.get("name") and frontmatter.get("description"))
