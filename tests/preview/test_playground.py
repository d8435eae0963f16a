"""The playground in real Chromium."""

import re
import shutil
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.browser import firefox, new_page
from tests.preview.servers import CATALOG, eventually, running_preview
from tests.support import HOSTS, MAIN, Folder, node_package, skill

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
    page.get_by_role("button", name="Verify all digests").click()
    expect(page.get_by_text("4 of 5 files match their digests. Different: SKILL.md.")).to_be_visible()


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
    folder.write({"skills/broken/SKILL.md": skill("broken", body="# Corrected")})
    expect(page.get_by_text("# Corrected")).to_be_visible()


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


def test_on_a_phone_a_tapped_file_is_in_view_and_the_matrix_keeps_its_names(page, folder):
    name = "a-skill-with-a-name-that-is-much-wider-than-a-phone-screen"
    folder.write({f"skills/{name}/SKILL.md": skill(name)})
    page.set_viewport_size({"width": 390, "height": 664})
    page.get_by_role("link", name="café notes.md").click()
    expect(page.get_by_text("# Notes")).to_be_in_viewport(ratio=1)

    page.get_by_role("link", name="Hosts", exact=True).click()
    page.locator(".chips input").fill("wider")
    row = page.locator(".matrix tbody tr")
    expect(row).to_have_count(1)
    last_mark = row.locator("td").last
    last_mark.scroll_into_view_if_needed()
    expect(last_mark).to_be_in_viewport(ratio=0.9)
    expect(row.get_by_role("link")).to_be_in_viewport(ratio=1)
    label = row.locator("th").bounding_box()
    assert label["x"] + label["width"] <= last_mark.bounding_box()["x"]


def test_search_ranks_names_first_and_tab_enters_the_results(page, folder):
    folder.write(
        {
            "skills/a-broken/SKILL.md": skill("a-broken", "Reads a PDF.", body="[a](gone.md)"),
            "skills/canvas/SKILL.md": skill("canvas", "Draws a PDF."),
            "skills/merge-pdf/SKILL.md": skill("merge-pdf"),
            "skills/pdf-forms/SKILL.md": skill("pdf-forms"),
        }
    )
    page.get_by_label("Search skills").fill("PDF")
    expect(page.locator(".skills a > :first-child")).to_have_text(["pdf-forms", "merge-pdf", "canvas", "a-broken"])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="pdf-forms")).to_be_visible()
    page.get_by_label("Search skills").fill("canvas")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="canvas")).to_be_focused()


def test_a_skill_that_is_left_out_is_not_said_to_load(page, folder):
    expect(page.get_by_text("Loads on")).to_be_visible()
    folder.write({MAIN: skill(body="[a](gone.md)")})
    expect(page.get_by_text("does not serve this skill")).to_be_visible()
    expect(page.get_by_text("Loads on")).to_be_hidden()


def test_the_page_names_skills_in_other_directories_and_misnamed_files(folder):
    others = {".claude/skills/local/SKILL.md": skill("local"), "tests/fixtures/a/SKILL.md": skill("a")}
    folder.write({MAIN: skill(), "skills/typo/SKILLS.md": skill("typo"), **others})
    with running_preview(folder) as preview, new_page() as page:
        page.goto(preview.page)
        expect(page.get_by_text("Not served: other skills in .claude/skills (1).")).to_be_visible()
        expect(page.locator(".notice", has_text="Not shown")).to_contain_text("skills/typo/SKILLS.md")
        expect(page.get_by_text("the catalog as a whole")).to_be_hidden()


def test_withheld_files_are_listed_when_started_inside_a_skill(folder):
    with running_preview(Folder(folder.write(CATALOG) / "skills/refunds")) as preview, new_page() as page:
        page.goto(preview.page)
        expect(page.get_by_text(".env: it may hold credentials", exact=True)).to_be_visible()


