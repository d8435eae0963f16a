"""What Linux can show of the disks of macOS and Windows."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace
from unicodedata import normalize

import pytest

import skilllint
from skilllint.fs import disk
from tests.support import MAIN, Folder, need, posix_only, skill


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


@pytest.fixture
def caseless(folder):
    """A project on a disk that ignores letter case. Where the usual one does not, it is an exFAT image."""
    if folder.path.with_name(folder.path.name.swapcase()).exists():
        yield folder
        return
    need(shutil.which("mkfs.exfat") and shutil.which("mount.exfat-fuse") and os.geteuid() == 0, "exfat-fuse and root")
    (image := folder / "disk.img").write_bytes(bytes(2**23))
    (mounted := folder / "disk").mkdir()
    output("mkfs.exfat", image)
    with ExitStack() as stack:
        try:
            stack.callback(output, "losetup", "--detach", device := output("losetup", "--find", "--show", image))
            output("mount.exfat-fuse", device, mounted)
        except subprocess.CalledProcessError as error:
            pytest.skip(f"this machine mounts no image: {error.stderr}")
        stack.callback(output, "umount", mounted)
        yield Folder(mounted)


def test_a_rename_of_letter_case_alone(caseless):
    other = "skills/other/SKILL.md"
    caseless.write(
        {"skills/Refunds/SKILL.md": skill("Refunds"), other: skill("other", body="[a](../Refunds/SKILL.md)")}
    )
    assert (caseless / MAIN).exists()
    caseless.run("rename", "Refunds", "refunds", code=0)
    assert sorted(os.listdir(caseless / "skills")) == ["other", "refunds"]
    assert "name: refunds" in caseless.read(MAIN) and "(../refunds/SKILL.md)" in caseless.read(other)
    caseless.run("check", code=0)


def test_a_path_typed_in_another_case_is_the_same_skill(caseless):
    caseless.write({MAIN: skill()})
    report = caseless.json("check", "SKILLS/Refunds", code=0)
    assert report["findings"] == [] and report["skills"][0]["path"] == "skills/refunds"


def test_a_link_in_the_wrong_case_is_found_where_the_disk_forgives_it(caseless):
    caseless.write({MAIN: skill(body="[a](Notes.md)"), "skills/refunds/notes.md": "Notes.\n"})
    assert caseless.rules() == ["reference-case"]


def test_a_composed_name_matches_its_decomposed_folder(folder):
    folder.write({f"skills/{normalize('NFD', 'café')}/SKILL.md": skill(normalize("NFC", "café"))})
    assert "name-mismatch" not in folder.rules("--target", "all")
    assert folder.json("compat")["skills"][0]["hosts"]["skills-ref"]["verdict"] == "loads"


@posix_only
def test_a_junction_is_a_link(folder, monkeypatch):
    """Windows reports a folder with a reparse tag. A symlink that `lstat` describes so stands in for it."""
    folder.write({MAIN: skill(), "elsewhere/notes.md": "Notes.\n"})
    (junction := folder / "skills/refunds/shared").symlink_to(folder / "elsewhere")
    as_windows, lstat = SimpleNamespace(st_mode=0o040777, st_reparse_tag=0xA0000003), os.lstat
    listed = SimpleNamespace(is_symlink=lambda: False, stat=lambda follow_symlinks: as_windows)
    assert disk._is_link_or_junction(listed)
    monkeypatch.setattr(os, "lstat", lambda path, **more: as_windows if path == str(junction) else lstat(path, **more))
    [found] = skilllint.read_tree("skills").skills
    assert found.entries["shared"].kind == "link"
