"""Links, headings, code and comments in Markdown, from a CommonMark parser.

The parser's events cost ten times as much as its HTML, so they are read only when a position is needed.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple
from unicodedata import category

import pyromark

from skilllint.findings import Span

Context = Literal["prose", "span", "block", "comment"]

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_STRIKETHROUGH
_PARSER = pyromark.Markdown(options=_OPTIONS)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HTML_LINK = re.compile(r"""<(?:[aA]|img|IMG)\s[^<>]*?\b(?i:href|src)=(?:"([^"<>]+)"|'([^'<>]+)')""")
_HTML_HEADING = re.compile(r"<h[1-6][^<>]*+>((?>[^<]++|<(?!/?h[1-6]))*+)")
_HTML_ANCHOR = r"""<\w++\s[^<>]*?\b(?:id|name)=["']?([^\s"'<>]+)"""
_CUSTOM_ANCHOR = r"\{#([\w:.-]+)\}"
_URL = re.compile(r"[A-Za-z][\w+.-]*:|//|www\.")
_BEFORE_DESTINATION = re.compile(r"\][(:](?!\s*+<?https?:)")
_BEFORE_LABEL = re.compile(r"[ \t>*+\-\d.)]*+\[")
_MAX_LABEL_LINE_LENGTH = 1100  # CommonMark allows a label 999 characters
_LOCAL_ATTRIBUTE = re.compile(r"""=["'](?:(?<=href=.)|(?<=src=.))(?!https?:)""")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_DESTINATION = re.compile(r"[ \t]*+(?:[\r\n][\s>]*+)?(?:<([^<>\r\n]*+)|((?>[^\s()\\]|\\.|\([^\s()]*+\)){0,4096}+))")
# Appended to the text. It is rendered as code only if a code fence is still open.
_SENTINEL = "\ue000"
_CHUNK_LENGTH = 256
_PLAIN_HEADING = re.compile(r"#{1,6} +([^\s#*_`~\[<&\\\0]+(?: [^\s#*_`~\[<&\\\0]+)*)\r?\n?")


class Link(NamedTuple):
    destination: str
    span: Span  # of the destination as written


class Heading(NamedTuple):
    level: int
    title: str
    span: Span


class Section(NamedTuple):
    heading: Heading
    anchor: str
    span: Span  # from its heading to the next heading of the same or a higher level


class Region(NamedTuple):
    span: Span
    context: Context
    language: str | None = None  # None unless fenced


class _Events(NamedTuple):
    """The parser's byte ranges. Few are needed, so they are converted to spans on demand."""

    code: list[tuple[Any, Any]]  # each with its block's kind, or None for a span
    html: list[Any]
    links: list[tuple[Any, Any]]
    headings: list[tuple[Any, Any]]


