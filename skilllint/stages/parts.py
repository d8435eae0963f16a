"""Checks the rest of each plugin: hooks, servers, commands, agents, install instructions and the version."""

import re
from collections.abc import Iterable, Iterator

from skilllint.base import paths
from skilllint.checks import RULES
from skilllint.checks.parts.installing import Readme, plugin_has_bin, wrong_install_command
from skilllint.checks.plugins.changes import UnchangedVersion, unchanged_version
from skilllint.checks.rule import Rule
from skilllint.fs.disk import DISK
from skilllint.fs.repository import nearest_repository
from skilllint.hosts.verdicts import EvaluatedViolation, without_hosts
from skilllint.parse.directives import MARKER
from skilllint.parse.source_file import SourceFile
from skilllint.project.part_file import PartFile
from skilllint.project.parts import PluginParts
from skilllint.project.plugin_index import PluginIndex
from skilllint.project.tree import Tree
from skilllint.settings import Settings
from skilllint.stages.rules import run_rule, run_rules
from skilllint.violations import Violation

# The rules for skills that also apply to commands and agents.
_SECURITY_RULES = ("secret", "hidden-text", "bidi-override")
_SHARED_RULES = (
    *_SECURITY_RULES,
    "remote-code-on-load",
    "conflict-markers",
    "invalid-path",
    "unclosed-fence",
    "policy-schema",
    "missing-heading",
    "forbidden-text",
    "unknown-plugin-name",
    "call-to-manual-skill",
    "missing-plugin-prefix",
    "unknown-variable",
)
_COMMAND_RULES = (*_SHARED_RULES, "load-command-aborts")
_README = "README.md"


class PartResults:
    def __init__(self) -> None:
        self.violations: list[EvaluatedViolation] = []  # each with the absolute path of its file
        self.files: dict[str, SourceFile] = {}  # those with violations or suppression comments
        self.by_skill: dict[str, list[EvaluatedViolation]] = {}  # those that change a skill's verdict, by its folder


def check_parts(tree: Tree, index: PluginIndex, settings: Settings) -> PartResults:
    checker = _Checker(tree, settings)
    for parts in index.parts:
        checker.check_plugin(parts)
    checker.check_readmes(index)
    checker.check_versions(index.parts)
    return checker.results


