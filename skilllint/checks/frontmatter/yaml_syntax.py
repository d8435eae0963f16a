"""YAML that some or all hosts cannot parse."""

import re

from skilllint.base.wording import quote
from skilllint.checks.frontmatter.field_types import as_missing_space, field_at, label
from skilllint.checks.frontmatter.names import FOLDER_TRAITS, folder_traits
from skilllint.checks.rule import FIELD, Violations, rule
from skilllint.findings import Edit, Fix, Related, Span
from skilllint.parse.frontmatter import UNUSUAL_CHARACTER, Frontmatter
from skilllint.parse.lines import LINE_END, line_spans
from skilllint.parse.scalars import quoted
from skilllint.parse.schema import fields
from skilllint.parse.yaml_errors import YamlSyntaxError, unfolded
from skilllint.parse.yaml_tree import BLOCK_STYLES, FLOW, QUOTES, REPAIRED, Visit
from skilllint.project.skill import Skill
from skilllint.violations import PatternTest, Violation

_QUOTE_IT = "quote the value"
_EXPLANATIONS = {
    "colon": ('the ": " in this unquoted {key} starts a new mapping', _QUOTE_IT),
    "final-colon": ('the ":" that ends this line of the unquoted {key} starts a new mapping', _QUOTE_IT),
    "after-quote": ("this quote ends the {key}, but more text follows", "quote the whole value"),
    "unclosed-quote": ("the quote that opens the {key} is never closed", "add the closing quote"),
    "bad-escape": ("{text} is not a valid YAML escape", "use single quotes, or double the backslash"),
    "bracket": ("the {text} that starts this {key} opens a YAML list or mapping", _QUOTE_IT),
    "symbol": ("an unquoted {key} cannot start with {text}", _QUOTE_IT),
    "comment": ('the " #" ends the unquoted {key}, so the next line is a syntax error', _QUOTE_IT),
    "unindented": ("this line continues the {key} without being indented", "indent the line"),
    "indented-key": ("this key is indented, so it continues the {key}", "align it with the other keys"),
    "no-space": ("there is no space after the colon, so {key} is not read as a key", "add a space after the colon"),
    "odd-space": ("a no-break or wide space follows the colon, so {key} is not read as a key", "use a plain space"),
    "tab": ("YAML does not allow tabs for indentation", "indent with spaces"),
}
_TRAITS = {
    **{cause: message.format(key="value", text="a character") for cause, (message, _) in _EXPLANATIONS.items()},
    "other": "it is another syntax error",
    "no-mapping": "the YAML is a string or a list",
    **FOLDER_TRAITS,
    "top-level": "the broken entry is not nested",
    "untidy-opening": "the file does not start with exactly --- and a line end",
}
_CAUSES_IN_PLAIN_TEXT = ("colon", "final-colon", "symbol")


@rule("error", fixes="mixed", traits=_TRAITS)
def yaml_syntax(skill: Skill) -> Violations:
    """The frontmatter is not valid YAML.

    Most hosts reject the skill, some skip it silently, and a few guess what was meant. The usual cause is unquoted
    prose that contains `: `, starts with a quote, bracket or backtick, or continues on a line that is not indented.

    Bad frontmatter:
        description: Drafts refund replies: full or partial.

    Good frontmatter:
        description: "Drafts refund replies: full or partial."
    """
    frontmatter = skill.frontmatter
    if not (fences := frontmatter.fences) or not fences.closing:
        return
    if frontmatter.failure and "\n<<<<<<< " in skill.text[: fences.content.end]:
        yield Violation(
            "a merge conflict breaks the YAML", traits=("other",), is_verdict_only=True, test=_written(frontmatter)
        )
        return
    if tabs := [error for error in frontmatter.syntax_errors if error.cause == "tab"]:
        yield _tabs(frontmatter, tabs)
    repaired = {visit.node.span.start: visit for visit in frontmatter.visits} if frontmatter.syntax_errors else {}
    for error in frontmatter.syntax_errors:
        if error.cause != "tab":
            message, advice = _EXPLANATIONS[error.cause]
            text = quote(frontmatter.text[error.at.start : error.at.end])
            fix = _fix(frontmatter, error, repaired.get(error.value.start) if error.value else None)
            key = error.key if re.fullmatch(r"[\w.-]+", error.key) else "value"
            violation = Violation(
                message.format(key=key, text=text), error.at, advice, _traits(frontmatter, error), fix
            )
            yield violation._replace(subject=key, test=_written(frontmatter, error))
    failure, root = frontmatter.failure, frontmatter.root
    if not failure and (root is None or root.kind == "object"):
        return
    written = _written(frontmatter)
    if failure and not failure.is_limit:
        line = skill.main.lines.line_at(min(failure.offset, fences.content.end - 1))
        advice = "write each field as key: value, and align the keys of one level"
        yield Violation(f"YAML syntax error: {failure.message}", line, advice, ("other",), test=written)
    elif root and root.kind != "object":
        line = skill.main.lines.line_at(root.span.start)
        advice = "write each field as key: value"
        traits = ("no-mapping", "other", *folder_traits(skill))
        violation = Violation("the frontmatter has no key: value pairs", line, advice, traits, test=written)
        yield as_missing_space(skill.text, line, violation)


