"""The instructions below the frontmatter."""

import re

from skilllint.base import paths
from skilllint.base.wording import plural, quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Span
from skilllint.project.metadata import body_tokens
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Measure, Violation

_MARKER = re.compile(r"`+|~+")
_FENCE = re.compile(r"(?m)^( *)(`{3,}+|~{3,}+)([^`\r\n]*+)\r?$")
_TWO_OPENINGS = re.compile(r"```[ ]?\w[^`]*+(?>`{1,2}+[^`]++)*+```[ ]?\w")
_SECTION = re.compile(r"\n#{2,6} ")
_HEADING_OR_FENCE = re.compile(r"\n(?:(#{1,6}) ([^\n]*)|```)")
_SPLIT_IT = "move detail into files that are read only when needed"
_FAR_OVER = 3


@rule("warning")
def empty_body(skill: Skill) -> Violations:
    """SKILL.md has nothing after its frontmatter.

    The skill can be chosen, but then tells the model nothing. Some uploads refuse it.

    Bad body:
        <U+0020>

    Good body:
        Read the order, then draft the reply.
    """
    fences = skill.frontmatter.fences
    if fences and fences.closing and not skill.text[fences.body_start :].strip():
        yield Violation("the skill has no instructions", fences.closing, "write them below the frontmatter")


@rule("warning", traits={"body-lines": "it has too many lines", "body-tokens": "it has too many tokens"})
def long_body(skill: Skill) -> Violations:
    """The instructions are longer than the specification advises.

    All of SKILL.md enters the model's context when the skill is used, and some hosts cut the end off. This is a
    warning if the body is over both the line and the token limit, one of them by a third, or is three times either
    limit. Otherwise it is a hint. `skilllint extract` moves a section into a file of its own.

    Bad body:
        <1601 lines>

    Good body:
        <499 lines>
    """
    if not skill.frontmatter.fences:
        return
    lines = skill.text.count("\n", skill.main.body_start) + (not skill.text.endswith("\n"))
    amounts = {"body-lines": lines, "body-tokens": body_tokens(skill)}
    exceeded = [limit for limit, amount in amounts.items() if skill.options.may_exceed(limit, amount)]
    for limit in exceeded:
        is_far_over = skill.options.may_exceed(limit, amounts[limit] // _FAR_OVER)
        about = "about " if limit == "body-tokens" else ""
        yield Violation(
            f"the body has {about}{{measured}}; the advice is at most {{limit}}",
            help=_largest_sections(skill),
            level=None if is_far_over or len(exceeded) == len(amounts) else "info",
            defect="length",
            test=Measure(limit, amounts[limit]),
        )


def _largest_sections(skill: Skill) -> str:
    """Advice is not worth the parser's slowest pass, so only the plainest headings and fences count."""
    text, is_code, headings = skill.text, False, []
    for line in _HEADING_OR_FENCE.finditer(text, skill.main.body_start - 1):
        if line[1] is None:
            is_code = not is_code
        elif not is_code:
            headings.append((len(line[1]), line[2].strip(), line.start()))
    levels = sorted(level for level, _, _ in headings)
    # A title that holds all the others is no section.
    top = levels[len(levels) > 1 and levels[0] < levels[1]] if levels else 0
    parts = [(title, start) for level, title, start in headings if level == top]
    ends = [*(start for _, start in parts[1:]), len(text) - 1]
    sizes = sorted((-text.count("\n", start, end), title) for (title, start), end in zip(parts, ends, strict=False))
    named = ", ".join(f"{quote(re.sub('[*`]', '', title))} ({plural(-size, 'line')})" for size, title in sizes[:3])
    return f"move a section out with skilllint extract; the largest: {named}" if parts else _SPLIT_IT


@rule("warning", "file")
def unclosed_fence(document: SkillFile) -> Violations:
    """A code fence is never closed, in SKILL.md or in a file that it names.

    The rest of the file becomes code, for the model and for every tool. Often an example holds a fence of
    its own, which closes the outer one early. Outside SKILL.md, a fence on the last line is only a hint.

    Bad body:
        ```text
        Dear customer,

    Good body:
        ```text
        Dear customer,
        ```
    """
    if not _has_instructions(document):
        return
    text, markdown = document.text, document.markdown
    if not markdown.ends_inside_fence or _inner_fence(document):
        return
    region = markdown.region_at(len(text.rstrip()) - 1)
    if region and region.language is not None and (marker := _MARKER.search(text, *region.span)):
        is_skill_file = paths.is_skill_file(document.path)
        advice = f"close it with {marker[0]}; around an example that holds a fence, use a longer one"
        yield Violation(
            "this code fence is never closed",
            Span(marker.start(), document.lines.line_at(marker.start()).end),
            advice,
            level=None if is_skill_file or text[marker.end() :].strip() else "info",
        )


def _has_instructions(document: SkillFile) -> bool:
    return document.is_main or (document.is_markdown and document.is_named_by_skill)


def _inner_fence(document: SkillFile) -> re.Match[str] | None:
    """A fence that is meant to open a block inside another, after which a heading lands inside code."""
    text, start = document.text, document.body_start
    if not (_TWO_OPENINGS.search(text, start) or ("~" in text and "~~~" in text)):
        return None
    opened: re.Match[str] | None = None
    inner: re.Match[str] | None = None
    suspect: re.Match[str] | None = None
    for fence in _FENCE.finditer(text, start):
        if opened is None:
            opened, inner, suspect = fence, None, None if fence[3].strip() else suspect
        elif fence[2].startswith(opened[2]) and len(fence[1]) < len(opened[1]) + 4:
            if fence[3].strip():
                inner = inner or fence
            elif suspect and _SECTION.search(text, opened.end(), fence.start()):
                return suspect
            else:
                suspect = inner or (None if opened[3].strip() else suspect)
                opened = None
    return suspect if opened and suspect and _SECTION.search(text, opened.end()) else None


@rule("warning", "file")
def fence_in_fence(document: SkillFile) -> Violations:
    """A code fence holds another of the same length, and so swallows the sections after it.

    The inner block's end closes the outer one. From there on text and code change places.

    Bad body:
        ```markdown
        ```sh
        ls
        ```
        ```
        ## Steps

    Good body:
        ````markdown
        ```sh
        ls
        ```
        ````
        ## Steps
    """
    if _has_instructions(document) and (fence := _inner_fence(document)):
        message = "this fence stands inside another of the same length, so the sections after it become code"
        yield Violation(
            message, Span(fence.start(2), fence.end(3)), f"make the outer fence longer: {fence[2]}{fence[2][0]}"
        )
