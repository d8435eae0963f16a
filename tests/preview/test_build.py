import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skilllint import UsageError
from skilllint.preview.catalog.archive import read_snapshot
from tests.preview.servers import CATALOG, SERVED, URIS, running_preview
from tests.support import MAIN, skill

# Written by the first release. Every later one must still serve it.
FORMAT_1 = Path(__file__).with_name("format-1.zip")


def test_a_snapshot_is_reproducible_and_serves_without_its_folder(folder):
    folder.write({**SERVED, "skills/refunds/.env": "A=1"})
    assert "Withheld skills/refunds/.env" in folder.run("build", "-o", "dist/one.zip", code=0).stderr
    os.utime(folder / MAIN, (1e9, 1e9))
    (folder / MAIN).chmod(0o755)
    folder.run("build", "-o", "two.zip", code=0)
    assert (folder / "dist/one.zip").read_bytes() == (folder / "two.zip").read_bytes()
    shutil.move(folder / "skills", folder / "moved")
    with running_preview(folder, "two.zip") as preview:
        assert preview.uris() == URIS
        assert "equals moved" in folder.run("verify", preview.url, "--against", "moved", code=0).stderr


def test_any_error_fails_the_build_and_writes_nothing(folder):
    folder.write({MAIN: skill()}).run("build", "-o", "old.zip", code=0)
    before = folder.write(CATALOG).contents()
    assert "yaml-syntax" in folder.run("build", "-o", "old.zip", code=1).stdout
    folder.run("build", "--per-skill", "-o", "uploads", code=1)
    assert folder.contents() == before


def test_upload_zips_hold_one_folder_and_are_checked_for_the_targets(folder):
    folder.write({MAIN: skill(description="Drafts <b>replies</b>."), "skills/refunds/a/b.md": "text"})
    folder.run("build", "--per-skill", "-o", "uploads", "--target", "claude-upload", code=1)
    folder.run("build", "--per-skill", "-o", "uploads", code=0)
    assert zipfile.ZipFile(folder / "uploads/refunds.zip").namelist() == ["refunds/SKILL.md", "refunds/a/b.md"]


def test_the_first_format_still_opens():
    with FORMAT_1.open("rb") as stream:
        snapshot = read_snapshot(stream, "old.zip")
    assert list(snapshot.entries) == URIS and len(snapshot.files) == len(SERVED)


def _rewritten(change):
    with zipfile.ZipFile(FORMAT_1) as original:
        members = {name: original.read(name) for name in original.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(members, manifest)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return output.getvalue()


def _claiming_a_gigabyte():
    data = bytearray(FORMAT_1.read_bytes())
    at = data.index(b"PK\1\2") + 24
    data[at : at + 4] = (2**30).to_bytes(4, "little")
    return bytes(data)


DAMAGE = {
    "not a zip file": lambda: FORMAT_1.read_bytes()[:200],
    "does not match its digest": lambda: _rewritten(lambda members, _: members.update({MAIN: b"other"})),
    "it lacks": lambda: _rewritten(lambda members, _: members.pop(MAIN)),
    "Upgrade skilllint": lambda: _rewritten(lambda _, manifest: manifest.update(version=2)),
    "entries do not match": lambda: _rewritten(lambda _, manifest: manifest["skills"][0].update(frontmatter={})),
    "not the URI of a file": lambda: _rewritten(
        lambda _, m: m["skills"][0]["resources"][0].update(uri="skill://a/../../b")
    ),
    "holds at most 512 MiB": _claiming_a_gigabyte,
}


@pytest.mark.parametrize("said", DAMAGE)
def test_a_bad_archive_is_refused(said):
    with pytest.raises(UsageError, match=said):
        read_snapshot(io.BytesIO(DAMAGE[said]()), "bad.zip")


def test_preview_refuses_a_bad_archive(folder):
    assert "bad.zip is not a snapshot" in folder.write({"bad.zip": "text"}).run("preview", "bad.zip", code=2).stderr


@given(st.integers(0, 10**6), st.integers(1, 255))
def test_a_flipped_byte_is_refused_or_changes_nothing(place, mask):
    data = bytearray(FORMAT_1.read_bytes())
    original = read_snapshot(io.BytesIO(data), "a.zip")
    data[place % len(data)] ^= mask
    try:
        assert read_snapshot(io.BytesIO(data), "a.zip").files == original.files
    except UsageError as error:
        assert "a.zip" in str(error)


@pytest.mark.parametrize(
    ("options", "path"), [(["-o", "all.zip"], "all.zip"), (["--per-skill", "-o", "."], "refunds.zip")]
)
def test_compat_reads_a_zip_from_build(folder, options, path):
    folder.write({MAIN: skill(description="Drafts <b>replies</b>.")}).run("build", *options, code=0)
    [in_zip] = folder.json("compat", path, code=0)["skills"]
    assert in_zip["name"] == "refunds"
    assert (in_zip["hosts"]["claude-upload"]["verdict"], in_zip["hosts"]["mcp"]["verdict"]) == ("refused", "loads")


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({f".claude/{MAIN}": skill(description="a" * 1025)}, "description-too-long"),
        ({MAIN: skill(), "skills/archived/old/SKILL.md": skill("old", "a" * 1025)}, "description-too-long"),
        (
            {".claude-plugin/plugin.json": '{"name": "desk"}', MAIN: skill()}
            | {f"skills/refunds/data/{number}.txt": "" for number in range(520)},
            "too-many-files",
        ),
    ],
    ids=["a project's own skill", "an archived skill", "a plugin's skill"],
)
def test_what_check_tolerates_in_one_host_is_not_served_over_mcp(folder, files, rule):
    folder.write(files).run("check", code=0)
    catalog = "skills" if MAIN in files else ".claude/skills"
    done = folder.run("build", catalog, "-o", "out.zip", code=1)
    assert f"error[{rule}]" in done.stdout + done.stderr
    assert not (folder / "out.zip").exists()
