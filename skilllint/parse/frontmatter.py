"""Parses the frontmatter of a SKILL.md, and recovers from syntax errors where it can."""

import re
from collections.abc import Iterator
from functools import cached_property

from skilllint.base.limits import MAX_FRONTMATTER_BYTES
from skilllint.base.wording import size
from skilllint.findings import Span
from skilllint.parse.fences import Fences, find_fences
from skilllint.parse.lines import first_offset
from skilllint.parse.schema import fields, prose_keys
from skilllint.parse.yaml_errors import YamlSyntaxError, find_syntax_errors, unfolded
from skilllint.parse.yaml_tree import QUOTES, REPAIRED, Failure, Node, Visit, parse_yaml

# Characters that libyaml rejects or reads as line breaks. Private-use characters replace them during parsing.
UNUSUAL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PRIVATE_USE_START = 0xF0000
_PARAGRAPH = r"(?:\r\n|\n|\r(?!\n))[ \t]*+(?:\r\n?|\n)\s*?(?<![^\r\n])(?=#{1,6} |[^\s:#-][^\r\n:]*+(?![^\r\n]))"
_TRAILING_COMMENT = r"[ \t]++#([^\r\n]*)"


class Frontmatter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.fences = find_fences(text)
        self.root: Node | None = None
        self.syntax_errors: list[YamlSyntaxError] = []  # syntax errors with a known cause
        self.failure: Failure | None = None  # an error with no known cause
        self.readable = ""  # the YAML, with placeholders for invalid values
        self.is_closed_later = False  # the closing `---` is missing, so hosts use a later horizontal rule
        self.has_body = True
        if self.fences:
            self._read(self.fences)

    @property
    def body_start(self) -> int:
        return self.fences.body_start if self.fences else first_offset(self.text)

    @property
    def is_complete(self) -> bool:
        """Whether all keys were parsed, so that an absent key is really missing."""
        is_mapping = self.root is None or self.root.kind == "object"
        has_lost_keys = any(error.cause == "indented-key" for error in self.syntax_errors)
        return self.fences is not None and self.failure is None and is_mapping and not has_lost_keys

    @cached_property
    def visits(self) -> list[Visit]:
        return list(self.root.walk()) if self.root else []

    @property
    def pairs(self) -> list[tuple[Node, Node]]:
        return self.root.pairs if self.root else []

    @cached_property
    def _by_key(self) -> dict[str, Node]:
        return {key.text: value for key, value in reversed(self.pairs)}

    def get(self, key: str) -> Node | None:
        return self._by_key.get(key)

    def string(self, key: str) -> str | None:
        """A field's text, even if YAML reads it as a number, a boolean or a date."""
        node = self.get(key)
        return node.text if node and node.kind == "scalar" and node.type() != "null" else None

    def written(self, node: Node) -> str:
        return self.text[node.span.start : node.span.end]

    def comments(self) -> Iterator[Span]:
        """Each comment, from its `#` to the end of its line."""
        if not self.fences:
            return
        scalars = [node.span for _, _, node in self.visits if node.kind == "scalar"]
        start = self.fences.content.start
        for end, resume in [*sorted(scalars), (self.fences.content.end, 0)]:
            for match in re.compile(r"(?<!\S)#[^\r\n]*").finditer(self.text, start, end):
                yield Span(*match.span())
            start = max(start, resume)

    def _read(self, fences: Fences) -> None:
        if fences.closing is None:
            self._end_at_body(fences)
            return
        self._parse(fences.content)
        if (self.syntax_errors or self.failure) and (end := self._first_paragraph(fences.content)) is not None:
            if not _ends_like_body(self.text[end : fences.content.end]):
                return
            probe = parse_yaml(self.text[fences.content.start : end])
            if probe.root and not probe.failure and all(probe.root.get(key) for key in ("name", "description")):
                self.is_closed_later = True
                self._end_at_body(fences)

    def _end_at_body(self, fences: Fences) -> None:
        end = self._first_paragraph(fences.content)
        self.has_body = end is not None
        content = Span(fences.content.start, fences.content.end if end is None else end)
        self.fences = Fences(fences.opening, None, content, content.end)
        self._parse(content)
        if self.syntax_errors or self.failure:
            # Without a closing `---`, the invalid text could be the start of the body.
            self.has_body = True
            self.root = Node("scalar", content)
            self.syntax_errors = []
            self.failure = None

    def _first_paragraph(self, content: Span) -> int | None:
        match = re.compile(_PARAGRAPH).search(self.text, content.start, min(content.end, MAX_FRONTMATTER_BYTES))
        return match.end() if match else None

    def _parse(self, content: Span) -> None:
        written = self.text[content.start : content.end]
        self.root, self.syntax_errors = None, []
        if len(written.encode("utf-8", "replace")) > MAX_FRONTMATTER_BYTES:
            self.failure = Failure(f"is larger than {size(MAX_FRONTMATTER_BYTES)}", content.start, is_limit=True)
            return
        self.readable, unusual = UNUSUAL_CHARACTER.subn(lambda match: chr(_PRIVATE_USE_START + ord(match[0])), written)
        self.root, self.failure = parse_yaml(self.readable, content.start)
        if self.failure and not self.failure.is_limit:
            text = self.text[: content.start] + self.readable
            self.syntax_errors, self.readable = find_syntax_errors(text, content, fields(), prose_keys())
            self.root, self.failure = parse_yaml(self.readable, content.start)
            self._restore_invalid_values()
        if self.failure and self.failure.is_limit:
            self.root = None
        if unusual and self.root:
            originals = {_PRIVATE_USE_START + ord(each): each for each in UNUSUAL_CHARACTER.findall(written)}
            for _, _, node in self.root.walk():
                node.text = node.text.translate(originals)

    def _restore_invalid_values(self) -> None:
        by_end = {error.value.end: error for error in self.syntax_errors if error.value}
        if self.root is None:
            return
        for _, _, node in self.root.walk():
            error = by_end.get(node.span.end) if node.kind == "scalar" else None
            if error and error.value:
                node.span, node.text = meant_value(self.text, error.value, error.cause)
                node.style = REPAIRED
                if error.cause == "no-space" and (alone := parse_yaml(f"k: {node.text}").root) and alone.pairs:
                    _, value = alone.pairs[0]
                    node.text = value.text or node.text
                    node.style = value.style


