"""A repository's own policy. None of these does anything until the config has a `[[policy]]` table."""

from typing import Any, NamedTuple
from urllib.parse import unquote

from skilllint.base import paths
from skilllint.base.patterns import spans_of
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.checks.schema_faults import schema_faults
from skilllint.findings import Span
from skilllint.parse.source_file import SourceFile
from skilllint.parse.yaml_tree import Node
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Violation


def _too_slow(error: TimeoutError) -> Violation:
    return Violation(
        f"the pattern {quote(str(error))} takes too long, so it was not checked",
        help="simplify the pattern in the config",
        is_transient=True,
    )


@rule("error")
def policy_schema(skill: Skill) -> Violations:
    """The frontmatter is not valid against the repository's own JSON Schema.

    A `[[policy]]` table names the schema with `schema`. Its properties count as known keys, and the editor completes
    them.
    """
    root, fences = skill.frontmatter.root, skill.frontmatter.fences
    for policy in skill.policies if fences and skill.frontmatter.is_complete else ():
        tree = root or Node("object", fences.opening if fences else Span(0, 0))
        try:
            for fault in schema_faults(tree.as_json(), lambda: tree, policy.schema) if policy.schema else ():  # noqa: B023
                span = fences.opening if fences and not fault.path and fault.kind == "missing" else fault.span
                yield Violation(fault.message, span, "follow this repository's schema", subject=fault.message)
        except TimeoutError as error:
            yield _too_slow(error)


@rule("error")
def missing_heading(skill: Skill) -> Violations:
    """SKILL.md lacks a heading that the repository's policy requires.

    A `[[policy]]` table lists them under `headings`. Letter case is ignored. The level must match only if the entry
    starts with `#`.
    """
    wanted = [heading for policy in skill.policies for heading in policy.headings]
    present = set()
    for level, title, _ in skill.main.markdown.headings if wanted else ():
        present |= {title.strip().casefold(), f"{'#' * level} {title.strip().casefold()}"}
    for heading in wanted if skill.main.is_read else ():
        if heading.strip().casefold() not in present:
            yield Violation(f"there is no heading {quote(heading)}", help="add that section", subject=heading)


@rule("error", "file")
def forbidden_text(document: SkillFile) -> Violations:
    """A file contains text that the repository's policy forbids.

    A policy lists regular expressions under `forbidden`, each with its own message. One that takes more than a second
    is reported instead.
    """
    skill = document.skill
    for policy in skill.options.policies if document.is_read and not document.is_binary else ():
        for pattern, message in policy.forbidden if policy.covers(skill.folder.path, document.path) else ():
            try:
                # So that $ holds before CRLF too, with every offset kept.
                spans = spans_of(pattern, document.text.replace("\r\n", "\n\n") if "$" in pattern else document.text)
                yield from (
                    Violation(message, Span(*span), "reword or remove it") for span in spans if span[0] < span[1]
                )
            except TimeoutError as error:
                yield _too_slow(error)


class ManifestPolicy(NamedTuple):
    manifest: SourceFile
    schema: dict[str, Any]


@rule("error", "index")
def policy_plugin_schema(subject: ManifestPolicy) -> Violations:
    """A `plugin.json` is not valid against the repository's own JSON Schema.

    A `[[policy]]` table names the schema with `plugin-schema`.
    """
    parsed, path = subject.manifest.json, subject.manifest.absolute
    if parsed.syntax_error:
        return  # invalid-json reports it
    try:
        for fault in schema_faults(parsed.value, lambda: parsed.root, subject.schema):
            advice = "change it to match the plugin-schema in this repository's config"
            yield Violation(fault.message, fault.span, advice, path=path, subject=f"{fault.path} {fault.kind}")
    except TimeoutError as error:
        yield _too_slow(error)._replace(path=path)


class SkillIndex(NamedTuple):
    file: SourceFile
    root: str  # where links that begin with / start
    skills: dict[str, str]  # each name, by the skill's absolute path
    plugins: dict[str, str | None]  # the root of each skill's plugin


@rule("error", "index")
def missing_from_index(index: SkillIndex) -> Violations:
    """A file that must link to every skill leaves one out.

    A policy names the file with `index`. A link to the skill's folder, to anything in it, or to its
    plugin counts.
    """
    document, root, skills, plugins = index
    if not document.is_read:
        yield Violation("this index of skills cannot be read", help="create it, or correct the policy")
        return
    linked = set()
    linked_plugins = set()
    for destination, _ in document.markdown.links:
        written = unquote(destination.partition("#")[0].partition("?")[0])
        target = paths.resolve(
            root if written.startswith("/") else paths.parent(document.absolute), written.lstrip("/")
        )
        linked |= {target, *paths.ancestors(target)}
        linked_plugins.add(paths.parent(target) if paths.name(target).lower() == "readme.md" else target)
    linked_plugins.discard(root)
    for folder, name in skills.items():
        if folder not in linked and plugins.get(folder) not in linked_plugins:
            link = f"[{name}]({paths.relative(folder, paths.parent(document.absolute))}/{paths.SKILL_FILE})"
            yield Violation(f"nothing here links to the skill {quote(name)}", help=f"add {link}", subject=name)
