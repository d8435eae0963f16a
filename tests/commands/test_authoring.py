"""`init`, `new` and `rename`."""

import json
import os
import tomllib

import pytest

from skilllint import Settings
from skilllint.base.paths import absolute
from skilllint.fix.rename import plan_rename
from skilllint.fix.splice import Change
from skilllint.fix.write import LeftAlone, write_all
from skilllint.runner import Project
from tests.support import MAIN, skill

OTHER = "skills/other/SKILL.md"
LINKED = {
    MAIN: skill(body="Run `skills/refunds/a.sh`. The word refunds stays.\r\n"),
    "skills/refunds/a.sh": "true\n",
    OTHER: skill("other", body="[a](../refunds/SKILL.md#top) and `../refunds/a.sh`, not ../refunds-old/a.sh\n"),
}


def test_init_finds_the_skills_and_the_likely_hosts(folder):
    folder.write({".claude/skills/refunds/SKILL.md": skill()}).run("init", code=0)
    assert tomllib.loads(folder.read("skilllint.toml")) == {
        "paths": [".claude/skills"],
        "targets": ["mcp", "claude-code"],
    }
    folder.run("check", code=0)
    assert "has settings already" in folder.run("init", code=2).stderr


@pytest.mark.parametrize("name", ["refunds", "2031", "no"])
def test_a_new_skill_loads_on_every_host(folder, name):
    folder.run("new", name, "--description", 'Drafts "replies": #1', code=0)
    assert folder.rules("--target", "all", "--verbose") == []
    assert {host["verdict"] for host in folder.json("compat")["skills"][0]["hosts"].values()} == {"loads"}


@pytest.mark.parametrize("name", ["Refunds", "../escape", "claude-helper", "a" * 65, "refunds"])
def test_new_refuses_a_name_that_would_not_do(folder, name):
    before = folder.write({MAIN: skill()}).contents()
    folder.run("new", name, code=2)
    assert folder.contents() == before


def test_rename_moves_the_folder_the_name_and_the_references(folder):
    before = folder.write(LINKED).contents()
    assert "+name: returns" in folder.run("rename", "refunds", "returns", "--diff", code=0).stdout
    assert folder.contents() == before
    assert folder.run("rename", "refunds", "returns", code=0).stderr.endswith("in:\n  skills/returns/SKILL.md:6\n")
    assert folder.contents() == {
        "skills/returns/SKILL.md": skill(
            "returns", "Drafts refund replies.", body="Run `skills/returns/a.sh`. The word refunds stays.\r\n"
        ).encode(),
        "skills/returns/a.sh": b"true\n",
        OTHER: LINKED[OTHER].replace("../refunds/", "../returns/").encode(),
    }


def test_rename_carries_the_baseline_along(folder):
    folder.write({MAIN: skill(body="[a](gone.md)"), "skilllint.toml": 'baseline = "known.json"'})
    folder.run("check", "--write-baseline", "known.json")
    folder.run("rename", "refunds", "returns", code=0)
    folder.run("check", code=0)


@pytest.mark.parametrize("names", [("refunds", "other"), ("refunds", "Bad_Name"), ("refund", "returns")])
def test_a_refused_rename_changes_nothing(folder, names):
    before = folder.write(LINKED).contents()
    folder.run("rename", *names, code=2)
    assert folder.contents() == before


