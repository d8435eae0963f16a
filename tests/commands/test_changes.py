"""`check --since`, and the hook's choice of skills."""

import json

import pytest

from tests.support import MAIN, SKILLLINT, Folder, posix_only, skill

OLD = "skills/old/SKILL.md"
PLUGIN = ".claude-plugin/plugin.json"
START = {
    MAIN: skill(body="[a](../../shared/policy.md)\n"),
    OLD: skill("old", body="[a](gone.md)\n"),
    "shared/policy.md": "# Policy\n",
    "README.md": "Hello\n",
    PLUGIN: '{"name": "kit", "version": "1.0.0"}',
}


def _commit(folder, files=()):
    folder.write(dict(files)).git("add", "--all")
    folder.git("commit", "-qm", "change")
    return folder


@pytest.fixture
def repository(folder):
    folder.git("init", "-q", "-b", "main")
    return _commit(folder, START)


def _since(folder, *arguments, **options):
    return [(f["rule"], f["path"]) for f in folder.json("check", "--since", "main", *arguments, **options)["findings"]]


def test_only_what_the_change_brought_is_reported_even_in_untouched_files(repository):
    assert _since(repository, code=0) == []
    (repository / "shared/policy.md").unlink()
    assert _since(repository, code=1) == [("missing-reference", MAIN)]


def test_what_the_other_branch_did_since_is_not_this_changes(repository):
    repository.git("branch", "topic")
    _commit(repository, {OLD: skill("old")}).git("checkout", "-q", "topic")
    assert _since(repository, code=0) == []


@pytest.mark.parametrize("is_added", [False, True])
def test_a_rename_is_followed_and_noted(repository, is_added):
    repository.run("rename", "old", "new", code=0)
    if is_added:
        repository.git("add", "--all")
    assert _since(repository, code=0) == [("unchanged-version", PLUGIN), ("renamed-skill", "skills/new")]
    repository.write({PLUGIN: '{"name": "kit", "version": "2.0.0"}'})
    assert 'the skill "old" is now "new"' in repository.run("check", "--since", "main", "--strict", code=0).stdout


def test_a_skill_rewritten_in_its_folder_is_renamed_and_not_removed(repository):
    rules = [rule for rule, _ in _since(repository.write({OLD: skill("other")}))]
    assert "renamed-skill" in rules and "removed-skill" not in rules


def test_a_removed_skill_is_noted_and_a_readme_needs_no_release(repository):
    assert _since(repository.write({"README.md": "More\n"})) == []
    repository.git("rm", "-rq", "skills/old")
    assert ("removed-skill", "skills/old") in _since(repository, code=0)


def test_a_shallow_clone_is_told_what_to_fetch(repository, tmp_path):
    _commit(repository, {"README.md": "More\n"})
    repository.git("clone", "-q", "--depth=1", repository.path.as_uri(), str(tmp_path / "shallow"))
    assert "git fetch --unshallow" in Folder(tmp_path / "shallow").run("check", "--since", "HEAD~1", code=2).stderr
    assert "knows no commit" in repository.run("check", "--since=--output=x", code=2).stderr


def test_the_summary_is_added_as_markdown(repository):
    repository.write({"summary.md": "Before\n"}).run("check", "--summary", "summary.md", code=1)
    assert repository.read("summary.md").startswith("Before\n### skilllint")
    assert "| error | `missing-reference` | `skills/old/SKILL.md:6:5` |" in repository.read("summary.md")


def _hook(folder, *passed):
    report = folder.json("check", "--hook", *passed)
    return [skill["path"] for skill in report["skills"]], [finding["rule"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"README.md": "More\n"}, ([], [])),
        ({"notes.txt": "New\n"}, ([], [])),
        ({OLD: START[OLD] + "More.\n"}, (["skills/old"], ["missing-reference"])),
        (
            {"skills/a/refunds/SKILL.md": skill()},
            (["skills/a/refunds", "skills/refunds"], ["skill-too-deep", "duplicate-name"]),
        ),
        ({PLUGIN: '{"name": "kit",}'}, ([], ["invalid-json"])),
    ],
)
def test_the_hook_reports_on_the_skills_that_a_commit_affects(repository, files, expected):
    repository.write(files).git("add", "--all")
    assert _hook(repository) == expected


def test_given_all_files_the_hook_judges_the_working_tree(repository):
    repository.write({"README.md": "More\n"}).git("add", "--all")
    assert _hook(repository, MAIN, OLD)[1] == ["missing-reference"]
    assert _hook(repository.write({OLD: skill("old")}), MAIN, OLD) == (["skills/old", "skills/refunds"], [])


@posix_only
@pytest.mark.parametrize("setting", ["worktree", "submodule", "first commit", "autocrlf"])
def test_the_fixing_hook_works_as_git_runs_it(repository, tmp_path, setting):
    place, newline = Folder(tmp_path / "other"), "\r\n" if setting == "autocrlf" else "\n"
    if setting == "worktree":
        repository.git("worktree", "add", "-q", str(place.path))
    elif setting == "submodule":
        repository.git("clone", "-q", ".", str(place.path))
        repository.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(place.path), "inner")
        place = Folder(repository / "inner")
    else:
        repository.git("init", "-q", str(place.path))
    hook = tmp_path / "hooks/pre-commit"
    Folder(tmp_path).write({"hooks/pre-commit": f'#!/bin/sh\nexec "{SKILLLINT}" check --hook --fix skills\n'})
    hook.chmod(0o755)
    place.write({MAIN: skill(description="Do: it").replace("\n", newline)})
    options = ["-c", f"core.hooksPath={hook.parent}", "-c", f"core.autocrlf={json.dumps(setting == 'autocrlf')}"]
    place.git(*options, "add", "--all")
    said = place.git(*options, "commit", "-m", "change", check=False).stderr
    assert "Made 1 fix" in said and place.read() == skill(description='"Do: it"').replace("\n", newline)
