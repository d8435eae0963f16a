"""Valid YAML that does not mean what its author intended."""

import re

from skilllint.base.wording import quote
from skilllint.checks.frontmatter.field_types import (
    TYPE_NAMES,
    TYPE_TRAITS,
    field_at,
    fits,
    label,
    quote_as_written,
    quoting_advice,
    typed,
)
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, Span
from skilllint.parse.fences import FENCE
from skilllint.parse.frontmatter import reads_as_comment
from skilllint.parse.scalars import is_ambiguous, number, quoted
from skilllint.parse.yaml_tree import BLOCK_STYLES, FLOW, QUOTES, REPAIRED, Visit
from skilllint.project.skill import Skill
from skilllint.violations import Violation

_HASH = re.compile(r"[ \t]++(#([^\r\n]*))")


@rule("warning", fixes="unsafe")
def truncated_value(skill: Skill) -> Violations:
    """Text after ` #` is lost, because YAML reads it as a comment.

    The skill loads, but the end of the value is missing. A comment after a finished sentence or a single word, written
    `# like this`, is assumed to be intended.

    Bad frontmatter:
        description: Drafts refund replies for the #billing channel.

    Good frontmatter:
        description: "Drafts refund replies for the #billing channel."
    """
    for path, _, node in skill.frontmatter.visits:
        if node.style == REPAIRED and _HASH.search(skill.text, *node.span):
            yield Violation(
                f'hosts that repair {label(path)} cut it at " #"', node.span, level="quiet", is_verdict_only=True
            )
        if not node.is_plain or not (match := _HASH.match(skill.text, node.span.end)):
            continue
        lost, field = match[1].rstrip(), field_at(path)
        is_text = (field and field.is_prose) or not node.text or (" " in node.text and match[2][:1].strip())
        if not is_text or reads_as_comment(node.text, match[2]):
            continue
        start = node.span.start if node.text else match.start(1)
        end = match.start(1) + len(lost)
        whole = skill.text[start:end]
        fix = Fix("quote the whole value", (Edit(start, end, quoted(whole)),)) if whole.isprintable() else None
        message = f"YAML reads {quote(lost)} as a comment, so {label(path)} loses it"
        yield Violation(
            message, Span(match.start(1), end), "quote the value", fix=fix, defect=f"value {node.span.start}"
        )


@rule(
    "warning",
    traits={
        "first": "these are the first three dashes after the opening fence",
        "own-line": "they are alone on an indented line",
        "breaks-syntax": "they are inside quotes or brackets",
        "loses-name": "cutting there loses the name",
        "loses-description": "cutting there loses the whole description",
    },
)
def dashes_in_value(skill: Skill) -> Violations:
    """The frontmatter contains `---`.

    Some hosts end the frontmatter at the next three dashes, so they cut the value and lose the keys after it.

    Bad frontmatter:
        description: Drafts refund replies --- even partial ones.

    Good frontmatter:
        description: Drafts refund replies, even partial ones.
    """
    frontmatter = skill.frontmatter
    if not (fences := frontmatter.fences) or not fences.closing or not frontmatter.pairs:
        return
    if (first := skill.text.find(FENCE, *fences.content)) < 0:
        return
    own_line = re.compile(r"(?m)^[ \t]++(---)[ \t]*+\r?$").search(skill.text, *fences.content)
    dashes = {first: ["first"]}
    if own_line:
        dashes.setdefault(own_line.start(1), []).append("own-line")
    for at, traits in dashes.items():
        around = [node for _, _, node in frontmatter.visits if node.span.start <= at < node.span.end]
        if any(node.style in (*QUOTES, FLOW) for node in around):
            traits.append("breaks-syntax")
        for key in ("name", "description"):
            node = frontmatter.get(key)
            kept = skill.text[node.span.start : at] if node else ""
            if not (kept.partition("\n")[2] if node and node.style in BLOCK_STYLES else kept).strip():
                traits.append(f"loses-{key}")
            elif node and key == "name" and at < node.span.end:
                traits.append("loses-name")
        message = 'some hosts read this "---" as the end of the frontmatter'
        yield Violation(
            message, Span(at, at + len(FENCE)), "use another dash, such as —", tuple(traits), defect="dashes"
        )