def _written(frontmatter: Frontmatter, error: YamlSyntaxError | None = None) -> PatternTest:
    """Profiles match this text against their patterns, to decide whether their hosts can repair it."""
    assert frontmatter.fences
    text, entry = frontmatter.text, ""
    if error and error.value:
        key = text.rfind(error.key, 0, error.value.start)
        entry = LINE_END.sub("\n", text[max(text.rfind("\n", 0, key), text.rfind("\r", 0, key)) + 1 : error.value.end])
    return PatternTest(entry, text[frontmatter.fences.content.start : frontmatter.fences.content.end])


def _traits(frontmatter: Frontmatter, error: YamlSyntaxError) -> tuple[str, ...]:
    traits: list[str] = [error.cause]
    if not error.is_nested:
        traits.append("top-level")
    if not frontmatter.text.startswith(("---\n", "---\r\n")):
        traits.append("untidy-opening")
    return tuple(traits)


def _tabs(frontmatter: Frontmatter, tabs: list[YamlSyntaxError]) -> Violation:
    indents = [frontmatter.text[error.at.start : error.at.end] for error in tabs]
    edits = tuple(Edit(*error.at, indent.replace("\t", "  ")) for error, indent in zip(tabs, indents, strict=True))
    fix = Fix("indent with spaces", edits, safe=all(" " not in indent for indent in indents))
    message, advice = _EXPLANATIONS["tab"]
    return Violation(message, tabs[0].at, advice, ("tab",), fix, subject="tab", test=_written(frontmatter))


def _fix(frontmatter: Frontmatter, error: YamlSyntaxError, visit: Visit | None) -> Fix | None:
    if error.cause == "no-space":
        return Fix(
            "add a space", (Edit(error.at.end, error.at.end, " "),), True, visit and (visit.path, visit.node.text)
        )
    if error.cause == "odd-space":
        return Fix("use a plain space", (Edit(*error.at, " "),), safe=True)
    if visit is None or visit.node.style != REPAIRED or error.cause == "indented-key":
        return None
    field, written, meant = field_at(visit.path), frontmatter.written(visit.node), visit.node.text
    if field and field.types and "string" not in field.types:
        return None
    later = [line.strip() for line in LINE_END.split(written)[1:]]
    if any(line.startswith("#") or line.partition(" ")[0] in fields() for line in later if error.cause != "colon"):
        return None
    if any(line.startswith("#") for line in later) or UNUSUAL_CHARACTER.search(written):
        return None
    is_prose = field is not None and field.is_prose
    is_certain = error.cause not in ("unclosed-quote", "comment") and not re.search(r"^\".*\\[\\nrt]", written)
    if re.search(r"[\r\n]\S", written) and _is_followed_by_custom_key(frontmatter, visit):
        is_certain = False  # that "key" may be more of the unindented text
    safe = is_certain and (is_prose or (error.cause in _CAUSES_IN_PLAIN_TEXT and not later and bool(error.key)))
    text = (
        _quoted_in_place(written, "    " if error.is_nested else "  ") if later and unfolded(written) == meant else None
    )
    return Fix(_QUOTE_IT, (Edit(*visit.node.span, text or quoted(meant)),), safe, (visit.path, meant))


def _is_followed_by_custom_key(frontmatter: Frontmatter, visit: Visit) -> bool:
    later_keys = (key.text for key, _ in frontmatter.pairs if key.span.start > visit.node.span.start)
    following = next(later_keys, None)
    return following is not None and following not in fields()


def _quoted_in_place(written: str, indent: str) -> str:
    """Quote a value of several lines without rewrapping it."""
    escaped = written.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub(r"(?<=[\r\n])(?=\S)", indent, escaped) + '"'


