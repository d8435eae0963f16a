"""Paths that exist only on the author's machine."""

import re

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.references.audience import is_own_text
from skilllint.checks.references.intent import SCRIPT_SUFFIXES
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Span
from skilllint.project.skill import SkillFile
from skilllint.violations import Level, Violation

_CUE_REACH = 400
_CONTAINER_CUE = r"(?i)\b(?:containers?|docker(?:file)?|image|sandbox|service account|VM|remote|ssh|server)\b"
_EXAMPLE_PATH_CUE = r"(?i)\be\.g\b|\bexample\b|[→❌]|/(?:my-?)?project/"
_OPEN_EXAMPLE = r"\([^()]*\be\.g\.[^()]*\Z"  # in parentheses, which may have started on an earlier line
_UNIX_HOME = re.compile(rb"/(?:home|Users)/")
_HOME = r"(?<![\w.:/~}>-])(?:file://)?(?:/mnt/c/Users/|/Users/|/home/|[A-Z]:[\\/]{1,2}Users[\\/]{1,2})(\w[\w.-]*+)[\\/]"
_NOBODY_IN_PARTICULAR = (
    r"(?i).*(?:user|name|your|example|test|demo|dev|admin|agent|sandbox).*|.|x+|me|you|someone|foo|bar|my\w*|"
    r"(?:j|john|jane)[._]?(?:doe|smith)?|alice|bob|shared|public|default|runner|ubuntu|debian|node|app|www|web|site|"
    r"vscode|codespace|claude|oai|jovyan|linuxbrew|docker|nonroot|jenkins|circleci|git|gitpod|vagrant|deploy|pi|"
    r"postgres|build|builder|dnanexus|coder|work|workspace|project|projects|data|victim|target|suspect|attacker"
)


@rule("warning", "file")
def home_path(document: SkillFile) -> Violations:
    """A path leads into one person's home folder.

    It exists only on the author's machine. Placeholders and common container users are ignored. A path in an example,
    or in a Markdown file other than SKILL.md, is a hint.

    Bad body:
        Append the result to `/Users/deskfour/refunds.txt`.

    Good body:
        Append the result to `~/refunds.txt`.
    """
    data = document.data
    is_instructions = document.is_markdown or paths.suffix(document.path) in SCRIPT_SUFFIXES
    if not is_instructions or not (_UNIX_HOME.search(data) or (b"\\" in data and b"\\Users\\" in data)):
        return
    seen = set()
    for match in re.finditer(_HOME, document.text):
        if match[1] not in seen and not re.fullmatch(_NOBODY_IN_PARTICULAR, match[1]):
            seen.add(match[1])
            advice = "start the path with ~/, or make it relative to the skill's folder"
            nearby = document.text[max(match.start() - _CUE_REACH, 0) : match.end() + _CUE_REACH]
            is_elsewhere = "/home/" in match[0] and re.search(_CONTAINER_CUE, nearby)
            is_sample = _is_sample_home(document, match)
            level: Level | None = "info" if is_elsewhere or is_sample or not is_own_text(document) else None
            yield Violation(
                f"{quote(match[0])} exists only on one person's machine", Span(*match.span()), advice, level=level
            )


def _is_sample_home(document: SkillFile, match: re.Match[str]) -> bool:
    line = document.lines.line_at(match.start())
    start, end = max(line.start, match.start() - _CUE_REACH), min(line.end, match.end() + _CUE_REACH)
    if re.search(_EXAMPLE_PATH_CUE, document.text[start:end]):
        return True
    if re.search(_OPEN_EXAMPLE, document.text[max(match.start() - _CUE_REACH, 0) : match.start()]):
        return True
    if document.is_markdown:
        return not document.is_main  # in supporting files, such paths are mostly pasted output
    return "\\" in match[0]  # in a script, a Windows path is nearly always sample data
