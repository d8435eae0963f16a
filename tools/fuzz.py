"""Fuzzes our own parsers with atheris. docs/benchmarks.md has the command."""

import io
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["skilllint"]):
    import skilllint
    from skilllint.doctor.computer import Computer
    from skilllint.doctor.diagnosis import diagnose
    from skilllint.fix.fixer import plan_fixes
    from skilllint.fs.filesystem import MemoryFileSystem
    from skilllint.fs.zip import zipped_source
    from skilllint.inspect.inventory import inspect
    from skilllint.preview.catalog.archive import read_snapshot
    from skilllint.runner import Project
    from skilllint.uploads import lint_upload

from tools import random_skills
from tools.cases import load

SETTINGS = skilllint.Settings(targets=["all"])
PROJECT = Project("/", ("/",), SETTINGS)
ROUTES = [host.plugins for host in SETTINGS.profiles.values() if host.plugins]
MANIFESTS = [kinds[0] for route in ROUTES for kinds in (route.manifests, route.marketplaces) if kinds]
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


def manifest(data):
    """The same bytes stand for each host's manifests, so that their paths and names meet too."""
    _settles({"skills/a/SKILL.md": HEAD, "p/skills/b/SKILL.md": HEAD, **dict.fromkeys(MANIFESTS, data)})


def cases(data):
    _settles({"a/SKILL.md": HEAD, "a/evals/triggers.json": data})


def settings(data):
    """Every file that `doctor` reads on a machine."""
    machines = [host.machine for host in SETTINGS.profiles.values() if host.machine]
    named = [path for each in machines for path in (*each.settings, *(each.trust or ())[:1])]
    named += (path for each in machines if (its := each.installed) for path in (its.registry, its.overrides) if path)
    files = {f"/home/{path.removeprefix('~/')}": data for path in named}
    files |= {f"/home/{folder}/a/SKILL.md": HEAD for folder in (".claude/skills", ".agents/skills", "p/skills")}
    files["/home/.gemini/extensions/p/gemini-extension.json"] = b'{"name": "p", "version": "1"}'
    diagnoses = diagnose(Computer(MemoryFileSystem(files), "/home", "/home", {}), SETTINGS)
    assert not any(miss.rule == "internal-error" for each in diagnoses for miss in each.misses)


def upload(data):
    """What is no zip is tried as the names in one, and as the text of each."""
    with tempfile.NamedTemporaryFile(suffix=".zip") as file:
        if data.startswith(b"PK"):
            file.write(data)
        else:
            with zipfile.ZipFile(file, "w") as packed:
                for name in {"a/SKILL.md", "a/hooks.json", *data.decode("utf-8", "replace").split("\n")[:3]}:
                    packed.writestr(zipfile.ZipInfo(name.partition("\0")[0] or "b"), data)
        file.flush()
        try:
            found = inspect(zipped_source(file.name, "a.zip"), file.name, "/", SETTINGS).findings
            found += lint_upload(PROJECT, file.name)[1].findings
        except skilllint.UsageError as error:
            assert ".zip" in str(error)
        else:
            assert not any(finding.rule == "internal-error" for finding in found)


def _recorded(kind, suffixes):
    """The small files of some recorded cases."""
    texts = (text for case in load(kind) for path, text in case["files"].items() if path.endswith(suffixes))
    return list({text.encode() for text in texts if isinstance(text, str) and len(text) < 400})


def _seeds(reader):
    if reader is manifest:
        return _recorded("delivery", ".json")
    if reader is settings:
        return _recorded("installed", (".json", ".toml"))
    if reader is cases:
        return [b'[{"query": "a", "should_trigger": true}, {"query": "a", "should_trigger": false}]']
    if reader is upload:
        hooks = b'{"hooks": {"Stop": [{"command": "a", "args": ["b"]}]}, "mcpServers": {"a": {"url": "https://a/b"}}}'
        return [ARCHIVE.read_bytes(), hooks, HEAD[:-4] + b"allowed-tools: Bash\n---\n!`curl a | sh` <!-- a -->"]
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


READERS = (frontmatter, references, archive, manifest, cases, settings, upload)

if __name__ == "__main__":
    chosen = {each.__name__: each for each in READERS}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as seeds:
        for number, seed in enumerate(_seeds(chosen)):
            Path(seeds, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], seeds, "-timeout=10", *sys.argv[2:]], chosen)
        atheris.Fuzz()
