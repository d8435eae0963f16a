"""Rules that need only a skill's list of files."""

import re

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Related
from skilllint.project.skill import Skill
from skilllint.violations import FileType, Violation

_RESERVED_NAME = r"(?i:(?<![^/])(?:con|prn|aux|nul|(?:com|lpt)[1-9]) *(?:\.[^/]*)?$)"
_NAME_FAULTS = (
    ("backslash", r"\\", "a backslash"),
    ("control", r"[\x00-\x1f\x7f]", "a control character"),
    ("not-utf-8", r"[\ud800-\udfff]", "bytes that are not UTF-8"),
    ("windows", r'[<>:"|?*]', "a character that Windows forbids"),
    ("reserved", _RESERVED_NAME, "a name that Windows reserves"),
    ("ending", r"[. ]$", "a final dot or space, which Windows drops"),
)
_LONGEST_PATH = 240
_ANY_NAME_FAULT = re.compile("|".join(pattern for _, pattern, _ in _NAME_FAULTS))


@rule(
    "warning",
    traits={
        "main": "the link is SKILL.md",
        "supporting": "the link is another entry",
        "plugin": "that entry is part of a plugin",
        "dangling": "its target does not exist",
        "unread": "its target is not a Markdown file",
    },
)
def symlink(skill: Skill) -> Violations:
    """A file or folder in the skill is a symlink.

    Hosts reject the skill, skip the link or copy its target, and git on Windows checks it out as a text file. To share
    a skill between hosts, link its whole folder. In a project's own skill, a working link to a supporting file is a
    hint unless you name targets.

    Bad folder:
        refunds/SKILL.md
        refunds/policy.md
        refunds/terms.md -> policy.md

    Good folder:
        refunds/SKILL.md
        refunds/policy.md
    """
    for path, entry in skill.files.items():
        if entry.kind != "link":
            continue
        target = skill.follow(paths.join(skill.folder.path, path))
        is_dangling = target is None or target.kind == "link"
        message = f"this is a symlink to {quote(entry.detail)}" + (", which does not exist" if is_dangling else "")
        if path != skill.folder.main:
            advice = (
                "remove the symlink"
                if is_dangling
                else "replace the symlink with a copy, because some hosts do not follow it"
            )
            yield Violation(
                message,
                help=advice,
                traits=("supporting", "plugin") if skill.folder.packaging.plugin else ("supporting",),
                path=path,
                defect="file",
                is_hint=bool(skill.folder.packaging.written_for) and not is_dangling,  # it is read in place
            )
        elif skill.main.is_read or skill.main.exceeded_limit or skill.main.failure:
            yield Violation(
                message,
                help="link the skill's whole folder instead of this file",
                traits=("main",),
                path=path,
                defect="file",
            )
        else:
            message += "" if is_dangling else ", which is not a regular Markdown file"
            traits = ("main", "dangling" if is_dangling else "unread")
            yield Violation(
                message,
                help="replace the symlink with the real file",
                traits=traits,
                level="error",
                path=path,
                defect="file",
            )


@rule("error", traits={"main": "the file is SKILL.md"})
def special_file(skill: Skill) -> Violations:
    """The skill contains a pipe, a socket or a device.

    It cannot be installed, and a host that opens it may hang.

    Bad folder:
        refunds/SKILL.md
        refunds/queue.txt (pipe)

    Good folder:
        refunds/SKILL.md
        refunds/queue.txt
    """
    for path, entry in skill.files.items():
        if entry.kind == "special":
            message, traits = (
                "this is a pipe, a socket or a device, not a file",
                ("main",) if path == skill.folder.main else (),
            )
            yield Violation(message, help="remove it", traits=traits, path=path, defect="file")


@rule("warning", traits={trait: f"the name has {fault}" for trait, _, fault in _NAME_FAULTS})
def invalid_path(skill: Skill) -> Violations:
    """A file's name is not valid on some systems.

    There, the file cannot be checked out, unpacked or used in a URI.

    Bad folder:
        refunds/SKILL.md
        refunds/references<U+005C>policy.md

    Good folder:
        refunds/SKILL.md
        refunds/references/policy.md
    """
    own = [""] if re.search(_RESERVED_NAME, skill.folder.name) else []
    for path in (*own, *filter(_ANY_NAME_FAULT.search, skill.folder.entries)):
        if faults := [fault for fault in _NAME_FAULTS if re.search(fault[1], paths.name(path) or skill.folder.name)]:
            traits = tuple(trait for trait, _, _ in faults)
            yield Violation(
                f"this {'is' if traits[0] == 'reserved' else 'name contains'} {faults[0][2]}",
                help="rename it, using only letters, digits, dots and hyphens",
                traits=traits,
                path=path,
            )


@rule("warning")
def path_too_long(skill: Skill) -> Violations:
    """A file's path is too long for a clone on Windows.

    By default, git on Windows allows 260 characters, including the path of the clone.

    Bad folder:
        refunds/SKILL.md
        refunds/<240 letters>.md

    Good folder:
        refunds/SKILL.md
        refunds/<200 letters>.md
    """
    folder, longest = skill.folder, max(skill.files, key=len)
    length = len(paths.relative(folder.path, folder.repository or paths.parent(folder.path))) + 1 + len(longest)
    if length > _LONGEST_PATH:
        message = f"this path is {length:,} characters long; a clone on Windows leaves room for about {_LONGEST_PATH}"
        yield Violation(message, help="use shorter file or folder names", path=longest)


@rule("warning")
def path_collision(skill: Skill) -> Violations:
    """Two paths differ only in letter case or Unicode form.

    On macOS and Windows one overwrites the other.

    Bad folder:
        refunds/SKILL.md
        refunds/policy.md
        refunds/Policy.md

    Good folder:
        refunds/SKILL.md
        refunds/policy.md
    """
    first: dict[tuple[str, str], str] = {}
    for path in skill.folder.entries:
        folder, _, name = path.rpartition("/")
        if (other := first.setdefault((folder, paths.fold(name)), path)) != path:
            message = f"this path and {quote(other)} are the same on macOS and Windows"
            yield Violation(message, help="rename one of them", path=path, related=(Related(other, "the other path"),))


@rule("quiet", profile_list="file_types")
def unsupported_file_type(skill: Skill) -> Violations:
    """A file has an extension that a host does not accept.

    0mcp accepts only documents, and rejects a whole skill that contains a script or an image.

    Bad folder:
        refunds/SKILL.md
        refunds/check.py

    Good folder:
        refunds/SKILL.md
        refunds/limits.json
    """
    for path in skill.files:
        suffix = paths.suffix(path)
        if skill.options.file_types is None or suffix in skill.options.file_types:
            continue
        which = f"{suffix} files" if suffix[1:].isalnum() else "files without a known extension"
        message = f"some hosts do not accept {which}, only {{limit}}"
        yield Violation(message, help="remove or convert the file", path=path, defect="file", test=FileType(suffix))
