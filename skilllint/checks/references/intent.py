"""Tells real references from examples, and chooses the severity for a missing file."""

import re

from skilllint.base import paths
from skilllint.checks.references.audience import is_own_text
from skilllint.findings import Severity
from skilllint.parse.mentions import HOME_PREFIX
from skilllint.parse.source_file import MARKDOWN_SUFFIXES
from skilllint.project.layout import CONVENTIONAL_FOLDERS
from skilllint.project.references import Reference
from skilllint.project.skill import Skill, SkillFile

_PLACEHOLDER = (
    r"(?i)[<>{}\[\]*$|…%]|\.\.\.|path/to/|xxx|yyyy|nnn|"
    r"(?:^|[/_.-])(?:foo|bar|baz|example|your|my|some|placeholder|filename|x)(?:[/_.-]|$)|"
    r"(?:script|file|skill|tool|module)[-_]name|(?-i:(?:[a-z_-]N|/NN)[/_.-])"
)
_LINK_PLACEHOLDER = r"(?i)[<>{}\[\]*$|…]|\.\.\.|path/to/|xxx|^(?:\w*[-_])?(?:url|uri|link|path|href|target)$"
_EXAMPLE_CUE = (
    r"(?i)\be\.g\b|\bexamples?\s*[:(]|\bfor (?:example|instance)\b|\bsuch as\b|\blike `|\bif (?:it )?(?:exists|present)"
)
_OUTPUT_CUE = (
    r"(?i)(?:\b(?:creat|sav|writ|generat|produc|output|stor|export|add|put|plac|configur)(?:e|s|es|ed|ing)?\b"
    r"(?:[^\w,.;]+(?!(?:read|see|run|use|using|with|from|per|follow|load|consult)\w*\b)\w+){0,6}[^\w,;]*"
    r"|(?:>|-o|--[\w-]+|mkdir(?: -p)?|touch)[ =]\S*)$"
)
_TEACHES_SKILLS = (
    r"(?i)\b(?:creat|writ|author|build|develop|scaffold|mak)\w*[ -](?:(?:an?|new|agent|effective)[ -])*"
    r"(?:skill|plugin|hook|slash.command)s?\b|CLAUDE_PLUGIN_ROOT"
    r"|\b(?:skill|plugin|hook|command)s?[ -](?:creat|writ|author|develop|build|templat|structure|settings)"
)
_OWNER = r"""`/?(?:[\w-]+:)?([\w-]+)`\**(?:(?: skill)?['’]s|\sskill\W{1,3}its)\s+`?$"""
_WRITTEN_TO = (
    r"(?i)\b(?:saved?|writ(?:e|ten)|output|stored?|exported)\b[^.;:,()]{0,60}(?<!according )\b(?:to|into)\s[*`]*$"
)
_LIST_OF_OUTPUTS = r"(?i)[#*\s]*(?:(?:files? )?(?:created|generated|written)(?: files?)?|outputs?(?: files?)?)[:*\s]*"
_LIST_ITEM = r"\s*(?:[-*+]|\d+\.)\s"
_LIST_REACH = 2_000
# Code that only looks like a link, such as `days[0,2](MON)`.
_INDEXES = r"\[\d[\d,: ]*\]\($"
_FILE_LABEL = r"\s*(?:#|//|--) (?:[Ff]ile: )?"
_DATA_LANGUAGES = ("json", "jsonc", "jsonl")
_RUN_CUE = (
    r"(?i)(?:\b(?:run|execute|use|call|see|read|(?:ba|z)?sh|python3?|node|bun|deno|tsx|uv|ruby|pwsh|source)\b"
    r"[^,;]{0,40}|^[\s>$*-]*[`*]*)$"
)
SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".ps1", ".rb")
_IMAGE_SUFFIXES = (".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")
_BUILD_FOLDERS = ("build", "dist", "out", "target")
_CUE_REACH = 200


def is_placeholder(path: str) -> bool:
    return re.search(_PLACEHOLDER, HOME_PREFIX.sub("~/", path)) is not None


def teaches_skills(skill: Skill) -> bool:
    """A skill about writing skills or plugins is full of paths and syntax that are only examples."""
    return re.search(_TEACHES_SKILLS, f"{skill.folder.name} {skill.frontmatter.string('description')}") is not None


def _line_before(document: SkillFile, reference: Reference) -> str:
    start = reference.span.start
    return document.text[max(document.lines.line_at(start).start, start - _CUE_REACH) : start]


def is_illustration(document: SkillFile, reference: Reference) -> bool:
    """Whether a path outside a link is a placeholder, an example, or a file that the skill will write."""
    before = _line_before(document, reference)
    return bool(
        is_placeholder(reference.path)
        or re.match(r":\d", document.text[reference.span.end : reference.span.end + 2])  # a line of sample output
        or re.search(_EXAMPLE_CUE, before)
        or re.search(_OUTPUT_CUE, before)
        or document.markdown.is_in_comment(reference.span.start)
    )


def grade_missing(document: SkillFile, reference: Reference) -> Severity | None:
    return _grade_link(document, reference) if reference.is_link else _grade_mention(document, reference)