def _ends_like_body(text: str) -> bool:
    """Whether a `---` after this text is a horizontal rule. A real fence directly follows a field or an example."""
    last_line = text.splitlines()[-1] if text else ""
    return not last_line.strip() or re.search(r"(?m)^#{1,6} ", text) is not None


def meant_value(text: str, value: Span, cause: str) -> tuple[Span, str]:
    """The span of an invalid value without its comment, and the string that the author probably intended."""
    start, end = value
    if cause == "indented-key":
        end = start + len(text[start:end].splitlines()[0].rstrip())
    for hash_sign in re.compile(_TRAILING_COMMENT).finditer(text, start, end):
        if hash_sign.end() == end and reads_as_comment(text[start : hash_sign.start()], hash_sign[1]):
            end = hash_sign.start()
    intended = unfolded(text[start:end])
    if intended[:1] in QUOTES:
        quote = intended[0]
        if cause == "unclosed-quote":
            intended = intended[1:]
        elif intended.endswith(quote) and (cause == "bad-escape" or _is_enclosed(intended)):
            intended = intended[1:-1].replace('\\"' if quote == '"' else "''", quote)
    return Span(start, end), intended


def _is_enclosed(text: str) -> bool:
    """Distinguishes `"Say "hi" twice"` from `"hi" or "bye"`: in the first, a letter follows the inner quote."""
    inner = text.index(text[0], 1)
    return text[inner + 1 : inner + 2].isalnum()


def reads_as_comment(value: str, after_hash: str) -> bool:
    """Whether ` #` after a plain value starts a real comment, rather than continuing the sentence."""
    if after_hash.lstrip().startswith(("skilllint:", "TODO", "FIXME", "NOTE", "yamllint", "noqa")):
        return True
    is_sentence = " " in value.strip() and not value.endswith((".", "!", "?", "。", ")", "]", '"', "'"))
    return not after_hash[:1].strip() and not is_sentence
