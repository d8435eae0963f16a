"""The preview beyond loopback: on every address, by a name, and behind a TLS proxy. The tests call by loopback only."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer

import pytest
import trustme
from playwright.sync_api import expect

from tests.browser import new_page
from tests.preview.servers import CATALOG, eventually, running_preview
from tests.support import MAIN, skill

TOKEN = "open+sesame/="
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def exposed(folder):
    with running_preview(
        folder.write(CATALOG), "--host", "0.0.0.0", "--token", TOKEN, "--allow-host", "skills.test"
    ) as each:
        yield each


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        yield server.server_address[1]
        server.shutdown()


def tls_proxy(port):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("skills.test").configure_cert(context)

    class Forwarder(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", port)) as inner,
            ):
                while data := (ready := select.select([outer, inner], [], [])[0][0]).recv(1 << 16):
                    (inner if ready is outer else outer).sendall(data)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forwarder)
    server.daemon_threads = True
    return serving(server)


def test_names_addresses_and_the_health_route(exposed):
    def status(host, **headers):
        return exposed.http("/api/state", {"Host": host, **BEARER, **headers})[0].status

    assert (status("skills.test"), status("192.0.2.1:80"), status("other.test")) == (200, 200, 421)
    # A proxy may put its upstream's address in Host.
    assert status("127.0.0.1", Origin="https://skills.test") == 200
    assert status("127.0.0.1", Origin="https://other.test") == 403
    response, body = exposed.http("/healthz", {"Host": "other.test"})
    assert (response.status, body) == (200, b"ok")


def test_the_playground_behind_a_tls_proxy_with_a_plus_in_its_token(exposed):
    with tls_proxy(exposed.port) as port, new_page(ignore_https_errors=True) as page:
        page.goto(f"https://skills.test:{port}/?token={TOKEN}")
        expect(page.get_by_text("digest matches")).to_be_visible()
        assert "token" not in page.url


@pytest.mark.parametrize(("status", "step"), [(401, "Authorization: Bearer"), (403, "may read"), (404, "ends in /mcp")])
def test_verify_names_the_status_and_the_next_step(folder, status, step):
    class Refuser(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(status)

    with serving(HTTPServer(("127.0.0.1", 0), Refuser)) as port:
        said = folder.run("verify", f"http://127.0.0.1:{port}/", code=2).stderr
    assert f"HTTP {status}" in said and step in said


def test_a_folder_below_node_modules_reloads(folder):
    with running_preview(folder.write({f"node_modules/kit/{MAIN}": skill()}), "node_modules/kit/skills") as preview:
        for name in ("second", "third"):
            folder.write({f"node_modules/kit/skills/{name}/SKILL.md": skill(name)})
            assert eventually(lambda name=name: f"skill://{name}/SKILL.md" in preview.uris())


@pytest.mark.slow
def test_a_tls_proxy_on_loopback_needs_allow_host_and_then_carries_reloads(folder):
    folder.write(CATALOG)
    with new_page(ignore_https_errors=True) as page:
        with running_preview(folder) as preview, tls_proxy(preview.port) as port:
            assert page.goto(f"https://skills.test:{port}/").status == 421
            expect(page.get_by_text("See --allow-host")).to_be_visible()
        with running_preview(folder, "--allow-host", "skills.test") as preview, tls_proxy(preview.port) as port:
            page.goto(f"https://skills.test:{port}/")
            expect(page.get_by_text("digest matches")).to_be_visible()
            folder.write({MAIN: skill(body="Edited.")})
            expect(page.get_by_text("Edited.")).to_be_visible()


@pytest.mark.slow
def test_a_link_with_a_token_works_from_another_site_every_time(folder):
    with running_preview(folder.write(CATALOG), "--token", "open-sesame") as preview, new_page() as page:

        class OtherSite(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                self.wfile.write(f'<a href="{preview.page}?token=open-sesame">Open</a>'.encode())

        page.goto(f"{preview.page}?token=other")
        expect(page.get_by_text("This token is wrong")).to_be_visible()
        with serving(ThreadingHTTPServer(("127.0.0.1", 0), OtherSite)) as port:
            for _ in range(2):
                page.goto(f"http://skills.test:{port}/")
                page.get_by_role("link", name="Open").click()
                expect(page.get_by_text("digest matches")).to_be_visible()
                assert "token" not in page.url
