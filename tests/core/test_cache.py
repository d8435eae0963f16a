"""A cached result always equals a fresh one."""

import os
import pickle
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skilllint
from skilllint.cache import CLOCK_TICK, Cache
from skilllint.checks import RULES, RULES_BY_SCOPE
from skilllint.checks.rule import rule
from skilllint.fs.recording import paths_in
from skilllint.project.skill import Skill
from skilllint.stages.skills import check_skills
from skilllint.violations import Violation
from tests.support import MAIN, TOKEN, Folder, posix_only, skill

MANIFEST = ".claude-plugin/plugin.json"
BODY = "[a](a.md#top-a) [b](../../shared/b.md)\n\n```sh\n./run.sh --all\n```\n"


def _write(path, text):
    """Keeps the size and the modification time, as a careless copy would."""

    def change(folder):
        before = (folder / path).stat() if (folder / path).exists() else None
        folder.write({path: text})
        if before:
            os.utime(folder / path, ns=(before.st_atime_ns, before.st_mtime_ns))

    return change


def _relink(target):
    def change(folder):
        (folder / "skills/refunds/link.md").unlink(missing_ok=True)
        (folder / "skills/refunds/link.md").symlink_to(target)

    return change


CHANGES = [
    _write(MAIN, skill("refundz", body=BODY)),
    _write(MAIN, skill("refunds", body=BODY)),
    _write("skills/refunds/a.md", "# Top A"),
    _write("skills/refunds/a.md", "# Top B"),
    _write("shared/b.md", ""),
    _write("skills/other/SKILL.md", skill()),
    _write(".gitignore", "a.md"),
    _write(".gitignore", "z.md"),
    _relink("a.md"),
    _relink("../../shared/b.md"),
    lambda folder: (folder / "shared/b.md").unlink(missing_ok=True),
    lambda folder: (folder / "skills/refunds/a.md").unlink(missing_ok=True),
    lambda folder: (folder / "skills/refunds/run.sh").chmod(0o755),
    lambda folder: (folder / "skills/refunds/run.sh").chmod(0o644),
    _write(MAIN, skill("refunds", "Drafts other replies.", body=BODY)),
    _write(MANIFEST, '{"name": "desk", "skills": ["./skills/refunds"]}'),
    _write(MANIFEST, '{"name": "desk", "skills": ["./skills/missing"]}'),
    _write(".claude-plugin/marketplace.json", '{"name": "m", "plugins": [{"name": "desk", "source": "./shared"}]}'),
    _write("skills/flat.md", skill("flat")),
    _write("skills/flat.md", "x" * len(skill("flat"))),
    _write(".gitattributes", "*.sh export-ignore"),
    _write(".gitattributes", "*.py export-ignore"),
    _write(".git/info/exclude", "run.sh"),
    lambda folder: (folder / MANIFEST).unlink(missing_ok=True),
    lambda folder: folder.git("init"),
    lambda folder: folder.git("add", "--force", ".", check=False),
    lambda folder: folder.git("read-tree", "--empty", check=False),
]


@posix_only
@settings(max_examples=60)
@given(st.lists(st.sampled_from(CHANGES), min_size=4, max_size=12), st.booleans(), st.booleans())
def test_cached_results_equal_fresh_ones(changes, is_settled, is_in_git):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(Path(scratch)).write({MAIN: skill(body=BODY), "skills/refunds/run.sh": "true\n"})
        if is_in_git:
            folder.git("init")
        cache = Cache()
        for change in changes:
            change(folder)
            if is_settled:
                cache.clock = _clock_after_a_tick(folder)
            assert skilllint.lint(skilllint.read_tree(scratch), cache=cache) == skilllint.lint(
                skilllint.read_tree(scratch)
            )
            assert bool(cache.entries) == is_settled


def _clock_after_a_tick(folder):
    """Waits for this file system's own tick, instead of the two seconds that the cache allows for any."""
    file = folder / "clock"
    file.touch()
    start = file.stat().st_ctime_ns
    while file.stat().st_ctime_ns == start:
        file.touch()
    now = file.stat().st_ctime_ns + CLOCK_TICK
    return lambda: now


