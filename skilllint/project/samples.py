"""Leaves out test data, templates, examples and archives, which nobody expects to work."""

import re
from collections.abc import Iterable, Mapping

from skilllint.base import paths
from skilllint.fs.filesystem import FileSystem, read_text
from skilllint.hosts.profile import HostProfile
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.manifests import manifest_names
from skilllint.project.tree import Tree

_SAMPLE_FOLDER = re.compile(
    r"(?i)[_.]*(?:tests?|test[-_]?data|(?:test[-_])?fixtures?|evals?|examples?|samples?|templates?"
    r"|skill[-_]template|template[-_]skill)_*"
)
_SAMPLE_WORD = re.compile(
    "test|fixture|eval|example|sample|template|archive|deprecated|retired"
)  # a quick check of a whole path
# Anthropic's skill-creator keeps its test runs and a copy of the old version in NAME-workspace, next to the skill.
_TEST_RUN = re.compile(r"-workspace/(?:iteration-\d+|skill-snapshot[\w.-]*)(?=/|$)")


def without_samples(tree: Tree, hosts: Mapping[str, HostProfile]) -> Tree:
    """Samples stay if a manifest ships them, if the user names their folder, or if there are no other skills."""
    skills = {folder.path for folder in tree.skills}
    roots = set(tree.roots)
    by_skill = {path: _sample_folder(path, roots, skills) for path in skills}
    manifests: dict[str, list[str]] = {}  # by the folder that they describe
    names = manifest_names(host.plugins for host in hosts.values() if host.plugins)
    suffixes = tuple(f"/{name}" for name in names)
    for path in tree.files:
        if path.endswith(suffixes):
            suffix = next(each for each in suffixes if path.endswith(each))
            manifests.setdefault(path.removesuffix(suffix) or "/", []).append(path)
    samples = {*by_skill.values(), *(_sample_folder(root, roots, skills) for root in manifests)}
    folders = {folder for folder in samples if folder}
    if not folders or None not in by_skill.values():
        return tree
    folders = {folder for folder in folders if not _is_shipped(folder, manifests, tree.source)}
    for folder in tree.skills:
        if len(folder.locations) > 1:  # a symlink puts it where a host reads it
            folders.discard(by_skill[folder.path])

    prefixes = tuple(f"{folder}/" for folder in folders)

    def outside_samples(all_paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(path for path in all_paths if not path.startswith(prefixes))

    return tree._replace(
        skills=tuple(folder for folder in tree.skills if by_skill[folder.path] not in folders),
        files=outside_samples(tree.files),
        links=outside_samples(tree.links),
        left_out=tuple(sorted(folders)),
    )


def _sample_folder(path: str, roots: set[str], skills: set[str]) -> str | None:
    """The outermost folder between a checked path and `path` whose name marks it as a sample."""
    test_run = _TEST_RUN.search(path)
    if not test_run and not _SAMPLE_WORD.search(path.lower()):
        return None
    below_root = []
    for folder in (path, *paths.ancestors(path)):
        if folder in roots:
            break
        below_root.append(folder)
    else:
        return None
    if test_run and (workspace := paths.parent(path[: test_run.end()])) in below_root and workspace not in skills:
        return workspace
    for folder in reversed(below_root):
        name = paths.name(folder)
        # Hosts load everything in a catalog or a skill, where "tests" is just a skill's subject or category.
        if CATALOG_NAME in (name, paths.name(paths.parent(folder))):
            return None
        is_subject = folder in skills and "template" not in name.lower()
        if (_SAMPLE_FOLDER.fullmatch(name) or paths.is_archive(name)) and not is_subject:
            return folder
        if folder in skills:
            return None
    return None


def _is_shipped(sample: str, manifests: Mapping[str, list[str]], source: FileSystem) -> bool:
    """Whether a manifest above the folder has a path through it, or lists its parent as a folder of skills."""
    name = re.escape(paths.name(sample))
    for root in paths.ancestors(sample):
        pattern = rf'"(?:[^":\s]*/{name}["/]|{name}/)'
        if root == paths.parent(sample):
            pattern += r'|"skills"\s*:\s*\[?\s*"\./?"'
        if any(re.search(pattern, read_text(source, path)) for path in manifests.get(root, ())):
            return True
    return False