def test_a_served_zip_is_called_a_snapshot(folder):
    folder.write({MAIN: skill()}).run("build", "-o", "v3.zip", code=0)
    with running_preview(folder, "v3.zip") as preview, new_page() as page:
        page.goto(preview.page)
        expect(page.get_by_text("v3.zip is a snapshot")).to_be_visible()


def test_a_failed_request_replaces_the_old_result_with_a_readable_error(page):
    page.get_by_role("button", name="Verify all digests").click()
    expect(page.get_by_text("5 of 5 files match")).to_be_visible()
    page.route("**/mcp", lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"))
    page.get_by_role("button", name="Verify all digests").click()
    expect(page.get_by_text("could not be checked")).to_contain_text("HTTP 502")
    expect(page.get_by_text("5 of 5 files match")).to_be_hidden()
    page.get_by_role("link", name="Requests").click()
    expect(page.get_by_role("alert")).to_have_text("The request failed. The preview gave no usable answer (HTTP 502).")
    page.get_by_role("link", name="Skills").click()
    expect(page.get_by_role("alert")).to_contain_text("This cannot be shown")
    page.unroute("**/mcp")
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_text("digest matches")).to_be_visible()


def test_a_large_file_shows_that_it_is_loading_and_arrives_intact(page, folder):
    folder.write({"skills/refunds/large.bin": bytes(range(256)) * 4096 * 12})
    link = page.get_by_role("link", name="large.bin")
    expect(link).to_be_visible()
    held = []
    page.route("**/mcp", lambda route: route.continue_() if held else held.append(route))
    link.click()
    expect(page.get_by_text("Loading…")).to_be_visible()
    held[0].continue_()
    expect(page.get_by_text("12 MiB of binary data")).to_be_visible()
    expect(page.get_by_text("digest matches")).to_be_visible()
    expect(page.get_by_text("Loading…")).to_be_hidden()


@pytest.mark.parametrize("method", ["skills/get", "resources/read", "resources/directory/read"])
def test_an_empty_uri_is_sent_as_it_is(page, method):
    page.get_by_role("link", name="Requests").click()
    page.get_by_label("Method").select_option(method)
    expect(page.locator("pre").first).to_contain_text(method)
    page.get_by_label("uri").fill("")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_have_text(
        re.compile("The URI is empty|URI '' is not")
    )  # the second is the SDK's
    expect(page.get_by_label("uri")).to_have_value("")


def test_an_unencoded_uri_gets_a_hint(page):
    page.goto(f"{page.url.partition('#')[0]}#view=requests&method=resources/read")
    page.get_by_label("uri").fill("skill://refunds/references/café notes.md")
    page.get_by_label("uri").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("skill://refunds/references/caf%C3%A9%20notes.md")


def test_rendered_tables_keep_their_alignment(page, folder):
    folder.write({MAIN: skill(body="| a | b | c |\n|:--|:-:|--:|\n| 1 | 2 | 3 |\n")})
    page.get_by_role("link", name="Rendered").click()
    cells = page.locator("article :is(th, td)")
    expect(cells).to_have_count(6)
    alignments = cells.evaluate_all("cells => cells.map(cell => getComputedStyle(cell).textAlign)")
    assert alignments == ["left", "center", "right"] * 2


def test_lists_and_directories_are_paged_with_the_servers_cursor(page, folder):
    folder.write({f"skills/refunds/many/{n:03}.txt": "a" for n in range(120)})
    expect(page.locator(".files a", has_text=re.compile(r"^\d+\.txt"))).to_have_count(120)
    page.get_by_role("link", name="Requests").click()
    page.get_by_label("Method").select_option("resources/list")
    page.get_by_role("link", name="Next page").click()
    expect(page.get_by_label("cursor")).to_have_value(re.compile("^after:"))
    expect(page.locator("pre").last).to_contain_text("119.txt")
    expect(page.locator("pre").last).not_to_contain_text("000.txt")
    expect(page.get_by_role("link", name="Next page")).to_be_hidden()
