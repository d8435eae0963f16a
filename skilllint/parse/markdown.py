"""What checks and editors need of a Markdown text, from a CommonMark parser."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

import pyromark

from skilllint.model import Span

Context = Literal["prose", "span", "block", "comment"]

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_STRIKETHROUGH
_PARSER = pyromark.Markdown(options=_OPTIONS)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HTML_LINK = r"""(?i)<(?:a|img)\s[^<>]*?\b(?:href|src)=["']([^"'<>]+)["']"""
_HTML_ANCHOR = r"""\b(?:id|name)=["']?([^\s"'<>]+)|\{#([\w:.-]+)\}"""
_DESTINATION = re.compile(r"\s*+(?:<([^<>\r\n]*+)|((?:[^\s()\\]|\\.|\([^\s()]*+\))*+))")


class Link(NamedTuple):
    destination: str
    span: Span  # of the destination as written


class Heading(NamedTuple):
    level: int
    title: str
    span: Span


class Region(NamedTuple):
    span: Span
    context: Context
    language: str | None = None  # None unless fenced


class Markdown:
    """The Markdown in `text` from `start` on."""

    def __init__(self, text: str, start: int = 0) -> None:
        self._text = text
        self._start = start
        # The parser misreads a lone CR, which CommonMark counts as a line end.
        self._body = re.sub(r"\r(?!\n)", "\n", text[start:]) if "\r" in text else text[start:]
        self._offset = _offsets(self._body, start)
        self.regions: list[Region] = []
        self._links: list[Link] = []
        self._headings: list[tuple[int, Span]] = []
        self._read()

    def _read(self) -> None:
        events: Iterator[tuple[Any, Any]] = _PARSER.events_with_range(self._body)
        for event, where in events:
            if type(event) is str or "Text" in event or "End" in event:
                continue
            if "Code" in event:
                self.regions.append(Region(self._span(where), "span"))
            elif "InlineHtml" in event or (tag := event.get("Start")) == "HtmlBlock":
                self._html(self._span(where))
            elif type(tag) is dict:
                self._tag(tag, where)

    def _tag(self, tag: dict[str, Any], where: Any) -> None:
        if block := tag.get("CodeBlock"):
            self.regions.append(Region(self._span(where), "block", None if block == "Indented" else block["Fenced"]))
        elif heading := tag.get("Heading"):
            self._headings.append((int(heading["level"][1]), self._span(where)))
        elif (link := tag.get("Link") or tag.get("Image")) and link["link_type"] == "Inline":
            start, end = self._span(where)
            title_length = len(link["title"])
            self._add_link(link["dest_url"], self._text.rfind("](", start, end - title_length) + 2, end)

    def _add_link(self, destination: str, start: int, end: int) -> None:
        if match := _DESTINATION.match(self._text, start, end):
            self._links.append(Link(destination, Span(*match.span(match.lastindex or 0))))

    def _html(self, span: Span) -> None:
        self.regions += (Region(Span(*match.span()), "comment") for match in _COMMENT.finditer(self._text, *span))
        for match in re.compile(_HTML_LINK).finditer(self._text, *span):
            if self.context_at(match.start()) != "comment":
                self._links.append(Link(match[1], Span(*match.span(1))))

    def _span(self, where: Any) -> Span:
        return Span(self._offset(where["start"]), self._offset(where["end"]))

    @cached_property
    def links(self) -> list[Link]:
        """Links, images and link definitions, in order. One that uses a definition is listed there."""
        if "]:" in self._body:
            for definition in _PARSER.reference_definitions(self._body).values():
                start, end = self._span(definition["span"])
                self._add_link(definition["dest"], self._text.find("]:", start, end) + 2, end)
        return sorted(self._links, key=lambda link: link.span)

    @cached_property
    def headings(self) -> list[Heading]:
        return [
            Heading(level, _title(self._text[start:end]), Span(start, end)) for level, (start, end) in self._headings
        ]

    @cached_property
    def anchors(self) -> dict[str, Span]:
        """Each heading's anchor as GitHub makes it, and the anchors that HTML sets."""
        anchors: dict[str, Span] = {}
        repeats: dict[str, int] = {}
        for heading in self.headings:
            anchor = slug(heading.title)
            repeats[anchor] = repeat = repeats.get(anchor, -1) + 1
            anchors[f"{anchor}-{repeat}" if repeat else anchor] = heading.span
        for match in re.compile(_HTML_ANCHOR).finditer(self._text, self._start):
            if self.context_at(match.start()) == "prose":
                anchors.setdefault(match[1] or match[2], Span(*match.span()))
        return anchors

    def region_at(self, offset: int) -> Region | None:
        index = bisect_right(self.regions, offset, key=lambda region: region.span.start) - 1
        return self.regions[index] if index >= 0 and offset < self.regions[index].span.end else None

    def context_at(self, offset: int) -> Context:
        region = self.region_at(offset)
        return region.context if region else "prose"


def slug(title: str) -> str:
    from unicodedata import category

    kept = (each for each in title.strip().lower() if each in " -_" or category(each)[0] in "LNM")
    return "".join(kept).replace(" ", "-")


def render_html(text: str) -> str:
    """HTML that is as untrusted as `text`."""
    return _PARSER.html(text)


def _title(heading: str) -> str:
    events: Iterator[Any] = _PARSER.events(heading)
    return "".join(event.get("Text") or event.get("Code") or "" for event in events if type(event) is dict)


def _offsets(body: str, start: int) -> Callable[[int], int]:
    """The parser counts UTF-8 bytes; we count code points."""
    if body.isascii():
        return start.__add__
    run_ends, surpluses = [0], [0]
    for run in re.finditer(r"[^\x00-\x7f]+", body):
        surpluses.append(surpluses[-1] + len(run[0].encode()) - len(run[0]))
        run_ends.append(run.end() + surpluses[-1])
    data = body.encode()

    def offset(byte: int) -> int:
        if byte < len(data) and data[byte] > 127 and byte and data[byte - 1] > 127:
            index = bisect_left(run_ends, byte)
            return start + run_ends[index] - surpluses[index] - len(data[byte : run_ends[index]].decode())
        return start + byte - surpluses[bisect_right(run_ends, byte) - 1]

    return offset
