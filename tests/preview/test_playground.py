"""The playground in real Chromium."""

import re
import shutil
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.browser import firefox, new_page
from tests.preview.servers import eventually
from tests.support import HOSTS, MAIN, node_package, skill

_LINES = "source => [...source.querySelectorAll('.line')].map(line => line.textContent).join('')"
_TOO_LONG = [("wordy", "a", 1100), ("wordier", "b", 1200)]

pytestmark = pytest.mark.slow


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
    page.get_by_role("link", name="Rendered").click()
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 1)
    expect(page.get_by_text(".env: it may hold credentials")).to_be_visible()
    expect(page.get_by_text("scratch.log: ignored")).to_be_visible()
    page.get_by_role("link", name="café notes.md").press("Enter")
    expect(page.locator(".line")).to_have_text(["\ufeff# Notes"])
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
    page.get_by_role("link", name="Hosts", exact=True).click()
    expect(page.locator(".matrix tbody td")).to_have_count(4 * HOSTS)
    page.get_by_role("link", name="Context cost").click()
    expect(page.locator(".bar.body")).to_have_count(4)


def test_an_omitted_skill_shows_why_and_the_page_follows_edits(page, folder):
    page.get_by_role("link", name="broken").click()
    expect(page.locator(".source .finding")).to_contain_text("yaml-syntax")
    expect(page.locator(".line").nth(2).locator("mark")).to_have_text(": ")
    folder.write({"skills/broken/SKILL.md": skill("broken", body="# Mended")})
    expect(page.get_by_text("# Mended")).to_be_visible()


def test_no_word_is_lost_in_the_source_or_in_the_rendering(page, folder):
    body = (
        "Replace <placeholder> with <table>.\n\n<!-- hidden -->\n\n5. five\n\n`a<b>`\t x\u200by\n\n<style>\n\nThe end."
    )
    folder.write({MAIN: skill(body=body)})
    eventually(lambda: page.locator(".source").evaluate(_LINES) == skill(body=body))
    expect(page.locator(".line bdi")).to_have_attribute("data-code", "U+200B")
    page.get_by_role("link", name="Rendered").click()
    for text in ("Replace <placeholder> with <table>.", "<!-- hidden -->", "a<b>", "<style>", "The end."):
        expect(page.locator("article")).to_contain_text(text)
    expect(page.locator("article ol")).to_have_attribute("start", "5")


def test_each_skill_keeps_its_own_reason_and_the_page_agrees_with_compat(page, folder):
    folder.write({f"skills/{name}/SKILL.md": skill(name, letter * length) for name, letter, length in _TOO_LONG})
    folder.write({".claude-plugin/plugin.json": '{"name": "desk", "skills": ["./gone"]}'})
    page.get_by_role("link", name="Hosts", exact=True).click()
    for name, _, length in _TOO_LONG:
        expect(page.locator(".places li", has_text=f"{length:,}").first).to_contain_text(f"skills/{name}:")
    expect(page.locator(".finding", has_text="bad-manifest-path")).to_be_visible()
    table = folder.run("compat", "skills").stdout
    for row in page.locator(".reach tbody tr").all():
        host, gets, *_ = row.locator("th, td").all_inner_texts()
        assert re.search(rf"(?m)^{re.escape(host)} +{gets} ", table)


def test_the_page_says_what_is_wrong(page, folder):
    folder.write({"skilllint.toml": "targets = 1"})
    expect(page.get_by_role("alert")).to_contain_text('"targets" must be a list')
    folder.write({"skilllint.toml": ""})
    page.route("**/api/state*", lambda route: route.fulfill(status=401, body="no"))
    expect(page.locator("#status")).to_contain_text("refuses this browser's token")
    page.unroute("**/api/state*")

    page.context.set_offline(True)
    page.get_by_role("link", name="second").first.click()
    expect(page.get_by_text("This cannot be shown")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="second")).to_be_visible()

    shutil.rmtree(folder / "skills/refunds/second")
    expect(page.get_by_role("alert")).to_contain_text("There is no skill at skills/refunds/second")


