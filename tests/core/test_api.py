import re

import pytest

import skilllint
from tests.support import MAIN, ROOT, skill


def test_the_public_names():
    names = "Finding Report Settings UsageError __version__ lint load_settings read_tree tree_from_files"
    assert skilllint.__all__ == names.split() and all(getattr(skilllint, name) for name in names.split())


def test_an_overlay_stands_in_for_the_saved_file(folder):
    folder.write({MAIN: skill()})
    assert skilllint.lint(skilllint.read_tree("skills")).findings == ()
    report = skilllint.lint(skilllint.read_tree("skills", overlays={MAIN: skill("returns").encode()}))
    assert [(finding.rule, finding.path) for finding in report.findings] == [("name-mismatch", MAIN)]


def test_bad_settings_raise_a_usage_error():
    with pytest.raises(skilllint.UsageError, match='Did you mean "codex"'):
        skilllint.Settings(targets=["codx"])


def test_the_documented_example_runs_and_the_documented_fields_exist(monkeypatch, capsys):
    page = (ROOT / "docs/python-api.md").read_text(encoding="utf-8")
    monkeypatch.chdir(ROOT)
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], {})
    assert capsys.readouterr().out.endswith("refused\n")
    for kind in (skilllint.Report, skilllint.Finding):
        section = page.partition(f"## {kind.__name__}\n")[2].partition("\n## ")[0]
        fields = [name for cell in re.findall(r"(?m)^\| (`.*?) \|", section) for name in re.findall(r"\w+", cell)]
        assert fields
        assert [name for name in fields if not hasattr(kind, name)] == []
