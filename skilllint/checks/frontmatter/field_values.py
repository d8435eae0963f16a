"""The types and lengths of the frontmatter's values."""

import re

from skilllint.base.wording import nearest, quote, series
from skilllint.checks.frontmatter.field_types import (
    TYPE_NAMES,
    TYPE_TRAITS,
    as_missing_space,
    field_at,
    fits,
    label,
    quote_as_written,
    quoting_advice,
    typed,
)
from skilllint.checks.rule import FIELD, Violations, rule
from skilllint.findings import Edit, Fix, Span
from skilllint.parse.scalars import is_ambiguous
from skilllint.parse.schema import Field, fields
from skilllint.parse.yaml_tree import FLOW, Node, Visit
from skilllint.project.skill import Skill
from skilllint.violations import Measure, Violation

_BOOLEAN_WORDS = dict.fromkeys(("true", "yes", "on", "1"), "true") | dict.fromkeys(("false", "no", "off", "0"), "false")


def _span_of(visit: Visit) -> Span:
    """An empty value is reported at its key."""
    return visit.key.span if visit.key and visit.node.span.start == visit.node.span.end else visit.node.span


@rule(
    "error",
    traits={
        FIELD: "the empty field",
        "absent": "nothing follows the colon",
        "word": "it is written null or ~",
        "empty": "it is an empty string",
        "blank": "it is whitespace",
    },
)
def empty_field(skill: Skill) -> Violations:
    """`name`, `description` or `compatibility` is empty.

    The specification requires at least one character.

    Bad frontmatter:
        description:

    Good frontmatter:
        description: Drafts refund replies.
    """
    for key, node in skill.frontmatter.pairs:
        field = fields().get(key.text)
        if (
            field
            and field.must_have_text
            and node.kind == "scalar"
            and (node.type() == "null" or not node.text.strip())
        ):
            trait = _empty_trait(node)
            advice = (
                f'write "{key.text}: {_example_value(skill, key.text)}"'
                if field.is_required
                else "add a value, or remove the key"
            )
            span = _span_of(Visit((), key, node))
            yield Violation(
                f'"{key.text}" is empty', span, advice, (key.text, trait), defect=f"value {node.span.start}"
            )


def _example_value(skill: Skill, key: str) -> str:
    return skill.folder.name if key == "name" else "What the skill does. Use when ..."


def _empty_trait(node: Node) -> str:
    if node.text:
        return "blank" if node.text.isspace() else "word"
    return "empty" if node.style else "absent"


@rule(
    "warning",
    fixes="mixed",
    traits={**TYPE_TRAITS, "has-separator": 'it is one line in brackets that contains ": "'},
    profile_list="fields",
)
def wrong_type(skill: Skill) -> Violations:
    """A field's value has the wrong type.

    YAML reads `[file]` as a list, `4021` as a number and `"false"` as a string. Hosts that validate the field, such as
    Copilot CLI, reject the whole skill.

    Bad frontmatter:
        argument-hint: [order-id]

    Good frontmatter:
        argument-hint: "[order-id]"
    """
    for visit in skill.frontmatter.visits:
        path, _, node = visit
        field = field_at(path)
        if not field and not (len(path) == 1 and path[0] in skill.known_keys):
            continue
        if field and field.must_have_text and node.type() == "null":
            continue
        if field and field.is_required and node.type() == "string":
            continue  # every host accepts a string here; ambiguous-value covers strings that YAML 1.1 reads differently
        found = (
            "a list with items that are not text" if field and node.type() in field.types else TYPE_NAMES[node.type()]
        )
        # Hosts that retry with such values quoted end up with text.
        is_quotable = node.style == FLOW and "\n" not in skill.frontmatter.written(node)
        traits: tuple[str, ...] = (node.type(),)
        if is_quotable and ": " in skill.frontmatter.written(node):
            traits += ("has-separator",)
        violation = Violation(
            "", _span_of(visit), traits=traits, defect=f"value {node.span.start}", test=typed(path, node)
        )
        if field and not fits(field, node):
            wanted = series([TYPE_NAMES[each] for each in field.types])
            if node.type() in field.types:
                wanted = wanted.replace("a list", "a list of text")
            advice, fix = _repair(skill, visit, field)
            violation = violation._replace(
                message=f"{label(path)} is {found}, but must be {wanted}", help=advice, fix=fix
            )
            yield (
                as_missing_space(skill.text, node.span, violation)
                if node.is_plain and "object" in field.types
                else violation
            )
        elif not (node.is_plain and is_ambiguous(node.text)):
            message = f"{label(path)} is {TYPE_NAMES[node.type()]}, which some hosts do not accept for this key"
            yield violation._replace(
                message=message,
                help="use a type that the host accepts; skilllint explain HOST lists them",
                level="quiet",
            )


