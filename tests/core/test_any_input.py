"""Whatever a file contains, no check crashes and every finding is inside it."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from skilllint.parse.lines import Lines
from tests.support import MAIN, lint_files, skill

PIECES = [
    *[
        "---",
        "\n",
        "\r\n",
        "\r",
        "name:",
        "description:",
        "metadata:",
        " ",
        "  ",
        "\t",
        ": ",
        "- ",
        "? ",
        "#",
        "'",
        '"',
    ],
    *[
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        "|",
        ">",
        "&a",
        "*a",
        "!",
        "\\",
        "`",
        "```",
        "<!--",
        "-->",
        "](",
        "a.md",
        "../",
        "/",
    ],
    *["é", "🙂", "\ufeff", "\u2028", "\x85", "\0", "%", "refunds", "# skilllint: ignore[secret]", "{baseDir}/", "..."],
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def _assert_sound(text):
    lines = Lines(text)
    for finding in lint_files({MAIN: text, "skills/refunds/a.md": text}, targets=["all"]).findings:
        assert finding.rule != "internal-error", finding.message
        if finding.start:
            assert finding.start <= finding.end <= lines.position(len(text))


@given(TEXT, TEXT)
@example("a: 1", "")
def test_any_frontmatter_and_body(frontmatter, body):
    _assert_sound(f"---\n{frontmatter}\n---\n{body}")
    _assert_sound(skill(description=frontmatter, body=body))
    _assert_sound(frontmatter + body)


@given(st.binary(max_size=60))
def test_any_bytes(data):
    assert "internal-error" not in [finding.rule for finding in lint_files(b"---\nname: " + data).findings]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@given(text=TEXT)
def test_offsets_and_positions_convert_both_ways(text, newline):
    lines = Lines(text := "a" + text.replace("\r", "").replace("\n", newline))
    for offset in range(len(text) + 1):
        if text[offset - 1 : offset + 1] != "\r\n":
            assert lines.offset(lines.position(offset)) == offset
