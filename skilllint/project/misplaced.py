"""What was meant to be a skill, and is none: no host says a word about these."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.fs.filesystem import stat_or_none
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.tree import Tree

_NEAR_MAIN = re.compile(
    r"(?i)(?:skills|skil|skll|sklil|skill(?: ?\(\d\)| copy)?)(?:\.md|\.markdown|\.mdx|\.txt|\.rtf)* ?"
)
_SUPPORT = re.compile(
    r"(?i)[._].*|(?:.*[-_])?(?:shared|common|docs?|libs?|scripts?|templates?|assets?|references?|resources?|tests?"
    r"|examples?|utils?|tools?|evals?|workspace|bin|data|images?|schemas?|config|src|dist|agents|commands|hooks|archive)"
)


class MisplacedFile(NamedTuple):
    kind: Literal["flat", "misnamed", "empty", "dangling"]
    path: str
    folder: str  # where the skill would be
    detail: str = ""


def find_misplaced(tree: Tree) -> Iterator[MisplacedFile]:
    places = [place for folder in (*tree.skills, *tree.neighbours) for place in folder.locations]
    catalogs = {place.catalog for place in places if paths.name(place.catalog) == CATALOG_NAME}
    with_skills = {each for place in places for each in paths.ancestors(place.path)}
    beside_skills = {paths.parent(place.path) for place in places}
    lacking: dict[str, list[str]] = {}  # by the folder just below a catalog
    for path in tree.files:
        before, found, inside = path.rpartition(f"/{CATALOG_NAME}/")
        folder, catalog = paths.parent(path), f"{before}/{CATALOG_NAME}"
        if found and "/" not in inside and inside.endswith(".md") and _is_skill_text(tree, path):
            yield MisplacedFile("flat", path, path.removesuffix(".md"))
        elif found and "/" in inside and folder not in with_skills:
            lacking.setdefault(paths.join(catalog, inside.partition("/")[0]), []).append(path)
        elif paths.parent(folder) in beside_skills and folder not in with_skills and _is_near_main(tree, path):
            yield MisplacedFile("misnamed", path, folder)
    for folder, files in lacking.items():
        misnamed = [path for path in files if _is_near_main(tree, path)]
        own_names = (f"{folder}/{name}.md" for name in (paths.name(folder), "README", "index"))
        misnamed = misnamed or [path for path in own_names if path in files and _is_skill_text(tree, path)][:1]
        yield from (MisplacedFile("misnamed", path, paths.parent(path)) for path in misnamed)
        is_among_skills = paths.parent(folder) in catalogs & beside_skills and folder not in with_skills
        is_suspect = is_among_skills and not misnamed and not _SUPPORT.fullmatch(paths.name(folder))
        if is_suspect and not stat_or_none(tree.source, paths.join(folder, paths.SKILL_FILE)):  # it may be excluded
            yield MisplacedFile("empty", folder, folder)
    for link in tree.links:
        if CATALOG_NAME in link.split("/")[-2:] and (entry := stat_or_none(tree.source, link)):
            target = stat_or_none(tree.source, tree.source.resolve(link))
            if target is None or target.kind == "link":
                yield MisplacedFile("dangling", link, link, entry.detail)


def _is_near_main(tree: Tree, path: str) -> bool:
    name = paths.name(path)
    return bool(_NEAR_MAIN.fullmatch(name)) and (name.startswith(paths.SKILL_FILE) or _is_skill_text(tree, path))


def _is_skill_text(tree: Tree, path: str) -> bool:
    frontmatter = Frontmatter(SourceFile.at(tree.source, path).text)
    return bool(frontmatter.get("name") and frontmatter.get("description"))
