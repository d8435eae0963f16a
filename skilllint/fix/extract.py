"""Moves a section of a SKILL.md into a file of its own, and keeps every link working."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import quote, series, unknown
from skilllint.findings import Edit, Span
from skilllint.fix.moves import FileEdits, references_to
from skilllint.fix.splice import splice
from skilllint.parse.markdown import Markdown, Section
from skilllint.project.abilities import load_time_commands
from skilllint.project.references import Reference, link_text, rewritten
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import Tree

_FOLDER = "references"
_DEFINITION = re.compile(r"(?m)^ {0,3}\[([^\]\n]+)\]:[ \t]*\S[^\r\n]*")
_MOST_TOPICS = 6


class Extraction(NamedTuple):
    path: str
    text: str
    edits: list[FileEdits]


def find_section(skill: Skill, heading: str) -> Section:
    """`heading` is its title or, among equal titles, its anchor."""
    sections, wanted = skill.main.markdown.sections, heading.lstrip("#").strip().casefold()
    titled = [each for each in sections if each.heading.title.strip().casefold() == wanted]
    if len(titled) > 1 and not re.match(r"#[^#\s]", heading):
        raise UsageError(
            f"several sections have that title. Give one's anchor: {series([f'#{each.anchor}' for each in titled])}."
        )
    found = next((each for each in (*titled, *sections) if each in titled or each.anchor == wanted), None)
    if found is None:
        raise unknown("heading", heading, (each.heading.title for each in sections), "Give the title of a section.")
    return found


def plan_extraction(tree: Tree, skill: Skill, section: Section) -> Extraction:
    main, body = skill.main, Span(section.heading.span.end, section.span.end)
    if not main.is_editable:
        raise UsageError(f"{skill.folder.shown}/{skill.folder.main} is a link, or not UTF-8. Mend that first.")
    if not main.text[body.start : body.end].strip():
        raise UsageError(f"the section {quote(section.heading.title)} is empty.")
    if main.text[main.lines.line_at(section.span.start).start : section.span.start].strip():
        raise UsageError("that heading stands inside a list or a quotation.")
    is_active = re.compile(r"\$ARGUMENTS|\$\{CLAUDE_").search(main.text, *body)
    if is_active or any(body.holds(span.start) for span in load_time_commands(main)):
        raise UsageError(f"that section has arguments, variables or commands that work only in {paths.SKILL_FILE}.")
    return _Move(tree, skill, section).plan()


class _Move:
    def __init__(self, tree: Tree, skill: Skill, section: Section) -> None:
        self._tree = tree
        self._main = main = skill.main
        self._section = section
        self._body = Span(section.heading.span.end, section.span.end)
        taken = {paths.fold(path) for path in (*skill.folder.entries, *skill.folder.ignored)}
        stem = re.sub(r"-+", "-", section.anchor).strip("-")[:60] or "section"
        names = (f"{_FOLDER}/{stem}{f'-{n}' * (n > 1)}.md" for n in range(1, len(taken) + 2))
        self._name = next(name for name in names if paths.fold(name) not in taken)
        if _FOLDER in skill.files:
            raise UsageError(f"{skill.folder.shown}/{_FOLDER} is a link or a file, not a folder.")
        self._path = paths.join(skill.folder.path, self._name)
        self._inner = [each for each in main.markdown.sections if self._moves(each.span.start)]
        self._anchors = self._new_anchors()

    def _moves(self, offset: int) -> bool:
        return self._body.start <= offset < self._body.end

    def _new_anchors(self) -> Mapping[str, tuple[str, str]]:
        """Each anchor's file and spelling afterwards. Equal titles are numbered anew on both sides."""
        main, text = self._main, self._main.text
        moved = Markdown(text[self._section.span.start : self._body.end])
        left = Markdown(text[: self._body.start] + text[self._body.end :], main.body_start)
        staying = [each for each in main.markdown.sections if not self._moves(each.span.start)]
        found = {each: (self._path, each) for each in moved.anchors - left.anchors}
        found |= {
            old.anchor: (self._path, new.anchor) for old, new in zip(self._inner, moved.sections[1:], strict=False)
        }
        return found | {
            old.anchor: (main.absolute, new.anchor) for old, new in zip(staying, left.sections, strict=False)
        }

    def plan(self) -> Extraction:
        main, (start, end), newline = self._main, self._body, self._main.lines.newline
        own = [(link.span.start, edit) for link in main.links if (edit := self._relinked(main, link, main.absolute))]
        carried = [edit for link in main.links if (edit := self._relinked(main, link, self._path))]
        text = self._piece(Span(self._section.span.start, end), carried).rstrip() + newline
        text += "".join(newline + self._piece(span, carried) + newline for span in self._definitions(are_moved=False))
        kept = "".join(
            newline + self._piece(span, [e for _, e in own]) + newline for span in self._definitions(are_moved=True)
        )
        stub = Edit(start, end, newline + self._pointer() + newline + kept + newline * (end < len(main.text)))
        edits = [FileEdits(main.absolute, main.text, [stub, *(edit for at, edit in own if not self._moves(at))])]
        return Extraction(self._path, text, [*edits, *self._in_other_files()])

    def _piece(self, span: Span, edits: list[Edit]) -> str:
        inside = (each for each in edits if span.start <= each.start <= span.end)
        return splice(
            self._main.text[span.start : span.end],
            (Edit(a - span.start, b - span.start, text) for a, b, text in inside),
        )

    def _definitions(self, *, are_moved: bool) -> Iterator[Span]:
        """Those on one side that the other side uses."""
        text, (start, end) = self._main.text, self._body
        other_side = (text[:start] + text[end:] if are_moved else text[start:end]).casefold()
        for match in _DEFINITION.finditer(text, self._main.body_start):
            is_definition = self._main.markdown.context_at(match.start()) == "prose"
            if is_definition and self._moves(match.start()) == are_moved and f"[{match[1].casefold()}]" in other_side:
                yield Span(*match.span())

    def _pointer(self) -> str:
        level = min((each.heading.level for each in self._inner), default=0)
        topics = [each.heading.title.strip() for each in self._inner if each.heading.level == level]
        covers = f" It covers: {'; '.join(topics[:_MOST_TOPICS])}{'; and more' * (len(topics) > _MOST_TOPICS)}." * bool(
            topics
        )
        title = re.sub(r"[\[\]]", r"\\\g<0>", self._section.heading.title.strip())
        return f"Read [{title}]({link_text(self._name)}) when you need this part.{covers}"

    def _relinked(self, document: SkillFile, link: Reference, holder: str) -> Edit | None:
        """The link as it must be written in the file `holder`."""
        target, anchor = link.target, link.anchor
        if target is None or link.has_prefix or link.path.startswith("/"):
            return None
        if target == self._main.absolute and anchor:
            target, anchor = self._anchors.get(anchor.lower()) or self._anchors.get(anchor) or (target, anchor)
        if (target, anchor.lower(), holder) == (link.target, link.anchor.lower(), document.absolute):
            return None
        path = (
            ""
            if target == holder and anchor
            else rewritten(document, link._replace(origin=paths.parent(holder)), target)
        )
        if link.anchor_span is None:
            return Edit(*link.span, path)
        return Edit(link.span.start, link.anchor_span.end, f"{path}#{link_text(anchor)}")

    def _in_other_files(self) -> Iterator[FileEdits]:
        found: dict[str, FileEdits] = {}
        for document, link in references_to(self._tree, self._main.absolute):
            is_other = document.absolute != self._main.absolute and link.is_link and document.is_editable
            if is_other and (edit := self._relinked(document, link, document.absolute)):
                found.setdefault(document.absolute, FileEdits(document.absolute, document.text, [])).edits.append(edit)
        yield from found.values()
