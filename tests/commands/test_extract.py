"""`extract`."""

import errno
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skilllint.fix import write
from tests.support import MAIN, posix_only, skill

BODY = """# Refunds

See [limits](#limits), [notes](#notes-1) and [the form][form].

## Notes

## Policy

Use [the tone](tone.md), [the top](#refunds), [limits](#limits) and [the site][site].

[form]: forms/a%20b.md

### Limits

```sh
# not a heading
```

### Notes

## End

[site]: https://example.com
"""
FILES = {MAIN: skill(body=BODY), "skills/refunds/tone.md": "[a](SKILL.md#limits)\n", "skills/refunds/forms/a b.md": "A"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_section_moves_and_every_link_still_works(folder, newline):
    before = folder.write({path: text.replace("\n", newline) for path, text in FILES.items()}).contents()
    assert "+++ b/skills/refunds/references/policy.md" in folder.run("extract", "refunds", "policy", "--diff").stdout
    assert folder.contents() == before
    folder.run("extract", MAIN, "## Policy", code=0)
    assert folder.rules("--verbose") == []
    main, moved = folder.read(), folder.read("skills/refunds/references/policy.md")
    assert all(text.count("\n") == text.count(newline) for text in (main, moved))
    assert "[limits](references/policy.md#limits), [notes](references/policy.md#notes)" in main
    assert "(references/policy.md) when you need this part. It covers: Limits; Notes." in main
    assert "[form]: forms/a%20b.md" in main and "[site]: https://example.com" in moved
    assert "[the tone](../tone.md), [the top](../SKILL.md#refunds), [limits](#limits)" in moved
    assert folder.read("skills/refunds/tone.md").startswith("[a](references/policy.md#limits)")


@pytest.mark.parametrize(
    ("heading", "said"),
    [("Polcy", 'Did you mean "Policy"'), ("Notes", "#notes-1"), ("#notes", "empty"), ("Policy", "read-only")],
)
def test_a_refused_extraction_changes_nothing(folder, heading, said):
    before = folder.write(FILES).contents()
    (folder / "skills/refunds/tone.md").chmod(0o444)
    assert said in folder.run("extract", "refunds", heading, code=2).stderr
    assert folder.contents() == before and not (folder / "skills/refunds/references").exists()


def test_a_long_body_names_its_largest_sections_that_can_be_moved(folder):
    sections = {"Small": "a\n" * 20, "Large": "a\n" * 1100, "Workflow": "a\n" * 500, "Input": "$ARGUMENTS\n" * 50}
    folder.write({MAIN: skill(body="# Title\n" + "".join(f"## {title}\n{text}" for title, text in sections.items()))})
    assert folder.json("check")["findings"][0]["help"].endswith(': "Large" (1,101 lines), "Small" (21 lines)')


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Use $ARGUMENTS.", '"$ARGUMENTS"'),
        ("Run ${CLAUDE_SKILL_DIR}/a.", '"${CLAUDE_SKILL_DIR}"'),
        ("!`date`", '"date"'),
    ],
)
def test_the_line_that_prevents_an_extraction_is_named(folder, line, said):
    folder.write({MAIN: skill(body=f"## Notes\n\nText.\n{line}\n")})
    error = folder.run("extract", "refunds", "Notes", code=2).stderr
    assert f"{MAIN}:9: " in error and said in error


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_definitions_and_footnotes_that_span_lines_are_copied_whole(folder, newline):
    link = '[long\nlabel]:\n  https://example.com/é\n  "Title"\n'
    footnote = "[^note]: First é\n    second [inner].\n\n    Third.\n"
    inner = "[inner]: https://example.com/inner\n"
    back = "[^back]: One\n    two.\n"
    quoted = "> [quoted]:\n> https://example.com/quoted\n"
    section = f"## Notes\n\nSee [Long label][^note], [quoted].\n\n{back}"
    body = (
        f"Café.[^back]\n\n{section}\n## End\n\n{link}\n{footnote}\n{inner}\n{quoted}\n[unused]: https://example.com\n"
    )
    folder.write({MAIN: skill(body=body).replace("\n", newline)}).run("extract", "refunds", "Notes", code=0)
    expected = f"{section}\n{link}\n{footnote}\n{inner}\n{quoted.replace('> ', '')}"
    assert folder.read("skills/refunds/references/notes.md") == expected.replace("\n", newline)
    assert back.replace("\n", newline) in folder.read()


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize("pattern", ["references/", "notes.md"])
def test_a_section_never_moves_into_an_ignored_file(folder, pattern, in_git):
    before = folder.write({MAIN: skill(body="## Notes\n\nText.\n"), ".gitignore": pattern}).contents()
    if in_git:
        folder.git("init", "-q")
    assert "git ignores" in folder.run("extract", "refunds", "Notes", code=2).stderr
    assert folder.contents() == before


def test_a_section_can_move_within_a_skill_that_is_ignored_as_a_whole(folder):
    folder.write({f".claude/{MAIN}": skill(body="## Notes\n\nText.\n"), ".gitignore": ".claude/"}).git("init", "-q")
    folder.run("extract", "refunds", "Notes", code=0)


@posix_only
def test_a_section_never_moves_through_a_symlink_even_an_ignored_one(folder):
    before = folder.write({MAIN: skill(body="## Notes\n\nText.\n"), ".gitignore": "references", "out/a": ""}).contents()
    (folder / "skills/refunds/references").symlink_to(folder / "out")
    assert "symlink" in folder.run("extract", "refunds", "Notes", code=2).stderr
    assert folder.contents() == before


def test_when_the_undo_fails_too_the_section_survives_and_the_changed_files_are_named(folder, monkeypatch):
    def disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder.write(FILES)
    (folder / MAIN).chmod(0o444)
    monkeypatch.setattr(write, "write_atomically", disk_full)
    error = folder.run("extract", "refunds", "Policy", code=2).stderr
    assert "skills/refunds/tone.md, skills/refunds/references/policy.md" in error
    assert folder.read() == FILES[MAIN] and "### Limits" in folder.read("skills/refunds/references/policy.md")


BLOCKS = [
    "Plain é text.",
    "[top](#top), [part](#part) and [sub](#sub).",
    "[`tone.md`](tone.md)",
    "[defined] and a note.[^note]",
    "```sh\n# not a heading\n```",
    "### Sub",
]
DEFINITIONS = "[defined]:\n  tone.md\n\n[^note]: See\n    [tone](tone.md)."
blocks = st.lists(st.sampled_from(BLOCKS), max_size=4)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(parts=st.tuples(blocks, blocks, blocks), defined_in=st.integers(0, 2))
def test_any_extraction_keeps_every_block_and_breaks_no_link(folder, parts, defined_in):
    shutil.rmtree(folder / "skills", ignore_errors=True)
    parts = [list(part) for part in parts]
    parts[defined_in].append(DEFINITIONS)
    body = "\n\n".join(["# Top", *parts[0], "## Part", "### Sub", *parts[1], "## End", *parts[2]]) + "\n"
    folder.write({MAIN: skill(body=body), "skills/refunds/tone.md": "[a](SKILL.md#sub)\n"})
    folder.run("extract", "refunds", "Part", code=0)
    assert folder.rules() == []
    files = [folder.read(), folder.read("skills/refunds/references/part.md")]
    for text in ("Plain é text.", "# not a heading", "### Sub", "and a note."):
        assert sum(file.count(text) for file in files) == body.count(text)
    for file in files:
        assert "and a note." not in file or ("[defined]:\n  " in file and "[^note]: See\n    [tone]" in file)
