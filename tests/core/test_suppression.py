import pytest

from tests.support import MAIN, TOKEN, found, skill

LINK = "[a](gone.md)"


@pytest.mark.parametrize(
    "text",
    [
        skill(more="owner: me # skilllint: ignore[unknown-key]\n"),
        skill(more="# skilllint: ignore[unknown-key]\nowner: me\n"),
        skill(body=f"{LINK} <!-- skilllint: ignore[missing-reference] -->\n"),
        skill(body=f"<!-- skilllint: ignore[missing-reference] -->\n\n{LINK}\n"),
        skill(more="# skilllint: ignore-file[missing-reference]\n", body=f"{LINK}\n\n[b](lost.md)\n"),
    ],
)
def test_a_comment_silences_its_rule(text):
    assert found(text) == found(text.replace("\n", "\r\n")) == []


def test_a_comment_silences_one_line_only():
    body = f"{LINK} <!-- skilllint: ignore[missing-reference] -->\n\n[b](lost.md)\n"
    assert found(skill(body=body)) == [("error", "missing-reference", "lost.md")]


def test_a_comment_does_not_silence_the_same_path_elsewhere():
    body = f"{LINK} <!-- skilllint: ignore[missing-reference] -->\n\n{LINK}\n"
    assert found(skill(body=body)) == [("error", "missing-reference", "gone.md")]
    assert found(skill(body=body.replace(")\n", ") <!-- skilllint: ignore[missing-reference] -->\n"))) == []


def test_a_comment_inside_code_is_an_example():
    assert found(skill(body="`<!-- skilllint: ignore[secret] -->`\n")) == []


@pytest.mark.parametrize("rule", ["secret", "no-such-rule"])
def test_an_unused_suppression_is_reported(rule):
    assert found(skill(more=f"# skilllint: ignore[{rule}]\n")) == [("warning", "unused-suppression", rule)]


def test_skill_md_can_silence_a_file_that_takes_no_comments():
    assert found({MAIN: skill(more="# skilllint: ignore-file[private-file]\n"), "skills/refunds/.env": "A=1"}) == []


def test_a_comment_covers_the_whole_fence_below_it_and_no_more():
    body = f"<!-- skilllint: ignore[secret] -->\n```sh\nls\nlogin {TOKEN}\n```\n"
    assert found(skill(body=body)) == []
    assert [rule for _, rule, _ in found(skill(body=f"{body}{TOKEN}\n"))] == ["secret"]


def test_a_rule_about_deliveries_is_silenced_like_any_other():
    twin = {"skills/retail/refunds/SKILL.md": skill("refunds # skilllint: ignore[duplicate-name]", "Does more.")}
    assert found({MAIN: skill(), **twin}) == []
    assert found(twin) == [("warning", "unused-suppression", "duplicate-name")]
