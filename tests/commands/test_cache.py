"""The cache on disk changes nothing but speed."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from skilllint.engine.memo import CLOCK_TICK
from tests.support import linux_only, skill

pytestmark = linux_only


@pytest.fixture
def cached(folder):
    """The project after a cached run, and its cache file."""
    folder.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", more="owner: me\n") for n in range(20)})
    time.sleep(CLOCK_TICK / 1e9)
    before = folder.contents()
    assert folder.json("check") == folder.json("check") == folder.json("check", "--no-cache")
    assert folder.contents() == before
    [file] = (folder.path.parent / "cache" / "skilllint").iterdir()
    return folder, file


def test_an_edit_that_keeps_size_and_time_and_a_new_config_are_noticed(cached):
    folder, _ = cached
    status = (folder / "skills/s1/SKILL.md").stat()
    folder.write({"skills/s1/SKILL.md": skill("s2", more="owner: me\n")})
    os.utime(folder / "skills/s1/SKILL.md", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "name-mismatch" in folder.rules()
    assert "unknown-key" not in folder.write({"skilllint.toml": 'known-keys = ["owner"]'}).rules()


def test_an_unchanged_project_is_answered_from_the_cache(cached):
    folder, file = cached
    stored = file.stat().st_mtime_ns  # a run that checked any skill again would store its result
    folder.run("check", "--format", "concise")
    assert file.stat().st_mtime_ns == stored


def test_a_damaged_blocked_or_shared_cache_changes_nothing(cached):
    folder, file = cached
    truth, data = folder.json("check", "--no-cache"), file.read_bytes()
    for damaged in (b"", data[:-9], data.replace(b"owner", b"other")):
        file.write_bytes(damaged)
        assert folder.json("check") == truth
    assert folder.json("check", XDG_CACHE_HOME=str(file)) == truth
    file.unlink()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(folder.json, ["check"] * 4)) == [truth] * 4