class Markdown:
    """The Markdown in `text` from `start` on."""

    def __init__(self, text: str, start: int = 0) -> None:
        self._text = text
        self._start = start
        # The parser misreads a lone CR, which CommonMark counts as a line end.
        self._body = re.sub(r"\r(?!\n)", "\n", text[start:]) if "\r" in text else text[start:]

    @cached_property
    def _html(self) -> str:
        return _PARSER.html(f"{self._body}\n\n   {_SENTINEL}")

    @cached_property
    def ends_inside_fence(self) -> bool:
        if _has_only_plain_closed_fences(self._body):
            return False
        return self._html.rpartition(_SENTINEL)[2].lstrip().startswith("</code>")

    @cached_property
    def anchors(self) -> frozenset[str]:
        """Each heading's anchor as GitHub makes it, and the anchors that the author sets."""
        titles = [html.unescape(re.sub(r"<[^<>]*+>", "", title)) for title in _HTML_HEADING.findall(self._html)]
        has_html = " id=" in self._html or " name=" in self._html
        in_html = re.findall(_HTML_ANCHOR, self._html) if has_html else ()
        return frozenset([*_numbered_slugs(titles), *in_html, *re.findall(_CUSTOM_ANCHOR, self._html)])

    def place_of(self, anchor: str) -> Span | None:
        slugs = _numbered_slugs(heading.title for heading in self.headings)
        by_slug = dict(zip(slugs, self.headings, strict=True))
        if heading := by_slug.get(anchor.lower()):
            return heading.span
        matches = re.compile(f"{_HTML_ANCHOR}|{_CUSTOM_ANCHOR}").finditer(self._text, self._start)
        return next((Span(*match.span()) for match in matches if anchor in match.groups()), None)

    @cached_property
    def _events(self) -> _Events:
        found = _Events([], [], [], [])
        events: Iterator[tuple[Any, Any]] = _PARSER.events_with_range(self._body)
        for event, byte_range in events:
            if "Text" in event or "End" in event or type(event) is str:
                continue
            if type(tag := event.get("Start")) is dict:
                if block := tag.get("CodeBlock"):
                    found.code.append((byte_range, block))
                elif heading := tag.get("Heading"):
                    found.headings.append((byte_range, heading))
                elif (link := tag.get("Link") or tag.get("Image")) and link["link_type"] == "Inline":
                    found.links.append((byte_range, link))
            elif "Code" in event:
                found.code.append((byte_range, None))
            elif tag == "HtmlBlock" or "InlineHtml" in event:
                found.html.append(byte_range)
        return found

    @cached_property
    def _comments(self) -> list[Span]:
        spans = map(self._span, self._events.html)
        return [Span(*match.span()) for span in spans for match in _COMMENT.finditer(self._text, *span)]

    @cached_property
    def possible_links(self) -> list[Link]:
        """Everything that looks like the destination of a link, an image or a definition, except URLs.

        This avoids the parser. Use `is_link` to confirm a candidate.
        """
        text, found = self._text, []
        for opening in _BEFORE_DESTINATION.finditer(text, self._start):
            is_inline = opening[0][1] == "("
            if (is_inline or self._ends_label(opening.start())) and (match := _DESTINATION.match(text, opening.end())):
                written = match[1] or match[2] or ""
                destination = (
                    html.unescape(_ESCAPE.sub(r"\1", written)) if "\\" in written or "&" in written else written
                )
                found.append(Link(destination, Span(*match.span(match.lastindex or 0))))
        if _LOCAL_ATTRIBUTE.search(text, self._start):
            in_html = _HTML_LINK.finditer(text, self._start)
            found += (Link(each[1] or each[2], Span(*each.span(each.lastindex or 0))) for each in in_html)
            found.sort(key=lambda link: link.span)
        return [link for link in found if link.destination and not _URL.match(link.destination)]

    def _ends_label(self, bracket: int) -> bool:
        """A definition's label starts its line, which distinguishes it from a type hint in code."""
        text, start = self._text, max(self._start, bracket - _MAX_LABEL_LINE_LENGTH)
        line_start = max(start, text.rfind("\n", start, bracket) + 1, text.rfind("\r", start, bracket) + 1)
        return _BEFORE_LABEL.match(text, line_start) is not None

    def is_link(self, destination: Span) -> bool:
        if self._text[destination.start - 1] not in "\"'":
            return destination.start in self._destination_starts
        blocks = self._events.html
        index = bisect_right(blocks, destination.start, key=lambda byte_range: self._offset(byte_range["start"]))
        is_in_html = index > 0 and destination.start < self._span(blocks[index - 1]).end
        return is_in_html and self.context_at(destination.start) != "comment"

    @cached_property
    def _destination_starts(self) -> frozenset[int]:
        openings = []
        for byte_range, link in self._events.links:
            start, end = self._span(byte_range)
            openings.append(self._text.rfind("](", start, end - len(link["title"])) + 2)
        if "]:" in self._body:
            definitions = _PARSER.reference_definitions(self._body).values()
            openings += (self._text.find("]:", *self._span(definition["span"])) + 2 for definition in definitions)
        matches = (_DESTINATION.match(self._text, opening) for opening in openings)
        return frozenset(match.start(match.lastindex or 0) for match in matches if match)

    @property
    def links(self) -> list[Link]:
        """In source order. A reference-style link is listed at its definition."""
        return [link for link in self.possible_links if self.is_link(link.span)]

    @cached_property
    def headings(self) -> list[Heading]:
        spans = ((int(heading["level"][1]), self._span(byte_range)) for byte_range, heading in self._events.headings)
        return [Heading(level, _title(self._text[span.start : span.end]), span) for level, span in spans]

    @cached_property
    def sections(self) -> list[Section]:
        ends, opened = [len(self._text)] * len(self.headings), list[int]()
        for index, heading in enumerate(self.headings):
            while opened and self.headings[opened[-1]].level >= heading.level:
                ends[opened.pop()] = heading.span.start
            opened.append(index)
        slugs = _numbered_slugs(heading.title for heading in self.headings)
        return [
            Section(h, slug, Span(h.span.start, end)) for h, slug, end in zip(self.headings, slugs, ends, strict=True)
        ]

    def region_at(self, offset: int) -> Region | None:
        code = self._events.code
        if index := bisect_right(code, offset, key=lambda each: self._offset(each[0]["start"])):
            byte_range, block = code[index - 1]
            if offset < (span := self._span(byte_range)).end:
                return Region(span, "block" if block else "span", block["Fenced"] if type(block) is dict else None)
        index = bisect_right(self._comments, offset, key=lambda span: span.start)
        if index and offset < self._comments[index - 1].end:
            return Region(self._comments[index - 1], "comment")
        return None

    def context_at(self, offset: int) -> Context:
        region = self.region_at(offset)
        return region.context if region else "prose"

    def is_in_comment(self, offset: int) -> bool:
        return self._may_have_examples_or_comments and self.context_at(offset) == "comment"

    def is_in_markdown_example(self, offset: int) -> bool:
        region = self.region_at(offset) if self._may_have_examples_or_comments else None
        return region is not None and region.language in ("md", "markdown")

    @cached_property
    def _may_have_examples_or_comments(self) -> bool:
        return "<!--" in self._body or re.search(r"[`~]{3}[ \t]*m", self._body) is not None

    def _span(self, byte_range: Any) -> Span:
        return Span(self._offset(byte_range["start"]), self._offset(byte_range["end"]))

    def _offset(self, byte: int) -> int:
        """The parser counts UTF-8 bytes; we count code points."""
        if self._body.isascii():
            return self._start + byte
        chunks, starts = self._encoded
        index = min(bisect_right(starts, byte), len(chunks)) - 1
        return self._start + index * _CHUNK_LENGTH + len(chunks[index][: byte - starts[index]].decode())

    @cached_property
    def _encoded(self) -> tuple[list[bytes], list[int]]:
        chunks = [self._body[at : at + _CHUNK_LENGTH].encode() for at in range(0, len(self._body), _CHUNK_LENGTH)]
        return chunks, list(accumulate(map(len, chunks), initial=0))


