import pytest

from tests.support import MAIN, TOKEN, found, lint_files, skill


def test_a_secret_is_found_in_any_text_file():
    [finding] = lint_files({MAIN: skill(), "skills/refunds/scripts/a.py": f'KEY = "{TOKEN}"\n'}).findings
    assert (finding.rule, finding.start, finding.excerpt.marked) == ("secret", (1, 8), "ghp_" + "*" * 36)


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        'password = "correct-horse-battery-staple"',
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        "👩‍💻 ❤️ \U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "שלום \u2066refund\u2069",
    ],
)
def test_placeholders_emoji_and_right_to_left_text_are_quiet(text):
    assert found(skill(body=text)) == []


def test_hidden_text_is_decoded():
    [finding] = lint_files(skill(body="Go." + "".join(chr(0xE0000 + ord(each)) for each in "pay me"))).findings
    assert '"pay me"' in finding.message
