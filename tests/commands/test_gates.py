"""The hook, `--staged` and `--since` agree with plain `check`."""

import hashlib
import json
import shutil
from random import Random

import pytest

from tests.support import MAIN, Folder, posix_only, skill

BROKEN = "[a](gone.md)\n"
CONFIG = "skilllint.toml"
IN_COMMIT = {"GIT_INDEX_FILE": ".git/index"}


def _commit(folder, files=()):
    folder.write(dict(files)).git("init", "-q")
    folder.git("add", "--all")
    folder.git("commit", "-qm", "change", "--allow-empty")
    return folder


def _gates(folder):
    """Stages and commits the working tree, and returns the exit code of each gate."""
    codes = {"unstaged --since": folder.run("check", "--since", "HEAD").returncode}
    folder.git("add", "--all")
    codes["--staged"] = folder.run("check", "--staged").returncode
    codes["--staged --since"] = folder.run("check", "--staged", "--since", "HEAD").returncode
    codes["hook"] = folder.run("check", "--hook", **IN_COMMIT).returncode
    folder.git("commit", "-qm", "change", "--allow-empty")
    codes["--since"] = folder.run("check", "--since", "HEAD~1").returncode
    codes["range"] = folder.run("check", "--hook", PRE_COMMIT_FROM_REF="HEAD~1", PRE_COMMIT_TO_REF="HEAD").returncode
    return codes


def _assert_nothing_new(folder):
    for gate in (["--since", "HEAD"], ["--since", "HEAD", "--staged"], ["--hook"]):
        assert folder.rules(*gate, "--strict", code=0) == [], gate


# The first content of each file is valid. None deletes the file.
CONTENTS = {
    MAIN: [skill(body="[a](notes.md#usage)\n"), skill(body=BROKEN), skill("returns"), skill(body="[a](../b/SKILL.md)")],
    "skills/refunds/notes.md": ["# Usage\n", "# Other\n", None],
    "skills/b/SKILL.md": [skill("b"), skill("b", description="Do: it"), None],
    "skills/draft/SKILL.md": [None, skill("draft", body=BROKEN)],
    "skills/group/refunds/SKILL.md": [None, skill()],
    "vendor/skills/x/SKILL.md": [skill("x"), skill("x", body=BROKEN), skill("x", body="More.\n")],
    ".claude-plugin/plugin.json": [None, '{"name": "kit"}', '{"name": "kit",}', '{"name": "kit", "skills": "./gone"}'],
    ".gitignore": [None, "draft/\n"],
    CONFIG: [
        None,
        'exclude = ["draft/", "vendor/"]',
        'ignore = ["missing-reference"]',
        "strict = true",
        'paths = ["skills/refunds"]',
        'targets = ["all"]',
    ],
}


def _set(folder, path, content):
    if content is None:
        (folder / path).unlink(missing_ok=True)
    else:
        folder.write({path: content})


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_the_gates_agree_with_check_along_a_random_history(folder, seed):
    random = Random(seed)
    for path, contents in CONTENTS.items():
        _set(folder, path, contents[0])
    submodule = _commit(Folder(folder / "vendor"))
    _commit(folder, {".gitmodules": '[submodule "vendor"]\n\tpath = vendor\n\turl = ./vendor\n'})
    passed_before = True
    breaking_commits = 0
    edited = []
    for _ in range(16):
        if not passed_before and random.random() < 0.6:
            while edited:
                path = edited.pop()
                _set(folder, path, CONTENTS[path][0])
        else:
            for path in random.sample(sorted(CONTENTS), 2):
                _set(folder, path, random.choice(CONTENTS[path]))
                edited.append(path)
        _commit(submodule)
        codes = _gates(folder)
        expected = folder.run("check").returncode
        assert codes["--staged"] == expected
        if passed_before or expected == 0:
            # Under strict, --since may also fail on rules of its own, but no plugin here has a version.
            assert codes == dict.fromkeys(codes, expected), folder.git("show").stdout
        breaking_commits += passed_before and expected != 0
        passed_before = expected == 0
        _assert_nothing_new(folder)
    assert breaking_commits


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('exclude = ["refunds/"]', "exclude = []"),
        ('ignore = ["missing-reference"]', ""),
        ('paths = ["skills/b"]', 'paths = ["skills"]'),
        ('baseline = "known.json"', ""),
        ('severity.missing-reference = "warning"', 'severity.missing-reference = "warning"\nstrict = true'),
    ],
)
def test_a_config_change_that_reveals_a_problem_fails_every_gate(folder, before, after):
    folder.write({MAIN: skill(body=BROKEN), "skills/b/SKILL.md": skill("b")})
    folder.run("check", "--write-baseline", "known.json")
    _commit(folder, {CONFIG: before}).run("check", code=0)
    assert set(_gates(folder.write({CONFIG: after})).values()) == {1}


