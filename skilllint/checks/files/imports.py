"""Packages that a skill's Python scripts need."""

import re
import sys
from collections.abc import Iterable, Iterator

from skilllint.base import paths
from skilllint.base.wording import quote, series
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Span
from skilllint.fs.filesystem import list_or_nothing, read_text
from skilllint.project.skill import Skill, SkillFile
from skilllint.violations import Violation

# An import at the start of a line is not inside a `try` or a function, so the script always needs it.
_IMPORT = re.compile(r"\n(?:import (\w+)(?=[\w.]*(?: as \w+)?[ \t]*[\r\n#,])|from (\w+)[\w.]* import )")
_PACKAGE_OF_MODULE = {
    "bs4": "beautifulsoup4",
    "Bio": "biopython",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "googleapiclient": "google-api-python-client",
    "jwt": "pyjwt",
    "PIL": "pillow",
    "pptx": "python-pptx",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
_DECLARING_FILE = r"(?i)readme.*|requirements.*|pyproject\.toml|setup\.(?:py|cfg|sh)|pipfile|environment\.ya?ml"


def _declaring_texts(skill: Skill) -> Iterator[str]:
    """The skill's text files other than Python, and the files above it that usually list dependencies."""
    yield skill.text
    for path in skill.files:
        if paths.suffix(path) in (".md", ".txt", ".toml", ".sh", ".yaml", ".yml", ".cfg"):
            yield skill.file(path).text
    for folder in skill.folders_above:
        for name in list_or_nothing(skill.source, folder):
            if re.fullmatch(_DECLARING_FILE, name):
                yield read_text(skill.source, paths.join(folder, name))


def _is_local(skill: Skill, module: str) -> bool:
    return f"{module}.py" in skill.by_name or f"/{module}/" in "/" + "\n/".join(skill.files)


def _is_in_string(match: re.Match[str]) -> bool:
    return any(match.string.count(quotes, 0, match.start()) % 2 for quotes in ('"""', "'''"))


def _is_any_mentioned(modules: Iterable[str], script: SkillFile) -> bool:
    words = set()
    for module in modules:
        words.add(_PACKAGE_OF_MODULE.get(module, module).lower())
        if module != "yaml":  # this word alone is the format, and says nothing about the package
            words |= {module.lower(), module.lower().replace("_", "-")}
    if any(word in text for text in map(str.lower, _declaring_texts(script.skill)) for word in words):
        return True
    notes = " ".join(re.findall(r"#.*|(?:install|require|depend|--with).*", script.text.lower()))
    return any(word in notes for word in words)


@rule("warning", "file")
def undeclared_import(document: SkillFile) -> Violations:
    """A Python script imports a package that nothing declares or mentions.

    The script stops with `ModuleNotFoundError` on a clean machine. Any mention counts: in the skill's text, in a
    comment, in inline script metadata, or in a README or requirements file above the skill. Only scripts that SKILL.md
    names are checked, and only their unconditional imports. If one of a script's packages is mentioned, the others
    may come with it, and are not reported.

    Bad folder:
        refunds/SKILL.md: Run `python3 total.py`.
        refunds/total.py: import yaml

    Good folder:
        refunds/SKILL.md: Install `pyyaml`, then run `python3 total.py`.
        refunds/total.py: import yaml
    """
    if not document.path.endswith(".py") or not document.is_named_by_skill:
        return
    if document.skill.folder.packaging.read_by:
        return  # a project's own skill runs in that project's environment
    skill, text = document.skill, f"\n{document.text}\n"
    if "sys.path" in text:
        return  # its modules can be anywhere
    imports: dict[str, re.Match[str]] = {}
    for match in _IMPORT.finditer(text):
        module = match[1] or match[2]
        if module in imports or module in sys.stdlib_module_names:
            continue
        if not _is_local(skill, module) and not _is_in_string(match):
            imports[module] = match
    # A package that is declared may bring the others with it.
    if not imports or _is_any_mentioned(imports, document):
        return
    packages = [quote(_PACKAGE_OF_MODULE.get(module, module)) for module in imports]
    first = next(iter(imports.values()))
    start, end = first.span(first.lastindex or 0)
    yield Violation(
        f"nothing says that this script needs {series(packages, 'and')}, so it fails on a clean machine",
        Span(start - 1, end - 1),
        f"name {series(packages, 'and')} in SKILL.md, in a requirements.txt or in the script's inline metadata",
    )
