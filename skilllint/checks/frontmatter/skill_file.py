"""The SKILL.md file itself: its name, its encoding and its fences."""

import codecs
import json
import re
from contextlib import suppress

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, Span
from skilllint.parse.fences import FENCE
from skilllint.parse.lines import BOM, first_offset
from skilllint.project.skill import Skill
from skilllint.violations import Violation

_START = Span(0, 0)


@rule("error", traits={"lowercase": "it is named skill.md"})
def skill_file_case(skill: Skill) -> Violations:
    """The main file is named `skill.md` or similar, instead of `SKILL.md`.

    Hosts look for the exact name, so the skill works on macOS and Windows but is missing on Linux.

    Bad folder:
        refunds/skill.md

    Good folder:
        refunds/SKILL.md
    """
    name = skill.folder.main
    if name != paths.SKILL_FILE:
        yield Violation(
            f"the file is named {name}, but hosts look for {paths.SKILL_FILE}",
            help=f"rename it with: git mv {name} {paths.SKILL_FILE}",
            traits=("lowercase",) if name.islower() else (),
        )


@rule(
    "error",
    fixes="safe",
    traits={
        "utf-16": "it is UTF-16 or UTF-32",
        "bytes": "some bytes are not UTF-8",
        "nul": "the body contains NUL",
    },
)
def invalid_encoding(skill: Skill) -> Violations:
    """SKILL.md is not UTF-8 text.

    Some hosts reject it, and others garble it. Windows PowerShell 5 writes UTF-16 by default.

    Bad body:
        <saved as UTF-16>Reply as the café would.

    Good body:
        Reply as the café would.
    """
    data, advice = skill.main.data, "save the file as UTF-8"
    if _is_utf16_or_32(data):
        encoding = json.detect_encoding(data)
        fix = Fix(advice, (), safe=True, recodes=encoding) if _decodes(data, encoding) else None
        message = f"the file is {encoding[:6].upper()}, not UTF-8"
        yield Violation(message, _START, advice, ("utf-16",), fix, defect="unread")
        return
    if "\ufffd" in skill.text:
        try:
            data.decode()
        except UnicodeDecodeError as error:
            at = len(data[: error.start].decode())
            yield Violation(
                f"the file is not valid UTF-8: it contains the byte 0x{data[error.start]:02X}",
                Span(at, at + 1),
                advice,
                ("bytes",),
            )
            return
    if (at := skill.text.find("\0", skill.main.body_start)) >= 0:
        yield Violation(
            "the file contains NUL bytes, so hosts may treat it as binary",
            Span(at, at + 1),
            "remove the NUL bytes",
            ("nul",),
        )


def _decodes(data: bytes, encoding: str) -> bool:
    with suppress(UnicodeDecodeError):
        return "\0" not in data.decode(encoding) and encoding != "utf-8"
    return False


def _is_utf16_or_32(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"-\0", b"\0-", codecs.BOM_UTF32_BE))


@rule("warning", fixes="safe")
def byte_order_mark(skill: Skill) -> Violations:
    """SKILL.md starts with a byte order mark.

    Editors hide the mark, but some hosts then do not find the frontmatter.

    Bad file:
        <U+FEFF>---
        name: refunds
        description: Drafts refund replies.
        ---

    Good file:
        ---
        name: refunds
        description: Drafts refund replies.
        ---
    """
    if skill.text.startswith(BOM):
        fix = Fix("remove the byte order mark", (Edit(0, 1, ""),), safe=True)
        yield Violation(
            "the file starts with an invisible byte order mark",
            Span(0, 1),
            "remove the byte order mark, by saving the file as UTF-8 without BOM",
            fix=fix,
        )


@rule("error", fixes="safe", traits={"at-fence": "a fence ends or starts with it"})
def bare_carriage_return(skill: Skill) -> Violations:
    """A frontmatter line ends with only a carriage return.

    Hosts accept LF and CRLF. With any other line ending, they do not find the `---` lines.

    Bad file:
        ---<U+000D>name: refunds<U+000D>description: Drafts refund replies.<U+000D>---

    Good file:
        ---<U+000D>
        name: refunds<U+000D>
        description: Drafts refund replies.<U+000D>
        ---
    """
    fences = skill.frontmatter.fences
    if not fences or "\r" not in skill.text:
        return
    bare = [match.start() for match in re.finditer(r"\r(?!\n)", skill.text)]
    if bare and bare[0] < fences.body_start:
        at_fence = fences.opening.end in bare or fences.content.end - 1 in bare
        yield Violation(
            "this line ends with a carriage return and no line feed",
            skill.main.lines.line_at(bare[0]),
            "save the file with LF or CRLF line endings",
            ("at-fence",) if at_fence else (),
            Fix("end the lines with LF", tuple(Edit(at, at + 1, "\n") for at in bare), safe=True),
        )


