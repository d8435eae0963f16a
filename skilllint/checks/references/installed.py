"""Files that are in the author's checkout, but that some installs do not copy."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Position, Related
from skilllint.fs.ignore import Patterns
from skilllint.fs.repository import ATTRIBUTES, submodules
from skilllint.project.skill import Skill
from skilllint.violations import ListTest, Violation


def _needed(skill: Skill) -> Iterator[str]:
    """SKILL.md, and the files that it names."""
    return (path for path in skill.files if path == skill.folder.main or paths.name(path) in skill.text)


@lru_cache(maxsize=64)
def _lines_about(attribute: str, folder: str, text: str) -> list[tuple[Patterns, str, Related]]:
    found = []
    for number, line in enumerate(text.splitlines(), 1):
        if match := re.match(rf"\s*+([^#\s]\S*+).*\s([-!]?{attribute}\S*)", line):
            related_line = Related(
                paths.join(folder, ATTRIBUTES), "set here", Position(number, 1), Position(number, len(line) + 1)
            )
            found.append((Patterns(folder, (match[1],)), match[2], related_line))
    return found


@lru_cache(maxsize=1024)
def _plain_end(pattern: str) -> str:
    return re.split(r"[*?\]/\\]", pattern)[-1]


def _with_attribute(skill: Skill, attribute: str, value: str) -> Iterator[tuple[str, Related]]:
    """The needed files for which git's attributes say `value`, each with the line that says so."""
    lines = [line for folder, text in skill.git_attributes for line in _lines_about(attribute, folder, text)]
    # Most patterns are like *.png, and their end rules a file out at once.
    ends = tuple(_plain_end(patterns.lines[0]) for patterns, said, _ in lines if said == value)
    for file in _needed(skill) if ends else ():
        absolute = paths.join(skill.folder.path, file)
        if not any(step.endswith(ends) for step in absolute.split("/")):
            continue
        matching = [
            (said, related_line) for patterns, said, related_line in lines if patterns.decide(absolute, is_folder=False)
        ]
        if matching and matching[-1][0] == value:
            yield file, matching[-1][1]


@rule("warning")
def left_out_of_archives(skill: Skill) -> Violations:
    """`export-ignore` matches SKILL.md, or a file that it names.

    A clone has the file, but a release zip and `git archive` do not. Uploads are often made from those.

    Bad repository:
        .git/HEAD
        .gitattributes: *.md export-ignore

    Good repository:
        .git/HEAD
        .gitattributes: docs/ export-ignore
    """
    found = dict(_with_attribute(skill, "export-ignore", "export-ignore"))
    for path in [skill.folder.main] if skill.folder.main in found else found:
        message = "export-ignore leaves this file out of archives of the repository"
        yield Violation(
            message,
            help="change the pattern in .gitattributes so that it does not match this file",
            path=path,
            related=(found[path],),
        )


@rule("quiet")
def kept_in_lfs(skill: Skill) -> Violations:
    """SKILL.md, or a file that it names, is stored in Git LFS.

    An installer that skips LFS installs a pointer file instead.

    Bad repository:
        .git/HEAD
        .gitattributes: *.md filter=lfs

    Good repository:
        .git/HEAD
        .gitattributes: *.psd filter=lfs
    """
    for path, related_line in _with_attribute(skill, "filter", "filter=lfs"):
        message = "this file is stored in Git LFS, so some installs get only a pointer file"
        yield Violation(message, help="store it without LFS", path=path, related=(related_line,), defect="unread")


@rule("quiet", traits={"whole": "the whole skill is in it", "part": "a folder of the skill is one"})
def in_submodule(skill: Skill) -> Violations:
    """A skill, or one of its folders, is in a git submodule.

    A host that clones without submodules gets an empty folder.

    Bad repository:
        .git/HEAD
        .gitmodules: path = skills/refunds

    Good repository:
        .git/HEAD
        .gitmodules: path = vendor/tools
    """
    folder, advice = skill.folder, "commit a copy of the files instead of the submodule"
    for module in submodules(skill.source, folder.repository) if folder.repository else ():
        if paths.below(folder.path, module) is not None:
            yield Violation(
                "the skill is in a git submodule, which some hosts do not clone",
                help=advice,
                traits=("whole",),
                path="",
            )
        elif inside := paths.below(module, folder.path):
            yield Violation(
                "this folder is a git submodule, which some hosts do not clone",
                help=advice,
                traits=("part",),
                path=inside,
            )


@rule("quiet", profile_list="dropped_files")
def dropped_by_name(skill: Skill) -> Violations:
    """SKILL.md names a file that the skills installer never copies.

    The installer skips every file with that name, at any depth.

    Bad folder:
        refunds/SKILL.md: Take the fields from metadata.json.
        refunds/metadata.json

    Good folder:
        refunds/SKILL.md: Take the fields from fields.json.
        refunds/fields.json
    """
    for path in skill.files:
        for name in skill.options.dropped_files.intersection(path.split("/")):
            if paths.name(path) in skill.text:
                test = ListTest("dropped_files", name)
                yield Violation(
                    f"the skills installer does not copy anything named {quote(name)}",
                    help="rename it, and update the references to it",
                    path=path,
                    test=test,
                )