@rule("error", traits={FIELD: "the repeated field"})
def duplicate_key(skill: Skill) -> Violations:
    """A key appears twice.

    YAML forbids this. Most hosts reject the skill, and some silently keep the last value.

    Bad frontmatter:
        license: MIT
        license: Apache-2.0

    Good frontmatter:
        license: MIT
    """
    for path, _, node in skill.frontmatter.visits:
        first: dict[str, Span] = {}
        for key, _ in () if node.is_alias else node.pairs:
            if (earlier := first.setdefault(key.text, key.span)) != key.span and key.kind == "scalar":
                start, end = map(skill.main.lines.position, earlier)
                yield Violation(
                    f"the key {quote(key.text)} appears twice",
                    key.span,
                    "remove one of them",
                    (".".join(map(str, (*path, key.text))),),
                    related=(Related(skill.folder.main, "it first appears here", start, end),),
                )


@rule(
    "error",
    traits={
        "control": "YAML forbids the character",
        "line-separator": "some parsers end a line there",
        "mark": "it is a byte order mark",
    },
)
def control_character(skill: Skill) -> Violations:
    """The frontmatter contains a control character.

    YAML forbids most of them, and parsers disagree about whether the others end a line.

    Bad frontmatter:
        description: Drafts <U+001B>refund replies.

    Good frontmatter:
        description: Drafts refund replies.
    """
    if not (fences := skill.frontmatter.fences):
        return
    seen = set()
    for match in UNUSUAL_CHARACTER.finditer(skill.text, *fences.content):
        if (character := match[0]) not in seen:
            seen.add(character)
            kind = (
                "line-separator" if character in "\x85\u2028\u2029" else "mark" if character == "\ufeff" else "control"
            )
            message = f"the invisible character U+{ord(character):04X} is in the frontmatter"
            yield Violation(
                message,
                Span(*match.span()),
                "delete the character",
                (kind,),
                level=None if kind == "control" else "warning",
            )


@rule("warning")
def stray_tab(skill: Skill) -> Violations:
    """The frontmatter contains a tab outside quotes.

    YAML allows a tab between words, but the parsers in Python hosts fail on it.

    Bad frontmatter:
        description:<U+0009>Drafts refund replies.

    Good frontmatter:
        description: Drafts refund replies.
    """
    frontmatter = skill.frontmatter
    if not frontmatter.fences or "\t" not in frontmatter.readable:
        return
    covered = list(frontmatter.readable)
    start = frontmatter.fences.content.start
    literal = [node.span for _, _, node in frontmatter.visits if node.style in (*QUOTES, *BLOCK_STYLES)]
    for begin, end in [*literal, *frontmatter.comments()]:
        covered[begin - start : end - start] = " " * (end - begin)
    if "\t" in covered and not frontmatter.failure:
        at = start + covered.index("\t")
        yield Violation(
            "some hosts cannot parse a tab in the frontmatter", Span(at, at + 1), "replace the tab with a space"
        )


@rule("warning", fixes="safe")
def unindented_continuation(skill: Skill) -> Violations:
    """A quoted or bracketed value continues on a line that is not indented.

    YAML 1.2 forbids this. Only some parsers accept it, so the skill loads in only some hosts.

    Bad frontmatter:
        description: "Drafts refund replies,
        full or partial."

    Good frontmatter:
        description: "Drafts refund replies,
          full or partial."
    """
    for path, key, node in skill.frontmatter.visits:
        if not key or node.style not in (*QUOTES, FLOW) or node.is_alias or "\n" not in skill.frontmatter.written(node):
            continue
        line_start = skill.main.lines.line_at(key.span.start).start
        if skill.text[line_start : key.span.start].strip(" -") or _is_within_brackets(skill.frontmatter, path):
            continue
        indent = " " * (key.span.start - line_start + 1)
        is_flow = node.style == FLOW
        lines = [
            line
            for line in list(line_spans(skill.text, *node.span))[1:]
            if (text := skill.text[line.start : line.end]).strip()
            and not text.startswith(indent)
            and not (is_flow and text.strip()[0] in "]}#")
        ]
        if lines:
            fix = Fix(
                "indent the lines", tuple(Edit(line.start, line.start, indent + " ") for line in lines), safe=True
            )
            yield Violation(
                f"this line continues {label(path)} without being indented", lines[0], "indent the lines", fix=fix
            )


def _is_within_brackets(frontmatter: Frontmatter, path: tuple[str | int, ...]) -> bool:
    return any(visit.node.style == FLOW and visit.path == path[:-1] for visit in frontmatter.visits)
