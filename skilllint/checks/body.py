"""The instructions below the frontmatter."""

import re

from skilllint.base.facts import Fact, Measure
from skilllint.base.model import Span
from skilllint.checks.rule import Facts, rule
from skilllint.index.head import body_tokens
from skilllint.index.skill import Skill

_MARKER = re.compile(r"`+|~+")
_SPLIT_IT = "move detail into files that are read only when needed"


@rule("warning")
def empty_body(skill: Skill) -> Facts:
    """SKILL.md has nothing after its frontmatter.

    The skill can be chosen, but then tells the model nothing. Some uploads refuse it.

    Bad body:
        <U+0020>

    Good body:
        Read the order, then draft the reply.
    """
    fences = skill.frontmatter.fences
    if fences and fences.closing and not skill.text[fences.body_start :].strip():
        yield Fact("the skill has no instructions", fences.closing, "write them below the frontmatter")


@rule("warning", traits={"body-lines": "it has too many lines", "body-tokens": "it has too many tokens"})
def long_body(skill: Skill) -> Facts:
    """The instructions are longer than the specification advises.

    All of SKILL.md enters the model's context when the skill is used, and some hosts cut the end off.

    Bad body:
        <501 lines>

    Good body:
        <499 lines>
    """
    if not skill.frontmatter.fences:
        return
    lines = skill.text.count("\n", skill.main.body_start) + (not skill.text.endswith("\n"))
    for limit, amount, about in (("body-lines", lines, ""), ("body-tokens", body_tokens(skill), "about ")):
        message = f"the body has {about}{{measured}}; the advice is at most {{limit}}"
        yield Fact(message, help=_SPLIT_IT, defect="length", test=Measure(limit, amount))


@rule("warning")
def unclosed_fence(skill: Skill) -> Facts:
    """A code fence in SKILL.md is never closed.

    The rest of the file becomes code, for the model and for every tool. Often an example holds a fence of
    its own, which closes the outer one early.

    Bad body:
        ```text
        Dear customer,

    Good body:
        ```text
        Dear customer,
        ```
    """
    text, markdown = skill.text, skill.main.markdown
    if not markdown.ends_inside_fence:
        return
    region = markdown.region_at(len(text.rstrip()) - 1)
    if region and region.language is not None and (marker := _MARKER.search(text, *region.span)):
        advice = f"close it with {marker[0]}; around an example that holds a fence, use a longer one"
        yield Fact(
            "this code fence is never closed",
            Span(marker.start(), skill.main.lines.line_at(marker.start()).end),
            advice,
        )
