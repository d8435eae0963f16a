"""A key that a repository uses throughout is its convention: one hint, not a warning in each skill."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.frontmatter.field_keys import unknown_key
from skilllint.engine.settings import Settings
from skilllint.findings import Finding, Fix
from skilllint.parse.source_file import SourceFile
from skilllint.project.discovery import discover
from skilllint.project.metadata import SkillMetadata
from skilllint.project.tree import Tree

_FEWEST_USES = 3


def with_conventions(
    tree: Tree, heads: Mapping[str, SkillMetadata], findings: Sequence[Finding], settings: Settings
) -> Iterator[Finding]:
    tops = {folder.shown: folder.top for folder in tree.skills}
    uses, hinted = _Uses(tree, heads, settings), set()
    for finding in findings:
        key = None if unknown_key.name in settings.severity else _own_key(finding)
        if not (key and finding.skill and uses.is_convention(top := tops[finding.skill], key)):
            yield finding
        elif (top, key) not in hinted:
            hinted.add((top, key))
            message = f"no host reads the key {quote(key)}, which several skills of this repository have"
            fix = Fix("add it to known-keys", (), safe=True, adds_known_key=key)
            yield finding._replace(severity="info", message=message, help=fix.title, fix=fix)


def _own_key(finding: Finding) -> str | None:
    """The key, if the finding says no more than that no host reads it."""
    is_harmless = finding.rule == unknown_key.name and finding.severity == "warning" and "own" in finding.traits
    return finding.excerpt.marked.strip("\"'") if is_harmless and finding.excerpt else None


class _Uses:
    """The rest of a repository is read only if the skills at hand do not settle it."""

    def __init__(self, tree: Tree, heads: Mapping[str, SkillMetadata], settings: Settings) -> None:
        self._tree = tree
        self._settings = settings
        self._keys: dict[str | None, dict[str, Sequence[str]]] = {}  # by repository, and by real SKILL.md
        for folder in (*tree.skills, *tree.neighbours):
            self._keys.setdefault(folder.top, {})[heads[folder.path].origin] = heads[folder.path].keys
        self._counts: dict[str | None, Counter[str]] = {}
        self._whole = {
            top for top in self._keys if top is None or any(paths.below(top, root) is not None for root in tree.roots)
        }

    def is_convention(self, top: str | None, key: str) -> bool:
        if top not in self._counts:
            self._counts[top] = Counter(key for keys in self._keys[top].values() for key in keys)
        if self._counts[top][key] >= _FEWEST_USES or top is None or top in self._whole:
            return self._counts[top][key] >= _FEWEST_USES
        self._whole.add(top)
        del self._counts[top]
        for folder in discover(self._tree.source, [top], self._tree.base, self._settings.filters).skills:
            if folder.top == top and folder.main_path not in self._keys[top]:
                main = SourceFile(folder.source, folder.main_path, folder.entries[folder.main], is_main=True)
                self._keys[top][main.origin] = [each.text for each, _ in main.frontmatter.pairs]
        return self.is_convention(top, key)
