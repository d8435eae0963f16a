"""Finds the links and paths in a skill's files, and resolves each of them."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from skilllint.base import paths
from skilllint.findings import Span
from skilllint.fs.filesystem import FileStat
from skilllint.parse.mentions import FOLDER_PREFIX, PLUGIN_PREFIX, find_bare_names, find_mentions
from skilllint.parse.source_file import SourceFile
from skilllint.project.layout import SkillFiles, Status

_BEFORE_DESTINATION = re.compile(r"""(?:\]\([^)\n]*+\n?\s*+|\]:\s*+(?:<[^>\n]*+)?|=["'][^"'\n]*+)\Z""")


class Reference(NamedTuple):
    is_link: bool
    span: Span  # of the path as written, without its folder prefix and anchor
    path: str
    status: Status
    target: str | None  # absolute; for a missing file, where it would be
    origin: str  # the absolute folder that `path` starts from
    has_prefix: bool = False
    anchor: str = ""
    anchor_span: Span | None = None


class ReferringFile(SourceFile):
    """A file of a skill, with its references. `path` is relative to the skill."""

    def __init__(self, skill: SkillFiles, path: str) -> None:
        self.skill = skill
        self.path = path
        is_main, entry = path == skill.folder.main, skill.folder.entries[path]
        is_skipped = skill.has_too_many_files and not is_main and entry.kind == "file"
        absolute = paths.join(skill.folder.path, path)
        super().__init__(skill.source, absolute, FileStat("special") if is_skipped else entry, is_main=is_main)
        self.entry, self.size = entry, self.size or entry.size

    @cached_property
    def _possible_links(self) -> list[tuple[Span, Reference]]:
        found = self.markdown.possible_links if self.is_markdown else ()
        return [(span, _link(self, destination, span)) for destination, span in found]

    @cached_property
    def links(self) -> list[Reference]:
        return [link for span, link in self._possible_links if self.markdown.is_link(span)]

    @cached_property
    def doubtful_links(self) -> list[Reference]:
        """Links that may be broken. Most files have none, and then the Markdown parser does not run."""
        return [link for span, link in self._possible_links if not self._works(link) and self.markdown.is_link(span)]

    def _works(self, link: Reference) -> bool:
        return link.status == "found" and (not link.anchor or link.anchor in (self.anchors_of(link) or ()))

    @cached_property
    def link_ends(self) -> frozenset[int]:
        return frozenset(link.span.end for link in self.links)

    def anchors_of(self, link: Reference) -> frozenset[str] | None:
        """The anchors of a link's target, or None if that is not one of the skill's Markdown files."""
        if link.target == self.absolute:
            return self.markdown.anchors
        path = paths.below(link.target or "", self.skill.folder.path)
        return self.skill.anchors(path) if path and path in self.skill.files else None

    @cached_property
    def mentions(self) -> list[Reference]:
        return list(mentions(self)) if self.is_markdown else []

    @cached_property
    def tool_mentions(self) -> list[Reference]:
        """Paths in the patterns of `allowed-tools`."""
        node = self.frontmatter.get("allowed-tools")
        return list(mentions(self, within=node.span)) if node and "/" in self.frontmatter.written(node) else []

    @cached_property
    def references(self) -> list[Reference]:
        """Every reference of every kind, in order."""
        names = _bare_names(self) if self.is_markdown else ()
        return sorted([*self.links, *self.mentions, *self.tool_mentions, *names], key=lambda reference: reference.span)


def _link(document: ReferringFile, destination: str, whole: Span) -> Reference:
    path, _, anchor = destination.partition("#")
    written = document.text[whole.start : whole.end].partition("#")[0]
    span = Span(whole.start, whole.start + len(written.partition("?")[0]))
    path = path.partition("?")[0]
    reference = _resolve(document, span, unquote(path), is_link=True)
    if reference.status == "missing" and "%" in path:
        literal = _resolve(document, span, path, is_link=True)
        reference = literal if literal.status == "found" else reference
    if not anchor:
        return reference
    return reference._replace(anchor=unquote(anchor), anchor_span=Span(whole.start + len(written), whole.end))


def mentions(document: ReferringFile, naming: Collection[str] = (), within: Span | None = None) -> Iterator[Reference]:
    """Paths outside links that may be in this skill, or that contain a word of `naming`."""
    text, skill = document.text, document.skill
    own_folder = f"{skill.folder.name}/"
    own_prefix = document.path.rpartition("/")[0]
    for span in find_mentions(text, *(within or (document.body_start, len(text)))):
        word = text[span.start : span.end]
        first = word.partition("/")[0]
        concerns_skill = (
            first.lower() in skill.first_segments
            or first in (".", "..")
            or own_folder in word
            or (naming and any(each in word for each in naming))
            or (word[0] in "${<[Ss" and (FOLDER_PREFIX.match(word) or PLUGIN_PREFIX.match(word)))
            or (own_prefix and f"{own_prefix}/{first}" in skill.folder.entries)
        )
        if concerns_skill and not _is_part_of_link(document, span):
            yield _resolve(document, span, word, is_link=False)


def _is_part_of_link(document: ReferringFile, span: Span) -> bool:
    """Link syntax inside code counts too, because there it is an example."""
    text = document.text
    if text.startswith(("](", "]:"), span.end) or text.endswith(("](", "](<", "]: "), 0, span.start):
        return True
    is_possible = text[span.start - 1] != "`" and _BEFORE_DESTINATION.search(text, max(span.start - 200, 0), span.start)
    return bool(is_possible) and span.end in document.link_ends


def _bare_names(document: ReferringFile) -> Iterator[Reference]:
    """Code spans such as `policy.md`, where the skill has that file."""
    for span in find_bare_names(document.text, document.body_start):
        reference = _resolve(document, span, document.text[span.start : span.end], is_link=False)
        if reference.status == "found":
            yield reference


def _resolve(document: ReferringFile, span: Span, path: str, *, is_link: bool) -> Reference:
    skill = document.skill
    root = skill.folder.path
    own = paths.parent(document.absolute)
    if (prefix := PLUGIN_PREFIX.match(path)) and not skill.folder.packaging.plugin:
        return Reference(is_link, span, path, "no-plugin", None, own)
    if prefix:
        root = skill.folder.packaging.plugin or root
    if prefix := prefix or FOLDER_PREFIX.match(path):
        path, own = path[prefix.end() :], root
        span = Span(min(span.start + prefix.end(), span.end), span.end)

    def reference(status: Status, target: str | None, origin: str) -> Reference:
        return Reference(is_link, span, path, status, target, origin, prefix is not None)

    if own == skill.folder.path and path in skill.folder.entries:
        return reference("found", f"{own}/{path}", own)
    if not path:
        return reference("found", root if prefix else document.absolute, own)
    is_rooted = path.startswith(("/", "~/"))
    origins = () if is_rooted else dict.fromkeys((own, root))
    attempts = []
    for origin in origins:
        status, target = skill.locate(paths.resolve(origin, path))
        if status == "found":
            return reference(status, target, origin)
        attempts.append((status, target, origin))
    for wanted in ("outside", "behind-link", "ignored", "wrong-case"):
        for status, target, origin in attempts:
            if status == wanted:
                return reference(status, target, origin)
    if not prefix:
        if own_file := _own_file_at_end(skill, path):
            return reference("from-root", own_file, own)
        for origin in skill.folders_above if (is_link or not is_rooted) and not path.startswith("..") else ():
            status, target = skill.locate(paths.resolve(origin, path.lstrip("/")))
            if status in ("found", "outside"):
                return reference("from-root" if status == "found" else status, target, origin)
    return reference("missing", attempts[0][1] if attempts else None, own)


def _own_file_at_end(skill: SkillFiles, path: str) -> str | None:
    """The skill's file that a path such as `.claude/skills/NAME/run.sh` ends in."""
    before, found, rest = f"/{path}".rpartition(f"/{skill.folder.name}/")
    leads_here = skill.folder.path.endswith(paths.resolve("/", f"{before}/{skill.folder.name}"))
    if found and rest.rstrip("/") in skill.folder.entries and (leads_here or "/skills" in before):
        return paths.resolve(skill.folder.path, rest)
    return None


def rewritten(document: SourceFile, reference: Reference, target: str) -> str:
    """What to write at a reference's span so that it leads to `target`, in the style that it has."""
    written = document.text[reference.span.start : reference.span.end]
    path = paths.relative(target, reference.origin)
    if written.startswith("./") and not path.startswith("."):
        path = f"./{path}"
    if written.endswith("/"):
        path += "/"
    is_bracketed = document.text[reference.span.start - 1] == "<"
    return link_text(path, encode_all="%" in written) if reference.is_link and not is_bracketed else path


def link_text(path: str, *, encode_all: bool = False) -> str:
    """A path as the destination of a Markdown link."""
    return quote(path, errors="replace") if encode_all else re.sub(r"[ ()#?%<>]", lambda match: quote(match[0]), path)