class _Checker:
    def __init__(self, tree: Tree, settings: Settings) -> None:
        self.results = PartResults()
        self._tree = tree
        self._settings = settings
        self._skills = {folder.path for folder in tree.skills}
        self._checked_files = set(tree.files)
        self._checked_files.update(tree.links)

    def _is_checked(self, path: str) -> bool:
        """False for a file that is outside the checked paths, excluded, ignored or part of a skill."""
        return path in self._checked_files

    def _add(self, file: SourceFile, found: Iterable[tuple[object, Rule, Violation]], parts: PluginParts) -> None:
        """These affect one part and no skill, so they have no verdicts."""
        targets = self._settings.named_targets
        is_target = not targets or parts.host in targets
        for _, rule, violation in found:
            evaluated = without_hosts(rule.name, rule.level, violation._replace(path=file.absolute))
            if not (is_target or rule.level == "error"):
                evaluated = evaluated._replace(is_reportable=False)
            self.results.violations.append(evaluated)
            self.results.files[file.absolute] = file
        if MARKER in file.text:
            self.results.files[file.absolute] = file

    def check_plugin(self, parts: PluginParts) -> None:
        is_one_skill = parts.root in self._skills
        for declaration in parts.declarations:
            file = declaration.file
            if is_one_skill or self._is_checked(file.absolute):
                self._add(file, run_rules("declaration", [declaration]), parts)
                for name in () if is_one_skill else _SECURITY_RULES:
                    self._add(file, run_rule(RULES[name], [file]), parts)
        for part in (*parts.commands, *parts.agents):
            if self._is_checked(part.path):
                self._check_file(PartFile(part, parts, self._tree.base, self._settings.options))
        for _, rule, violation in run_rules("parts", [parts]):
            self._add_with_verdicts(rule, violation, parts)

    def _check_file(self, part: PartFile) -> None:
        found: list[tuple[object, Rule, Violation]] = [*run_rules("part", [part])]
        for name in _COMMAND_RULES if part.kind == "command" else _SHARED_RULES:
            rule = RULES[name]
            found += run_rule(rule, [part.main if rule.scope == "file" else part])
        self._add(part.main, found, part.plugin)
        del part.main  # breaks a reference cycle, which would keep the text until the next garbage collection

    def _add_with_verdicts(self, rule: Rule, violation: Violation, parts: PluginParts) -> None:
        settings = self._settings
        is_implied_target = not (settings.targets or violation.is_hint)
        evaluator = settings.evaluator_with((parts.host,) if is_implied_target else ())
        # An upload form reads no manifest of its own, so every host is asked about bin/.
        evaluated = evaluator.evaluate(
            rule.name, rule.level, violation, None if rule is plugin_has_bin else (parts.host,)
        )
        if evaluated is None:
            return
        if violation.location:
            self.results.by_skill.setdefault(violation.location, []).append(evaluated)
        if violation.path is None:  # the rule crashed
            self.results.violations.append(evaluated)
        elif self._is_checked(violation.path):
            self.results.violations.append(evaluated)
            self.results.files[violation.path] = SourceFile.at(parts.source, violation.path, is_main=True)

    def check_readmes(self, index: PluginIndex) -> None:
        if not index.parts:
            return
        seen = set()
        folder_names = frozenset(map(paths.name, (*self._skills, *(parts.root for parts in index.parts))))
        names: dict[str, set[str]] = {}  # of all hosts' marketplaces, by their root
        for marketplace in index.marketplaces:
            if marketplace.file:
                names.setdefault(marketplace.root, set()).add(str(marketplace.file.json.get("name")))
        for parts in index.parts:
            marketplace = parts.marketplace
            name = marketplace.file.json.get("name") if marketplace.file else None
            if not isinstance(name, str) or not parts.plugin.entry_names:
                continue
            for path in (paths.join(marketplace.root, _README), paths.join(parts.root, _README)):
                if path in seen or not self._is_checked(path):
                    continue
                seen.add(path)
                file = SourceFile.at(parts.source, path)
                if "plugin install" in file.text or "plugin add" in file.text:
                    published_as = frozenset(each.lower() for each in (name, *_repository_names(parts)))
                    others = frozenset(names[marketplace.root] - {name})
                    readme = Readme(file, name, parts.plugin.entry_names, published_as, folder_names, others)
                    self._add(file, run_rule(wrong_install_command, [readme]), parts)

    def check_versions(self, plugins: Iterable[PluginParts]) -> None:
        """The history describes the files on disk, and not a commit, an archive or an editor's buffers."""
        if self._tree.source.wrapped is not DISK or self._settings.is_switched_off(unchanged_version.name):
            return
        by_repository: dict[str, list[PluginParts]] = {}
        for parts in plugins:
            manifest = parts.plugin.manifest or parts.plugin.marketplace
            is_checked = parts.profile.updates_by_version and manifest and self._is_checked(manifest.absolute)
            if is_checked and (top := nearest_repository(parts.source, parts.root)):
                by_repository.setdefault(top, []).append(parts)
        for top, in_repository in by_repository.items():
            self._check_history(top, in_repository)

    def _check_history(self, top: str, plugins: list[PluginParts]) -> None:
        from skilllint.project.releases import read_history, unreleased_change, version_of, with_new_version

        versions = [(parts, version) for parts in plugins if (version := version_of(parts.plugin))]
        if not versions:
            return
        history = read_history(top, sorted({version.manifest.absolute for _, version in versions}))
        changes = [(parts, each, unreleased_change(history, parts.name, each)) for parts, each in versions]
        behind = sorted({version.manifest.absolute for _, version, change in changes if change})
        already_raised = with_new_version(top, behind) if behind else ()
        for parts, version, change in changes:
            if change and version.manifest.absolute not in already_raised:
                changed = paths.relative(change.file, self._tree.base)
                subject = UnchangedVersion(version.manifest, version.key, changed, True, change.release)
                self._add(version.manifest, run_rule(unchanged_version, [subject]), parts)


def _repository_names(parts: PluginParts) -> Iterator[str]:
    yield paths.name(parts.marketplace.root)
    if parts.plugin.manifest:
        for key in ("repository", "homepage"):
            yield from re.findall(r"github\.com/[\w.-]+/([\w-]+)", str(parts.plugin.manifest.json.get(key)))
