"""A skill and its files, each read and parsed only when something asks."""

from collections.abc import Iterator
from functools import cached_property

from skilllint.base import paths
from skilllint.base.limits import KIB, MAX_FILES, MAX_MARKDOWN_BYTES, MAX_TEXT_BYTES
from skilllint.base.model import Cost
from skilllint.base.secrets import may_hold_secret
from skilllint.index import references
from skilllint.index.references import Reference, Status
from skilllint.syntax.frontmatter import Frontmatter
from skilllint.syntax.lines import Lines, first_offset
from skilllint.syntax.markdown import Markdown
from skilllint.tree.folder import SkillFolder
from skilllint.tree.source import Entry, list_or_nothing, stat_or_none

CONVENTIONAL_FOLDERS = ("references", "scripts", "assets", "templates")
MARKDOWN_SUFFIXES = (".md", ".markdown")
_SNIFFED_BYTES = 8 * KIB
_SAMPLED_BYTES = KIB
_READ_AT_ONCE = 256 * KIB
_BINARY_SIGNATURES = (
    b"%PDF-",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF87a",
    b"GIF89a",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"\x7fELF",
)
_CONTROL_BYTES = bytes([*range(1, 7), *range(14, 26), *range(28, 32)])
_FOLDERS_ABOVE_WITHOUT_REPOSITORY = 4
_BYTES_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    """A rough count that needs no tokenizer. Counting UTF-8 bytes allows for scripts that take more tokens."""
    return -(-len(text if text.isascii() else text.encode("utf-8", "replace")) // _BYTES_PER_TOKEN)


def is_binary(data: bytes) -> bool:
    head = data[:_SNIFFED_BYTES]
    if b"\0" in head or head.startswith(_BINARY_SIGNATURES):
        return True
    start = head[:_SAMPLED_BYTES]
    return (len(start) - len(start.translate(None, _CONTROL_BYTES))) * 20 > len(start)


class Document:
    """One entry of a skill. `data` is empty unless it is text that could be read."""

    def __init__(self, skill: "Skill", path: str) -> None:
        self.skill = skill
        self.path = path
        self.entry: Entry = skill.folder.entries[path]
        self.absolute = paths.join(skill.folder.path, path)
        self.is_main = path == skill.folder.main
        self.is_markdown = paths.suffix(path) in MARKDOWN_SUFFIXES
        self.size = self.entry.size
        self.data = b""
        self.is_read = False
        self.is_binary = False
        self.failure = self.entry.detail if self.entry.kind == "unreadable" else ""
        self.exceeded_limit = 0
        try:
            self._read()
        except OSError as error:
            self.failure = error.strerror or str(error)

    def _read(self) -> None:
        source, path = self.skill.folder.source, self.absolute
        if self.is_main and self.entry.kind == "link":
            path, target = self.skill.follow(path)
            if target is None or target.kind != "file" or paths.suffix(path) != ".md":
                return
            self.size = target.size
        elif self.entry.kind != "file" or (self.skill.has_too_many_files and not self.is_main):
            return
        limit = MAX_MARKDOWN_BYTES if self.is_markdown else MAX_TEXT_BYTES
        data = source.read(path, _READ_AT_ONCE)
        self.is_binary = is_binary(data)
        if self.is_binary and not self.is_main:
            return
        if self.size > limit:
            self.exceeded_limit = limit
            return
        self.data = data if len(data) < _READ_AT_ONCE else source.read(path, limit)
        self.is_read = True

    @cached_property
    def text(self) -> str:
        return self.data.decode("utf-8", "replace")

    @cached_property
    def may_hold_secret(self) -> bool:
        return may_hold_secret(self.data)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def frontmatter(self) -> Frontmatter:
        return Frontmatter(self.text if self.is_main else "")

    @property
    def body_start(self) -> int:
        return self.frontmatter.body_start if self.is_main else first_offset(self.text)

    @cached_property
    def markdown(self) -> Markdown:
        return Markdown(self.text if self.is_markdown else "", self.body_start)

    @cached_property
    def links(self) -> list[Reference]:
        return list(references.links(self)) if self.is_markdown else []

    @cached_property
    def link_ends(self) -> frozenset[int]:
        return frozenset(link.span.end for link in self.links)

    @cached_property
    def doubtful_links(self) -> list[Reference]:
        """All that a check could fault: `links`, or nothing if each is known to work."""
        return self.links if self.is_markdown and references.has_doubtful_link(self) else []

    def anchors_of(self, link: Reference) -> frozenset[str] | None:
        """Those of the file that a link leads to, or None if that is not the skill's own Markdown."""
        if link.target == self.absolute:
            return self.markdown.anchors
        path = paths.below(link.target or "", self.skill.folder.path)
        return self.skill.anchors(path) if path and path in self.skill.files else None

    @cached_property
    def mentions(self) -> list[Reference]:
        return list(references.mentions(self)) if self.is_markdown else []

    @cached_property
    def references(self) -> list[Reference]:
        """Every reference of every kind, in order."""
        names = references.bare_names(self) if self.is_markdown else ()
        return sorted([*self.links, *self.mentions, *names], key=lambda reference: reference.span)


class Skill:
    def __init__(self, folder: SkillFolder, known_keys: frozenset[str] = frozenset()) -> None:
        self.folder = folder
        self.known_keys = known_keys  # frontmatter keys beyond the schema's
        self.files = {path: entry for path, entry in folder.entries.items() if entry.kind != "folder"}
        self.has_too_many_files = len(self.files) > MAX_FILES
        self.nested = [paths.parent(path) for path in self.files if "/" in path and paths.is_skill_file(path)]
        # What was looked at beyond `folder.entries`. A stored result holds only while these do.
        self.followed: dict[str, tuple[str, Entry | None]] = {}
        self.probed: dict[str, str | None] = {}
        self._anchors: dict[str, frozenset[str] | None] = {}
        self.main = Document(self, folder.main)
        self.text = self.main.text
        self.frontmatter = self.main.frontmatter

    def documents(self) -> Iterator[Document]:
        """SKILL.md, then the other files one by one, so that they need not all be in memory."""
        yield self.main
        yield from (Document(self, path) for path in self.files if path != self.folder.main)

    def owns(self, path: str) -> bool:
        """Whether a file is this skill's own, as opposed to a nested skill's."""
        return not any(paths.below(path, nested) for nested in self.nested)

    @cached_property
    def cost(self) -> Cost:
        parts = (self.frontmatter.string(key) or "" for key in ("name", "description", "when_to_use"))
        listing = " ".join(part.strip() for part in parts if part)
        body = self.text[self.main.body_start :]
        body = body.replace("\r\n", "\n") if "\r" in body else body
        return Cost(len(listing), estimate_tokens(listing), estimate_tokens(body))

    @cached_property
    def first_segments(self) -> frozenset[str]:
        """How a path into this skill may start, in lower case."""
        return frozenset([*CONVENTIONAL_FOLDERS, *(path.lower() for path in self.folder.entries if "/" not in path)])

    @cached_property
    def folders_above(self) -> list[str]:
        """Where a plugin's or the repository's root may be."""
        above = list(paths.ancestors(self.folder.path))
        if top := self.folder.top:
            return [folder for folder in above if paths.below(folder, top) is not None]
        return above[:-1][:_FOLDERS_ABOVE_WITHOUT_REPOSITORY]

    @cached_property
    def _by_folded_path(self) -> dict[str, str]:
        return {paths.fold(path): path for path in self.folder.entries}

    def locate(self, target: str) -> tuple[Status, str]:
        """What is at an absolute path, and that path as it is really spelt."""
        inside = paths.below(target, self.folder.path)
        if inside is None:
            spelt = self.probe(target)
            return ("missing", target) if spelt is None else ("outside" if spelt == target else "wrong-case", spelt)
        if not inside or inside in self.folder.entries:
            return "found", target
        for step in (inside, *paths.ancestors(inside)):
            if step in self.folder.ignored:
                return ("ignored" if self.probe(target) else "missing"), target
            if step in self.files:
                return "behind-link", target
        if spelt := self._by_folded_path.get(paths.fold(inside)):
            return "wrong-case", paths.join(self.folder.path, spelt)
        return "missing", target

    def probe(self, target: str) -> str | None:
        if target not in self.probed:
            self.probed[target] = spelling(self.folder, target)
        return self.probed[target]

    def follow(self, link: str) -> tuple[str, Entry | None]:
        """Where a link leads and what is there, without opening it."""
        if link not in self.followed:
            self.followed[link] = follow(self.folder, link)
        return self.followed[link]

    def anchors(self, path: str) -> frozenset[str] | None:
        """The anchors of one of the skill's files, or None if it is not Markdown that can be read."""
        if path not in self._anchors:
            document = self.main if path == self.folder.main else Document(self, path)
            is_known = document.is_markdown and document.is_read
            self._anchors[path] = document.markdown.anchors if is_known else None
        return self._anchors[path]


def follow(folder: SkillFolder, link: str) -> tuple[str, Entry | None]:
    target = folder.source.resolve(link)
    return target, stat_or_none(folder.source, target)


def spelling(folder: SkillFolder, target: str) -> str | None:
    """`target` as the folders on its way spell it, so that letter case counts on every system."""
    spelt = next((above for above in paths.ancestors(folder.path) if paths.below(target, above) is not None), None)
    if spelt is None or "\0" in target:
        return None
    for name in filter(None, (paths.below(target, spelt) or "").split("/")):
        if (spellings := folder.spellings.get(spelt)) is None:
            names = sorted(list_or_nothing(folder.source, spelt), reverse=True)
            spellings = folder.spellings[spelt] = {each.lower(): each for each in names} | {n: n for n in names}
        if (found := spellings.get(name) or spellings.get(name.lower())) is None:
            return None
        spelt = paths.join(spelt, found)
    return spelt
