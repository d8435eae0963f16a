"""Links and paths that are broken, or will be after the skill is installed."""

import re
from urllib.parse import quote as percent_encode

from skilllint.base import paths
from skilllint.base.wording import nearest, quote, series
from skilllint.checks.references.audience import is_own_text
from skilllint.checks.references.intent import (
    SCRIPT_SUFFIXES,
    grade_missing,
    is_illustration,
    is_placeholder,
    teaches_skills,
)
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix
from skilllint.fs.filesystem import stat_or_none
from skilllint.project.references import Reference, rewritten
from skilllint.project.skill import SkillFile
from skilllint.violations import Level, Violation

_LONGEST_GUESS = 200
_MOST_COMPARISONS = 5_000
_URL_REACH = 1_500
_REMOTE_CUE = r"(?i)/raw/|raw\.githubusercontent|/blob/|/contents/|download|urlopen|urlretrieve"
_REMOTE_PATH_CUE = (
    r"(?i)(?:\b(?:git (?:show|checkout|sparse-checkout|add|diff)|gh api|degit|svn)\b.*"
    r"|(?:URL|BASE|REPO|RAW)\w*\}?\"?/|\+ *[\"'])$"
)
_CUE_REACH = 400
# Links to these give background. The model does not need them to use the skill.
_PROJECT_DOCUMENT = (
    r"(?:^|/)(?:(?i:licen[cs]e)|README|CLAUDE|AGENTS|CONTRIBUTING|CHANGELOG|SECURITY)[^/]*$|(?:^|/)docs/"
)
_CLAUDE_AI_FOLDER = "/mnt/skills/"


def _checked(document: SkillFile) -> list[Reference]:
    """Paths outside links are reliable in SKILL.md only: supporting files mostly describe other projects."""
    if document.entry.kind == "link":
        return []
    if document.is_main:
        return [*document.tool_mentions, *document.doubtful_links, *document.mentions]
    return document.doubtful_links


@rule(
    "error",
    "file",
    fixes="unsafe",
    merges_repeats=True,
    traits={"ignored": "it exists, but git ignores it or the config excludes it"},
)
def missing_reference(document: SkillFile) -> Violations:
    """A link or path refers to a file that does not exist.

    The model searches for the file, or invents its content. A link in SKILL.md is an error. A link in a file that
    SKILL.md leads to is a warning, and so is a path that clearly points into the skill. Less certain cases are hints.
    Links inside code are examples, and are not checked.

    Bad body:
        Follow [the policy](docs/policy.md).

    Good body:
        Follow [the policy](references/policy.md).
    """
    for reference in _checked(document):
        if reference.status == "ignored" and (reference.is_link or _is_needed(document, reference)):
            message = f"{quote(reference.path)} is ignored by git or excluded, so users will not have it"
            yield Violation(
                message, reference.span, "stop ignoring it, or remove the link", ("ignored",), level="warning"
            )
        elif reference.status == "missing" and (level := grade_missing(document, reference)):
            advice, fix = "add the file, or remove the reference", None
            if meant := _likely_file(document, reference):
                advice = f"did you mean {quote(meant)}?"
                fix = _pointing_at(document, reference, paths.join(document.skill.folder.path, meant))
            yield Violation(f"{quote(reference.path)} does not exist", reference.span, advice, fix=fix, level=level)


def _likely_file(document: SkillFile, reference: Reference) -> str | None:
    """The only file of that name, or the only one whose path is one typo away."""
    skill, name = document.skill, paths.name(reference.path.replace("\\", "/"))
    found = skill.by_name.get(name, [])[:3]
    if (
        not found
        and (wanted := paths.below(reference.target or "", skill.folder.path))
        and len(wanted) < _LONGEST_GUESS
    ):
        # A digit more or less makes another file, not a typo.
        found = [path for path in skill.one_typo_from(wanted) if re.findall(r"\d", path) == re.findall(r"\d", wanted)]
    found = [path for path in found if path != document.path]
    return found[0] if len(found) == 1 and not paths.is_skill_file(name) else None


def _is_needed(document: SkillFile, mention: Reference) -> bool:
    """What a skill writes, or asks its user to supply, is meant to be ignored."""
    is_instructions = paths.suffix(mention.path) in (*SCRIPT_SUFFIXES, ".md") and "node_modules/" not in mention.path
    return is_instructions and grade_missing(document, mention) is not None


def _pointing_at(document: SkillFile, reference: Reference, target: str, *, safe: bool = False) -> Fix:
    text = rewritten(document, reference, target)
    return Fix(f"write {quote(text)}", (Edit(*reference.span, text),), safe)