def test_removing_a_baseline_entry_fails_every_gate(folder):
    folder.write({MAIN: skill(body=BROKEN)}).run("check", "--write-baseline", "known.json")
    _commit(folder, {CONFIG: 'baseline = "known.json"'})
    assert set(_gates(folder.write({"known.json": '{"version": 1, "findings": []}'})).values()) == {1}


def test_moving_the_configured_path_away_fails_every_gate(folder):
    _commit(folder, {MAIN: skill(), CONFIG: 'paths = ["skills"]'}).git("mv", "skills", "catalog")
    assert set(_gates(folder).values()) == {2}


def test_repairing_a_broken_config_passes_every_gate(folder):
    _commit(folder, {MAIN: skill(), CONFIG: "not toml"})
    assert set(_gates(folder.write({CONFIG: ""})).values()) == {0}


def test_a_submodule_is_checked_at_its_recorded_commit(folder):
    submodule = _commit(Folder(folder / "vendor"), {MAIN: skill()})
    _commit(folder, {"skills/b/SKILL.md": skill("b")})
    _commit(submodule, {MAIN: skill(body=BROKEN)})
    folder.run("check", "--staged", code=0)
    assert set(_gates(folder).values()) == {1}
    _assert_nothing_new(folder)


def test_an_unstaged_config_or_fix_does_not_make_staged_pass(folder):
    _commit(folder, {MAIN: skill(description="Do: it"), CONFIG: ""})
    folder.write({CONFIG: 'exclude = ["skills/"]'}).run("check", "--staged", code=1)
    assert "git add" in folder.run("check", "--staged", "--fix", code=1).stderr
    folder.git("add", MAIN)
    folder.run("check", "--staged", code=0)


def test_an_ignored_skill_is_not_new(folder):
    _commit(folder, {MAIN: skill(), ".gitignore": ".claude/skills/\n"})
    folder.write({".claude/skills/b/SKILL.md": skill("b", body=BROKEN)}).run("check", code=1)
    _assert_nothing_new(folder)
    _assert_nothing_new(folder.write({".claude/notes.txt": "New\n"}))


def test_converted_line_endings_are_not_new(folder, tmp_path):
    _commit(folder, {MAIN: skill(), "skills/refunds/run.sh": "#!/bin/sh\necho\n"})
    folder.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone").write({"skills/refunds/run.sh": "#!/bin/sh\r\necho more\r\n"})
    assert "crlf-script" in clone.rules()
    _assert_nothing_new(clone)


def _partial_clone(folder, path, *options):
    folder.git("config", "uploadpack.allowFilter", "true")
    folder.git("clone", "-q", "--filter=blob:none", *options, folder.path.as_uri(), str(path))
    return Folder(path)


@pytest.mark.parametrize("is_partial", [False, True])
def test_files_outside_a_sparse_checkout_are_not_removed(folder, tmp_path, monkeypatch, is_partial):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    _commit(folder, {MAIN: skill(), "other/b/SKILL.md": skill("b")})
    _commit(folder, {"other/b/SKILL.md": skill("b", body="More.\n")})
    if is_partial:
        folder = _partial_clone(folder, tmp_path / "clone", "--sparse")
    folder.git("sparse-checkout", "set", "--cone", "skills")
    _assert_nothing_new(folder)
    assert folder.rules("--since", "HEAD~1", code=0) == []


