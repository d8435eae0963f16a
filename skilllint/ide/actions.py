"""Quick fixes and refactorings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Literal, NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import printable, quote
from skilllint.checks.body import instructions as body
from skilllint.checks.frontmatter import names, skill_file
from skilllint.checks.references import links as references
from skilllint.findings import Edit, Finding, Report, Span
from skilllint.fix.confirm import confirmed
from skilllint.fix.extract import find_section, plan_extraction
from skilllint.fix.fixer import plan_fixes
from skilllint.fix.known_keys import known_keys_change
from skilllint.fix.moves import FileEdits, check_rename
from skilllint.fix.splice import Change
from skilllint.fix.write import write_change
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FileSystem
from skilllint.ide.manifest import Manifest
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.renaming import Changes
from skilllint.ide.suppress import suppression
from skilllint.ide.workspace import OpenFile, View
from skilllint.parse.lines import BOM, first_offset
from skilllint.parse.source_file import SourceFile
from skilllint.project.tree import Tree

_MAX_FINDINGS = 10


class Deferred(NamedTuple):
    """An action that is computed only when the user chooses it, because it writes files or is slow."""

    kind: Literal["encoding", "rename", "extract"]
    arguments: tuple[str, ...] = ()


class Action(NamedTuple):
    title: str
    finding: Finding | None
    changes: Changes | Deferred
    is_preferred: bool = False


def actions(view: View, span: Span) -> Iterator[Action]:
    touched = _findings_at(view.opened, view.document, span)
    for finding in touched:
        yield from _own_fix(view.opened, view.document, view.document.skill.folder.source, finding)
        yield from _file_operations(view, finding)
    for finding in touched:
        if edit := suppression(view, finding):
            where = "in this file" if "ignore-file" in edit.text else "here"
            yield Action(f"Suppress {finding.rule} {where}", finding, _editing(view.document, [edit]))


def file_actions(file: OpenFile, span: Span) -> Iterator[Action]:
    """For a file outside skills, such as a manifest, a hooks file or an agent."""
    for finding in _findings_at(file.opened, file.document, span):
        yield from _own_fix(*file, finding)


def path_corrections(manifest: Manifest, span: Span) -> Iterator[Action]:
    document = manifest.document
    findings = [finding for finding in _findings_at(manifest.opened, document, span) if not finding.fix]
    if not findings:
        return
    for edit in manifest.corrections():
        opening_quote = document.lines.position(edit.start - 1)
        finding = next((each for each in findings if each.start == opening_quote), None)
        if finding:
            yield Action(f"Change to {printable(quote(edit.text))}", finding, _editing(document, [edit]))


def extractions(view: View, span: Span, *, is_requested: bool) -> Iterator[Action]:
    """Offered on a heading's line: always in a skill that is too long, and otherwise on request."""
    opened, document = view
    is_long = any(each.rule == body.long_body.name for each in opened.findings_in(document.absolute))
    line = document.lines.line_at(span.start)
    if not (document.is_main and (is_long or is_requested)):
        return
    for section in document.markdown.sections:
        if line.holds(section.span.start):
            title = f"Move {printable(quote(section.heading.title.strip()))} to references/"
            yield Action(title, None, Deferred("extract", (section.anchor,)))


def extraction(view: View, anchor: str) -> Changes:
    skill = view.document.skill
    path, text, edits = plan_extraction(view.opened.tree(skill.folder.source), skill, find_section(skill, f"#{anchor}"))
    return Changes([FileEdits(path, "", [Edit(0, 0, text)]), *edits], create=path)


def _findings_at(opened: OpenFolder, document: SourceFile, span: Span) -> list[Finding]:
    lines = range(document.lines.position(span.start).line, document.lines.position(span.end).line + 1)
    touched = []
    for finding in opened.findings_in(document.absolute):
        first_line = finding.start.line if finding.start else 1
        last_line = finding.end.line if finding.end else 1
        if first_line < lines.stop and last_line >= lines.start:
            touched.append(finding)
    touched.sort(key=lambda finding: abs(document.lines.offset(finding.start) - span.start) if finding.start else 0)
    return touched[:_MAX_FINDINGS]


