"""Fuzzes our own readers with atheris: uv run --group fuzz python -m tools.fuzz READER [-max_total_time=180]"""

import io
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["skilllint"]):
    import skilllint
    from skilllint.catalog.archive import read_snapshot
    from skilllint.edits.fixer import plan_fixes
    from skilllint.engine.project import Project

from tools import random_skills

PROJECT = Project("/", ("/",), skilllint.Settings(targets=["all"]))
HEAD = b"---\nname: a\ndescription: b\n---\n"
ARCHIVE = Path(__file__).parent.parent / "tests" / "preview" / "format-1.zip"


def _check_and_fix(files):
    tree = skilllint.tree_from_files(files)
    report = PROJECT.lint(tree)
    crashes = [finding.message for finding in report.findings if finding.rule == "internal-error"]
    assert not crashes, crashes
    return {fixed.change.path[1:]: fixed.change.after for fixed in plan_fixes(PROJECT, tree, report, unsafe=True)}


def _settles(files):
    if fixed := _check_and_fix(files):
        assert not _check_and_fix(files | fixed), "the fixes did not settle"


def frontmatter(data):
    _settles({"a/SKILL.md": data})


def references(data):
    _settles({"a/SKILL.md": HEAD + data, "a/references/b.md": data})


def archive(data):
    """Checksums stop most changes to a zip, so what is no zip is tried as the manifest of a sound one."""
    if not data.startswith(b"PK"):
        with zipfile.ZipFile(ARCHIVE) as original, zipfile.ZipFile(packed := io.BytesIO(), "w") as changed:
            for name in original.namelist():
                changed.writestr(name, data if name == "manifest.json" else original.read(name))
        data = packed.getvalue()
    try:
        read_snapshot(io.BytesIO(data), "a.zip")
    except skilllint.UsageError as error:
        assert "a.zip" in str(error)


def _seeds(reader):
    if reader is archive:
        return [ARCHIVE.read_bytes(), zipfile.ZipFile(ARCHIVE).read("manifest.json")]
    if reader is references:
        links = "# É\n[a](references/B.md#é) ![b](<../c d.md> 't')\n\n[c]: /a/references/b.md\n<a href='b.md'>"
        return [
            links.encode(),
            b"```sh\n{baseDir}/references/b.md -x\n```\n<!-- skilllint: ignore[secret] -->\n`./a/b`",
        ]
    texts = (next(iter(case["files"].values())) for case in random_skills.make_cases(0, 300))
    return [text.encode() for text in texts if isinstance(text, str) and len(text) < 300]


if __name__ == "__main__":
    chosen = {each.__name__: each for each in (frontmatter, references, archive)}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as seeds:
        for number, seed in enumerate(_seeds(chosen)):
            Path(seeds, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], seeds, "-timeout=10", *sys.argv[2:]], chosen)
        atheris.Fuzz()
