"""A remembered result is never trusted over the truth."""

import os
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import skilllint
from skilllint.checks.rule import rule
from skilllint.engine import findings, guard
from skilllint.engine.content import check_skills
from skilllint.engine.memo import Memo
from skilllint.fs.evidence import evidence_of
from skilllint.fs.recording import paths_in
from skilllint.violations import Violation
from tests.support import MAIN, Folder, posix_only, skill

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
@settings(max_examples=120)
@given(st.lists(st.sampled_from(CHANGES), min_size=4, max_size=12), st.booleans(), st.booleans())
def test_remembered_results_equal_fresh_ones(changes, is_settled, is_in_git):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(Path(scratch)).write({MAIN: skill(body=BODY), "skills/refunds/run.sh": "true\n"})
        if is_in_git:
            folder.git("init")
        memo, evidence, earlier = Memo(), None, None
        for change in changes:
            change(folder)
            memo.begin()
            if is_settled:
                _let_the_clock_tick(folder, memo)
            tree = skilllint.read_tree(scratch)
            truth = skilllint.lint(skilllint.read_tree(scratch))
            assert skilllint.lint(tree, memo=memo) == truth
            assert bool(memo.records) == is_settled
            assert truth == earlier or not (evidence and evidence.holds())
            evidence, earlier = evidence_of(memo.reads, tree.roots, memo.settled_before), truth
            assert bool(evidence and evidence.holds()) == is_settled


def _let_the_clock_tick(folder, memo):
    """Waits for this file system's own tick, in place of the two seconds that the memo allows any."""
    clock = folder / "clock"
    clock.touch()
    start = clock.stat().st_ctime_ns
    while clock.stat().st_ctime_ns == start:
        clock.touch()
    memo.settled_before = clock.stat().st_ctime_ns


def _settled(folder):
    memo = Memo()
    _let_the_clock_tick(folder, memo)
    skilllint.lint(skilllint.read_tree("skills"), memo=memo)
    return memo


def test_only_a_changed_skill_is_checked_again(folder):
    def run(stale, settings):
        checked.extend(each.name for each in stale)
        return check_skills(stale, settings)

    checked, memo = [], _settled(folder.write({MAIN: skill(body=BODY), "skills/other/SKILL.md": skill("other")}))
    folder.write({"skills/other/SKILL.md": skill("another")})
    skilllint.lint(skilllint.read_tree("skills"), memo=memo, run=run)
    assert checked == ["other"]


@posix_only
def test_a_linked_skill_md_is_checked_again_when_its_target_changes(folder):
    (folder.write({"real.md": skill(), "skills/refunds/a.md": ""}) / MAIN).symlink_to("../../real.md")
    memo = _settled(folder)
    folder.write({"real.md": skill("returns")})
    assert "name-mismatch" in [f.rule for f in skilllint.lint(skilllint.read_tree("skills"), memo=memo).findings]


def test_whatever_a_rule_reads_outside_the_skill_is_recorded(folder, monkeypatch):
    def reads_outside(skill):
        yield Violation(skill.source.read(f"{skill.folder.base}/notes.txt", 99).decode())

    monkeypatch.setitem(guard._BY_SCOPE, "skill", [rule("warning")(reads_outside)])
    monkeypatch.setitem(findings._ORDER, "reads-outside", 0)
    memo = _settled(folder.write({MAIN: skill(), "notes.txt": "old"}))
    folder.write({"notes.txt": "new"})
    assert [f.message for f in skilllint.lint(skilllint.read_tree("skills"), memo=memo).findings] == ["new"]
    assert (folder / "notes.txt").as_posix() in {path for reads in memo.reads for path in paths_in(reads)}