def _editing(document: SourceFile, edits: Sequence[Edit]) -> Changes:
    return Changes([FileEdits(document.absolute, document.text, list(edits))])


def _is_about_encoding(finding: Finding) -> bool:
    """A text edit cannot change a file's encoding, so such a fix is written to disk."""
    return finding.fix is not None and (bool(finding.fix.recodes) or finding.rule == skill_file.byte_order_mark.name)


def _own_fix(opened: OpenFolder, document: SourceFile, source: FileSystem, finding: Finding) -> Iterator[Action]:
    if not (fix := finding.fix):
        return
    title = printable(fix.title[0].upper() + fix.title[1:])
    if _is_about_encoding(finding):
        yield Action(title, finding, Deferred("encoding"), fix.safe)
    elif fix.adds_known_key:
        if change := known_keys_change(opened.project, source, [fix.adds_known_key]):
            old, is_new = (change.before or b"").decode(), change.before is None
            edits = FileEdits(change.path, old, _line_edits(old, change.after.decode()))
            yield Action(title, finding, Changes([edits], create=change.path if is_new else None), fix.safe)
    elif not (document.is_main and document.is_markdown) or confirmed(document.text, [fix]):
        yield Action(title, finding, _editing(document, fix.edits), fix.safe)


def _file_operations(view: View, finding: Finding) -> Iterator[Action]:
    document = view.document
    name = document.frontmatter.string("name")
    if finding.rule == names.name_mismatch.name and name and not view.is_workspace_root:
        with suppress(UsageError):
            check_rename(view.opened.project.settings, document.skill.folder, name)
            yield Action(f"Rename the folder to {quote(name)}", finding, Deferred("rename", (name,)))
    if finding.rule == references.missing_reference.name and finding.start:
        start = document.lines.offset(finding.start)
        for each in document.references:
            inside = paths.below(each.target or "", document.skill.folder.path)
            if each.span.start == start and each.status == "missing" and inside and not each.path.endswith("/"):
                yield Action(f"Create {printable(quote(inside))}", finding, Changes(create=each.target))


def all_fixes(view: View) -> Iterator[Action]:
    if changes := fix_all(view):
        yield Action("Apply all of skilllint's safe fixes", None, changes)


def fix_all(view: View) -> Changes | None:
    """All safe fixes that are text edits."""
    document = view.document
    change = _all_fixed(view.opened, view.own_tree, document)
    edits = _line_edits(document.text, change.after.decode()) if change and document.is_editable else []
    return _editing(document, edits) if edits else None


def _all_fixed(opened: OpenFolder, tree: Tree, document: SourceFile) -> Change | None:
    report = Report((), tuple(opened.findings_in(document.absolute)))
    return next((change for change, _ in plan_fixes(opened.project, tree, report, unsafe=False)), None)


def _line_edits(before: str, after: str) -> list[Edit]:
    """Edits to single lines, so that the cursor stays where it is."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text.removeprefix(BOM)) for text in (before, after))
    starts = list(accumulate(map(len, old), initial=first_offset(before)))
    differences = (each for each in SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal")
    return [Edit(starts[a], starts[b], "".join(new[c:d])) for _, a, b, c, d in differences]


def has_encoding_fix(opened: OpenFolder, document: SourceFile) -> bool:
    return any(map(_is_about_encoding, opened.findings_in(document.absolute)))


def fix_encoding(opened: OpenFolder, document: SourceFile) -> None:
    """Saves the file as UTF-8 without a byte order mark."""
    fixes = (each.fix for each in opened.findings_in(document.absolute) if each.fix)
    codec = next((fix.recodes for fix in fixes if fix.recodes), None)
    _write(document, document.data.decode(codec).encode() if codec else document.data.removeprefix(BOM.encode()))


def fix_all_on_disk(view: View) -> None:
    if change := _all_fixed(view.opened, view.own_tree, view.document):
        _write(view.document, change.after)


def _write(document: SourceFile, data: bytes) -> None:
    if DISK.read(document.absolute, len(document.data) + 1) != document.data:
        raise UsageError("Save the file first: its encoding is fixed on disk.")
    write_change(Change(document.absolute, document.data, data))