def test_a_checked_out_lfs_file_is_not_a_change(folder):
    data = b"\0picture"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(data).hexdigest()}\nsize 8\n"
    manifest = json.dumps({"name": "kit", "version": "1.0.0"})
    _commit(folder, {MAIN: skill(), "skills/refunds/a.png": pointer, ".claude-plugin/plugin.json": manifest})
    _assert_nothing_new(folder.write({"skills/refunds/a.png": data}))
    assert folder.write({"skills/refunds/a.png": b"\0other"}).rules("--since", "HEAD") == ["unchanged-version"]


@pytest.mark.parametrize("named", [[], ["lib/skills"]])
def test_moving_the_catalog_brings_nothing_new(folder, named):
    files = {MAIN: skill(body=BROKEN), "skills/group/refunds/SKILL.md": skill(), "skills/c/SKILL.md": skill("d")}
    _commit(folder, files)
    (folder / "lib").mkdir()
    folder.git("mv", "skills", "lib/skills")
    assert folder.rules("--since", "HEAD", *named) == []
    assert folder.rules("--since", "HEAD", "--staged", *named) == []


@posix_only
def test_a_directory_that_becomes_a_broken_symlink_fails_every_gate(folder):
    _commit(folder, {MAIN: skill(body="[a](docs/a.md)\n"), "skills/refunds/docs/a.md": "A\n", CONFIG: "strict = true"})
    shutil.rmtree(folder / "skills/refunds/docs")
    (folder / "skills/refunds/docs").symlink_to("nowhere")
    folder.run("check", code=1)
    assert set(_gates(folder).values()) == {1}


def test_a_commit_range_ignores_old_errors_and_the_working_tree(folder):
    _commit(folder, {MAIN: skill(body=BROKEN)})
    _commit(folder, {"skills/b/SKILL.md": skill("b")}).write({"skills/b/SKILL.md": "draft"})
    folder.run("check", "--hook", "skills/b/SKILL.md", code=0, PRE_COMMIT_FROM_REF="HEAD~1", PRE_COMMIT_TO_REF="HEAD")


def test_the_null_commit_checks_everything_and_says_so(folder):
    done = _commit(folder, {MAIN: skill(body=BROKEN)}).run("check", "--since", "0" * 40, code=1)
    assert "all skills are checked" in done.stderr and "missing-reference" in done.stdout


@pytest.mark.parametrize("damaged", ["index", "object"])
@pytest.mark.parametrize("gate", [["--staged"], ["--hook"], ["--since", "HEAD"]])
def test_a_git_failure_exits_2_with_our_message(folder, damaged, gate):
    blob = _commit(folder, {MAIN: skill()}).git("rev-parse", f"HEAD:{MAIN}").stdout.strip()
    path = ".git/index" if damaged == "index" else f".git/objects/{blob[:2]}/{blob[2:]}"
    (folder / path).unlink()
    folder.write({path: "damaged", MAIN: skill(body="More.\n")})
    assert " failed: " in folder.run("check", *gate, code=2).stderr


def test_a_partial_clone_is_told_how_to_get_the_old_files(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    _commit(folder, {MAIN: skill()})
    clone = _partial_clone(_commit(folder, {MAIN: skill(body="More.\n")}), tmp_path / "clone")
    advice = clone.run("check", "--since", "HEAD~1", code=2).stderr
    clone.git(*advice.partition("run: git ")[2].strip().rstrip(".").split())
    clone.run("check", "--since", "HEAD~1", code=0)


def test_the_hook_shows_new_warnings_and_is_otherwise_silent(folder):
    _commit(folder, {MAIN: skill(), CONFIG: 'severity.missing-reference = "warning"'})
    folder.write({MAIN: skill(body=BROKEN)}).git("add", "--all")
    assert "warning[missing-reference]" in folder.run("check", "--hook", code=0, **IN_COMMIT).stdout
    _commit(folder).write({MAIN: skill(body=BROKEN + "More.\n")}).git("add", "--all")
    done = folder.run("check", "--hook", code=0, **IN_COMMIT)
    assert done.stdout + done.stderr == ""
