"""Finds where to insert a comment that suppresses a finding and changes nothing else."""

import re
from collections import Counter
from collections.abc import Iterator

from skilllint.base import paths
from skilllint.checks import RULES
from skilllint.findings import Edit, Finding
from skilllint.fix.splice import splice
from skilllint.ide.workspace import View
from skilllint.linter import lint
from skilllint.parse.directives import MARKER
from skilllint.project.skill import SkillFile

_HASH_COMMENT_SUFFIXES = (".py", ".sh", ".bash", ".rb", ".ps1", ".yaml", ".yml", ".toml")


def suppression(view: View, finding: Finding) -> Edit | None:
    """Lints each candidate, because a misplaced comment can become text or break a link."""
    document, tree = view.document, view.own_tree
    if RULES[finding.rule].is_about_deliveries:
        tree = view.opened.tree(tree.source).only({finding.skill})

    def rules(text: str) -> Counter[str]:
        report = lint(tree.with_contents({document.absolute: text.encode()}), view.opened.project.settings)
        return Counter(each.rule for each in report.findings for _ in range(1 + len(each.related)))

    before = rules(document.text)
    for edit in _candidates(document, finding):
        after = rules(splice(document.text, [edit]))
        if after[finding.rule] < before[finding.rule] and not after - before:
            return edit
    return None


def _candidates(document: SkillFile, finding: Finding) -> Iterator[Edit]:
    here, everywhere = f"{MARKER} ignore[{finding.rule}]", f"{MARKER} ignore-file[{finding.rule}]"
    at = document.lines.offset(finding.start) if finding.start else None
    fences = document.frontmatter.fences

    def above(offset: int, comment: str) -> Edit:
        line = document.lines.line_at(offset)
        indent = re.split(r"[^ \t>]", document.text[line.start : line.end], maxsplit=1)[0]
        return Edit(line.start, line.start, indent + comment + document.lines.newline)

    if at is not None and at < document.body_start:
        keys = [key.span.start for _, key, _ in document.frontmatter.visits if key and key.span.start <= at]
        yield from (above(start, f"# {here}") for start in keys[-1:])
    elif at is not None and document.is_markdown:
        region, end = document.markdown.region_at(at), document.lines.line_at(at).end
        if region and region.context == "block":
            yield above(region.span.start, f"<!-- {here} -->")
        else:
            yield Edit(end, end, f" <!-- {here} -->")
            if document.text.startswith("|", end - 1):
                yield Edit(end - 1, end - 1, f"<!-- {here} --> ")
            yield above(at, f"<!-- {here} -->")
    elif at is not None and paths.suffix(document.path) in _HASH_COMMENT_SUFFIXES:
        start = document.lines.line_at(at).start
        if not document.text.startswith("#!", start) and not document.text.endswith(("\\\n", "\\\r\n"), 0, start):
            yield above(at, f"# {here}")
    if fences:
        yield above(fences.content.start, f"# {everywhere}")