def _filled_cache(folder, settings=None):
    cache = Cache(clock=_clock_after_a_tick(folder))
    skilllint.lint(skilllint.read_tree("skills"), settings, cache=cache)
    return cache


def _rules(cache, settings=None):
    return [finding.rule for finding in skilllint.lint(skilllint.read_tree("skills"), settings, cache=cache).findings]


def test_a_skill_is_checked_again_when_the_skill_around_it_is_deleted(folder):
    cache = _filled_cache(folder.write({MAIN: skill(), "skills/refunds/step/SKILL.md": "# Step\n"}))
    (folder / MAIN).unlink()
    assert skilllint.lint(skilllint.read_tree("skills"), cache=cache) == skilllint.lint(skilllint.read_tree("skills"))


def test_only_a_changed_skill_is_checked_again(folder):
    def run(changed, settings):
        checked.extend(each.name for each in changed)
        return check_skills(changed, settings)

    checked = []
    cache = _filled_cache(folder.write({MAIN: skill(body=BODY), "skills/other/SKILL.md": skill("other")}))
    folder.write({"skills/other/SKILL.md": skill("another")})
    skilllint.lint(skilllint.read_tree("skills"), cache=cache, run=run)
    assert checked == ["other"]


@posix_only
def test_a_linked_skill_md_is_checked_again_when_its_target_changes(folder):
    (folder.write({"real.md": skill(), "skills/refunds/a.md": ""}) / MAIN).symlink_to("../../real.md")
    cache = _filled_cache(folder)
    folder.write({"real.md": skill("returns")})
    assert "name-mismatch" in _rules(cache)


def test_whatever_a_rule_reads_outside_the_skill_is_recorded(folder, monkeypatch):
    @rule("warning")
    def empty_body(skill: Skill):
        yield Violation(skill.source.read(f"{skill.folder.base}/notes.txt", 99).decode())

    assert empty_body.name in RULES
    monkeypatch.setitem(RULES_BY_SCOPE, "skill", [empty_body])
    cache = _filled_cache(folder.write({MAIN: skill(), "notes.txt": "old"}))
    folder.write({"notes.txt": "new"})
    tree = skilllint.read_tree("skills")
    assert [finding.message for finding in skilllint.lint(tree, cache=cache).findings] == ["new"]
    assert (folder / "notes.txt").as_posix() in paths_in(tree.source.reads)


@pytest.mark.parametrize(
    "text",
    [skill(description=f"Note: use {TOKEN}"), skill(body=f"[a](../../{TOKEN}.md)\n"), skill(more=f"{TOKEN}: 1\n")],
    ids=["fix", "path", "key"],
)
def test_a_secret_is_never_stored(folder, text):
    cache = _filled_cache(folder.write({MAIN: text, "skills/other/SKILL.md": skill("other")}))
    assert cache.entries
    assert TOKEN.encode() not in pickle.dumps(cache.entries)


def test_a_pattern_timeout_is_not_kept(folder, monkeypatch):
    monkeypatch.setattr("skilllint.base.patterns.MAX_PATTERN_SECONDS", 0.05)
    settings = skilllint.Settings(policy=[{"forbidden": [{"pattern": "^(a|aa)+$", "message": "no"}]}])
    cache = _filled_cache(folder.write({MAIN: skill(body="a" * 60 + "!"), "skills/z/SKILL.md": skill("z")}), settings)
    folder.write({MAIN: skill()})
    assert _rules(cache, settings) == []


def test_a_result_is_not_stored_if_the_directory_was_swapped_during_the_run(folder):
    folder.write({MAIN: skill(), "spare/refunds/SKILL.md": skill("returns")})
    cache = Cache(clock=_clock_after_a_tick(folder))
    tree = skilllint.read_tree("skills")
    (folder / "skills").rename(folder / "original")
    (folder / "spare").rename(folder / "skills")
    skilllint.lint(tree, cache=cache)
    (folder / "skills").rename(folder / "spare")
    (folder / "original").rename(folder / "skills")
    assert _rules(cache) == []
