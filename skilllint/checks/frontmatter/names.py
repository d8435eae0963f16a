"""The skill's name."""

import re
from unicodedata import normalize

from skilllint.base.wording import quote, series
from skilllint.checks.frontmatter.field_values import length_of
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix
from skilllint.parse.scalars import written
from skilllint.parse.yaml_tree import BLOCK_STYLES, Node
from skilllint.project.discovery import CATALOG_NAME
from skilllint.project.skill import Skill
from skilllint.violations import Violation

_VALID = re.compile(r"[a-z0-9]++(?>-[a-z0-9]++)*+")
NAME_FAULTS = {
    "padded": "whitespace around it",
    "uppercase": "capital letters",
    "non-ascii": "letters outside a-z",
    "separator": "separators other than hyphens",
    "symbol": "symbols",
    "hyphens": "a leading, trailing or double hyphen",
    "leading-separator": "a separator at its start",
}
# For hosts that name a skill after its folder when the frontmatter has no name.
FOLDER_TRAITS = {f"folder-{trait}": f"the folder's name has {fault}" for trait, fault in NAME_FAULTS.items()}
NAME_SYNTAX = "lowercase letters, digits and single hyphens"


def name_traits(name: str) -> list[str]:
    """The ways in which a name breaks the specification."""
    if _VALID.fullmatch(name):
        return []
    core = name.strip()
    traits = {
        "padded": core != name,
        "uppercase": core != core.lower(),
        "non-ascii": any(each.isalnum() and not each.isascii() for each in core),
        "separator": any(each in "_.: " for each in core),
        "symbol": any(not each.isalnum() and each not in "-_.: " for each in core),
        "hyphens": core.startswith("-") or core.endswith("-") or "--" in core,
        "leading-separator": core[:1] in "-_.:",
    }
    return [trait for trait, applies in traits.items() if applies]


def folder_traits(skill: Skill) -> list[str]:
    return [f"folder-{trait}" for trait in name_traits(skill.folder.name)]


def name_from_folder(skill: Skill) -> str | None:
    """The folder's name as a YAML value, if it would be a valid name."""
    return written(skill.folder.name) if _is_named_by_folder(skill) and not name_traits(skill.folder.name) else None


def _is_named_by_folder(skill: Skill) -> bool:
    """A clone can have any name, and a plugin's only skill can be its `skills` folder itself."""
    packaging = skill.folder.packaging
    is_plugin_catalog = packaging.plugin is not None and skill.folder.name == CATALOG_NAME
    return not (packaging.is_clone or is_plugin_catalog)


def _name(skill: Skill) -> Node | None:
    return skill.frontmatter.get("name") if (skill.frontmatter.string("name") or "").strip() else None


def _fix(skill: Skill, node: Node) -> Fix | None:
    if (value := name_from_folder(skill)) is None or node.anchor or node.style in BLOCK_STYLES:
        return None
    return Fix("set the name from the folder", (Edit(*node.span, value),))


@rule("error", fixes="unsafe", traits={trait: f"the name has {fault}" for trait, fault in NAME_FAULTS.items()})
def invalid_name(skill: Skill) -> Violations:
    """The name is not made of lowercase letters, digits and single hyphens.

    The name becomes a command and part of a URI, so the specification allows nothing else.

    Bad frontmatter:
        name: Refunds

    Good frontmatter:
        name: refunds
    """
    if (node := _name(skill)) and (traits := name_traits(node.text)):
        faults = series(
            [fault for trait, fault in NAME_FAULTS.items() if trait in traits and trait != "leading-separator"], "and"
        )
        fix = _fix(skill, node)
        advice = f"use only {NAME_SYNTAX}, in the folder's name too; skilllint rename OLD NEW changes both"
        if value := name_from_folder(skill):
            advice = f'write "name: {value}"; a name may have only {NAME_SYNTAX}'
        yield Violation(
            f"the name {quote(node.text)} has {faults}", node.span, advice, tuple(traits), fix, defect="name"
        )


@rule("error", fixes="unsafe")
def name_mismatch(skill: Skill) -> Violations:
    """The name differs from the folder's name.

    The specification requires them to match, and strict hosts reject the skill. Other hosts list it under one name and
    look it up under the other. A skill at the root of a repository is not compared with the name of the clone, unless a
    host reads it there. Nor is a skill that is a plugin's `skills` folder itself.

    Bad frontmatter:
        name: returns

    Good frontmatter:
        name: refunds
    """
    node, folder = _name(skill), skill.folder.name
    if node is None or not _is_named_by_folder(skill):
        return
    if normalize("NFKC", node.text.strip()) != normalize("NFKC", folder):
        message = f"the name {quote(node.text)} differs from the folder's name, {quote(folder)}"
        advice = f"the folder's name is not a valid skill name, so rename the folder to {quote(node.text)}"
        if value := name_from_folder(skill):
            advice = f'write "name: {value}", or rename the folder with skilllint rename OLD NEW'
        yield Violation(message, node.span, advice, fix=_fix(skill, node), defect="name")


@rule("warning", limits=("name-length",))
def name_too_long(skill: Skill) -> Violations:
    """The name is longer than a host allows.

    Nearly every host enforces the specification's limit.

    Bad frontmatter:
        name: <65 letters>

    Good frontmatter:
        name: refunds
    """
    return length_of(skill, "name", "choose a shorter name: skilllint rename OLD NEW")
