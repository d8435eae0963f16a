"""Which keys the frontmatter has."""

import re

from skilllint.base.wording import nearest, quote
from skilllint.checks.frontmatter.field_types import as_missing_space, fits
from skilllint.checks.frontmatter.names import FOLDER_TRAITS, folder_traits, name_from_folder
from skilllint.checks.rule import FIELD, Violations, rule
from skilllint.findings import Edit, Fix
from skilllint.parse.lines import next_line
from skilllint.parse.schema import fields
from skilllint.parse.yaml_tree import BLOCK_STYLES, Node
from skilllint.project.skill import Skill
from skilllint.violations import Violation

_MOST_KEYS_TO_MOVE = 100
_RESERVED_PREFIX = "io.modelcontextprotocol/"


@rule(
    "error",
    fixes="unsafe",
    traits={
        FIELD: "the missing field",
        **FOLDER_TRAITS,
        "no-body": "nothing follows the frontmatter",
        "has-line": "a line starts with the key, at some indent or in some letter case",
    },
)
def missing_field(skill: Skill) -> Violations:
    """`name` or `description` is missing.

    The specification requires both. They are all that a model sees when it chooses a skill.

    Bad file:
        ---
        description: Drafts refund replies.
        ---

    Good file:
        ---
        name: refunds
        description: Drafts refund replies.
        ---
    """
    frontmatter = skill.frontmatter
    if not frontmatter.is_complete or not (fences := frontmatter.fences):
        return
    for name, field in fields().items():
        if not field.is_required or frontmatter.get(name):
            continue
        traits = [name, *folder_traits(skill)]
        if not skill.text[skill.main.body_start :].strip():
            traits.append("no-body")
        if re.compile(rf"(?im)^[ \t]*+{name}[ \t]*+:").search(skill.text, *fences.content):
            traits.append("has-line")
        key = next((key for key, _ in _unknown_pairs(skill) if nearest(key.text.partition(":")[0], [name])), None)
        if key:
            message = f'the required key "{name}" is missing; {quote(key.text)} looks like a typo for it'
            fix = _rename_key(key, name)
            violation = Violation(
                message, key.span, f'write "{name}"', tuple(traits), fix, defect=f"key {key.span.start}"
            )
            yield as_missing_space(skill.text, key.span, violation)
            continue
        addition, start = None, fences.content.start
        is_block = not frontmatter.pairs or frontmatter.pairs[0][0].span.start == next_line(skill.text, start - 1)
        if name == "name" and is_block and (value := name_from_folder(skill)):
            line = f"name: {value}{skill.main.lines.newline}"
            addition = Fix("set the name from the folder", (Edit(start, start, line),))
        advice = f'add a line such as "{name}: {_example_value(skill, name)}"'
        yield Violation(
            f'the frontmatter has no "{name}"', fences.opening, advice, tuple(traits), addition, subject=name
        )


def _example_value(skill: Skill, key: str) -> str:
    return (name_from_folder(skill) or "my-skill") if key == "name" else "What the skill does. Use when ..."


@rule("warning", fixes="unsafe", traits={"own": "the key resembles no known one"})
def unknown_key(skill: Skill) -> Violations:
    """Neither the specification nor any host knows this key.

    The key has no effect, and strict hosts such as the Claude upload form reject the skill. Put your own keys under
    `metadata`, or list them in the `known-keys` setting. If three skills in a repository have custom keys and no
    target rejects them, each key gets only one hint.

    Bad frontmatter:
        version: "1.4.0"

    Good frontmatter:
        metadata:
          version: "1.4.0"
    """
    for key, value in _unknown_pairs(skill):
        absent = (name for name in [*fields(), *sorted(skill.known_keys)] if not skill.frontmatter.get(name))
        guess = nearest(key.text, absent)
        message, defect = f"no host reads the key {quote(key.text)}", f"key {key.span.start}"
        if guess and _could_be(guess, key.text, value):
            violation = Violation(
                message, key.span, f'did you mean "{guess}"?', fix=_rename_key(key, guess), defect=defect
            )
        else:
            fix = _move_under_metadata(skill, key, value)
            advice = 'move it under "metadata:"'
            traits = () if ":" in key.text else ("own",)
            is_marked_as_own = key.text.startswith("x-")
            is_hint = bool(traits) and (is_marked_as_own or skill.folder.packaging.has_known_hosts)
            violation = Violation(message, key.span, advice, traits, fix, defect=defect, is_hint=is_hint)
        yield as_missing_space(skill.text, key.span, violation)


