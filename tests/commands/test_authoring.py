"""`init`, `new` and `rename`."""

import os
import tomllib

import pytest

from skilllint import Settings
from skilllint.base.paths import absolute
from skilllint.engine.project import Project
from skilllint.fix.rename import plan_rename
from skilllint.fix.splice import Change
from skilllint.fix.write import LeftAlone, write_all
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
    assert folder.run("rename", "refunds", "returns", code=0).stderr.endswith("in:\n  skills/returns/SKILL.md\n")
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
