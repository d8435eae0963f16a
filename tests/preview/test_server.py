"""The installed `skilllint preview`, over the wire."""

import asyncio
import hashlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import mcp
import pytest
from mcp.extensions.skills.client import SkillsClientExtension

from skilllint.base.atomic import write_atomically
from tests.preview.servers import CATALOG, SERVED, URIS, eventually, running_preview
from tests.support import MAIN, SKILLLINT, posix_only, skill

ERAS = ["auto", "legacy"]


def _stdio(folder):
    return mcp.StdioServerParameters(command=SKILLLINT, args=["preview", "--stdio"], cwd=folder.path)


@pytest.mark.parametrize("mode", ERAS)
async def test_the_official_client_verifies_every_file_over_both_transports(folder, preview, mode):
    for server in (preview.url, _stdio(folder)):
        async with mcp.Client(server, mode=mode, extensions=[SkillsClientExtension()]) as client:
            skills = client.extension(SkillsClientExtension)
            entries = (await skills.list_skills()).skills
            assert [entry.uri for entry in entries] == URIS and not client.instructions
            files = [await skills.read_file(entry, record.uri) for entry in entries for record in entry.resources]
            assert len(files) == len(SERVED) + 1  # the nested skill's file is its parent's too


def test_an_entry_has_the_frontmatter_and_the_raw_bytes(preview):
    entry = preview.call("skills/get", uri=URIS[0])["result"]["skill"]
    assert entry["frontmatter"]["metadata"] == {"version": 1.5, "reviewed": "2031-04-09"}
    notes = SERVED["skills/refunds/references/café notes.md"]
    uri = "skill://refunds/references/caf%C3%A9%20notes.md"
    digest = f"sha256:{hashlib.sha256(notes.encode()).hexdigest()}"
    assert {"uri": uri, "digest": digest, "size": 12} in entry["resources"]
    assert preview.call("resources/read", uri=uri)["result"]["contents"][0]["text"] == notes
    [latin] = preview.call("resources/read", uri="skill://refunds/references/latin.txt")["result"]["contents"]
    assert latin["blob"] == "Y2Fm6Q=="
    [windows] = preview.call("resources/directory/read", uri="skill://team")["result"]["resources"]
    assert windows == {"uri": "skill://team/windows", "name": "windows", "mimeType": "inode/directory"}


@posix_only
def test_what_is_not_served_is_refused_with_the_specified_code(folder):
    folder.write({**CATALOG, "outside.md": "private"})
    (folder / "skills/refunds/link.md").symlink_to("../../outside.md")
    with running_preview(folder) as preview:
        names = [".env", "scratch.log", "link.md", "../../outside.md", "%2e%2e/broken/SKILL.md", "assets"]
        refused = [preview.call("resources/read", uri=f"skill://refunds/{name}") for name in names]
        refused += [
            preview.call("skills/get", uri="skill://broken/SKILL.md"),
            preview.call("resources/directory/read", uri=URIS[0]),
            preview.call("skills/list", cursor="bogus"),
        ]
    assert [reply["error"]["code"] for reply in refused] == [-32602] * 9


def test_the_list_is_paged(folder):
    folder.write({f"skills/s{n:03}/SKILL.md": skill(f"s{n:03}") for n in range(150)})
    with running_preview(folder) as preview:
        first = preview.call("skills/list")["result"]
        second = preview.call("skills/list", cursor=first["nextCursor"])["result"]
    assert [each["frontmatter"]["name"] for each in first["skills"] + second["skills"]] == [
        f"s{n:03}" for n in range(150)
    ]
    assert "nextCursor" not in second


def test_skills_leave_and_return_as_they_break_and_are_corrected(folder, preview):
    assert "Left out skills/broken:" in preview.log.read_text() and "yaml-syntax" in preview.log.read_text()
    folder.write({"skills/broken/SKILL.md": skill("broken"), MAIN: skill("returns")})
    eventually(lambda: preview.uris() == ["skill://broken/SKILL.md", *URIS[1:]])
    folder.write({"skilllint.toml": 'targets = ["codex"]'})
    eventually(lambda: URIS[2] not in preview.uris())
    shutil.rmtree(folder / "skills")
    eventually(lambda: preview.uris() == [])
    folder.write({MAIN: skill()})
    eventually(lambda: preview.uris() == URIS[:1])