@rule("error", "file", fixes="safe", merges_repeats=True)
def reference_case(document: SkillFile) -> Violations:
    """A link or path differs from its file in letter case or Unicode form.

    It works on macOS and Windows, and fails on Linux and over MCP.

    Bad body:
        Follow [the policy](references/Policy.md).

    Good body:
        Follow [the policy](references/policy.md).
    """
    for reference in _checked(document):
        if reference.status != "wrong-case" or not reference.target:
            continue
        if reference.is_link or (paths.suffix(reference.path) and not is_illustration(document, reference)):
            on_disk = quote(paths.relative(reference.target, reference.origin))
            yield Violation(
                f"{quote(reference.path)} is {on_disk} on disk, so it is not found on Linux",
                reference.span,
                f"write {quote(rewritten(document, reference, reference.target))}",
                fix=_pointing_at(document, reference, reference.target, safe=True),
                level=None if reference.is_link and document.is_main else "warning",
            )


@rule("warning", "file")
def missing_anchor(document: SkillFile) -> Violations:
    """A link refers to a heading that does not exist.

    The section was renamed or removed. Punctuation and letter case are ignored, because renderers differ.
    Outside SKILL.md, this is a hint.

    Bad body:
        See [the limits](references/policy.md#limits).

    Good body:
        See [the policy](references/policy.md#policy).
    """
    known: dict[str, dict[str, str] | None] = {}
    for link in document.doubtful_links:
        if (
            not (link.anchor and link.target)
            or link.status != "found"
            or re.fullmatch(r"L\d+(-L?\d+)?|top", link.anchor)
        ):
            continue
        if link.target not in known:
            anchors = document.anchors_of(link)
            known[link.target] = None if anchors is None else {_letters(anchor): anchor for anchor in sorted(anchors)}
        by_letters, path = known[link.target], paths.relative(link.target, document.skill.folder.path)
        if by_letters is not None and _letters(link.anchor) not in by_letters and not is_placeholder(link.anchor):
            is_affordable = len(document.doubtful_links) * len(by_letters) < _MOST_COMPARISONS
            guess = _likely_anchor(link.anchor, by_letters) if is_affordable else None
            advice = (
                f"did you mean {quote('#' + percent_encode(guess, safe=guess))}?"
                if guess
                else "add that heading, or remove the # part of the link"
            )
            where = "this file" if path == document.path else quote(path)
            message = f"{where} has no heading for {quote('#' + link.anchor)}"
            yield Violation(message, link.anchor_span, advice, level=None if document.is_main else "info")


def _likely_anchor(anchor: str, by_letters: dict[str, str]) -> str | None:
    """The only heading that has gained some words, or else a similar one."""
    longer = [each for letters, each in by_letters.items() if _letters(anchor) in letters]
    return longer[0] if len(longer) == 1 else nearest(anchor, by_letters.values(), cutoff=0.7)


def _letters(anchor: str) -> str:
    return re.sub(r"[\W_]", "", anchor.lower().removeprefix("user-content-"))


@rule("warning", "file")
def reference_outside_skill(document: SkillFile) -> Violations:
    """A link or path leads out of the skill's folder.

    It works in your checkout, but breaks when the skill is installed, uploaded or served alone. A link within a plugin
    is fine, because the whole plugin is copied, unless a named target installs only the skill. A link to another
    skill, a folder or the repository's licence or docs, or from a project's own `.claude/skills`, is a hint. Outside
    plugins, so is a link in a repository where three or more skills share files, unless you name targets.

    Bad folder:
        refunds/SKILL.md: Follow [the policy](../shared/policy.md).
        shared/policy.md

    Good folder:
        refunds/SKILL.md: Follow [the policy](policy.md).
        refunds/policy.md
    """
    shipping, seen = document.skill.folder.packaging, set()
    for reference in _checked(document):
        if reference.status != "outside" or not reference.target or reference.target in seen:
            continue
        is_in_plugin = shipping.plugin is not None and paths.below(reference.target, shipping.plugin) is not None
        is_from_plugin = reference.has_prefix and reference.origin == shipping.plugin
        # Any other path that exists in the repository probably means the project that the skill works on.
        is_own = is_from_plugin or (reference.path.startswith(("../", "references/")) and _names_file(reference))
        if (reference.is_link or is_own) and (shipping.alone_for or not is_in_plugin):
            seen.add(reference.target)
            is_skill = paths.is_skill_file(reference.path)
            advice = "refer to the other skill by its name" if is_skill else "copy the file into the skill"
            fault = (
                f"the skill, which is all that {series(shipping.alone_for[:3], 'and')} gets"
                if is_in_plugin
                else f"the {'plugin' if shipping.plugin else 'skill'}, so it is not installed with it"
            )
            is_hint = (
                _is_for_people(document, reference)
                or _is_probably_installed_too(document, reference)
                or not is_own_text(document)
            )
            message = f"{quote(reference.path)} is outside {fault}"
            yield Violation(message, reference.span, advice, level="info" if is_hint else None)


def _is_for_people(document: SkillFile, reference: Reference) -> bool:
    """Whether this is background reading. A link to a whole folder is a "see also"."""
    if paths.name(document.path) == "README.md" or reference.path.endswith("/"):
        return True
    return re.search(_PROJECT_DOCUMENT, reference.path) is not None


