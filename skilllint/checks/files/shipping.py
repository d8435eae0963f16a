"""Files that work in the author's checkout, but not after installation."""

import re

from skilllint.base import paths
from skilllint.base.secrets import is_private
from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.fs.filesystem import LARGEST_LFS_POINTER, LFS_SIGNATURE
from skilllint.parse.source_file import SourceFile
from skilllint.project.references import Reference
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Violation

_LONGEST_LINK = 255
_SHELL_SUFFIXES = (".sh", ".bash", ".zsh", ".ksh")
_SCRIPT_SUFFIXES = (*_SHELL_SUFFIXES, ".py", ".js", ".mjs", ".ts", ".rb", ".pl", "")
_INTERPRETERS = {".sh": "bash", ".bash": "bash", ".py": "python3", ".js": "node", ".mjs": "node", ".rb": "ruby"}
_SHELL_LANGUAGES = ("sh", "bash", "zsh", "shell", "console", "shell-session")
_BEFORE_COMMAND = r"(?:^[\s>]*+(?:\$ )?|(?:&&|\|\||[|;]|\$\()\s*+)(?>(?:sudo|exec|time|[A-Z_]+=[^\s\"'(]*+) )*+\"?"


@rule("warning", "file")
def symlink_as_text(document: SkillFile) -> Violations:
    """A small file contains only a path, so it is probably a symlink that was checked out as text.

    Git does this if `core.symlinks` is false, which is the default on Windows.

    Bad folder:
        refunds/SKILL.md
        refunds/scripts: ../shared/scripts
        shared/scripts/check.sh

    Good folder:
        refunds/SKILL.md
        refunds/scripts/check.sh
    """
    if not 0 < document.size <= _LONGEST_LINK or not re.fullmatch(r"[\w.][\w./@+ -]*[\w/]", document.text):
        return
    target = paths.resolve(paths.parent(document.absolute), document.text)
    exists = target != document.absolute and document.skill.locate(target)[0] in ("found", "outside")
    has_same_type = paths.suffix(document.text) == paths.suffix(document.path)
    if document.text.startswith("../") or (exists and has_same_type):
        yield Violation(
            f"this file is a symlink to {quote(document.text)} that was checked out as text",
            help="git does this when core.symlinks is false; commit a copy instead of the link",
            level="error" if document.is_main else None,
            defect="unread",
        )


@rule("warning", "file")
def lfs_pointer(document: SkillFile) -> Violations:
    """A file is a Git LFS pointer instead of its real content.

    Installers and archive downloads often skip LFS, as this checkout did.

    Bad folder:
        refunds/SKILL.md
        refunds/seal.png: version https://git-lfs.github.com/spec/v1

    Good folder:
        refunds/SKILL.md
        refunds/seal.png (binary)
    """
    if document.size <= LARGEST_LFS_POINTER and document.data.startswith(LFS_SIGNATURE):
        advice = "run git lfs pull, and consider storing the file without LFS"
        yield Violation("this file is a Git LFS pointer, not the real content", help=advice, defect="unread")


@rule("warning", "file")
def crlf_script(document: SkillFile) -> Violations:
    """A shell script has CRLF line endings.

    The shell reads each carriage return as part of a command. The `#!` line of any script that is run directly has the
    same problem.

    Bad folder:
        refunds/SKILL.md
        refunds/check.sh: set -eu<U+000D><U+000A>

    Good folder:
        refunds/SKILL.md
        refunds/check.sh: set -eu<U+000A>
    """
    if document.is_markdown or b"\r" not in document.data:
        return
    is_shell = paths.suffix(document.path) in _SHELL_SUFFIXES or re.match(
        rb"#![^\n]*\b(?:ba|z|k|da)?sh\b", document.data
    )
    is_run_directly = document.entry.executable and re.match(rb"#![^\n]*\r\n", document.data)
    if (is_shell or is_run_directly) and (at := document.text.find("\r\n")) >= 0:
        advice = 'save it with LF line endings, and add "*.sh text eol=lf" to .gitattributes'
        yield Violation(
            "this script has CRLF line endings, so it will not run", document.lines.line_at(at), advice, subject="CRLF"
        )


@rule("warning")
def script_not_executable(skill: Skill) -> Violations:
    """SKILL.md runs a script directly, but the script is not executable.

    The command fails with "permission denied". Installers and MCP also lose the executable bit, so it is best to name
    the interpreter.

    Bad body:
        Run `./scripts/check.sh`.

    Good body:
        Run `sh scripts/check.sh`.
    """
    seen = set()
    for mention in skill.main.mentions:
        path = paths.below(mention.target, skill.folder.path) if mention.target else None
        if mention.status != "found" or path not in skill.files or path in seen:
            continue
        entry = skill.files[path]
        is_script = entry.kind == "file" and paths.suffix(path) in _SCRIPT_SUFFIXES
        if is_script and entry.executable is False and _is_command(skill.main, mention):
            seen.add(path)
            if not _is_handled(path, skill.text):
                advice = f"make it executable with chmod +x {path}"
                if interpreter := _INTERPRETERS.get(paths.suffix(path)):
                    advice = f'write "{interpreter} {path}", which also works if an installer drops the executable bit'
                yield Violation(f"{quote(path)} is run directly, but is not executable", mention.span, advice)


def _is_handled(path: str, text: str) -> bool:
    """Whether the text makes the script executable, or shows elsewhere how to run it with an interpreter."""
    name = re.escape(paths.name(path))
    return re.search(rf"chmod [^\n]*(?:{name}|\*)|\b(?:python3?|(?:ba)?sh|node|uv run) \S*{name}", text) is not None


def _is_command(document: SkillFile, mention: Reference) -> bool:
    text, line = document.text, document.lines.line_at(mention.span.start)
    before = text[max(line.start, mention.span.start - _LONGEST_LINK) : mention.span.start].rpartition("`")[2]
    prefix = r"[^\s=]*/" if mention.has_prefix else ""  # with "=", the path is assigned to a variable
    if not re.search(rf"{_BEFORE_COMMAND}{prefix}$", before) or text.endswith(("\\\n", "\\\r\n"), 0, line.start):
        return False
    is_only_named = text.startswith("`", mention.span.end) and not mention.path.startswith("./")
    region = None if is_only_named else document.markdown.region_at(mention.span.start)
    if region is None or region.context == "comment":
        return False
    if (region.language or "").partition(" ")[0] in _SHELL_LANGUAGES:
        return True
    has_options = re.compile(r"\"? (?:--?\w|[<\"$])").match(text, mention.span.end, region.span.end) is not None
    if region.context == "span":
        is_told_to_run = text[max(region.span.start - 8, 0) : region.span.start].lower().endswith(("run ", "execute "))
        is_relative = mention.path.startswith("./")
        # In a sentence, `scripts/a.py --help` is usually shorthand, and the model adds the interpreter.
        return (is_told_to_run and (has_options or is_relative)) or (is_relative and has_options)
    return not region.language and (has_options or mention.path.startswith("./"))


@rule("warning", "file")
def private_file(document: SourceFile) -> Violations:
    """A file that usually contains credentials would be installed with the skill.

    Files that git ignores are not reported, because a clone does not have them. But a server that reads your own
    folder, such as mcp-use or FastMCP, publishes those too.

    Bad folder:
        refunds/SKILL.md
        refunds/.env

    Good folder:
        refunds/SKILL.md
        refunds/.env.example
    """
    name = paths.name(document.absolute)
    if is_private(document.absolute):
        yield Violation(
            f"{quote(name)} usually contains credentials, and would be installed with the skill",
            help="move it out of the skill",
        )
