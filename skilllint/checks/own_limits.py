"""What skilllint could not check."""

from typing import NamedTuple

from skilllint.base.limits import MAX_FILES
from skilllint.base.wording import size
from skilllint.checks.rule import Violations, rule
from skilllint.parse.source_file import SourceFile
from skilllint.project.skill import SkillFile
from skilllint.violations import Violation


@rule("warning", "file", traits={"main": "the file is SKILL.md"})
def too_large_to_check(document: SkillFile) -> Violations:
    """Something exceeds skilllint's own limits, and was not checked.

    The limits keep a run fast on any input. For SKILL.md this is an error. Rules about size and count still apply.

    Bad folder:
        refunds/SKILL.md
        refunds/manual.md (4097 KiB)

    Good folder:
        refunds/SKILL.md
        refunds/manual.md (64 KiB)
    """
    if not (document.exceeded_limit or document.is_main):
        return
    main = Violation("", help="make SKILL.md smaller", traits=("main",), level="error")
    if limit := document.exceeded_limit:
        message = f"this file is {size(document.size)}; skilllint reads at most {size(limit)}"
        yield (
            main._replace(message=message)
            if document.is_main
            else Violation(message, help="split the file, or remove it from the skill")
        )
    if not document.is_main:
        return
    if (failure := document.frontmatter.failure) and failure.is_limit:
        line = document.lines.line_at(failure.offset)
        yield main._replace(message=f"the frontmatter {failure.message}, so it was not checked", span=line)
    if document.skill.has_too_many_files:
        message = f"the skill has more than {MAX_FILES:,} files, so only SKILL.md was read"
        yield Violation(
            message, help="add the files that are not part of the skill to .gitignore, or exclude them", path=""
        )


@rule("error", "file", traits={"main": "the file is SKILL.md"})
def unreadable_file(document: SourceFile) -> Violations:
    """A file or folder cannot be read.

    It cannot be checked or installed. Either its permissions forbid reading, or it is a SKILL.md that was deleted
    during the run.

    Bad folder:
        refunds/SKILL.md
        refunds/policy.md (unreadable)

    Good folder:
        refunds/SKILL.md
        refunds/policy.md
    """
    if document.failure:
        message, advice = f"this cannot be read: {document.failure}", "check its permissions, and that it still exists"
        yield Violation(message, help=advice, traits=("main",) if document.is_main else (), is_transient=True)


class Crash(NamedTuple):
    rule: str
    error: Exception


@rule("error", "engine")
def internal_error(crash: Crash) -> Violations:
    """One of skilllint's checks crashed.

    This is a bug in skilllint, not in the skill. The other checks still run, and the exit code is 2.
    """
    message = f"{crash.rule} crashed: {type(crash.error).__name__}: {crash.error}"
    yield Violation(message, help="please report this, with the file", is_transient=True)