def _unknown_pairs(skill: Skill) -> list[tuple[Node, Node]]:
    pairs = skill.frontmatter.pairs
    return [pair for pair in pairs if pair[0].text not in fields() and pair[0].text not in skill.known_keys]


def _could_be(guess: str, key: str, value: Node) -> bool:
    """Short keys resemble each other by chance, so the value must suit the guess too."""
    field = fields().get(guess)
    if field is None or nearest(key, [guess], cutoff=1):
        return True
    return fits(field, value) and (not field.choices or value.text in field.choices)


def _rename_key(key: Node, name: str) -> Fix | None:
    if ":" in key.text:  # what follows the colon was meant as the value, and would be lost
        return None
    return Fix(f'rename the key to "{name}"', (Edit(*key.span, name),))


def _move_under_metadata(skill: Skill, key: Node, value: Node) -> Fix | None:
    text, lines, fences = skill.text, skill.main.lines, skill.frontmatter.fences
    metadata = skill.frontmatter.get("metadata")
    is_movable = value.kind == "scalar" and value.type() != "null" and not (value.anchor or value.is_alias)
    # Each move needs another run of the rules.
    if len(skill.frontmatter.pairs) > _MOST_KEYS_TO_MOVE:
        return None
    if not (is_movable and fences and fences.closing) or skill.frontmatter.syntax_errors or skill.frontmatter.failure:
        return None
    if lines.position(key.span.start).column != 1 or (skill.frontmatter.root and skill.frontmatter.root.style):
        return None
    if metadata is None:
        at, indent, heading = fences.content.end, "  ", f"metadata:{lines.newline}"
    elif metadata.pairs and not (metadata.style or metadata.anchor or metadata.is_alias or metadata.get(key.text)):
        at, heading = end_of_lines(text, metadata), ""
        indent = " " * (lines.position(metadata.pairs[0][0].span.start).column - 1)
    else:
        return None
    end = end_of_lines(text, value)
    moved = re.sub(r"(?m)^(?=[^\r\n])", indent, text[key.span.start : end])
    edits = sorted([Edit(key.span.start, end, ""), Edit(at, at, heading + moved)])
    return Fix("move the key under metadata", tuple(edits))


def end_of_lines(text: str, value: Node) -> int:
    ends_line = text[value.span.end - 1] in "\r\n" and (value.style in BLOCK_STYLES or value.kind != "scalar")
    return value.span.end if ends_line else next_line(text, value.span.end)


@rule("quiet")
def extension_key(skill: Skill) -> Violations:
    """A key is a host's extension, and is not in the specification.

    Agents ignore keys that they do not read, but strict validators and upload forms reject the skill.

    Bad frontmatter:
        disable-model-invocation: true

    Good frontmatter:
        license: MIT
    """
    for key, _ in skill.frontmatter.pairs:
        field = fields().get(key.text)
        is_extension = not field.is_standard if field else key.text in skill.known_keys
        if is_extension:
            advice = "remove the key from the copy that you upload; skilllint build --target HOST does this"
            yield Violation(f"the key {quote(key.text)} is not in the Agent Skills specification", key.span, advice)


@rule("warning")
def reserved_metadata_key(skill: Skill) -> Violations:
    """A `metadata` key starts with the prefix that MCP reserves.

    A later version of the protocol may give the key a meaning.

    Bad frontmatter:
        metadata:
          io.modelcontextprotocol/owner: support

    Good frontmatter:
        metadata:
          com.example/owner: support
    """
    metadata = skill.frontmatter.get("metadata")
    for key, _ in metadata.pairs if metadata else ():
        if key.text.startswith(_RESERVED_PREFIX):
            yield Violation(
                f'MCP reserves metadata keys that start with "{_RESERVED_PREFIX}"',
                key.span,
                'use your own prefix, such as "com.example/"',
            )
