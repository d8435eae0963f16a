"""What can be done about findings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.model import Edit, Finding, Report, Span
from skilllint.base.wording import inert, quote
from skilllint.checks import names, references, skill_file
from skilllint.edits.confirm import confirmed
from skilllint.edits.fixer import plan_fixes
from skilllint.edits.moves import FileEdits
from skilllint.edits.splice import Change
from skilllint.edits.write import write_change
from skilllint.ide.renaming import Changes, rename_skill
from skilllint.ide.suppress import suppression
from skilllint.ide.workspace import View
from skilllint.index.skill import SkillFile
from skilllint.syntax.lines import BOM, first_offset
from skilllint.tree.disk import DISK

_MOST_FINDINGS = 10


class Action(NamedTuple):
    title: str
    finding: Finding
    changes: Changes | None  # None to remove the byte order mark, which no edit to a buffer can do
    is_preferred: bool = False


def actions(view: View, span: Span) -> Iterator[Action]:
    document = view.document
    lines = range(document.lines.position(span.start).line, document.lines.position(span.end).line + 1)
    touched = [
        finding
        for finding in view.opened.findings.get(document.absolute, ())
        if (finding.start.line if finding.start else 1) < lines.stop and (finding.end or (1,))[0] >= lines.start
    ]
    touched.sort(key=lambda finding: abs(document.lines.offset(finding.start) - span.start) if finding.start else 0)
    for finding in touched[:_MOST_FINDINGS]:
        yield from _repairs(view, finding)
    for finding in touched[:_MOST_FINDINGS]:
        if edit := suppression(view, finding):
            where = "in this file" if "ignore-file" in edit.text else "here"
            yield Action(f"Suppress {finding.rule} {where}", finding, _editing(document, [edit]))


def _editing(document: SkillFile, edits: Sequence[Edit]) -> Changes:
    return Changes([FileEdits(document.absolute, document.text, list(edits))])


def _repairs(view: View, finding: Finding) -> Iterator[Action]:
    document, fix = view.document, finding.fix
    if fix and (not document.is_main or confirmed(document.text, [fix])):
        changes = None if finding.rule == skill_file.byte_order_mark.name else _editing(document, fix.edits)
        yield Action(inert(fix.title[0].upper() + fix.title[1:]), finding, changes, fix.safe)
    if finding.rule == names.name_mismatch.name and (name := document.frontmatter.string("name")):
        with suppress(UsageError):
            yield Action(f"Rename the folder to {quote(name)}", finding, rename_skill(view, name))
    if finding.rule == references.missing_reference.name and finding.start:
        start = document.lines.offset(finding.start)
        for each in document.references:
            inside = paths.below(each.target or "", document.skill.folder.path)
            if each.span.start == start and each.status == "missing" and inside and not each.path.endswith("/"):
                yield Action(f"Create {inert(quote(inside))}", finding, Changes(create=each.target))


def fix_all(view: View) -> Changes | None:
    """Every safe fix, as edits to single lines, so that the cursor stays where it is."""
    document = view.document
    report = Report((), tuple(view.opened.findings.get(document.absolute, ())))
    for change, _ in plan_fixes(view.opened.project, view.own_tree, report, unsafe=False):
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", data.decode("utf-8-sig")) for data in (document.data, change.after))
        starts = list(accumulate(map(len, old), initial=first_offset(document.text)))
        differences = (each for each in SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal")
        if edits := [Edit(starts[a], starts[b], "".join(new[c:d])) for _, a, b, c, d in differences]:
            return _editing(document, edits)
    return None


def remove_byte_order_mark(document: SkillFile) -> None:
    saved = DISK.read(document.absolute, len(document.data) + 1)
    if saved != document.data:
        raise UsageError("save the file first: the mark is removed on the disk.")
    write_change(Change(document.absolute, saved, saved.removeprefix(BOM.encode())))
