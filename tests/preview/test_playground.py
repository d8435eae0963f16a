"""The playground in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import new_page
from tests.support import HOSTS, MAIN, skill


@pytest.fixture
def page(preview):
    with new_page() as page:
        errors = []
        page.on("pageerror", errors.append)
        page.goto(preview.page)
        expect(page.get_by_text("digest matches")).to_be_visible()
        yield page
        assert errors == []


def test_files_are_browsed_shown_and_verified(page):
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 1)
    expect(page.get_by_text(".env: a dotfile")).to_be_visible()
    expect(page.get_by_text("scratch.log: ignored")).to_be_visible()
    page.get_by_role("link", name="café notes.md").press("Enter")
    expect(page.get_by_role("heading", name="Notes")).to_be_visible()
    expect(page.get_by_role("link", name="café notes.md")).to_be_focused()
    page.get_by_role("button", name="Verify all digests").press("Enter")
    expect(page.get_by_text("5 of 5 files match their digests.")).to_be_visible()


def test_bytes_that_differ_from_their_digest_are_noticed(page):
    def tamper(route):
        route.fulfill(body=route.fetch().text().replace("![seal]", "![meal]"), content_type="application/json")

    page.route("**/mcp", tamper)
    page.reload()
    expect(page.get_by_text("digest differs")).to_be_visible()


def test_requests_hosts_and_cost(page):
    page.get_by_role("link", name="Requests").click()
    expect(page.locator("pre").last).to_contain_text('"uri": "skill://team/windows/SKILL.md"')
    page.get_by_label("Method").select_option("skills/get")
    page.get_by_label("uri").fill("skill://gone/SKILL.md")
    page.get_by_label("uri").press("Enter")
    expect(page.locator("pre").last).to_contain_text("-32602")
    page.get_by_role("link", name="Hosts").click()
    expect(page.locator(".matrix tbody td")).to_have_count(4 * HOSTS)
    page.get_by_role("link", name="Context cost").click()
    expect(page.locator(".bar.body")).to_have_count(4)


def test_an_omitted_skill_shows_why_and_the_page_follows_edits(page, folder):
    page.get_by_role("link", name="broken").click()
    expect(page.get_by_text("yaml-syntax")).to_be_visible()
    folder.write({"skills/broken/SKILL.md": skill("broken", body="# Mended")})
    expect(page.get_by_role("heading", name="Mended")).to_be_visible()


def test_nothing_in_a_skill_runs_or_loads_even_without_the_content_security_policy(preview, folder):
    planted, run = f"{preview.page}planted", "window.hasRun = true"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{run}"><image href="{planted}"/></svg>'
    body = (
        f'# Planted\n\n<script>{run}</script>\n\n<img src="{planted}" onerror="{run}">\n\n{svg}\n\n![a]({planted})\n'
        f'![b](a.svg) [click](javascript:{run.replace(" ", "")})\n\n<iframe src="{planted}"></iframe>\n\n'
        f'<link rel="stylesheet" href="{planted}"><p style="background: url({planted})" onclick="{run}">text</p>\n'
    )
    folder.write({MAIN: skill(description=f"<img src=x onerror='{run}'>", body=body), "skills/refunds/a.svg": svg})
    with new_page(bypass_csp=True) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(preview.page)
        expect(page.get_by_role("heading", name="Planted")).to_be_visible()
        page.get_by_text("click", exact=True).click()
        assert page.locator("article :is(script, svg, img, iframe, link, a, [style], [onclick])").count() == 0
        page.get_by_role("link", name="a.svg").click()
        expect(page.locator(".file pre")).to_have_text(svg)
        assert page.evaluate("window.hasRun") is None and planted not in asked
    assert "default-src 'none'" in preview.http("/")[0].headers["Content-Security-Policy"]
