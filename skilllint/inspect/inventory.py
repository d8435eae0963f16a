"""Reads third-party files. Their own config, comments and ignore files are not used."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_ARCHIVE_BYTES
from skilllint.base.secrets import mask
from skilllint.base.wording import size
from skilllint.checks.files import shipping
from skilllint.checks.security import text as safety
from skilllint.findings import Finding, Position, in_order
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.inspect.abilities import Unreadable, content_abilities, declared_abilities
from skilllint.inspect.ability import ACTIVE_KINDS, Ability, Kind
from skilllint.inspect.registered import LONGEST_TEXT
from skilllint.inspect.survey import Survey
from skilllint.parse.source_file import MARKDOWN_SUFFIXES, SourceFile
from skilllint.resolve.files import findings_in_file
from skilllint.settings import Settings
from skilllint.stages.candidates import Owner
from skilllint.stages.rules import violations_of

_RULES = (safety.secret, safety.hidden_text, safety.bidi_override, safety.remote_code_on_load, shipping.private_file)
_ARCHIVE_SUFFIXES = (".zip", ".skill", ".mcpb", ".dxt", ".tar", ".tgz", ".gz")


class Capability(NamedTuple):
    kind: Kind
    holder: str  # the skill or plugin, by its folder
    path: str
    start: Position | None
    text: str
    is_unbounded: bool
    identity: object  # what stays the same in an update that does not change it


class Inspection(NamedTuple):
    root: str
    holders: dict[str, str]  # each skill's and plugin's folder, with its name
    skills: list[str]
    capabilities: list[Capability]
    findings: list[Finding]
    files: int
    unread: list[tuple[str, str]]  # each with why


def inspect(source: FileSystem, root: str, base: str, settings: Settings) -> Inspection:
    """Paths in the result start at `base`."""
    survey = Survey(source, root, settings)
    reader = _Reader(source, survey, base, settings)
    for path in survey.files:
        reader.read(path)
    reader.add_files_that_commands_name()
    return Inspection(
        root=paths.relative(root, base),
        holders={paths.relative(folder, base): paths.name(folder) for folder in sorted(survey.holders)},
        skills=sorted(paths.relative(folder, base) for folder in survey.skills),
        capabilities=reader.capabilities,
        findings=list(in_order(reader.findings)),
        files=len(survey.files),
        unread=[(paths.relative(path, base), why) for path, why in sorted(reader.unread.items())],
    )


class _Reader:
    def __init__(self, source: FileSystem, survey: Survey, base: str, settings: Settings) -> None:
        self.capabilities: list[Capability] = []
        self.findings: list[Finding] = []
        self.unread = dict(survey.unread)
        self._source = source
        self._survey = survey
        self._base = base
        self._settings = settings
        self._real_root = source.resolve(survey.root)
        self._plain_files: list[str] = []  # neither programs nor instructions, as far as their content shows

    def read(self, path: str) -> None:
        file = self._open(path)
        if file is None:
            return
        found: list[Ability] = []
        try:
            for ability in declared_abilities(file, self._survey.declarations.get(path, ())):
                found.append(ability)  # noqa: PERF402 - keeps what was found before an error
        except Unreadable as reason:
            self.unread[path] = str(reason)
        if reason_unread := _why_unread(file):
            self.unread[path] = reason_unread
        found += content_abilities(file)
        self._add(file, found)
        if not file.is_markdown and not any(each.kind in ("script", "binary") for each in found):
            self._plain_files.append(path)

        folder = self._survey.holder_of(path)
        owner = Owner(self._base, folder, paths.relative(folder, self._base) if folder in self._survey.skills else None)
        violations = [each for rule in _RULES for each in violations_of(rule, file)]
        self.findings += findings_in_file(file, violations, owner, self._settings, use_comments=False)

    def add_files_that_commands_name(self) -> None:
        """A file that a hook passes to an interpreter is a script, whatever its name."""
        commands = (each.text for each in self.capabilities if each.kind in ACTIVE_KINDS)
        names = {name for text in commands for name in re.findall(r"/([\w.@+-]+)(?![\w.@+/-])", text)}
        for path in self._plain_files:
            if paths.name(path) in names and (file := self._open(path)):
                self._add(file, [Ability("script", paths.name(path))])

    def _open(self, path: str) -> SourceFile | None:
        """Follows symlinks within the inspected folder, as a host does. The file keeps the name of the link."""
        source = self._source
        real = source.resolve(path)
        stat = stat_or_none(source, real)
        if stat is None or stat.kind == "link" or paths.below(real, self._real_root) is None:
            own = stat_or_none(source, path)
            target = f"a link to {own.detail}" if own and own.kind == "link" else "behind a link"
            self.unread[path] = f"{target}, which is outside the inspected files"
            return None
        if stat.kind == "folder":
            return None
        file = SourceFile(source, real, stat, is_main=self._survey.is_instructions(path))
        file.absolute = path
        file.is_markdown = paths.suffix(path) in MARKDOWN_SUFFIXES
        return file

    def _add(self, file: SourceFile, abilities: Iterable[Ability]) -> None:
        path = file.absolute
        holder = paths.relative(self._survey.holder_of(path), self._base)
        seen = set()
        for kind, text, span, is_unbounded in abilities:
            if (kind, text) in seen:
                continue
            seen.add((kind, text))
            if len(text) > LONGEST_TEXT:
                self.unread[path] = f"only the first {size(LONGEST_TEXT)} of a longer text are listed"
            # A script or a program that an update changes can do anything new.
            content = text if span else self._digest(file)
            self.capabilities.append(
                Capability(
                    kind=kind,
                    holder=holder,
                    path=paths.relative(path, self._base),
                    start=file.lines.position(span.start) if span else None,
                    # A long run of spaces could push the rest of a command off the screen.
                    text=re.sub(" {9,}", " ", mask(text)[:LONGEST_TEXT]),
                    is_unbounded=is_unbounded,
                    identity=(kind, paths.relative(path, self._survey.root), content),
                )
            )

    def _digest(self, file: SourceFile) -> str:
        try:
            return sha256(file.data or self._source.read(file.origin, min(file.size, MAX_ARCHIVE_BYTES))).hexdigest()
        except OSError:
            return ""


def _why_unread(file: SourceFile) -> str | None:
    if file.exceeded_limit:
        return f"larger than {size(file.exceeded_limit)}"
    if file.entry.kind == "special":
        return "it is not a regular file"
    if file.is_binary and paths.suffix(file.absolute) in _ARCHIVE_SUFFIXES:
        return "it is an archive"
    return file.failure or None


def added_since(new: Inspection, old: Inspection) -> Inspection:
    known = {each.identity for each in old.capabilities}

    def key(finding: Finding, inspection: Inspection) -> tuple[str, str, str]:
        return (paths.below(finding.path, inspection.root) or finding.path), finding.rule, finding.fingerprint

    reported = Counter(key(each, old) for each in old.findings)
    findings = []
    for each in new.findings:
        reported[key(each, new)] -= 1
        if reported[key(each, new)] < 0:
            findings.append(each)
    return new._replace(
        capabilities=[each for each in new.capabilities if each.identity not in known], findings=findings
    )
