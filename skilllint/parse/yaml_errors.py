"""Finds the cause of a YAML error by parsing each `key: value` entry separately.

Each invalid value is replaced with a placeholder of the same length. The result parses and keeps
every offset, so one syntax error hides neither other errors nor the rest of the frontmatter.
"""

import re
from bisect import bisect
from collections.abc import Collection, Iterator
from typing import NamedTuple

from skilllint.findings import Span
from skilllint.parse.lines import LINE_END, line_spans
from skilllint.parse.yaml_tree import QUOTES, parse_yaml

_KEY = r"""[\w./$@+-][\w./$@+ -]{0,80}?|"[^"]{0,80}"|'[^']{0,80}'"""
_AFTER_COLON = r"(?=\s|$)(?P<odd_space>[^\S \t]*+)[ \t]*+"
_ENTRY = re.compile(rf"(?P<indent>[ \t]*+)(?P<dashes>(?>-[ \t]++)*+)(?:(?P<key>{_KEY})[ \t]*+:{_AFTER_COLON})?")
_WORD_KEY = re.compile(r"[ \t]*+[\w.-]++[ \t]*+:(?:\s|$)")
_KEY_WITHOUT_SPACE = re.compile(r"(?P<indent>[ \t]*+)(?P<key>[A-Za-z][\w-]*+):(?=[^\s/])")
_BLOCK_HEADER = re.compile(r"(?>[&!]\S*+[ \t]++)*+[|>][-+1-9]{0,2}[ \t]*+(?:#.*)?")
_ONLY_PROPERTIES = re.compile(r"(?>[&!][\w!-]*+[ \t]*+)*+(?:#.*)?")
_QUOTED = re.compile(r"""'(?>[^']|'')*+'|"(?>[^"\\]|\\.)*+\"""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([0abtnvfre \t\"/\\N_LP\r\n]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|.?)")
_SEPARATOR = re.compile(r":(?:[ \t]|(?![^\r\n]))")
_COMMENT = re.compile(r"[ \t]++#")


class YamlSyntaxError(NamedTuple):
    """A YAML syntax error with a known cause."""

    cause: str
    at: Span
    key: str = ""
    value: Span | None = None  # the value as written, including comments
    is_nested: bool = False


def find_syntax_errors(
    text: str, content: Span, known: Collection[str], prose: Collection[str]
) -> tuple[list[YamlSyntaxError], str]:
    """The syntax errors in `content`, and its text with placeholders. Values of `prose` keys are never mappings."""
    scanner = _Scanner(text, content, known, prose)
    syntax_errors = list(scanner.syntax_errors())
    return syntax_errors, "".join(scanner.repaired)


def unfolded(written: str) -> str:
    """Joins lines as YAML does in an unquoted value."""
    paragraphs = re.split(r"\n[ \t]*\n", LINE_END.sub("\n", written))
    return "\n".join(" ".join(line.strip(" \t") for line in each.split("\n")).strip(" ") for each in paragraphs)


class _Scanner:
    def __init__(self, text: str, content: Span, known: Collection[str], prose: Collection[str]) -> None:
        self.repaired = list(text[content.start : content.end])
        self._text = text
        self._start = content.start
        self._known = known
        self._prose = prose
        self._lines = [line for line in line_spans(text, *content) if text[line.start : line.end].strip(" \t")]
        self._index = 0
        self._example_ends = [match.end() for match in re.compile("</example>").finditer(text, *content)]

    def syntax_errors(self) -> Iterator[YamlSyntaxError]:
        while self._index < len(self._lines):
            line = self._lines[self._index]
            self._index += 1
            if not self._is_comment(line):
                yield from self._entry(line)

    def _entry(self, line: Span) -> Iterator[YamlSyntaxError]:
        entry = _ENTRY.match(self._text, *line)
        assert entry  # every part of the pattern is optional
        unspaced = _KEY_WITHOUT_SPACE.match(self._text, *line)
        if not (entry["key"] or entry["dashes"] or unspaced):
            return
        if "\t" in entry["indent"]:
            self._overwrite(Span(*entry.span("indent")), " ")
            yield YamlSyntaxError("tab", Span(*entry.span("indent")), entry["key"] or "", is_nested=True)
        if unspaced:
            value = self._value(unspaced.end(), line, len(unspaced["indent"]))
            self._overwrite(value, "x")
            self._overwrite(Span(value.start, value.start + 1), " ")
            yield YamlSyntaxError(
                "no-space", Span(value.start - 1, value.start), unspaced["key"], value, bool(unspaced["indent"])
            )
            return
        key = entry["key"] or ""
        indent = entry.start("key") - line.start if key else len(entry["indent"])
        if entry["odd_space"]:
            self._overwrite(space := Span(*entry.span("odd_space")), " ")
            yield YamlSyntaxError("odd-space", space, key, is_nested=indent > 0)
        written = self._text[entry.end() : line.end]
        start = entry.end()
        if _BLOCK_HEADER.fullmatch(written):
            yield from self._block(key, indent)
            return
        if _ONLY_PROPERTIES.fullmatch(written):
            if indent or key not in self._prose or not self._next_line_is_indented(indent):
                return
            if key != "description" and _WORD_KEY.match(self._text, *self._lines[self._index]):
                return  # a mapping, which is valid YAML of the wrong type
            line = self._lines[self._index]
            self._index += 1
            start = line.start + self._indent(line)
        value = self._value(start, line, indent)
        if parse_yaml(f"k: {self._text[value.start : value.end]}").failure and (
            error := self._diagnose(key, value, indent)
        ):
            self._overwrite(value, "x")
            yield error

    def _block(self, key: str, indent: int) -> Iterator[YamlSyntaxError]:
        """Block text ends at the first line that is not indented, which must then start an entry."""
        while self._next_line_is_indented(indent):
            self._index += 1
        if not indent and self._index < len(self._lines) and self._is_continuation(first := self._lines[self._index]):
            while self._index < len(self._lines) and self._is_continuation(line := self._lines[self._index]):
                self._overwrite(line, "#")
                self._index += 1
            yield YamlSyntaxError("unindented", first, key)

    def _value(self, start: int, line: Span, indent: int) -> Span:
        """Consumes the lines that the author intended as this value."""
        end = line.end
        quoted = _QUOTED.match(self._text, start, self._lines[-1].end)
        example_end = self._example_end(line, 0)
        for index in range(self._index, len(self._lines)):
            following = self._lines[index]
            is_quoted = quoted and following.start < quoted.end() <= self._lines[index].end
            if self._is_comment(following) and not is_quoted:
                continue
            is_in_example = following.start < example_end
            if self._indent(following) <= indent and not (is_in_example or self._is_continuation(following)):
                break
            example_end = self._example_end(following, example_end)
            end, self._index = following.end, index + 1
        return Span(start, start + len(self._text[start:end].rstrip(" \t")))

    def _example_end(self, line: Span, current_end: int) -> int:
        """Descriptions often contain an unindented `<example>` block, whose `user:` lines only look like keys."""
        opening = self._text.rfind("<example>", *line)
        index = bisect(self._example_ends, opening)
        if opening < 0 or index == len(self._example_ends):
            return current_end
        return self._example_ends[index]

    def _diagnose(self, key: str, value: Span, indent: int) -> YamlSyntaxError | None:
        text, (start, end) = self._text, value
        first = text[start]

        def error(cause: str, at_start: int, at_end: int) -> YamlSyntaxError:
            return YamlSyntaxError(cause, Span(at_start, at_end), key, value, indent > 0)

        later_lines = [line for line in line_spans(text, start, end) if line.start > start and line.end > line.start]
        for line in later_lines:
            if _WORD_KEY.match(text, *line) and text[line.start : line.end].partition(":")[0].strip() in self._known:
                return error("indented-key", line.start, line.start + self._indent(line))
        if first in QUOTES:
            if not (closed := _QUOTED.match(text, start, end)):
                return error("unclosed-quote", start, start + 1)
            escapes = _ESCAPE.finditer(text, *closed.span()) if first == '"' else ()
            if bad := next((escape for escape in escapes if not escape[1]), None):
                return error("bad-escape", *bad.span())
            return error("after-quote", closed.end() - 1, closed.end()) if closed.end() < end else None
        if re.fullmatch(r"\*[\w-]+", text[start:end]) and f"&{text[start + 1 : end]}" in text:
            return None
        if first in "[{":
            return error("bracket", start, start + 1)
        if first in "`@*%,]}|>&!" or (first in "-?:" and not text[start + 1 : min(start + 2, end)].strip()):
            return error("symbol", start, start + 1)
        comment = _COMMENT.search(text, start, end)
        unindented = next((line for line in later_lines if self._indent(line) <= indent), None)
        colon = _SEPARATOR.search(text, start, comment.start() if comment else end)
        if colon and not (unindented and unindented.start < colon.start()):
            return error("colon" if len(colon[0]) > 1 else "final-colon", *colon.span())
        if unindented:
            return error("unindented", *unindented)
        return error("comment", comment.end() - 1, comment.end()) if comment else None

    def _next_line_is_indented(self, indent: int) -> bool:
        return self._index < len(self._lines) and self._indent(self._lines[self._index]) > indent

    def _is_continuation(self, line: Span) -> bool:
        """Whether a line cannot start an entry, and so must continue the previous one."""
        unspaced = _KEY_WITHOUT_SPACE.match(self._text, *line)
        starts_entry = _WORD_KEY.match(self._text, *line) or (unspaced and unspaced["key"] in self._known)
        return not (starts_entry or self._text[line.start : line.end].lstrip(" \t").startswith(("- ", "#", '"')))

    def _is_comment(self, line: Span) -> bool:
        return self._text[line.start + self._indent(line)] == "#"

    def _indent(self, line: Span) -> int:
        written = self._text[line.start : line.end]
        return len(written) - len(written.lstrip(" \t"))

    def _overwrite(self, span: Span, filler: str) -> None:
        self.repaired[span.start - self._start : span.end - self._start] = filler * (span.end - span.start)
