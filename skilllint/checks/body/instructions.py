"""The instructions below the frontmatter."""

import re
from collections import Counter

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
_SPLIT_IT = "move reference material into separate files, and link to them"
# The model needs these sections every time, so moving them saves nothing.
_CORE_SECTION = (
    r"(?i)workflow|process|procedure|instruction|\bsteps?\b|\bphases?\b|\bstages?\b|usage|how to|quick ?start|overview"
    r"|when to|rules|principles|critical|important|required|execution|protocol|^\W*\d"
)
# These work only in SKILL.md, so `extract` does not move them.
_ONLY_IN_SKILL_FILE = r"\$ARGUMENTS|\$\d|\$\{CLAUDE_|!`|```!"
_FEWEST_LINES_TO_MOVE = 10
_FAR_OVER = 3


@rule("warning")
def empty_body(skill: Skill) -> Violations:
    """SKILL.md has nothing after its frontmatter.

    The model can choose the skill, but gets no instructions. Some upload forms reject it.

    Bad body:
        <U+0020>

    Good body:
        Read the order, then draft the reply.
    """
    fences = skill.frontmatter.fences
    if fences and fences.closing and not skill.text[fences.body_start :].strip():
        yield Violation("the skill has no instructions", fences.closing, "write the instructions below the frontmatter")


@rule(
    "warning",
    traits={"body-lines": "it has too many lines", "body-tokens": "it has too many tokens"},
    limits=("body-lines", "body-tokens"),
)
def long_body(skill: Skill) -> Violations:
    """The instructions are longer than the specification advises.

    All of SKILL.md enters the model's context when the skill is used, and some hosts cut the end off. This is a
    warning at three times either limit, or if the body is over both limits and over one by a third. Unless you name
    targets, it is a hint in a plugin, in a host's own folder, and in a repository with three or more long skills.
    A limit from the config always gives a warning. `skilllint extract` moves a section into a file of its own.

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
    is_over_both = len(exceeded) == len(amounts)
    advice = _largest_sections(skill) if exceeded else ""
    for limit in exceeded:
        is_far_over = skill.options.may_exceed(limit, amounts[limit] // _FAR_OVER)
        is_own_limit = limit in skill.options.own_limits
        about = "about " if limit == "body-tokens" else ""
        yield Violation(
            f"the body has {about}{{measured}}; the recommended maximum is {{limit}}",
            help=advice,
            level=None if is_own_limit or is_far_over or is_over_both else "info",
            defect="length",
            # Authors who write for one host often work to a higher limit.
            is_hint=skill.folder.packaging.has_known_hosts and not is_own_limit,
            test=Measure(limit, amounts[limit]),
        )


def _largest_sections(skill: Skill) -> str:
    """The Markdown parser is too slow for a help text, so a regular expression finds the headings."""
    text, is_code, headings = skill.text, False, []
    for line in _HEADING_OR_FENCE.finditer(text, skill.main.body_start - 1):
        if line[1] is None:
            is_code = not is_code
        elif not is_code:
            headings.append((len(line[1]), line[2].strip(), line.start()))
    levels = sorted(level for level, _, _ in headings)
    # A single top-level heading is the title, and not a section.
    top = levels[len(levels) > 1 and levels[0] < levels[1]] if levels else 0
    parts = [(title, start) for level, title, start in headings if level == top]
    ends = [*(start for _, start in parts[1:]), len(text) - 1]
    titles = Counter(title.casefold() for _, title, _ in headings)
    sizes = {}
    for (title, start), end in zip(parts, ends, strict=False):
        lines = text.count("\n", start, end)
        if lines < _FEWEST_LINES_TO_MOVE or titles[title.casefold()] > 1 or re.search(_CORE_SECTION, title):
            continue
        if not re.search(_ONLY_IN_SKILL_FILE, text[start:end]):
            sizes[re.sub("[*`]", "", title)] = lines
    largest = sorted(sizes, key=lambda title: (-sizes[title], title))[:3]
    named = ", ".join(f"{quote(title)} ({plural(sizes[title], 'line')})" for title in largest)
    return f"move a section out with skilllint extract; the largest: {named}" if largest else _SPLIT_IT


@rule("warning", "file")
def unclosed_fence(document: SkillFile) -> Violations:
    """A code block is never closed, in SKILL.md or in a file that it names.

    The rest of the file becomes code. Often an example contains its own code block, which closes the outer one early.
    Outside SKILL.md, it is only a hint if no heading follows.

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
        advice = f"close it with {marker[0]}; if it contains another code block, use a longer outer fence"
        yield Violation(
            "this code block is never closed, so the rest of the file is read as code",
            Span(marker.start(), document.lines.line_at(marker.start()).end),
            advice,
            level=None if is_skill_file or _SECTION.search(text, marker.end()) else "info",
        )


def _has_instructions(document: SkillFile) -> bool:
    return document.is_main or (document.is_markdown and document.is_named_by_skill)


def _inner_fence(document: SkillFile) -> re.Match[str] | None:
    """A fence that is meant to open a block inside another, and that leaves a later heading inside code."""
    text, start = document.text, document.body_start
    has_tildes = "~" in text and "~~~" in text
    if not (has_tildes or _TWO_OPENINGS.search(text, start) or document.markdown.ends_inside_fence):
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
    """A code block contains another with a fence of the same length.

    The end of the inner block closes the outer one. After that, text is read as code and code as text.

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
        message = "this code block is inside another with the same fence, so the sections after it are read as code"
        yield Violation(
            message, Span(fence.start(2), fence.end(3)), f"make the outer fence longer: {fence[2]}{fence[2][0]}"
        )
