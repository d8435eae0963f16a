"""The rule registry. A rule is a pure function from a skill, a file, a manifest or a delivery to violations."""

import os
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import get_args

from skilllint.checks.rule import Rule, Scope

# The modules that define rules, under the headings of the rule reference.
# If two violations have the same `defect` and severity, the rule that comes first here is reported.
MODULES_BY_SUBJECT = {
    "Manifests": ("plugins.manifests", "plugins.written_paths", "plugins.entries", "plugins.dependencies"),
    "Hooks and servers": ("parts.declarations", "parts.programs"),
    "Commands and agents": ("parts.files",),
    "Using a plugin": ("parts.installing", "parts.names", "parts.loading"),
    "Files that are lost on install": ("files.shipping", "references.installed"),
    "The SKILL.md file": ("frontmatter.skill_file",),
    "YAML": ("frontmatter.yaml_syntax", "frontmatter.yaml_values"),
    "Fields": ("frontmatter.field_keys", "frontmatter.field_values", "frontmatter.names"),
    "YAML features that some hosts lack": ("frontmatter.yaml_features",),
    "Body": ("body.instructions", "body.leftovers"),
    "References": ("references.links", "references.home_paths"),
    "Security": ("security.text",),
    "Files": ("files.file_names", "files.content", "files.file_limits", "files.evals", "files.imports"),
    "Skill location": ("placement.misplaced", "placement.location", "placement.conflicts", "files.uploads"),
    "Host-specific rules": ("frontmatter.host_rules", "body.host_syntax"),
    "Repository policy": ("policy.tables",),
    "Changes since a commit": ("plugins.changes",),
    "Installed skills": ("machine",),
    "Served skills": ("serving",),
    "skilllint itself": ("own_limits", "suppressions"),
}


def rules_in(*modules: str) -> list[Rule]:
    """The rules that these modules define, in order."""
    rules = []
    for name in modules:
        module = import_module(f"{__name__}.{name}")
        rules += [
            each for each in vars(module).values() if type(each) is Rule and each.check.__module__ == module.__name__
        ]
    return rules


def _all_modules() -> Iterator[str]:
    package = os.path.dirname(__file__)
    for folder, subfolders, files in os.walk(package):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        prefix = folder[len(package) + 1 :].replace(os.sep, ".")
        for file in files:
            name, suffix = os.path.splitext(file)
            if suffix == ".py" and name.isidentifier() and name != "__init__":
                yield f"{prefix}.{name}" if prefix else name


def _require_listed_modules() -> None:
    """A rule in an unlisted module would never run."""
    listed = {name for modules in MODULES_BY_SUBJECT.values() for name in modules}
    for name in _all_modules():
        if name not in listed and rules_in(name):
            raise ImportError(f'checks.{name} defines rules. Add "{name}" to MODULES_BY_SUBJECT in {__file__}.')


def _by_name(rules: Iterable[Rule]) -> dict[str, Rule]:
    """A second rule of the same name would silently replace the first."""
    by_name: dict[str, Rule] = {}
    for rule in rules:
        first = by_name.setdefault(rule.name, rule)
        if first is not rule:
            modules = f"{first.check.__module__} and {rule.check.__module__}"
            raise ImportError(f'The rule "{rule.name}" is defined in both {modules}.')
    return by_name


RULES_BY_SUBJECT = {subject: rules_in(*modules) for subject, modules in MODULES_BY_SUBJECT.items()}
RULES = _by_name(rule for rules in RULES_BY_SUBJECT.values() for rule in rules)
RULES_BY_SCOPE = {scope: [rule for rule in RULES.values() if rule.scope == scope] for scope in get_args(Scope)}
_require_listed_modules()
