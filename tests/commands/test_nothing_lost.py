"""No output, signal or fix costs the user a file."""

import json
import os
import signal
import subprocess
import zipfile

import pytest

from tests.support import MAIN, SKILLLINT, linux_only, posix_only, skill

OTHER = "skills/other/SKILL.md"
WRITERS = [("check", "--write-baseline"), ("build", "-o")]


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("path", [MAIN, "README.md", "package.json"])
def test_an_output_replaces_only_a_file_of_its_own_kind(folder, command, path):
    before = folder.write({MAIN: skill(), "README.md": "Mine", "package.json": '{"version": 1}'}).contents()
    folder.run(*command, path, code=2)
    assert folder.contents() == before
    for _ in range(2):
        folder.run(*command, "output", code=0)


@pytest.mark.parametrize(
    "members",
    [
        {"manifest.json": '{"manifest_version": 3}'},
        {"old/refunds/SKILL.md": skill()},
        {"refunds/SKILL.md": skill(), "refunds/notes.txt": "Only here"},
    ],
)
@pytest.mark.parametrize("options", [("-o", "refunds.zip"), ("--per-skill", "-o", ".")])
def test_build_never_replaces_another_programs_zip(folder, members, options):
    with zipfile.ZipFile(folder / "refunds.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    before = folder.write({MAIN: skill()}).contents()
    assert "that skilllint wrote" in folder.run("build", *options, code=2).stderr
    assert folder.contents() == before


@pytest.mark.parametrize("options", [("-o", "refunds.zip"), ("--per-skill", "-o", ".")])
def test_build_replaces_its_own_zip_until_a_file_is_added_to_it(folder, options):
    folder.write({MAIN: skill()}).run("build", *options, code=0)
    folder.run("build", *options, code=0)
    with zipfile.ZipFile(folder / "refunds.zip", "a") as archive:
        archive.writestr("refunds/notes.txt", "Only here")
    folder.run("build", *options, code=2)


def test_build_reports_the_zip_of_a_deleted_skill(folder):
    folder.write({MAIN: skill(), OTHER: skill("other"), "out/mine.zip": "not ours"})
    assert "warning" not in folder.run("build", "--per-skill", "-o", "out", code=0).stderr
    (folder / OTHER).unlink()
    said = folder.run("build", "--per-skill", "-o", "out", code=0).stderr
    assert "other.zip is from an earlier build" in said and said.count("warning") == 1
    assert (folder / "out/other.zip").exists()


@pytest.mark.parametrize(
    "document",
    [
        {"version": "2.1", "findings": []},
        {"version": 1, "findings": [], "tool": "other"},
        {"version": 1, "findings": [{"id": "x", "note": "accepted"}]},
    ],
)
def test_a_baseline_never_replaces_another_tools_json(folder, document):
    before = folder.write({MAIN: skill(), "audit.json": json.dumps(document)}).contents()
    folder.run("check", "--write-baseline", "audit.json", code=2)
    assert folder.contents() == before


@posix_only
@pytest.mark.parametrize("command", WRITERS)
def test_an_output_goes_through_a_link_and_leaves_a_pipe_alone(folder, command):
    os.mkfifo(folder.write({MAIN: skill()}) / "pipe")
    (folder / "link").symlink_to("real")
    assert "not a regular file" in folder.run(*command, "pipe", code=2).stderr
    folder.run(*command, "link", code=0)
    assert (folder / "link").is_symlink() and (folder / "real").stat().st_size and (folder / "pipe").is_fifo()


def test_a_build_never_lands_in_a_skill(folder):
    assert (
        "part of the skill"
        in folder.write({MAIN: skill()}).run("build", "--per-skill", "-o", "skills/refunds", code=2).stderr
    )


def test_a_baseline_for_some_paths_keeps_the_others(folder):
    folder.write({MAIN: skill(body="[a](a.md)"), OTHER: skill("other", body="[b](b.md)")})
    folder.run("check", "--write-baseline", "known.json")
    folder.write({MAIN: skill()}).run("check", "--write-baseline", "known.json", "skills/refunds", code=0)
    assert [each["path"] for each in json.loads(folder.read("known.json"))["findings"]] == [OTHER]


@posix_only
def test_a_fix_leaves_read_only_and_hard_linked_files_alone_and_says_so(folder):
    before = folder.write({MAIN: skill(description="a: b"), OTHER: skill("other", "c: d")}).contents()
    (folder / MAIN).chmod(0o444)
    os.link(folder / OTHER, folder.path.parent / "twin")
    said = folder.run("check", "--fix", code=1).stderr
    assert "read-only" in said and "hard links" in said and folder.contents() == before


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_killed_rename_is_undone_or_whole(folder, name):
    linking = {f"skills/s{n:03}/SKILL.md": skill(f"s{n:03}", body="[a](../refunds/SKILL.md)") for n in range(400)}
    before = folder.write({MAIN: skill(), **linking}).contents()
    with subprocess.Popen([SKILLLINT, "rename", "refunds", "returns"]) as process:
        while process.poll() is None and "returns" not in folder.read("skills/s005/SKILL.md"):
            pass
        process.send_signal(getattr(signal, name))
    assert folder.contents() == before or sum(b"../returns/" in data for data in folder.contents().values()) == 400


@linux_only
def test_a_killed_check_leaves_no_helper_that_holds_the_pipe(folder):
    folder.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", body="[a](#a)\n# A\n" * 200) for n in range(900)})
    with subprocess.Popen([SKILLLINT, "check", "--no-cache"], stdout=subprocess.PIPE) as process:
        children = f"/proc/{process.pid}/task/{process.pid}/children"
        while process.poll() is None and not folder.read(children):
            pass
        process.kill()
        process.communicate(timeout=30)
    assert process.returncode in (0, -signal.SIGKILL)


@posix_only
@pytest.mark.parametrize("command", [["init"], ["new", "refunds"]])
def test_a_full_disk_leaves_nothing_in_the_way(folder, command):
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", SKILLLINT, *command], capture_output=True, check=False
    )
    assert done.returncode == 2 and list(folder.path.iterdir()) == []
    folder.run(*command, code=0)


def test_piped_output_is_utf_8_under_any_code_page(folder):
    folder.write({MAIN: skill(body="[a](日本語.md)")})
    assert "日本語.md" in folder.run("check", code=1, PYTHONIOENCODING="cp1252").stdout


def _packed(folder, *arguments):
    done = folder.run("build", "--per-skill", "-o", "out", *arguments, code=0)
    with zipfile.ZipFile(folder / "out/refunds.zip") as archive:
        return {name.removeprefix("refunds/"): archive.read(name).decode() for name in archive.namelist()}, done.stderr


def test_a_dotfile_travels_if_it_is_referred_to_and_credentials_never(folder):
    files = {f"skills/refunds/{path}": "a" for path in ("assets/.prettierrc", ".editorconfig", ".env", "id_rsa")}
    folder.write({MAIN: skill(body="[a](assets/.prettierrc)"), **files})
    assert sorted(_packed(folder)[0]) == ["SKILL.md", "assets/.prettierrc"]
    folder.write({MAIN: skill(body="[a](.env)")})
    assert "would lack" in folder.run("build", "-o", "all.zip", code=1).stdout
    folder.write({MAIN: skill(body="[a](.editorconfig)"), ".gitignore": ".editorconfig"})
    assert "would lack" in folder.run("build", "-o", "all.zip", code=1).stdout


def test_a_build_for_a_target_leaves_refused_keys_out_of_the_copy_only(folder):
    more = "hooks:\n  Stop: []\nlicense: MIT # ours\ndisable-model-invocation: true\nowner: me\n"
    before = folder.write({MAIN: skill(more=more)}).read()
    files, said = _packed(folder, "--target", "claude-upload")
    assert files == {"SKILL.md": skill(more="license: MIT # ours\n")} and folder.read() == before
    assert "Left hooks, disable-model-invocation and owner out" in said and "anyone may call refunds" in said


def test_check_reports_what_a_build_for_its_target_would_refuse(folder):
    folder.write({f"a/{MAIN}": skill(), f"b/{MAIN}": skill(body="Other.")})
    folder.run("build", ".", "--target", "mcp", "-o", "all.zip", code=1)
    assert folder.rules("--target", "mcp", code=1) == ["unservable-skill"]
