"""`check --staged`, and the hooks under real pre-commit in a real repository."""

import shutil
import subprocess
import sys

import pytest

from tests.support import EVERYTHING, MAIN, ROOT, Folder, need, posix_only, skill

POLICY = "skills/refunds/policy.md"
SOUND = {MAIN: skill(body="[a](policy.md)\n"), POLICY: "# Policy\n"}


@pytest.fixture
def repository(folder):
    folder.git("init", "-q")
    return folder.write(SOUND)


def test_a_file_that_was_never_added_counts_as_missing(repository):
    repository.git("add", MAIN)
    repository.git("add", "--intent-to-add", POLICY)
    assert repository.rules() == [] and repository.rules("--staged") == ["missing-reference"]


def test_the_staged_text_is_judged_not_the_saved_one(repository):
    repository.write({MAIN: skill("returns")}).git("add", ".")
    repository.write(SOUND)
    assert Folder(repository / "skills").rules("--staged") == ["name-mismatch"]


def test_fix_leaves_a_file_with_unstaged_changes_alone(repository):
    repository.write({MAIN: skill(description="Do: it")}).git("add", ".")
    repository.write({MAIN: "work in progress"})
    assert "changed since" in repository.run("check", "--staged", "--fix", code=1).stderr
    assert repository.read() == "work in progress"


@pytest.fixture(scope="module")
def hooks(tmp_path_factory):
    """This project as a repository that pre-commit can install from, and pre-commit's own store."""
    need(EVERYTHING, "a package index, from which pre-commit installs the hook")
    source = Folder(tmp_path_factory.mktemp("hooks"))
    for name in ("skilllint", "lsp", "rules"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, source / name)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "hooks"]):
        source.git(*command)
    return source, tmp_path_factory.mktemp("store")


def _install(repository, hooks, hook, monkeypatch):
    source, store = hooks
    monkeypatch.setenv("PRE_COMMIT_HOME", str(store))
    revision = source.git("rev-parse", "HEAD").stdout.strip()
    config = f"repos:\n- repo: {source.path.as_posix()}\n  rev: '{revision}'\n  hooks:\n  - id: {hook}\n"
    repository.write({".pre-commit-config.yaml": config})
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)


def _commit(repository):
    repository.git("add", "--all")
    return repository.git("commit", "-m", "change", check=False)


@posix_only
@pytest.mark.xdist_group("pre-commit")
def test_the_hook_fires_on_a_deletion_and_on_a_changed_symlink(repository, hooks, monkeypatch):
    _install(repository, hooks, "skilllint", monkeypatch)
    link = repository / "mirror/refunds/SKILL.md"
    link.parent.mkdir(parents=True)
    link.symlink_to(f"../../{MAIN}")
    assert (done := _commit(repository)).returncode == 0, done.stderr
    (repository / POLICY).unlink()
    assert (done := _commit(repository)).returncode == 1 and "missing-reference" in done.stderr
    repository.git("reset", "--hard")
    link.unlink()
    link.symlink_to("nowhere.md")
    assert (done := _commit(repository)).returncode == 1 and "error[symlink]" in done.stderr


@pytest.mark.xdist_group("pre-commit")
def test_the_fixing_hook_fixes_the_file_for_the_next_try(repository, hooks, monkeypatch):
    _install(repository, hooks, "skilllint-fix", monkeypatch)
    repository.write({MAIN: skill(description="Do: it")})
    assert _commit(repository).returncode == 1 and repository.read() == skill(description='"Do: it"')
    assert _commit(repository).returncode == 0
