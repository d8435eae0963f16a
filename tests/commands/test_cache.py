"""The cache on disk changes nothing but speed."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from skilllint.engine.memo import CLOCK_TICK
from tests.support import MAIN, linux_only, skill

pytestmark = linux_only


@pytest.fixture
def cached(folder):
    """The project after a cached run, and the cache's folder."""
    folder.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", more="owner: me\n") for n in range(20)})
    time.sleep(CLOCK_TICK / 1e9)
    before = folder.contents()
    assert folder.json("check") == folder.json("check") == folder.json("check", "--no-cache")
    assert folder.contents() == before
    return folder, folder.path.parent / "cache" / "skilllint"


def test_an_edit_that_keeps_size_and_time_and_a_new_config_are_noticed(cached):
    folder, _ = cached
    status = (folder / "skills/s1/SKILL.md").stat()
    folder.write({"skills/s1/SKILL.md": skill("s2", more="owner: me\n")})
    os.utime(folder / "skills/s1/SKILL.md", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "name-mismatch" in folder.rules()
    assert "unknown-key" not in folder.write({"skilllint.toml": 'known-keys = ["owner"]'}).rules()


def test_no_skill_of_an_unchanged_project_is_checked_again(cached):
    folder, cache = cached
    [file] = cache.glob("results-*")
    stored = file.stat().st_mtime_ns  # a run that checked any skill again would store its result
    folder.run("check", "--format", "concise")
    assert file.stat().st_mtime_ns == stored


def test_the_same_command_is_answered_before_the_rules_are_imported(cached):
    folder, _ = cached
    folder.git("init", "-q")  # or the search upwards would list the temporary folder, which other programs change
    folder.json("check")
    imports = folder.run("check", "--format", "json", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "skilllint.cli.replay" in imports
    assert "typer" not in imports
    assert "skilllint.checks" not in imports


def _baselined(folder):
    folder.run("check", "--write-baseline", "known.json")
    folder.write({"skilllint.toml": 'baseline = "known.json"'})


@pytest.mark.parametrize(
    ("prepare", "change"),
    [
        (lambda _: None, lambda folder: folder.write({"pyproject.toml": '[tool.skilllint]\nignore = ["empty-body"]'})),
        (_baselined, lambda folder: folder.write({"known.json": '{"version": 1, "findings": []}'})),
        (_baselined, lambda folder: (folder / "skilllint.toml").unlink()),
        (lambda folder: folder.git("init"), lambda folder: folder.write({".git/info/exclude": "skills/"})),
        (lambda _: None, lambda folder: folder.write({".claude-plugin/plugin.json": "{"})),
    ],
    ids=["new config", "baseline", "config gone", "git's own ignore file", "new manifest"],
)
def test_what_lies_outside_the_skills_ends_a_replay(folder, prepare, change):
    prepare(folder.write({MAIN: skill(body="")}))
    time.sleep(CLOCK_TICK / 1e9)
    before = folder.run("check").stdout
    assert list((folder.path.parent / "cache" / "skilllint").glob("output-*"))
    change(folder)
    assert folder.run("check").stdout == folder.run("check", "--no-cache").stdout != before


def test_a_damaged_blocked_or_shared_cache_changes_nothing(cached):
    folder, cache = cached
    truth, stored = folder.json("check", "--no-cache"), {file: file.read_bytes() for file in cache.iterdir()}
    for damage in (lambda _: b"", lambda data: data[:-9], lambda data: data.replace(b"skills/s1", b"skills/s2")):
        for file, data in stored.items():
            file.write_bytes(damage(data))
        assert folder.json("check") == truth
    assert folder.json("check", XDG_CACHE_HOME=str(next(iter(stored)))) == truth
    shutil.rmtree(cache)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(folder.json, ["check"] * 4)) == [truth] * 4
