"""Files that are programs or binary data, whatever their names say."""

from skilllint.checks.rule import Violations, rule
from skilllint.project.skill import SkillFile
from skilllint.violations import Violation


@rule("quiet", "file")
def binary_file(document: SkillFile) -> Violations:
    """A file's content is binary.

    Most hosts accept any file. 0mcp accepts only text, and checks the content as well as the extension.

    Bad folder:
        refunds/SKILL.md
        refunds/seal.txt (binary)

    Good folder:
        refunds/SKILL.md
        refunds/seal.txt
    """
    if document.is_binary:
        defect = "unread" if document.is_main else "file"
        yield Violation(
            "this file is binary, and some hosts accept only text",
            help="remove it, or save it as UTF-8 text",
            defect=defect,
        )


@rule("quiet", "file")
def executable_file(document: SkillFile) -> Violations:
    """A file is executable, or starts with `#!`.

    Most hosts accept it. 0mcp accepts only documents, and rejects the whole skill.

    Bad folder:
        refunds/SKILL.md
        refunds/notes.txt (executable)

    Good folder:
        refunds/SKILL.md
        refunds/notes.txt
    """
    if document.data.startswith((b"#!/", b"#! /")):
        yield Violation(
            "this file is a script, and some hosts accept only documents",
            help="remove it from the skill",
            defect="file",
        )
    elif document.entry.executable:
        yield Violation(
            "this file is executable, and some hosts accept only documents",
            help="clear the bit with chmod -x",
            defect="file",
        )
