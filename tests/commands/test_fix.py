import os

import pytest

from skilllint.base.paths import absolute
from skilllint.fix.splice import Change
from skilllint.fix.write import LeftAlone, write_change
from tests.support import MAIN, posix_only, skill

BROKEN = skill(description="Do: it").replace("\n", "\r\n")
CORRECTED = BROKEN.replace("Do: it", '"Do: it"')


def test_fix_keeps_line_ends_and_the_mode(folder):
    folder.write({MAIN: BROKEN})
    (folder / MAIN).chmod(0o640)
    mode = (folder / MAIN).stat().st_mode
    assert "Made 1 fix in 1 file." in folder.run("check", "--fix", code=0).stderr
    assert folder.contents() == {MAIN: CORRECTED.encode()} and (folder / MAIN).stat().st_mode == mode


def test_diff_writes_nothing_and_applies_as_a_patch(folder):
    patch = folder.write({MAIN: skill("returns", "Do: it")}).run("check", "--diff", "--unsafe-fixes", code=1).stdout
    assert folder.read() == skill("returns", "Do: it")
    folder.write({"fixes.patch": patch}).git("apply", "fixes.patch")
    assert folder.read() == skill(description='"Do: it"')


@posix_only
def test_a_fix_never_goes_through_a_link(folder):
    folder.write({"real/refunds/SKILL.md": BROKEN, "skills/a/refunds/.keep": ""})
    (folder / "skills/refunds").symlink_to("../real/refunds")
    (folder / "skills/a/refunds/SKILL.md").symlink_to("../../../real/refunds/SKILL.md")
    assert "behind a symlink" in folder.run("check", "skills", "--fix", code=1).stderr
    assert folder.read("real/refunds/SKILL.md") == BROKEN and (folder / "skills/a/refunds/SKILL.md").is_symlink()


def test_a_file_that_changed_since_it_was_read_is_left_alone(folder):
    folder.write({MAIN: "newer"})
    with pytest.raises(LeftAlone, match="changed since"):
        write_change(Change(absolute(MAIN), b"older", b"fixed"))
    assert folder.contents() == {MAIN: b"newer"}


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    folder.write({MAIN: "older"})
    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_change(Change(absolute(MAIN), b"older", b"fixed"))
    assert folder.contents() == {MAIN: b"older"}


@pytest.mark.parametrize("option", ["--fix", "--diff"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        (skill(), "There is nothing to fix."),
        (skill("other"), "No safe fixes: 1 problem remains. --unsafe-fixes would fix 1"),
        (skill(body="[a](gone.md) [b](lost.md)"), "safe or unsafe: 2 problems remain to be fixed by hand."),
    ],
)
def test_with_nothing_safe_to_fix_it_says_what_remains(folder, option, text, said):
    assert said in folder.write({MAIN: text}).run("check", option).stderr
