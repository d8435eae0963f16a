"""The index of a document's references, each resolved against its skill."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import quote, unquote

from skilllint.base import paths
from skilllint.base.model import Span
from skilllint.syntax.mentions import FOLDER_PREFIX, find_bare_names, find_mentions

if TYPE_CHECKING:
    from skilllint.index.skill import Document, Skill

Status = Literal[
    "found",
    "wrong-case",  # found only where letter case does not matter
    "from-root",  # names a file of this skill by way of the repository's root or an install folder
    "outside",
    "ignored",  # exists, but does not ship
    "behind-link",
    "missing",
]
_ADDRESS = re.compile(r"[A-Za-z][\w+.-]*:|//|www\.")
# Without one of these, a text has no link to a file or an anchor, and need not be parsed for any.
_LOCAL_LINK = re.compile(r"\][(:]\s*+(?!<?https?:)")
_BEFORE_LABEL = re.compile(r"[ \t>*+\-\d.)]*+\[")
_LONGEST_LABEL_LINE = 1100  # CommonMark allows a label 999 characters
_LOCAL_HTML_LINK = re.compile(r"""=["'](?:(?<=href=.)|(?<=src=.))(?!https?:)""")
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


def links(document: "Document") -> Iterator[Reference]:
    for destination, span in document.markdown.links if _may_have_links(document) else ():
        if _is_local(destination):
            yield _link(document, destination, span)


def has_doubtful_link(document: "Document") -> bool:
    """Whether some link may not lead to a file or an anchor of the skill. This is much quicker than `links`."""
    for destination in document.markdown.destinations() if _may_have_links(document) else ():
        if not _is_local(destination) or (destination[0] == "#" and destination[1:] in document.markdown.anchors):
            continue
        link = _link(document, destination, Span(0, 0))
        if link.status != "found" or (link.anchor and link.anchor not in (document.anchors_of(link) or ())):
            return True
    return False


def _may_have_links(document: "Document") -> bool:
    text, start = document.text, document.body_start
    for match in _LOCAL_LINK.finditer(text, start):
        if match[0][1] == "(" or _ends_label(text, start, match.start()):
            return True
    return bool(_LOCAL_HTML_LINK.search(text, start))


def _ends_label(text: str, start: int, bracket: int) -> bool:
    """A definition's label starts its line, which tells it from the type hints in code."""
    start = max(start, bracket - _LONGEST_LABEL_LINE)
    line_start = max(start, text.rfind("\n", start, bracket) + 1, text.rfind("\r", start, bracket) + 1)
    return _BEFORE_LABEL.match(text, line_start) is not None


def _is_local(destination: str) -> bool:
    return bool(destination) and not _ADDRESS.match(destination)


def _link(document: "Document", destination: str, whole: Span) -> Reference:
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


def mentions(document: "Document", naming: str | None = None) -> Iterator[Reference]:
    """Paths outside links that concern this skill, or hold the word `naming`. Most name the user's own project."""
    text, skill = document.text, document.skill
    own_folder = f"{skill.folder.name}/"
    own_prefix = document.path.rpartition("/")[0]
    for span in find_mentions(text, document.body_start):
        word = text[span.start : span.end]
        first = word.partition("/")[0]
        concerns_skill = (
            first.lower() in skill.first_segments
            or first in (".", "..")
            or own_folder in word
            or (naming and naming in word)
            or (word[0] in "${<[Ss" and FOLDER_PREFIX.match(word))
            or (own_prefix and f"{own_prefix}/{first}" in skill.folder.entries)
        )
        if concerns_skill and not _is_part_of_link(document, span):
            yield _resolve(document, span, word, is_link=False)


def _is_part_of_link(document: "Document", span: Span) -> bool:
    """Whatever is written like a link counts, since inside code it is an example."""
    text = document.text
    if text.startswith(("](", "]:"), span.end) or text.endswith(("](", "](<", "]: "), 0, span.start):
        return True
    is_possible = text[span.start - 1] != "`" and _BEFORE_DESTINATION.search(text, max(span.start - 200, 0), span.start)
    return bool(is_possible) and span.end in document.link_ends


def bare_names(document: "Document") -> Iterator[Reference]:
    """Code spans such as `policy.md`, where the skill has that file."""
    for span in find_bare_names(document.text, document.body_start):
        reference = _resolve(document, span, document.text[span.start : span.end], is_link=False)
        if reference.status == "found":
            yield reference


def _resolve(document: "Document", span: Span, path: str, *, is_link: bool) -> Reference:
    skill = document.skill
    root = skill.folder.path
    own = paths.parent(document.absolute)
    if prefix := FOLDER_PREFIX.match(path):
        path, own = path[prefix.end() :], root
        span = Span(min(span.start + prefix.end(), span.end), span.end)

    def reference(status: Status, target: str | None, origin: str) -> Reference:
        return Reference(is_link, span, path, status, target, origin, prefix is not None)

    if own == root and path in skill.folder.entries:
        return reference("found", f"{root}/{path}", root)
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
        if own_file := _own_file_behind(skill, path):
            return reference("from-root", own_file, own)
        for origin in skill.folders_above if (is_link or not is_rooted) and not path.startswith("..") else ():
            status, target = skill.locate(paths.resolve(origin, path.lstrip("/")))
            if status in ("found", "outside"):
                return reference("from-root" if status == "found" else status, target, origin)
    return reference("missing", attempts[0][1] if attempts else None, own)


def _own_file_behind(skill: "Skill", path: str) -> str | None:
    """The skill's file that a path such as `.claude/skills/NAME/run.sh` ends in."""
    before, found, rest = f"/{path}".rpartition(f"/{skill.folder.name}/")
    leads_here = skill.folder.path.endswith(paths.resolve("/", f"{before}/{skill.folder.name}"))
    if found and rest.rstrip("/") in skill.folder.entries and (leads_here or "/skills" in before):
        return paths.resolve(skill.folder.path, rest)
    return None


def rewritten(document: "Document", reference: Reference, target: str) -> str:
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