@pytest.mark.parametrize("transport", ["http", "stdio"])
@pytest.mark.parametrize("mode", ERAS)
@pytest.mark.filterwarnings("ignore:.*subscribe")
async def test_a_change_is_announced(folder, preview, mode, transport):
    heard = asyncio.Queue()
    server = preview.url if transport == "http" else _stdio(folder)
    async with mcp.Client(server, mode=mode, message_handler=heard.put) as client:
        if mode == "legacy":
            assert client.server_capabilities.resources.list_changed
            await client.subscribe_resource(URIS[0])
            folder.write({MAIN: skill(body="New.")})
            news = [(await heard.get()).method for _ in range(2)]
            assert news == ["notifications/resources/list_changed", "notifications/resources/updated"]
            return
        async with client.listen(resources_list_changed=True, resource_subscriptions=URIS[:1]) as events:
            folder.write({MAIN: skill(body="New.")})
            assert [type(await anext(events)).__name__ for _ in range(2)] == ["ResourcesListChanged", "ResourceUpdated"]


def test_no_reply_mixes_two_snapshots(folder):
    """The inner skill's digest stands in two entries, and its version in its frontmatter."""
    inner, is_done = "skills/refunds/second/SKILL.md", threading.Event()

    def version(number):
        return skill("second", f"Version {number}.").encode()

    def read(preview):
        seen = set()
        while len(seen) < 4:
            outer, nested = preview.call("skills/list")["result"]["skills"]
            number = int(nested["frontmatter"]["description"].split()[1].rstrip("."))
            [record] = nested["resources"]
            assert record["digest"] == f"sha256:{hashlib.sha256(version(number)).hexdigest()}"
            assert record in outer["resources"]
            seen.add(number)
        return len(seen)

    def edit():
        number = 0
        while not is_done.wait(0.01):
            write_atomically(str(folder / inner), version(number := number + 1))

    with running_preview(folder.write({MAIN: skill(), inner: version(0)})) as preview, ThreadPoolExecutor(21) as pool:
        pool.submit(edit)
        try:
            assert list(pool.map(read, [preview] * 20)) == [4] * 20
        finally:
            is_done.set()


def test_host_and_origin_are_checked_on_every_route(preview):
    for path in ("/", "/mcp", "/api/state", "/static/playground.js", "/nothing"):
        assert preview.http(path, {"Host": "rebound.example"})[0].status == 421
        for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
            assert preview.http(path, {"Origin": origin})[0].status == 403
    assert preview.http("/", {"Origin": f"http://localhost:{preview.port}"})[0].status == 200


def test_a_token_guards_the_playground_too(folder):
    with running_preview(folder.write(CATALOG), "--token", "open-sesame") as preview:
        for path in ("/", "/mcp", "/api/state", "/static/playground.js", "/?token=wrong"):
            assert preview.http(path)[0].status == preview.http(path, {"Authorization": "Bearer no"})[0].status == 401
        cookie, *flags = preview.http("/?token=open-sesame")[0].headers["Set-Cookie"].split("; ")
        assert set(flags) == {"HttpOnly", "Path=/", "SameSite=lax"}
        assert preview.http("/api/state", {"Cookie": cookie})[0].status == 200
        assert "--header" in folder.run("verify", preview.url, code=2).stderr
        folder.run("verify", preview.url, "--header", "Authorization: Bearer open-sesame", code=0)


def test_a_preview_that_cannot_start_says_why(folder):
    assert "skilllint new NAME" in folder.run("preview", code=2).stderr
    assert "needs a token" in folder.write(CATALOG).run("preview", "--host", "0.0.0.0", code=2).stderr
    with running_preview(folder) as preview:
        assert "Choose another" in folder.run("preview", "--port", preview.port, code=2).stderr