def _has_only_plain_closed_fences(text: str) -> bool:
    """A fast path: every fence is three backticks, and is closed at the same indentation."""
    pieces = text.split("```")
    if len(pieces) % 2 == 0 or "~~~" in text:
        return False
    for before, code, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        indent = before[before.rfind("\n") :]
        if indent.strip() or not code.endswith(indent) or after[:1].strip("\r\n") or "`" in code[: code.find("\n")]:
            return False
    return True


def _numbered_slugs(titles: Iterable[str]) -> Iterator[str]:
    repeats: dict[str, int] = {}
    for title in titles:
        slug = re.sub(r"[^\w -]", _keep_combining_mark, title.strip().lower()).replace(" ", "-")
        repeats[slug] = repeat = repeats.get(slug, -1) + 1
        yield f"{slug}-{repeat}" if repeat else slug


def _keep_combining_mark(match: re.Match[str]) -> str:
    return match[0] if category(match[0])[0] == "M" else ""


def render_html(text: str) -> str:
    """The result is not sanitized."""
    return _PARSER.html(text)


def _title(heading: str) -> str:
    if plain := _PLAIN_HEADING.fullmatch(heading):
        return plain[1]
    events: Iterator[Any] = _PARSER.events(heading)
    return "".join(event.get("Text") or event.get("Code") or "" for event in events if type(event) is dict)