def _names_file(reference: Reference) -> bool:
    return bool(paths.suffix(reference.path).strip("."))


def _is_probably_installed_too(document: SkillFile, reference: Reference) -> bool:
    folder = document.skill.folder
    if folder.packaging.alone_for:
        return False
    # A project's own skill is read in place, and a nested skill is copied with the outer one.
    if folder.packaging.read_by or folder.locations[0].is_nested:
        return True
    # Authors who link to a sibling skill expect both to be installed.
    catalog = paths.parent(folder.path)
    sibling = (paths.below(reference.target or "", catalog) or "").partition("/")[0]
    if sibling and stat_or_none(document.skill.source, f"{catalog}/{sibling}/{paths.SKILL_FILE}"):
        return True
    return paths.is_skill_file(reference.target or "")


@rule("warning", "file")
def plugin_path_without_plugin(document: SkillFile) -> Violations:
    """A path starts at `${CLAUDE_PLUGIN_ROOT}`, but no manifest makes the skill part of a plugin.

    The variable is set only for a plugin's skills.

    Bad body:
        Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/check.sh`.

    Good body:
        Run `sh scripts/check.sh`.
    """
    found = next((each for each in _checked(document) if each.status == "no-plugin"), None)
    if found and not teaches_skills(document.skill) and is_own_text(document):
        message = f"{quote(found.path.partition('/')[0])} is set only in a plugin, and this skill is in none"
        yield Violation(message, found.span, "write the path relative to the skill's folder, without the variable")


@rule("warning", "file", fixes="unsafe", merges_repeats=True)
def root_relative_path(document: SkillFile) -> Violations:
    """A path to one of the skill's files starts at the repository's root or at an install folder.

    It breaks when the skill is installed anywhere else. In a project's own skill, such as one in `.claude/skills`, this
    is a hint. Unless you name targets, so are paths in claude.ai's `/mnt/skills` and, outside plugins, paths in a
    repository where three or more skills are written this way.

    Bad body:
        Run `sh skills/refunds/scripts/check.sh`.

    Good body:
        Run `sh scripts/check.sh`.
    """
    for reference in _checked(document):
        if reference.status != "from-root" or not reference.target or is_placeholder(reference.path):
            continue
        if _is_end_of_pattern(document, reference):
            continue  # a pattern that matches wherever the skill is
        if reference.is_link or paths.below(reference.target, document.skill.folder.path) in document.skill.files:
            message = f"{quote(reference.path)} breaks when the skill is installed in another folder"
            if not reference.is_link and _is_not_a_local_path(document, reference):
                continue
            fix = _pointing_at(document, reference, reference.target)
            advice = f"write it relative to the skill's folder: {quote(fix.edits[0].text)}"
            # A project's own skill stays where it is, and its commands run from the project's root.
            is_used_in_place = document.skill.folder.packaging.read_by and not reference.is_link
            is_hint = (
                is_used_in_place
                or _is_own_test(document, reference)
                or _tries_several_folders(document, reference)
                or not is_own_text(document)
            )
            level: Level | None = "info" if is_hint else None
            is_for_claude_ai = reference.path.startswith(_CLAUDE_AI_FOLDER)
            yield Violation(message, reference.span, advice, fix=fix, level=level, is_hint=is_for_claude_ai)


def _is_own_test(document: SkillFile, reference: Reference) -> bool:
    """A skill's tests are run by its maintainers, from the repository's root."""
    inside = paths.below(reference.target or "", document.skill.folder.path) or ""
    return not reference.is_link and inside.startswith(("test/", "tests/"))


def _is_end_of_pattern(document: SkillFile, reference: Reference) -> bool:
    if not document.text.endswith("*", 0, reference.span.start):
        return False
    # Stars before a relative path are Markdown's bold.
    return reference.path.startswith("/") or reference in document.tool_mentions


def _tries_several_folders(document: SkillFile, mention: Reference) -> bool:
    """Whether the text lists the install folders of several hosts, to find the one that exists."""
    nearby = document.text[max(mention.span.start - _CUE_REACH, 0) : mention.span.end + _CUE_REACH]
    return len(set(re.findall(r"/\.(\w+)/skills/", nearby))) > 1


def _is_not_a_local_path(document: SkillFile, mention: Reference) -> bool:
    """Whether the path is probably part of a URL, is in another repository, or only names this skill."""
    if paths.is_skill_file(mention.path):
        return True
    start = mention.span.start
    region = document.markdown.region_at(start)
    if region and region.context == "block":
        context = document.text[max(region.span.start, start - _URL_REACH) : min(region.span.end, start + _URL_REACH)]
        is_string = document.text.endswith(('"', "'"), 0, start)
        if is_string and re.search(_REMOTE_CUE, context):
            return True
    line = document.lines.line_at(start)
    return re.search(_REMOTE_PATH_CUE, document.text[max(line.start, start - _URL_REACH) : start]) is not None