def test_an_interrupted_rename_is_undone(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = folder.write(LINKED).contents()
    plan = plan_rename(Project.open(absolute("."), (), Settings()), "refunds", "returns")
    monkeypatch.setattr(os, "rename", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_all(plan.changes, (plan.old, plan.new))
    assert folder.contents() == before


def test_a_failed_write_takes_back_new_files_and_their_folders(folder):
    before = folder.write({MAIN: skill()}).contents()
    changes = [Change(absolute("skills/refunds/references/a.md"), None, b"a"), Change(absolute(MAIN), b"older", b"")]
    with pytest.raises(LeftAlone, match="changed since it was read"):
        write_all(changes)
    assert folder.contents() == before and os.listdir("skills/refunds") == ["SKILL.md"]


def test_rename_updates_hooks_servers_and_commands_and_lists_other_paths(folder):
    script = "${CLAUDE_PLUGIN_ROOT}/skills/refunds/a.sh"
    updated = {
        "hooks/hooks.json": json.dumps({"command": '"$CLAUDE_PROJECT_DIR"/skills/refunds/a.sh'}),
        ".mcp.json": json.dumps({"mcpServers": {"s": {"args": [script]}}}),
        "commands/go.md": f"!`{script}`\n",
    }
    unchanged = {
        "Makefile": "all:\n\tsh skills/refunds/a.sh\n",
        "app.py": "refunds = 1\n",
        "other/skills/refunds/a.sh": "true\n",
        "other/hooks/hooks.json": json.dumps({"command": script}),
    }
    said = folder.write(LINKED | updated | unchanged).run("rename", "refunds", "returns", code=0).stderr
    assert all(folder.read(path) == text.replace("refunds", "returns") for path, text in updated.items())
    assert all(folder.read(path) == text for path, text in unchanged.items())
    assert "  Makefile:2\n" in said and "app.py" not in said


@pytest.mark.parametrize(
    "label", ["skills/refunds/SKILL.md", "`skills/refunds`", "./skills/refunds/", "refunds/SKILL.md"]
)
def test_rename_updates_link_text_that_is_the_old_path(folder, label):
    readme = f"[{label}](skills/refunds/SKILL.md)\n"
    other = skill("other", body="[`../refunds/a.sh`](../refunds/a.sh)\n")
    folder.write(LINKED | {"README.md": readme, OTHER: other}).run("rename", "refunds", "returns", code=0)
    assert folder.read("README.md") == readme.replace("refunds", "returns")
    assert folder.read(OTHER) == other.replace("refunds", "returns")


@pytest.mark.parametrize(
    ("path", "pattern", "is_renamed"),
    [
        (".gitignore", "*.cfg", True),
        (".gitignore", "/skills/refunds/local.cfg", True),
        ("skills/refunds/.gitignore", "local.cfg", True),
        (".git/info/exclude", "local.cfg", True),
        (".gitignore", "**/refunds/local.cfg", False),
        (".gitignore", "skills/ref*/local.cfg", False),
        (".gitignore", "**/skills/refunds/local.cfg", False),  # the edited pattern would expose the copy
        (".git/info/exclude", "skills/refunds/local.cfg", False),
    ],
)
def test_rename_never_makes_an_ignored_file_addable(folder, path, pattern, is_renamed):
    folder.git("init", "-q")
    private = {"skills/refunds/local.cfg": "a", "copy/skills/refunds/local.cfg": "a"}
    folder.write({MAIN: skill(), path: pattern + "\n", **private})

    def addable():
        return folder.git("ls-files", "--others", "--exclude-standard").stdout.count("local.cfg")

    before = addable()
    done = folder.run("rename", "refunds", "returns", code=0 if is_renamed else 2)
    assert addable() == before
    assert is_renamed or "would no longer ignore" in done.stderr


@pytest.mark.parametrize(("patterns", "warns"), [("returns/\n", True), ("skills/*\n!skills/refunds\n", False)])
def test_rename_warns_if_git_ignores_the_new_name(folder, patterns, warns):
    folder.write({MAIN: skill(), ".gitignore": patterns}).git("init", "-q")
    assert ("git ignores 1 file" in folder.run("rename", "refunds", "returns", code=0).stderr) == warns


def test_rename_leaves_a_submodule_to_git(folder):
    folder.write({MAIN: skill(), ".gitmodules": '[submodule "a"]\n\tpath = skills/refunds\n'}).git("init", "-q")
    assert "git mv skills/refunds skills/returns" in folder.run("rename", "refunds", "returns", code=2).stderr
    assert (folder / MAIN).exists()


@pytest.mark.parametrize(
    ("existing", "config", "chosen", "also"),
    [
        ([], "", "skills", None),
        ([".claude/skills/a"], "", ".claude/skills", None),
        ([".claude/skills/a", "tests/fixtures/skills/b"], "", ".claude/skills", None),
        (["skills/team/a"], "", "skills", None),
        (["a", "b"], "", ".", None),
        (["."], "", "skills", None),
        (["plugins/kit/skills/a"], 'paths = ["plugins"]', "plugins/kit/skills", None),
        (["skills/a", ".agents/skills/b", ".agents/skills/c"], "", "skills", ".agents/skills"),
        ([".agents/skills/a", ".claude/skills/b", ".claude/skills/c"], "", ".claude/skills", ".agents/skills"),
        (["skills/a"], 'paths = ["drafts", "skills"]', "drafts", "skills"),
    ],
)
def test_new_uses_the_projects_directory_and_names_the_others(folder, existing, config, chosen, also):
    folder.write({f"{path}/SKILL.md": skill() for path in existing} | {"skilllint.toml": config})
    said = folder.run("new", "returns", code=0).stderr
    assert (folder / chosen / "returns/SKILL.md").exists()
    assert said == (f"This project also has skills in {also}. Use --in FOLDER to choose.\n" if also else "")


def test_new_uses_a_hosts_directory_that_is_still_empty(folder):
    (folder / ".claude/skills").mkdir(parents=True)
    assert "Created .claude/skills/returns/SKILL.md" in folder.run("new", "returns", code=0).stdout
