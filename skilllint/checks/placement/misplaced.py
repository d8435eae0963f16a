"""What was meant to be a skill, and is none."""

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.project.misplaced import MisplacedFile
from skilllint.violations import Violation


@rule("error", "misplaced")
def misnamed_skill_file(stray: MisplacedFile) -> Violations:
    """A skill's main file has another name, such as `SKILL.md.txt` or `SKILLS.md`.

    No host finds the skill. Windows hides the `.txt` that Notepad adds.

    Bad folder:
        refunds/SKILL.md.txt

    Good folder:
        refunds/SKILL.md
    """
    if stray.kind == "misnamed":
        message = f"the file is named {quote(paths.name(stray.path))}, but hosts look for {paths.SKILL_FILE}"
        yield Violation(message, help=f"rename it to {paths.SKILL_FILE}")


@rule("warning", "misplaced")
def flat_skill_file(stray: MisplacedFile) -> Violations:
    """A skill is saved as one loose file among the folders of skills.

    Hosts look only for folders that hold a SKILL.md.

    Bad folder:
        refunds.md (a skill)

    Good folder:
        refunds/SKILL.md
    """
    if stray.kind == "flat":
        advice = f"move it to {quote(paths.join(paths.name(stray.folder), paths.SKILL_FILE))}"
        yield Violation("this file has a skill's frontmatter, but hosts look only in folders", help=advice)


@rule("warning", "misplaced")
def missing_skill_file(stray: MisplacedFile) -> Violations:
    """A folder among skills has no SKILL.md.

    It is no skill to any host. Folders named like `shared`, `docs` or `_notes` are left alone.

    Bad folder:
        refunds/SKILL.md
        returns/references/policy.md

    Good folder:
        refunds/SKILL.md
        shared/policy.md
    """
    if stray.kind == "empty":
        advice = "add one; if the folder is no skill, start its name with _ or exclude it"
        yield Violation(f"this folder lies among skills, but has no {paths.SKILL_FILE}", help=advice)


@rule("error", "misplaced")
def dangling_link(stray: MisplacedFile) -> Violations:
    """A link among skills leads nowhere.

    The skill that it stood for was moved or removed, and hosts skip the link without a word.

    Bad folder:
        refunds -> ../library/refunds

    Good folder:
        ../library/refunds/SKILL.md
        refunds -> ../library/refunds
    """
    if stray.kind == "dangling":
        yield Violation(
            f"this is a symlink to {quote(stray.detail)}, which does not exist", help="make it again, or remove it"
        )
