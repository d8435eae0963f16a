"""Moves a section of a SKILL.md into a file of its own, and keeps every link working."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import quote, series, unknown
from skilllint.findings import Edit, Span
from skilllint.fix.gitignore import is_ignored
from skilllint.fix.moves import FileEdits, references_to
from skilllint.fix.splice import splice
from skilllint.fs.filesystem import stat_or_none
from skilllint.parse.definitions import find_definitions, labels_in
from skilllint.parse.markdown import Markdown, Section
from skilllint.project.abilities import load_time_commands
from skilllint.project.references import Reference, link_text, rewritten
from skilllint.project.skill import Skill, SkillFile
from skilllint.project.tree import Tree

_DIRECTORY = "references"
_SUBSTITUTION = re.compile(r"\$ARGUMENTS|\$\{CLAUDE_\w*\}?")
_MAX_TOPICS = 6
_MAX_STEM_LENGTH = 60


class Extraction(NamedTuple):
    path: str  # of the new file
    text: str
    edits: list[FileEdits]  # those of SKILL.md come last, so that the section is removed last


class Obstacle(NamedTuple):
    offset: int
    reason: str


class _Anchor(NamedTuple):
    path: str
    name: str


def find_section(skill: Skill, heading: str) -> Section:
    """`heading` is a title or, where several are equal, an anchor."""
    sections = skill.main.markdown.sections
    wanted = heading.lstrip("#").strip().casefold()
    by_title = [section for section in sections if section.heading.title.strip().casefold() == wanted]
    by_anchor = [section for section in sections if section.anchor == wanted]
    is_anchor = re.match(r"#[^#\s]", heading)
    if len(by_title) > 1 and not is_anchor:
        anchors = series([f"#{section.anchor}" for section in by_title])
        raise UsageError(f"several sections have that title. Give the anchor of one: {anchors}.")
    matches = by_anchor + by_title if is_anchor else by_title + by_anchor
    if not matches:
        titles = (section.heading.title for section in sections)
        raise unknown("heading", heading, titles, "Give the title of a section.")
    return matches[0]


def find_obstacle(main: SkillFile, section: Section) -> Obstacle | None:
    """Why a section of a SKILL.md cannot be moved, if it cannot."""
    start, body = section.span.start, _body_of(section)
    title = quote(section.heading.title)
    if not main.text[body.start : body.end].strip():
        return Obstacle(start, f"the section {title} is empty")
    if main.text[main.lines.line_at(start).start : start].strip():
        return Obstacle(start, f"the heading {title} is inside a list or a block quote")
    if variable := _SUBSTITUTION.search(main.text, body.start, body.end):
        reason = f"{quote(variable[0])} is substituted only in {paths.SKILL_FILE}. Move that line out of the section"
        return Obstacle(variable.start(), reason)
    for command in load_time_commands(main):
        if body.holds(command.start):
            written = quote(main.text[command.start : command.end].strip())
            reason = f"the command {written} runs only from {paths.SKILL_FILE}. Move it out of the section"
            return Obstacle(command.start, reason)
    return None


def plan_extraction(tree: Tree, skill: Skill, section: Section) -> Extraction:
    main = skill.main
    shown = paths.relative(main.absolute, tree.base)
    if not main.is_editable:
        raise UsageError(f"{shown} is a symlink or is not UTF-8, so it cannot be edited.")
    if obstacle := find_obstacle(main, section):
        line = len(re.findall(r"\r\n?|\n", main.text[: obstacle.offset])) + 1
        raise UsageError(f"{shown}:{line}: {obstacle.reason}.")
    path = _free_path(skill, section)
    _check_destination(skill, path)
    return _Extractor(tree, main, section, path).plan()


def _body_of(section: Section) -> Span:
    return Span(section.heading.span.end, section.span.end)


def _free_path(skill: Skill, section: Section) -> str:
    taken = {paths.fold(path) for path in (*skill.folder.entries, *skill.folder.ignored)}
    stem = re.sub(r"-+", "-", section.anchor).strip("-")[:_MAX_STEM_LENGTH] or "section"
    name, numbers = f"{_DIRECTORY}/{stem}.md", count(2)
    while paths.fold(name) in taken:
        name = f"{_DIRECTORY}/{stem}-{next(numbers)}.md"
    return paths.join(skill.folder.path, name)


def _check_destination(skill: Skill, path: str) -> None:
    source, base = skill.folder.source, skill.folder.base
    directory = stat_or_none(source, paths.parent(path))
    if directory and directory.kind != "folder":
        raise UsageError(f"{paths.relative(paths.parent(path), base)} is a symlink or a file, not a directory.")
    # In a skill that is ignored as a whole, the section was never in git.
    if is_ignored(source, path, base) and not is_ignored(source, skill.main.absolute, base):
        raise UsageError(
            f"git ignores {paths.relative(path, base)}, so the section would never be committed. "
            "Change the ignore pattern first."
        )


class _Extractor:
    def __init__(self, tree: Tree, main: SkillFile, section: Section, path: str) -> None:
        self._tree = tree
        self._main = main
        self._section = section
        self._path = path
        self._body = _body_of(section)
        self._moved_text = main.text[section.span.start : self._body.end]
        self._remaining_text = main.text[: self._body.start] + main.text[self._body.end :]
        self._subsections = [each for each in main.markdown.sections if self._is_moved(each.span.start)]
        self._anchors = self._new_anchors()
        self._definitions = find_definitions(main.text, main.body_start)

    def plan(self) -> Extraction:
        return Extraction(self._path, self._new_file(), [*self._edits_in_other_files(), self._edits_in_main()])

    def _is_moved(self, offset: int) -> bool:
        return self._body.start <= offset < self._body.end

    def _new_anchors(self) -> dict[str, _Anchor]:
        """Where each anchor is afterwards. Equal titles are renumbered in both files."""
        moved = Markdown(self._moved_text)
        remaining = Markdown(self._remaining_text, self._main.body_start)
        anchors = {name: _Anchor(self._path, name) for name in moved.anchors - remaining.anchors}
        for old, new in zip(self._subsections, moved.sections[1:], strict=False):
            anchors[old.anchor] = _Anchor(self._path, new.anchor)
        staying = [each for each in self._main.markdown.sections if not self._is_moved(each.span.start)]
        for old, new in zip(staying, remaining.sections, strict=False):
            anchors[old.anchor] = _Anchor(self._main.absolute, new.anchor)
        return anchors

    def _new_file(self) -> str:
        edits = self._link_edits(self._path)
        section = self._excerpt(Span(self._section.span.start, self._body.end), edits).rstrip()
        staying = {label: span for label, span in self._definitions.items() if not self._is_moved(span.start)}
        return self._paragraphs([section, *self._definitions_used_by(self._moved_text, staying, edits)])

    def _edits_in_main(self) -> FileEdits:
        main, newline = self._main, self._main.lines.newline
        edits = self._link_edits(main.absolute)
        moved = {label: span for label, span in self._definitions.items() if self._is_moved(span.start)}
        definitions = self._definitions_used_by(self._remaining_text, moved, edits)
        replacement = newline + self._paragraphs([self._pointer(), *definitions])
        if self._body.end < len(main.text):
            replacement += newline
        outside = [edit for edit in edits if not self._is_moved(edit.start)]
        return FileEdits(main.absolute, main.text, [Edit(self._body.start, self._body.end, replacement), *outside])

    def _edits_in_other_files(self) -> list[FileEdits]:
        by_path: dict[str, FileEdits] = {}
        for file, link in references_to(self._tree, self._main.absolute):
            if file.absolute == self._main.absolute or not link.is_link or not file.is_editable:
                continue
            if edit := self._link_edit(file, link, file.absolute):
                by_path.setdefault(file.absolute, FileEdits(file.absolute, file.text, [])).edits.append(edit)
        return list(by_path.values())

    def _paragraphs(self, texts: Iterable[str]) -> str:
        newline = self._main.lines.newline
        return newline.join(text + newline for text in texts)

    def _excerpt(self, span: Span, sorted_edits: Sequence[Edit]) -> str:
        """A part of SKILL.md, with the edits inside it applied."""
        first = bisect_left(sorted_edits, span.start, key=lambda edit: edit.start)
        last = bisect_right(sorted_edits, span.end, key=lambda edit: edit.start)
        shifted = (Edit(edit.start - span.start, edit.end - span.start, edit.text) for edit in sorted_edits[first:last])
        return splice(self._main.text[span.start : span.end], shifted)

    def _definitions_used_by(self, text: str, available: dict[str, Span], edits: Sequence[Edit]) -> list[str]:
        """Copies of the definitions that `text` needs, including those that its footnotes need."""
        needed = labels_in(text) & available.keys()
        pending = list(needed)
        while pending:
            span = available[pending.pop()]
            more = (labels_in(self._main.text[span.start : span.end]) & available.keys()) - needed
            needed |= more
            pending += more
        return [self._copy_of_definition(span, edits) for label, span in available.items() if label in needed]

    def _copy_of_definition(self, span: Span, edits: Sequence[Edit]) -> str:
        copy = self._excerpt(span, edits)
        # The copy is outside any block quote that the original is in.
        quote_depth = self._main.text.count(">", self._main.lines.line_at(span.start).start, span.start)
        return re.sub(rf"(?m)^(?: *> ?){{0,{quote_depth}}}", "", copy)

    def _pointer(self) -> str:
        """The sentence that replaces the section."""
        title = re.sub(r"[\[\]]", r"\\\g<0>", self._section.heading.title.strip())
        destination = link_text(paths.relative(self._path, paths.parent(self._main.absolute)))
        sentence = f"Read [{title}]({destination}) when you need this part."
        if not self._subsections:
            return sentence
        top_level = min(section.heading.level for section in self._subsections)
        topics = [each.heading.title.strip() for each in self._subsections if each.heading.level == top_level]
        if len(topics) > _MAX_TOPICS:
            topics[_MAX_TOPICS:] = ["and more"]
        return f"{sentence} It covers: {'; '.join(topics)}."

    def _link_edits(self, written_in: str) -> list[Edit]:
        edits = (self._link_edit(self._main, link, written_in) for link in self._main.links)
        return sorted(edit for edit in edits if edit)

    def _link_edit(self, file: SkillFile, link: Reference, written_in: str) -> Edit | None:
        """The edit that a link of `file` needs in order to work in the file `written_in`."""
        if link.target is None or link.has_prefix or link.path.startswith("/"):
            return None
        target = _Anchor(link.target, link.anchor)
        if link.target == self._main.absolute and link.anchor:
            target = self._anchors.get(link.anchor.lower()) or self._anchors.get(link.anchor) or target
        has_same_target = target.path == link.target and target.name.lower() == link.anchor.lower()
        if has_same_target and written_in == file.absolute:
            return None
        if target.path == written_in and target.name:
            path = ""
        else:
            path = rewritten(file, link._replace(origin=paths.parent(written_in)), target.path)
        if link.anchor_span is None:
            return Edit(link.span.start, link.span.end, path)
        return Edit(link.span.start, link.anchor_span.end, f"{path}#{link_text(target.name)}")
