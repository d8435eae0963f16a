"""The rules, one module a subject. Each is a pure function from a parsed skill, file or delivery to facts."""

from types import ModuleType

from skilllint.checks import machine, own_limits, serving, suppressions
from skilllint.checks.body import host_syntax, leftovers
from skilllint.checks.body import instructions as body
from skilllint.checks.files import content, evals, file_limits, file_names, shipping, uploads
from skilllint.checks.frontmatter import (
    field_keys,
    field_values,
    host_rules,
    names,
    skill_file,
    yaml_features,
    yaml_syntax,
    yaml_values,
)
from skilllint.checks.placement import conflicts as crowding
from skilllint.checks.placement import location as placement
from skilllint.checks.placement import misplaced as strays
from skilllint.checks.plugins import changes, manifests
from skilllint.checks.plugins import entries as plugins
from skilllint.checks.policy import tables as policy
from skilllint.checks.references import installed as travel
from skilllint.checks.references import links as references
from skilllint.checks.rule import Rule
from skilllint.checks.security import text as safety

# Of two facts about one defect, that of the earlier rule is reported.
SUBJECTS = {
    "Manifests": (manifests, plugins),
    "Files that do not survive shipping": (shipping, travel),
    "The SKILL.md file": (skill_file,),
    "YAML": (yaml_syntax, yaml_values),
    "Fields": (field_keys, field_values, names),
    "Parts of YAML that some hosts lack": (yaml_features,),
    "Body": (body, leftovers),
    "References": (references,),
    "Safety": (safety,),
    "Files": (file_names, content, file_limits, evals),
    "Where a skill lies": (strays, placement, crowding, uploads),
    "House rules of single hosts": (host_rules, host_syntax),
    "A repository's own policy": (policy,),
    "What a change brought": (changes,),
    "A user's machine": (machine,),
    "Served skills": (serving,),
    "skilllint itself": (own_limits, suppressions),
}


def rules_in(*modules: ModuleType) -> list[Rule]:
    return [each for module in modules for each in vars(module).values() if isinstance(each, Rule)]


RULES_BY_SUBJECT = {subject: rules_in(*modules) for subject, modules in SUBJECTS.items()}
RULES: dict[str, Rule] = {rule.name: rule for rules in RULES_BY_SUBJECT.values() for rule in rules}