def test_search_the_keyboard_links_and_back_among_400_skills(page, folder):
    folder.write(
        {f"skills/group{n % 2}/s{n // 2}/SKILL.md": skill(f"s{n // 2}", f"Handles case{n}x.") for n in range(400)}
    )
    expect(page.get_by_role("heading", name="Served (403)")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("case301x")
    expect(page.locator(".skills a:visible")).to_have_text([re.compile("^s150group1/s150")])
    page.keyboard.press("Enter")
    expect(page.locator(".source")).to_contain_text("case301x")
    page.get_by_label("Search skills").fill("")
    presses = next(n for n in range(1, 99) if not page.keyboard.press("Tab") and page.locator("#content:focus").count())
    assert presses < 12
    page.go_back()
    expect(page.get_by_role("heading", name="refunds")).to_be_visible()


def test_a_reload_keeps_the_readers_place_and_a_new_file_opens_at_its_top(page, folder):
    long = "[end](#the-end) [more](more.md)\n\n" + "Text.\n\n" * 200 + "## The end\n"
    folder.write({MAIN: skill(body=long), "skills/refunds/more.md": long})
    page.get_by_role("link", name="Rendered").click()
    page.get_by_text("references/").click()
    page.get_by_role("link", name="end", exact=True).click()
    expect(page.get_by_role("heading", name="The end")).to_be_in_viewport()
    page.evaluate("scrollTo(0, 900)")
    folder.write({MAIN: skill(body=long + "Added.")})
    expect(page.locator("article")).to_contain_text("Added.")
    assert page.evaluate("scrollY") == 900
    expect(page.get_by_role("link", name="latin.txt")).to_be_hidden()
    page.get_by_role("link", name="more.md").dispatch_event("click")
    eventually(lambda: page.evaluate("scrollY") == 0)

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy sha256").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"sha256:{sha256(long.encode()).hexdigest()}"

    page.get_by_role("link", name="Requests").click()
    page.get_by_label("cursor").fill("half")
    folder.write({MAIN: skill(description="Changed.")})
    expect(page.locator("pre").last).to_contain_text("Changed.")
    expect(page.get_by_label("cursor")).to_have_value("half")
    expect(page.get_by_label("cursor")).to_be_focused()


@pytest.mark.parametrize(("scheme", "width"), [("light", 390), ("dark", 1280)])
def test_axe_finds_nothing_and_nothing_overflows(preview, scheme, width):
    axe = (node_package("axe-core") / "axe.min.js").read_text(encoding="utf-8")
    with new_page(color_scheme=scheme, viewport={"width": width, "height": 800}) as page:
        for place in ("", "skill=skills/broken", "tab=rendered", "view=requests", "view=hosts", "view=cost"):
            page.goto("about:blank")
            page.goto(f"{preview.page}#{place}")
            expect(page.locator("main h2:visible").first).to_be_visible()
            page.evaluate(axe)
            violations = page.evaluate("axe.run()")["violations"]
            assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == [], place
            assert page.evaluate("document.documentElement.scrollWidth") <= width, place


@pytest.mark.third_party
def test_in_firefox(preview, folder, tmp_path):
    with firefox(tmp_path) as browser:

        def shows(text):
            return eventually(lambda: text in browser.execute_script("return document.body.innerText"))

        browser.get(preview.page)
        assert shows("digest matches") and shows("![seal](assets/seal.png)")
        browser.find_element("link text", "Rendered").click()
        eventually(lambda: browser.execute_script("return document.querySelector('article img')?.naturalWidth"))
        browser.find_element("xpath", "//button[.='Verify all digests']").click()
        assert shows("5 of 5 files match")
        folder.write({MAIN: skill(body="Edited <here>.")})
        assert shows("Edited <here>.")
        browser.find_element("link text", "Hosts").click()
        assert shows("What each host gets")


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
        page.get_by_role("link", name="Rendered").click()
        expect(page.get_by_role("heading", name="Planted")).to_be_visible()
        page.get_by_text("click", exact=True).click()
        assert page.locator("article :is(script, svg, img, iframe, link, a, [style], [onclick])").count() == 0
        page.get_by_role("link", name="a.svg").click()
        expect(page.locator(".source")).to_have_text(svg)
        assert page.evaluate("window.hasRun") is None and planted not in asked
    assert "default-src 'none'" in preview.http("/")[0].headers["Content-Security-Policy"]
