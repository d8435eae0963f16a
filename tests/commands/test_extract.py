"""`extract`."""

import pytest

from tests.support import MAIN, skill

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


def test_a_long_body_names_its_largest_sections(folder):
    folder.write({MAIN: skill(body="# Title\n## Small\na\n## Large\n" + "a\n" * 1100)})
    assert '"Large" (1,101 lines), "Small"' in folder.json("check")["findings"][0]["help"]
