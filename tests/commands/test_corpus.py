"""Published skills, which stay outside this repository."""

import re

from tests.support import linux_only

pytestmark = linux_only


def _errors(corpus):
    return {(f["path"], f["rule"]) for f in corpus.json("check", code=1)["findings"] if f["severity"] == "error"}


def _comments(data):
    return set(re.findall(rb"(?m)^\s*(#.*)", data.partition(b"\n---")[0]))


def test_every_skill_is_found_and_crlf_copies_survive_every_fix(corpus):
    skills = corpus.json("check", code=1)["skills"]
    # Two of the 1,224 are test fixtures, which are skipped.
    assert sum(not (corpus / each["path"] / "SKILL.md").is_symlink() for each in skills) == 1222
    errors = _errors(corpus)
    files = [path for path in corpus.path.rglob("*.md") if path.is_file() and not path.is_symlink()]
    before = {path: re.sub(rb"\r?\n", b"\r\n", path.read_bytes()) for path in files}
    for path, data in before.items():
        path.write_bytes(data)
    assert _errors(corpus) == errors
    corpus.run("check", "--fix", "--unsafe-fixes", "--verbose", code=1)
    after = {path: path.read_bytes() for path in files}
    changed = [path for path in files if after[path] != before[path]]
    assert len(changed) > 100 and _errors(corpus) <= errors
    for path in changed:
        assert after[path].count(b"\n") == after[path].count(b"\r\n") >= before[path].count(b"\r\n")
        assert _comments(after[path]) >= _comments(before[path])
    assert "Made" not in corpus.run("check", "--fix", "--unsafe-fixes", "--verbose", code=1).stderr
