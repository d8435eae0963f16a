"""Reads a stranger's files. They have no say in it: no config, comment or ignore file counts."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.limits import MAX_TEXT_BYTES
from skilllint.base.secrets import mask
from skilllint.base.wording import size
from skilllint.checks.files import shipping
from skilllint.checks.security import text as safety
from skilllint.findings import Finding, Position, in_order
from skilllint.fs.filesystem import FileSystem, stat_or_none
from skilllint.fs.repository import GIT
from skilllint.parse.source_file import SourceFile
from skilllint.project.abilities import Kind, abilities
from skilllint.project.discovery import main_file
from skilllint.resolve.files import findings_in_file
from skilllint.settings import Settings
from skilllint.stages.candidates import Owner
from skilllint.stages.rules import violations_of

_RULES = (safety.secret, safety.hidden_text, safety.bidi_override, safety.remote_code_on_load, shipping.private_file)
_INSTRUCTIONS = ("commands", "agents")  # a plugin's Markdown that hosts read as they read a SKILL.md
_LONGEST_TEXT = 2000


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
    documents, holders, skills, unread = _survey(source, root, settings)
    capabilities: list[Capability] = []
    findings: list[Finding] = []
    for path in documents:
        folder = next((each for each in paths.ancestors(path) if each in holders), root)
        is_instructions = paths.is_skill_file(path) or (
            paths.suffix(path) == ".md" and not {*_INSTRUCTIONS}.isdisjoint(paths.relative(path, folder).split("/"))
        )
        document, holder = SourceFile.at(source, path, is_main=is_instructions), paths.relative(folder, base)
        if why := _obstacle(source, document, root):
            unread[path] = why
        capabilities += _capabilities(source, document, root, base, holder)
        violations = [each for rule in _RULES for each in violations_of(rule, document)]
        owner = Owner(base, folder, holder if folder in skills else None)
        findings += findings_in_file(document, violations, owner, settings, use_comments=False)
    return Inspection(
        paths.relative(root, base),
        {paths.relative(folder, base): name for folder, name in sorted(holders.items())},
        sorted(paths.relative(folder, base) for folder in skills),
        capabilities,
        list(in_order(findings)),
        len(documents),
        [(paths.relative(path, base), why) for path, why in sorted(unread.items())],
    )


def _survey(
    source: FileSystem, root: str, settings: Settings
) -> tuple[list[str], dict[str, str], set[str], dict[str, str]]:
    """Every file, wherever it hides: what git ignores is installed too, once it is in a zip."""
    routes = [host.plugins for host in settings.profiles.values() if host.plugins]
    manifests = sorted({f"/{kind}" for route in routes for kind in route.manifests}, key=len, reverse=True)
    files, holders, skills, unread, pending = [], {root: paths.name(root)}, set(), {}, [root]
    while pending:
        try:
            listing = source.list(folder := pending.pop())
        except OSError as error:
            unread[folder] = error.strerror or str(error)
            continue
        if main_file(listing):
            skills.add(folder)
            holders[folder] = paths.name(folder)
        for name, kind in listing.items():
            path = paths.join(folder, name)
            if kind != "folder":
                files.append(path)
            elif name == GIT and "HEAD" in source.list(path):
                unread[path] = "git's own data"
            else:
                pending.append(path)
            plugin = next((path.removesuffix(each) for each in manifests if path.endswith(each)), None)
            # In a folder such as .other-plugin lies the manifest of a host that we do not know, and no plugin.
            if plugin and paths.below(plugin, root) is not None and not paths.name(plugin).startswith("."):
                holders[plugin] = paths.name(plugin)
    return sorted(files), holders, skills, unread


def _obstacle(source: FileSystem, document: SourceFile, root: str) -> str | None:
    if document.entry.kind == "link":
        target = source.resolve(document.absolute)
        is_inside = paths.below(target, source.resolve(root)) is not None and stat_or_none(source, target)
        return None if is_inside else f"a link to {document.entry.detail}, which is no part of it"
    if document.exceeded_limit:
        return f"larger than {size(document.exceeded_limit)}"
    if document.is_main and (document.frontmatter.failure or (document.is_binary and document.is_read)):
        return "its frontmatter cannot be read in full"
    if paths.suffix(document.absolute) == ".json" and '"command"' in document.text and document.json.slip:
        return "it names a command, but is not valid JSON"
    return document.failure or ("it is no regular file" if document.entry.kind == "special" else None)


def _capabilities(source: FileSystem, document: SourceFile, root: str, base: str, holder: str) -> Iterator[Capability]:
    if document.origin != document.absolute and paths.below(document.origin, source.resolve(root)) is None:
        return
    shown, inside, seen = paths.relative(document.absolute, base), paths.relative(document.absolute, root), set()
    for kind, text, span, is_unbounded in abilities(document):
        if (kind, text) not in seen:
            seen.add((kind, text))
            # A script or a program that an update changes can do anything new.
            content = text if span else hash(document.data or source.read(document.origin, MAX_TEXT_BYTES))
            start = document.lines.position(span.start) if span else None
            yield Capability(
                kind, holder, shown, start, mask(text)[:_LONGEST_TEXT], is_unbounded, (kind, inside, content)
            )


def added_since(new: Inspection, old: Inspection) -> Inspection:
    known = {each.identity for each in old.capabilities}

    def key(finding: Finding, inspection: Inspection) -> tuple[str, str, str]:
        return (paths.below(finding.path, inspection.root) or finding.path), finding.rule, finding.fingerprint

    reported = Counter(key(each, old) for each in old.findings)
    findings = []
    for each in new.findings:
        reported[key(each, new)] -= 1
        findings += [each] * (reported[key(each, new)] < 0)
    return new._replace(
        capabilities=[each for each in new.capabilities if each.identity not in known], findings=findings
    )