def _repair(skill: Skill, visit: Visit, field: Field) -> tuple[str, Fix | None]:
    node = visit.node
    if node.type() == "null":
        return "add a value, or remove the key", None
    if field.types == ("boolean",):
        word = _BOOLEAN_WORDS.get(node.text.lower()) if not (node.anchor or node.is_alias) else None
        return "write true or false, without quotes", Fix(f"write {word}", (Edit(*node.span, word),)) if word else None
    if "string" not in field.types:
        return 'replace the value with indented "key: value" lines below the key', None
    if node.kind != "scalar" and (field.item_type or not node.style):
        return "write the value as one string", None
    fix = quote_as_written(skill.frontmatter, visit, safe=node.kind == "scalar" or field.is_prose)
    return quoting_advice(skill.frontmatter.written(node)), fix


@rule("warning", fixes="unsafe")
def invalid_choice(skill: Skill) -> Violations:
    """A field has a value that its host does not know.

    The host silently uses its default.

    Bad frontmatter:
        effort: hihg

    Good frontmatter:
        effort: high
    """
    for key, node in skill.frontmatter.pairs:
        field = fields().get(key.text)
        if field and field.choices and fits(field, node) and node.text not in field.choices:
            guess = nearest(node.text, field.choices, cutoff=0.7)
            fix = Fix(f"write {guess}", (Edit(*node.span, guess),)) if guess and node.is_plain else None
            yield Violation(
                f'{quote(node.text)} is not a valid "{key.text}", so the default is used',
                node.span,
                f"use {series(field.choices)}, or remove the key to keep the default",
                fix=fix,
            )


@rule("warning", fixes="mixed")
def non_string_metadata(skill: Skill) -> Violations:
    """A `metadata` value is not text.

    The specification allows only strings there. Agents accept other values, so this is a hint, unless loading changes
    the value (`1.10` becomes `1.1`) or a target rejects the skill.

    Bad frontmatter:
        metadata:
          version: 1.10

    Good frontmatter:
        metadata:
          version: "1.10"
    """
    for visit in skill.frontmatter.visits:
        path, key, node = visit
        if key and len(path) == 2 and path[0] == "metadata" and node.type() != "string" and not field_at(path):
            is_scalar = node.kind == "scalar"
            advice = quoting_advice(node.text) if is_scalar else "write it as one string"
            if node.type() == "null":
                advice = 'write "", or remove the key'
            # Quoting a boolean is unsafe, because a script would read the string "false" as true.
            fix = quote_as_written(skill.frontmatter, visit, safe=node.type() == "number") if is_scalar else None
            yield Violation(
                f"{label(path)} is {TYPE_NAMES[node.type()]}, but metadata values must be text",
                _span_of(visit) if is_scalar else key.span,
                advice,
                fix=fix,
                defect=f"value {node.span.start}",
                subject=key.text,
                level=None if _is_changed_by_loading(node) else "info",
            )


def _is_changed_by_loading(node: Node) -> bool:
    """As in `1.0`, `1.10` or `1e3`."""
    return node.type() == "number" and not re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?", node.text)


def length_of(skill: Skill, key: str, advice: str) -> Violations:
    node = skill.frontmatter.get(key)
    if node and node.kind == "scalar" and skill.options.may_exceed(f"{key}-length", node.text):
        message = f"the {key} is {{measured}} long; the limit is {{limit}}"
        fences = skill.frontmatter.fences
        ends_blank = skill.text.endswith(("\n\n", "\n\r\n"), 0, node.span.end)
        is_last = fences is not None and node.span.end == fences.content.end and not ends_blank
        length = Measure(f"{key}-length", node.text, is_last)
        yield Violation(message, node.span, advice, defect=length.limit, test=length, subject=key)


@rule("warning", limits=("description-length",))
def description_too_long(skill: Skill) -> Violations:
    """The description is longer than a host allows.

    Hosts count in different units: an emoji is one character, but two UTF-16 units. The newline at the end of a block
    scalar counts too.

    Bad frontmatter:
        description: <1025 letters>

    Good frontmatter:
        description: <1024 letters>
    """
    return length_of(skill, "description", "shorten it, and move the details into the body")


@rule("warning", limits=("compatibility-length",))
def compatibility_too_long(skill: Skill) -> Violations:
    """`compatibility` is longer than a host allows.

    It is meant for one line about what the skill needs.

    Bad frontmatter:
        compatibility: <501 letters>

    Good frontmatter:
        compatibility: Needs git and a POSIX shell
    """
    return length_of(skill, "compatibility", "shorten it, and move the details into the body")