@rule("warning", fixes="mixed", traits={kind: f"in YAML 1.1 {meaning}" for kind, meaning in TYPE_TRAITS.items()})
def ambiguous_value(skill: Skill) -> Violations:
    """YAML 1.1 and YAML 1.2 read this unquoted value differently.

    Python hosts use YAML 1.1, in which `yes`, `on`, `2031-04-09`, `1:30` and `010` are booleans, dates or other
    numbers. They then reject the skill, or disagree with its MCP entry.

    Bad frontmatter:
        metadata:
          reviewed: 2031-04-09

    Good frontmatter:
        metadata:
          reviewed: "2031-04-09"
    """
    for visit in skill.frontmatter.visits:
        path, _, node = visit
        if node.kind != "scalar" or node.style or node.tag or not is_ambiguous(node.text):
            continue
        older, newer = node.type("yaml-1.1"), node.type()
        reading = "another number" if older == newer else TYPE_NAMES[older]
        field = field_at(path)
        is_custom_key = field_at(path[:1]) is None
        yield Violation(
            f"{quote(node.text)} is {TYPE_NAMES[newer]} in YAML 1.2 but {reading} in YAML 1.1, which Python hosts use",
            node.span,
            quoting_advice(node.text),
            (older,),
            quote_as_written(skill.frontmatter, visit, safe=newer == "string" or _must_be_text(visit)),
            # If the type is wrong in both versions, wrong-type reports it.
            level="quiet" if field and not fits(field, node) else None,
            defect=f"value {node.span.start}",
            test=typed(path, node),
            is_hint=older == "date" and field is None and (is_custom_key or skill.folder.packaging.has_known_hosts),
        )


def _must_be_text(visit: Visit) -> bool:
    return len(visit.path) == 2 and visit.path[0] == "metadata"


@rule("warning", fixes="safe", traits={**TYPE_TRAITS, "yaml-1.1": "it is not a string in YAML 1.1"})
def non_string_key(skill: Skill) -> Violations:
    """YAML reads a key as a number, a boolean or another type that is not a string.

    MCP sends frontmatter as JSON, whose keys must be strings.

    Bad frontmatter:
        metadata:
          2031: audited

    Good frontmatter:
        metadata:
          "2031": audited
    """
    for _, key, _ in skill.frontmatter.visits:
        if key is None or (kind := key.type() if key.type() != "string" else key.type("yaml-1.1")) == "string":
            continue
        can_quote = key.is_plain and key.text and kind != "operator"
        fix = Fix("quote the key", (Edit(*key.span, quoted(key.text)),), safe=True) if can_quote else None
        message = f"the key {quote(skill.frontmatter.written(key))} may be read as {TYPE_NAMES[kind]}, not as text"
        older = ("yaml-1.1",) if key.type("yaml-1.1") != "string" else ()
        yield Violation(message, key.span, "quote the key", (kind, *older), fix, defect=f"key {key.span.start}")


@rule("error", fixes="unsafe", traits={"not-finite": "it is infinite or undefined"})
def non_json_number(skill: Skill) -> Violations:
    """A number is infinite, undefined or too long for JSON.

    MCP sends frontmatter as JSON, and a host must reject a skill whose entry differs from its file.

    Bad frontmatter:
        metadata:
          budget: .inf

    Good frontmatter:
        metadata:
          budget: unlimited
    """
    for visit in skill.frontmatter.visits:
        node = visit.node
        if node.type() == "number" and number(node.text) is None:
            yield Violation(
                f"MCP sends frontmatter as JSON, which cannot represent the number {quote(node.text)}",
                node.span,
                "quote the value",
                ("not-finite",) if node.text.lstrip("+-")[:2].lower() in (".i", ".n") else (),
                quote_as_written(skill.frontmatter, visit, safe=False),
                defect=f"value {node.span.start}",
            )
