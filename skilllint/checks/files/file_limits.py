"""How many files a skill has, how large and how deep. No file is opened."""

from skilllint.base.wording import quote, size
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Related
from skilllint.project.skill import Skill
from skilllint.violations import Measure, Violation

_LARGEST_NAMED = 3


@rule(
    "quiet",
    traits={"skill-file-size": "the limit on SKILL.md is exceeded", "file-size": "the limit on every file is exceeded"},
    limits=("skill-file-size", "file-size"),
)
def file_too_large(skill: Skill) -> Violations:
    """A file is larger than a host allows.

    Some hosts limit every file, and others only SKILL.md.

    Bad folder:
        refunds/SKILL.md
        refunds/ledger.csv (1025 KiB)

    Good folder:
        refunds/SKILL.md
        refunds/ledger.csv (1024 KiB)
    """
    message, advice = "this file is {measured}; the limit is {limit}", "split the file, or remove it from the skill"
    if skill.options.may_exceed("skill-file-size", skill.main.size):
        yield Violation(message, help=advice, defect="size", test=Measure("skill-file-size", skill.main.size))
    smallest_limit = skill.options.limits.get("file-size")
    for path, entry in skill.files.items():
        if smallest_limit is not None and entry.size > smallest_limit:
            yield Violation(message, help=advice, path=path, defect="size", test=Measure("file-size", entry.size))


@rule("quiet", limits=("skill-size",))
def skill_too_large(skill: Skill) -> Violations:
    """The skill's files together are larger than a host allows.

    The files of a nested skill count for the outer one too.

    Bad folder:
        refunds/SKILL.md
        refunds/ledger{1..6}.csv (1024 KiB)

    Good folder:
        refunds/SKILL.md
        refunds/ledger{1..4}.csv (1024 KiB)
    """
    sizes = {path: entry.size for path, entry in skill.files.items()}
    if not skill.options.may_exceed("skill-size", sum(sizes.values())):
        return
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:_LARGEST_NAMED]
    yield Violation(
        "the skill's files total {measured}; the limit is {limit}",
        help=f"remove or shrink the largest files, starting with {quote(largest[0])}",
        path="",
        test=Measure("skill-size", sum(sizes.values())),
        related=tuple(Related(path, size(sizes[path])) for path in largest),
    )


@rule("quiet", limits=("files",))
def too_many_files(skill: Skill) -> Violations:
    """The skill has more files than a host allows.

    SKILL.md counts, and so do the files of a nested skill.

    Bad folder:
        refunds/SKILL.md
        refunds/branch{1..20}.txt

    Good folder:
        refunds/SKILL.md
        refunds/branch{1..19}.txt
    """
    if not skill.options.may_exceed("files", len(skill.files)):
        return
    message = "the skill has {measured}; the limit is {limit}"
    yield Violation(message, help="merge or remove some files", path="", test=Measure("files", len(skill.files)))


@rule("quiet", limits=("path-depth",))
def path_too_deep(skill: Skill) -> Violations:
    """A file is nested more deeply than a host allows.

    The skill's own folder is not counted.

    Bad folder:
        refunds/SKILL.md
        refunds/1/2/3/4/5/6/7/8/9/10/11/policy.md

    Good folder:
        refunds/SKILL.md
        refunds/references/policy.md
    """
    deepest = max(skill.files, key=lambda path: path.count("/"))
    if not skill.options.may_exceed("path-depth", deepest.count("/")):
        return
    message = "this file is {measured} below the skill; the limit is {limit}"
    yield Violation(
        message,
        help="move it to a folder with fewer levels",
        path=deepest,
        test=Measure("path-depth", deepest.count("/")),
    )
