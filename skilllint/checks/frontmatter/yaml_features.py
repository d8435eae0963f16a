"""YAML features that some hosts' parsers do not support."""

from skilllint.base.wording import quote
from skilllint.checks.frontmatter.field_types import field_at, label
from skilllint.checks.rule import FIELD, Violations, rule
from skilllint.parse.scalars import TYPE_OF_TAG
from skilllint.parse.yaml_tree import FLOW
from skilllint.project.skill import Skill
from skilllint.violations import Violation

_COLLECTION_TAGS = ("tag:yaml.org,2002:map", "tag:yaml.org,2002:seq")


@rule("quiet")
def flow_style(skill: Skill) -> Violations:
    """A list or mapping is written in brackets.

    It is valid YAML, but the reference validator, skills-ref, accepts only the indented form.

    Bad frontmatter:
        metadata: {team: billing}

    Good frontmatter:
        metadata:
          team: billing
    """
    for _, _, node in skill.frontmatter.visits:
        if node.style == FLOW:
            advice = 'write each item on its own indented line, as "- item" or "key: value"'
            yield Violation(
                "some hosts cannot parse a list or mapping in brackets",
                node.span,
                advice,
                defect=f"value {node.span.start}",
            )
            return


@rule("quiet", traits={"alias": "the anchor is used"})
def yaml_anchor(skill: Skill) -> Violations:
    """A value uses a YAML anchor or alias.

    Some hosts reject them, because a few lines can expand to a huge value. In prose, YAML reads a first word that
    starts with `&` as an anchor and drops it, which is always a warning.

    Bad frontmatter:
        description: &text Drafts refund replies.
        when_to_use: *text

    Good frontmatter:
        description: Drafts refund replies.
    """
    visits = skill.frontmatter.visits
    alias = next((node for _, _, node in visits if node.is_alias), None)
    if alias:
        yield Violation(
            "some hosts reject YAML aliases such as this one",
            alias.span,
            "replace the alias with the value that it refers to",
            ("alias",),
        )
        return
    for path, _, node in visits:
        if node.anchor:
            is_prose = (field := field_at(path)) and field.is_prose
            message = f"YAML reads {quote('&' + node.anchor)} as an anchor, not as part of {label(path)}"
            yield Violation(message, node.span, "quote the value", level="warning" if is_prose else None)


@rule(
    "warning",
    traits={
        "standard": "it is one of YAML's own tags",
        "custom": "it is any other",
        FIELD: "the field that has it",
    },
)
def yaml_tag(skill: Skill) -> Violations:
    """A value starts with `!`, so YAML reads its first word as a tag.

    Hosts drop that word or reject the skill. Standard tags such as `!!str` are reported only if a target rejects them.

    Bad frontmatter:
        description: !refund drafts a reply.

    Good frontmatter:
        description: "!refund drafts a reply."
    """
    for path, _, node in skill.frontmatter.visits:
        if node.tag and not node.is_alias:
            is_standard = node.tag in TYPE_OF_TAG or node.tag in _COLLECTION_TAGS
            word = skill.frontmatter.written(node).split()[0]
            yield Violation(
                f"YAML reads {quote(word)} as a tag, not as part of {label(path)}",
                node.span,
                "quote the value",
                ("standard" if is_standard else "custom", ".".join(map(str, path))),
                level="quiet" if is_standard else None,
            )