@rule("error", traits={"empty": "the file is empty"})
def missing_frontmatter(skill: Skill) -> Violations:
    """SKILL.md has no frontmatter.

    Hosts read a skill's name and description from the YAML between two `---` lines at the top of the file.

    Bad file:
        # Refunds

    Good file:
        ---
        name: refunds
        description: Drafts refund replies.
        ---
        # Refunds
    """
    if skill.main.is_read and not skill.frontmatter.fences and not _is_utf16_or_32(skill.main.data):
        yield Violation(
            "the file has no frontmatter" if skill.text.strip() else "the file is empty",
            skill.main.lines.line(1),
            'start the file with these four lines: "---", "name: NAME", "description: TEXT", "---"',
            traits=() if skill.text.strip() else ("empty",),
            defect="unread",
            subject="frontmatter",
        )


@rule("error", fixes="mixed")
def frontmatter_not_first(skill: Skill) -> Violations:
    """The frontmatter does not start on line 1.

    Most hosts look for the opening `---` only on line 1. Even a blank line hides it.

    Bad file:
        <!-- Owned by the support team -->
        ---
        name: refunds
        description: Drafts refund replies.
        ---

    Good file:
        ---
        name: refunds
        description: Drafts refund replies.
        ---
        <!-- Owned by the support team -->
    """
    fences, start = skill.frontmatter.fences, first_offset(skill.text)
    if not fences or fences.opening.start == start:
        return
    before, removal = skill.text[start : fences.opening.start], Edit(start, fences.opening.start, "")
    fix = None
    if not before.strip():
        fix = Fix("remove the blank lines", (removal,), safe=True)
    elif fences.closing and fences.body_start > fences.closing.end:
        fix = Fix("move the text below the frontmatter", (removal, Edit(fences.body_start, fences.body_start, before)))
    what = "text" if before.strip() else "a blank line"
    yield Violation(
        f"{what} comes before the frontmatter, so hosts do not find it",
        skill.main.lines.line(1),
        "put --- on line 1",
        fix=fix,
    )


@rule(
    "error",
    fixes="unsafe",
    traits={
        "closed-later": "a horizontal rule further down could be read as the closing fence",
        "with-body": "instructions follow the fields",
        "no-body": "nothing follows the fields",
    },
)
def unclosed_frontmatter(skill: Skill) -> Violations:
    """The frontmatter has no closing `---`.

    Hosts cannot tell where the YAML ends and the instructions begin.

    Bad file:
        ---
        name: refunds
        description: Drafts refund replies.

        # Refunds

    Good file:
        ---
        name: refunds
        description: Drafts refund replies.
        ---

        # Refunds
    """
    frontmatter = skill.frontmatter
    if not (fences := frontmatter.fences) or fences.closing:
        return
    fix = None
    if frontmatter.pairs:
        end = fences.content.start + len(skill.text[fences.content.start : fences.content.end].rstrip())
        end = skill.main.lines.line_at(end).end
        fix = Fix("add the closing fence", (Edit(end, end, skill.main.lines.newline + FENCE),))
    trait = "with-body" if frontmatter.has_body else "no-body"
    if frontmatter.is_closed_later:
        trait = "closed-later"
    yield Violation(
        "the frontmatter has no closing --- line", fences.opening, "add a --- line after the last field", (trait,), fix
    )


@rule(
    "warning",
    fixes="safe",
    traits={
        "opening": "it is the first fence",
        "closing": "it is the second fence",
        "indented": "it is indented",
        "trailing-space": "whitespace follows it",
        "tab": "that whitespace contains a tab",
        "dots": "it is three dots",
        "long": "it has more than three dashes",
        "labelled": "a word such as yaml follows it",
        "no-body": "nothing follows the fence",
    },
)
def untidy_fence(skill: Skill) -> Violations:
    """A line that opens or closes the frontmatter is not exactly `---`.

    Hosts disagree about surrounding spaces, extra dashes, `---yaml` and `...`.

    Bad file:
        ---<U+0020>
        name: refunds
        description: Drafts refund replies.
        ---

    Good file:
        ---
        name: refunds
        description: Drafts refund replies.
        ---
    """
    if not (fences := skill.frontmatter.fences):
        return
    for which, span in (("opening", fences.opening), ("closing", fences.closing)):
        if span is None or (written := skill.text[span.start : span.end]) == FENCE:
            continue
        if written[0].isspace():
            trait, fault = "indented", "is indented"
        elif written.rstrip() == FENCE:
            trait, fault = "trailing-space", "is followed by whitespace"
        else:
            trait = "dots" if written[0] == "." else "long" if written[3] == "-" else "labelled"
            fault = f"is {quote(written.rstrip())}"
        fix = Fix("write exactly ---", (Edit(*span, FENCE),), safe=True)
        traits: tuple[str, ...] = (which, trait)
        if "\t" in written:
            traits += ("tab",)
        if not skill.text[span.end :].strip():
            traits += ("no-body",)
        yield Violation(
            f"the frontmatter's {which} line {fault}", span, "write exactly ---", traits, fix, subject=which
        )
