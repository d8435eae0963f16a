import json

import pytest

from tests.support import MAIN, TOKEN, Folder, skill

# As the first release wrote it. Every later one must still read it.
FORMAT_1 = """{
  "version": 1,
  "findings": [
    {"path": "skills/refunds/SKILL.md", "rule": "missing-reference", "fingerprint": "a87a05c6", "count": 1}
  ]
}
"""


def test_a_baseline_survives_moved_lines_and_reports_what_is_new(folder):
    folder.write({MAIN: skill(body="[a](gone.md)\n")}).run("check", "--write-baseline", "known.json", code=0)
    assert folder.read("known.json") == FORMAT_1
    folder.write({MAIN: skill(body="# Title\n\nSee [this](gone.md).\n").replace("\n", "\r\n")})
    assert "1 more in the baseline" in folder.run("check", "--baseline", "known.json", code=0).stdout
    folder.write({MAIN: skill(body="[b](lost.md) [a](gone.md)\n")})
    [finding] = folder.json("check", "--baseline", "known.json", code=1)["findings"]
    assert "lost.md" in finding["message"]


def test_a_configured_baseline_holds_from_any_folder(folder):
    folder.write(
        {MAIN: skill(body="[a](gone.md)"), "known.json": FORMAT_1, "skilllint.toml": 'baseline = "known.json"'}
    )
    assert Folder(folder / "skills/refunds").rules(code=0) == []


@pytest.mark.parametrize(
    ("content", "said"), [("{", "damaged"), ("[]", "damaged"), ('{"version": 2}', "Upgrade skilllint")]
)
def test_a_baseline_that_cannot_be_read_is_exit_2(folder, content, said):
    folder.write({MAIN: skill(), "known.json": content})
    assert said in folder.run("check", "--baseline", "known.json", code=2).stderr


def test_a_baseline_covers_as_many_equal_findings_as_it_counted(folder):
    folder.write({MAIN: skill(body=f"{TOKEN}\n" * 2)}).run("check", "--write-baseline", "known.json", code=0)
    assert folder.write({MAIN: skill(body=f"{TOKEN}\n" * 3)}).rules("--baseline", "known.json") == ["secret"]


def test_a_baseline_with_a_merge_conflict_can_be_written_again(folder):
    entry = FORMAT_1.splitlines(keepends=True)[3]
    conflict = FORMAT_1.replace(entry, f"<<<<<<< HEAD\n{entry}=======\n{entry}>>>>>>> other\n")
    folder.write({MAIN: skill(body="[a](gone.md)\n"), "known.json": conflict})
    folder.run("check", "--write-baseline", "known.json", code=0)
    assert folder.read("known.json") == FORMAT_1


def test_writing_a_baseline_counts_what_check_showed(folder):
    config = '[severity]\nmissing-anchor = "info"\n'
    folder.write({MAIN: skill(body="[a](gone.md) [b](#nowhere)\n"), "skilllint.toml": config})
    assert "1 error." in folder.run("check", code=1).stdout
    done = folder.run("check", "--write-baseline", "known.json", code=0)
    assert "Recorded 1 error in known.json.\nIt also covers 1 hint" in done.stderr
    assert "1 more in the baseline" in done.stdout


def test_a_manifest_error_that_version_0_1_recorded_stays_known(folder):
    manifest = ".claude-plugin/plugin.json"
    entry = {"path": manifest, "rule": "invalid-manifest", "fingerprint": "323559eb", "count": 1}
    folder.write({MAIN: skill(), "known.json": json.dumps({"version": 1, "findings": [entry]})})
    assert folder.write({manifest: '{"name": "desk", "version": 1}'}).rules("--baseline", "known.json") == []
    folder.write({manifest: '{"name": "desk", "version": 1, "dependencies": {}}'})
    assert folder.rules("--baseline", "known.json") == ["invalid-manifest"]
