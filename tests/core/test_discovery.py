"""Which skills are found, and by which ways."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skilllint
from skilllint.fs.disk import DiskFileSystem
from tests.support import MAIN, Folder, posix_only, skill

FILES = [
    *(f"{folder}/SKILL.md" for folder in ("skills/a", "skills/g/b", "lib/c", "skills/a/inner")),
    *("skills/a/.env", "skills/a/lib/x.sh", "skills/a/lib/keep.md", "skills/g/b/a b.txt", "lib/c/é.md"),
]
PATTERNS = ["*", "!*/", "!*.md", "*.md", "lib/", "/lib", "!lib/", "lib/*", "**/g", "skills/**", "!SKILL.md", ".*"]
PATTERNS += ["!skills/a/", "a b.txt", "*.[s]h", "!keep.md", "skills/*/lib/**", "é*", "\\!x", "g/ ", "!/skills"]
HOLDERS = [".gitignore", "skills/.gitignore", "skills/a/lib/.gitignore", ".git/info/exclude", "../global"]


@settings(max_examples=60)
@given(
    st.dictionaries(st.sampled_from(HOLDERS), st.lists(st.sampled_from(PATTERNS), max_size=4), max_size=3),
    st.sets(st.sampled_from(FILES), max_size=2),
)
def test_a_skills_files_are_those_that_git_lists(ignores, forced):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(Path(scratch).resolve() / "repo").write(dict.fromkeys(FILES, ""))
        folder.git("init", "-q")
        folder.git("config", "core.excludesFile", str(folder / "../global"))
        folder.write({path: "\n".join(lines) for path, lines in ignores.items()})
        for path in forced:
            folder.git("add", "-f", path)
        listed = folder.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout.split("\0")
        homes = [path.removesuffix("SKILL.md") for path in listed if path.endswith("SKILL.md")]
        found = {
            Path(each.path, path).relative_to(folder.path).as_posix()
            for each in skilllint.read_tree(folder.path).skills
            for path, entry in each.entries.items()
            if entry.kind == "file"
        }
        assert found == {path for path in listed if path.startswith(tuple(homes))}


def test_the_hook_sees_all_that_is_staged_whatever_the_ignore_files_say(folder):
    folder.write({".gitignore": "*\n!*/\n!*.md\n!.gitignore\n", MAIN: skill(), "skills/refunds/.env": "A=1"})
    folder.git("init", "-q")
    folder.git("add", ".")
    assert len(folder.json("check", "--staged")["skills"]) == 1 and folder.rules("--staged") == []
    folder.git("add", "-f", "skills/refunds/.env")
    assert folder.rules("--staged") == folder.rules() == ["private-file"]


@pytest.mark.parametrize("pattern", [".claude/", ".claude/skills/", "refunds/", "*.md", ".claude/*"])
@pytest.mark.parametrize("in_git", [True, False])
def test_a_hosts_own_folder_is_checked_though_git_ignores_it(folder, pattern, in_git):
    files = {f".claude/{MAIN}": skill("returns"), f".claude/worktrees/x/{MAIN}": ""}
    folder.write({".gitignore": f"{pattern}\nworktrees/\n", **files})
    if in_git:
        folder.git("init", "-q")
    assert folder.rules() == ["name-mismatch"]


def test_a_named_path_is_checked_though_git_ignores_it(folder):
    folder.write({".gitignore": "drafts/\n", f"drafts/new/{MAIN}": skill("returns")}).git("init", "-q")
    assert folder.rules("drafts/new") == ["name-mismatch"] and folder.run("check").returncode == 2


def test_a_repositorys_config_cannot_make_us_run_a_program(folder):
    folder.write({MAIN: skill()}).git("init", "-q")
    folder.git("add", ".")
    folder.git("config", "core.fsmonitor", "touch ran")
    assert folder.rules() == folder.rules("--staged") == [] and not (folder / "ran").exists()


@pytest.mark.parametrize("in_git", [True, False])
def test_a_repository_gets_the_same_results_wherever_it_lies(folder, in_git):
    files = {"refunds/SKILL.md": skill(), "more/skills/g/refunds/SKILL.md": skill()}
    reports = []
    for place in ("elsewhere/repo", "skills/repo", "other/skills", ".hidden/skills/a/b"):
        clone = Folder(folder / place).write(files)
        if in_git:
            clone.git("init", "-q")
        reports.append((clone.json("check", "--target", "all"), clone.json("compat")))
    assert all(report == reports[0] for report in reports)


def test_a_skill_gets_the_same_findings_whichever_path_is_named(folder):
    folder.write({MAIN: skill(), "skills/retail/refunds/SKILL.md": skill()})
    whole = [each for each in folder.json("check", "--target", "gemini")["findings"] if "retail" in each["path"]]
    assert {each["rule"] for each in whole} == {"duplicate-name", "skill-too-deep"}
    for named in ("skills/retail", "skills/retail/refunds/SKILL.md"):
        assert folder.json("check", named, "--target", "gemini")["findings"] == whole


def _link(folder, path, target):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(os.path.relpath(folder / target, (folder / path).parent), folder / path)


@posix_only
@pytest.mark.parametrize("named", [[], [".agents/skills/refunds", ".claude", "skills"]])
def test_each_way_to_a_skill_counts_in_its_own_catalog_and_the_skill_once(folder, named):
    folder.write({MAIN: skill(body="[a](gone.md)"), "skills/other/SKILL.md": skill("other", "Does more.")})
    _link(folder, ".agents/skills/refunds", "skills/refunds")
    _link(folder, ".claude/skills", "skills")
    report = folder.json("compat", *named)
    assert [each["path"] for each in report["skills"]] == ["skills/other", "skills/refunds"]
    counts = {each["path"]: each["skills"] for each in report["catalogs"]}
    assert counts == {".agents/skills": 1, ".claude/skills": 2, "skills": 2}
    assert folder.rules(*named, "--target", "mcp-use") == ["missing-reference"]


@posix_only
def test_a_host_gets_a_skill_by_its_best_way(folder):
    folder.write({"skills/retail/refunds/SKILL.md": skill()})
    assert folder.rules("--target", "gemini") == ["skill-too-deep"]
    _link(folder, ".gemini/skills/refunds", "skills/retail/refunds")
    assert folder.rules("--target", "gemini") == []
    assert folder.json("compat")["skills"][0]["hosts"]["gemini"]["verdict"] == "loads"


@pytest.mark.parametrize("gone_before", ["stat", "read"])
def test_an_editors_draft_that_vanishes_during_the_run_is_no_fault(folder, monkeypatch, gone_before):
    folder.write({MAIN: skill(), "skills/refunds/SKILL.md.tmp": "Draft"})
    ask = getattr(DiskFileSystem, gone_before)

    def too_late(source, path, *more):
        if path.endswith(".tmp"):
            os.unlink(path)
        return ask(source, path, *more)

    monkeypatch.setattr(DiskFileSystem, gone_before, too_late)
    assert skilllint.lint(skilllint.read_tree("skills")).findings == ()
    assert os.listdir("skills/refunds") == ["SKILL.md"]


@posix_only
def test_a_finding_in_a_linked_skill_md_is_reported_once_at_the_real_file(folder):
    folder.write({"skills/refunds/SKILL.md": skill(body="<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n")})
    for catalog in (".agents/skills", "vendor/skills"):  # one sorts before the real file, and one after
        (folder / catalog / "refunds").mkdir(parents=True)
        (folder / catalog / "refunds/SKILL.md").symlink_to("../../../skills/refunds/SKILL.md")
    findings = folder.json("check")["findings"]
    assert [each["path"] for each in findings if each["rule"] == "conflict-markers"] == [MAIN]
    findings = folder.json("check", "vendor")["findings"]
    assert [each["path"] for each in findings if each["rule"] == "conflict-markers"] == [
        "vendor/skills/refunds/SKILL.md"
    ]


def test_outside_git_no_parent_folder_is_listed(folder):
    tree = skilllint.read_tree(folder.write({MAIN: skill(body="[a](gone.md)\n")}) / "skills")
    skilllint.lint(tree)
    listed = [query[1] for query in tree.source.reads if query[0] == "list"]
    assert listed
    assert all(path.startswith(folder.path.as_posix()) for path in listed)


@posix_only
def test_a_link_in_a_catalog_is_followed_below_a_skill_at_the_root(folder):
    folder.write({"SKILL.md": skill("desk"), "library/refunds/SKILL.md": skill()})
    _link(folder, "skills/refunds", "library/refunds")
    [_, refunds] = skilllint.read_tree(".").skills
    assert [each.is_linked for each in refunds.locations] == [False, True]
