"""The cache on disk changes nothing but speed."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from skilllint.cache import CLOCK_TICK
from tests.support import MAIN, linux_only, skill

pytestmark = linux_only


@pytest.fixture
def later(monkeypatch):
    """Files count as written long ago, so their results are cached at once."""
    monkeypatch.setattr("skilllint.cache.now", lambda: time.time_ns() + 2 * CLOCK_TICK)


@pytest.fixture
def cached(folder, later):
    """The project after a cached run, and the cache's folder."""
    folder.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", more="owner: me\n") for n in range(20)})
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
def test_a_change_outside_the_skills_is_noticed(folder, later, prepare, change):
    folder.write({f"skills/s{n}/SKILL.md": skill(f"s{n}") for n in range(20)})
    prepare(folder.write({MAIN: skill(body="")}))
    before = folder.run("check").stdout
    assert list((folder.path.parent / "cache" / "skilllint").glob("results-*"))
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


def test_the_oldest_files_are_deleted_when_the_cache_is_full(cached, monkeypatch):
    folder, cache = cached
    [first] = cache.iterdir()
    os.utime(first, (time.time() - 60, time.time() - 60))
    monkeypatch.setattr("skilllint.base.store.MAX_CACHE_BYTES", first.stat().st_size * 3 // 2)
    folder.run("check", "--target", "codex")
    assert len(list(cache.iterdir())) == 1
    assert not first.exists()
