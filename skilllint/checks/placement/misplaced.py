"""Files and folders that were meant to be skills, but that hosts skip."""

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.project.misplaced import MisplacedFile
from skilllint.violations import Violation


@rule("error", "misplaced")
def misnamed_skill_file(misplaced: MisplacedFile) -> Violations:
    """A skill's main file has another name, such as `SKILL.md.txt` or `SKILLS.md`.

    No host finds the skill. Windows hides the `.txt` that Notepad adds.

    Bad folder:
        refunds/SKILL.md.txt

    Good folder:
        refunds/SKILL.md
    """
    if misplaced.kind == "misnamed":
        message = f"the file is named {quote(paths.name(misplaced.path))}, but hosts look for {paths.SKILL_FILE}"
        yield Violation(message, help=f"rename it to {paths.SKILL_FILE}")


@rule("warning", "misplaced")
def flat_skill_file(misplaced: MisplacedFile) -> Violations:
    """A skill is saved as a single file next to the skill folders.

    Most hosts look only for folders that contain a SKILL.md. A file named `NAME.SKILL.md` is a hint, because that
    layout is chosen for an installer of the author's own.

    Bad folder:
        refunds.md (a skill)

    Good folder:
        refunds/SKILL.md
    """
    if misplaced.kind == "flat":
        advice = f"move it to {quote(paths.join(paths.name(misplaced.folder), paths.SKILL_FILE))}"
        message = "this file has a skill's frontmatter, but hosts look only in folders"
        yield Violation(message, help=advice, level="info" if misplaced.is_convention else None)


@rule("warning", "misplaced")
def missing_skill_file(misplaced: MisplacedFile) -> Violations:
    """A folder next to other skills has no SKILL.md.

    No host loads it. Folders with names such as `shared`, `docs` or `_notes` are ignored.

    Bad folder:
        refunds/SKILL.md
        returns/references/policy.md

    Good folder:
        refunds/SKILL.md
        shared/policy.md
    """
    if misplaced.kind == "empty":
        advice = "add a SKILL.md; if the folder is not a skill, start its name with _ or exclude it"
        yield Violation(f"this folder is next to skills but has no {paths.SKILL_FILE}, so hosts skip it", help=advice)


@rule("error", "misplaced")
def dangling_link(misplaced: MisplacedFile) -> Violations:
    """A symlink next to other skills points to nothing.

    The skill was moved or removed, and hosts skip the link silently. A target that git ignores is assumed to be
    generated.

    Bad folder:
        refunds -> ../library/refunds

    Good folder:
        ../library/refunds/SKILL.md
        refunds -> ../library/refunds
    """
    if misplaced.kind == "dangling":
        yield Violation(
            f"this is a symlink to {quote(misplaced.detail)}, which does not exist",
            help="point the symlink at the skill's folder, or remove it",
        )
