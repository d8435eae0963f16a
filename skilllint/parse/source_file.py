"""A file that is read once and parsed on demand."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from functools import cached_property

from skilllint.base import paths
from skilllint.base.limits import KIB, MAX_MARKDOWN_BYTES, MAX_TEXT_BYTES
from skilllint.base.secrets import may_hold_secret
from skilllint.fs.filesystem import FileStat, FileSystem, stat_or_none
from skilllint.parse.frontmatter import Frontmatter
from skilllint.parse.json_text import JsonText, parse_json
from skilllint.parse.lines import Lines, first_offset
from skilllint.parse.markdown import Markdown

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


def is_binary(data: bytes) -> bool:
    head = data[:_SNIFFED_BYTES]
    if b"\0" in head or head.startswith(_BINARY_SIGNATURES):
        return True
    start = head[:_SAMPLED_BYTES]
    return (len(start) - len(start.translate(None, _CONTROL_BYTES))) * 20 > len(start)


class SourceFile:
    """`data` is empty unless the file is text that could be read.

    A main file is one that hosts open themselves, such as SKILL.md. It is read even if it looks binary, or if it is a
    symlink to a file with the same extension. Only a main Markdown file has frontmatter.
    """

    def __init__(self, source: FileSystem, absolute: str, entry: FileStat, *, is_main: bool = False) -> None:
        self.absolute = self.origin = absolute  # the origin is a symlink's target
        self.entry = entry
        self.is_main = is_main
        self.is_markdown = paths.suffix(absolute) in MARKDOWN_SUFFIXES
        self.size = entry.size
        self.data = b""
        self.is_read = False
        self.is_binary = False
        self.utf16_text = ""  # the start of a UTF-16 file, which otherwise counts as binary
        self.failure = entry.detail if entry.kind == "unreadable" else ""
        self.exceeded_limit = 0
        try:
            self._read(source)
        except OSError as error:
            # An editor's temporary file can disappear after it was listed, which is not an error.
            if is_main or not isinstance(error, FileNotFoundError):
                self.failure = error.strerror or str(error)

    @staticmethod
    def at(source: FileSystem, absolute: str, *, is_main: bool = False) -> "SourceFile":
        return SourceFile(source, absolute, stat_or_none(source, absolute) or FileStat("special"), is_main=is_main)

    def _read(self, source: FileSystem) -> None:
        if self.is_main and self.entry.kind == "link":
            self.origin = source.resolve(self.absolute)
            target = stat_or_none(source, self.origin)
            if target is None or target.kind != "file" or paths.suffix(self.origin) != paths.suffix(self.absolute):
                return
            self.size = target.size
        elif self.entry.kind != "file":
            return
        limit = MAX_MARKDOWN_BYTES if self.is_markdown else MAX_TEXT_BYTES
        data = source.read(self.origin, _READ_AT_ONCE)
        self.is_binary = is_binary(data)
        if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            self.utf16_text = data.decode("utf-16", "replace")
        if self.is_binary and not self.is_main:
            return
        if self.size > limit:
            self.exceeded_limit = limit
            return
        self.data = data if len(data) < _READ_AT_ONCE else source.read(self.origin, limit)
        self.is_read = True

    @cached_property
    def text(self) -> str:
        return self.data.decode("utf-8", "replace")

    @cached_property
    def is_editable(self) -> bool:
        """Fixes edit text, so it must encode back to the same bytes. They never write through a symlink."""
        return self.entry.kind == "file" and self.is_read and self.text.encode() == self.data

    @cached_property
    def may_hold_secret(self) -> bool:
        return may_hold_secret(self.data)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def frontmatter(self) -> Frontmatter:
        return Frontmatter(self.text if self.is_main and self.is_markdown else "")

    @property
    def body_start(self) -> int:
        return self.frontmatter.body_start if self.is_main and self.is_markdown else first_offset(self.text)

    @cached_property
    def json(self) -> JsonText:
        return parse_json(self.text)

    @cached_property
    def markdown(self) -> Markdown:
        return Markdown(self.text if self.is_markdown else "", self.body_start)