def _has_own_folder(document: SkillFile, link: Reference) -> bool:
    return link.path.removeprefix(".").lstrip("/").partition("/")[0].lower() in document.skill.first_segments


def _is_example(document: SkillFile, link: Reference) -> bool:
    before = _line_before(document, link)
    return (
        re.search(r"(?i)\b(?:e\.g\.|for (?:example|instance)|such as|like)[,:]?\s+\W*\[[^\]]*\]\($", before) is not None
    )


def _is_output(document: SkillFile, link: Reference) -> bool:
    """Whether the text says that the skill writes the linked file."""
    before, _, link_text = _line_before(document, link).rpartition("[")
    if paths.name(link.path) not in link_text:
        return False
    if re.search(_WRITTEN_TO, before):
        return True
    if not re.match(_LIST_ITEM, before):
        return False
    earlier_lines = document.text[max(link.span.start - _LIST_REACH, 0) : link.span.start].splitlines()
    for line in reversed(earlier_lines):
        if line.strip() and not re.match(_LIST_ITEM, line):
            return re.fullmatch(_LIST_OF_OUTPUTS, line) is not None
    return False


def _grade_link(document: SkillFile, link: Reference) -> Severity | None:
    if re.search(_LINK_PLACEHOLDER, link.path) or not re.search(r"\w", link.path):
        return None
    if not paths.suffix(link.path) and re.search(_INDEXES, _line_before(document, link)):
        return None
    if _is_output(document, link):
        return "info"
    if (
        link.path.startswith("/")
        and paths.suffix(link.path) not in MARKDOWN_SUFFIXES
        and not _has_own_folder(document, link)
    ):
        return "info"  # a page of some site
    if _is_example(document, link) and not _has_own_folder(document, link):
        return "info"
    is_in_unknown_folder = "/" in link.path.removeprefix("./") and not _has_own_folder(document, link)
    if is_in_unknown_folder and paths.suffix(link.path) in _IMAGE_SUFFIXES:
        return "info"  # part of a sample document
    has_shape_of_file = bool(paths.suffix(link.path)) or link.path.endswith("/")
    if document.is_main:
        is_certain = not link.path.startswith("/") and (has_shape_of_file or "/" in link.path or link.path.isupper())
        is_other_skill = link.path.startswith("../") and paths.is_skill_file(link.path)  # usually just "see also"
        return "error" if is_certain and not is_other_skill else "warning"
    is_within_skill = link.target is not None and paths.below(link.target, document.skill.folder.path)
    return "warning" if has_shape_of_file and is_within_skill and is_own_text(document) else "info"


def _grade_mention(document: SkillFile, mention: Reference) -> Severity | None:
    skill = document.skill
    folder, slash, _ = mention.path.removeprefix("./").partition("/")
    has_folder = bool(slash) and folder in skill.folder.entries
    if not (mention.has_prefix or has_folder or folder in CONVENTIONAL_FOLDERS):
        return None
    if not re.fullmatch(r"\.[a-z][a-z0-9]{0,7}", paths.suffix(mention.path)):
        return None
    if teaches_skills(skill) or is_illustration(document, mention):
        return None
    start = mention.span.start
    owner = re.search(_OWNER, document.text[max(start - _CUE_REACH, 0) : start])
    if document.markdown.is_in_markdown_example(start) or (owner and owner[1] != skill.folder.name):
        return None
    if mention.has_prefix:
        return "warning"
    if folder in _BUILD_FOLDERS:
        return "info"
    if not (has_folder or folder == "references") or _exists_in_other_skill(document, mention):
        return "info"
    if _is_in_sample_code(document, mention):
        return "info"
    # A script that is only named, and not run, is often one in the user's project.
    is_run = mention.path.startswith("./") or re.search(_RUN_CUE, _line_before(document, mention))
    return "warning" if folder != "scripts" or is_run else "info"


def _is_in_sample_code(document: SkillFile, mention: Reference) -> bool:
    """Whether the path is a value in sample data, or a comment that names the file which a code block shows."""
    region = document.markdown.region_at(mention.span.start)
    if region is None or region.language is None:
        return False
    if region.language in _DATA_LANGUAGES:
        return True
    is_last_on_line = document.text[mention.span.end : mention.span.end + 1] in "\r\n"
    return is_last_on_line and re.fullmatch(_FILE_LABEL, _line_before(document, mention)) is not None


def _exists_in_other_skill(document: SkillFile, mention: Reference) -> bool:
    """Skills that are installed together often write "the X skill's references/a.md" in free words."""
    skill = document.skill
    start = mention.span.start
    nearby = document.text[max(start - _CUE_REACH, 0) : mention.span.end + _CUE_REACH]
    parent = paths.parent(skill.folder.path)
    for name in set(re.findall(r"[a-z][a-z0-9-]{2,63}", nearby)) - {skill.folder.name}:
        if skill.source.spell(parent, name) == name and skill.spelling(paths.resolve(parent, f"{name}/{mention.path}")):
            return True
    return False
