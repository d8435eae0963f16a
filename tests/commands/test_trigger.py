"""`trigger` against a scripted model on loopback, through each API."""

import json
import os
import socket
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from skilllint.trigger import client
from tests.support import MAIN, TOKEN, skill

KEY = "plain-key-of-the-tests"
CASES = "skills/refunds/evals/triggers.json"
FILES = {MAIN: skill(body="PRIVATE BODY"), "skills/returns/SKILL.md": skill("returns", "Books a parcel's return.")}
HANG, DISCONNECT = object(), object()
LONG_MESSAGE = "You exceeded your current quota. " * 10 + "See the billing page."


def cases(**expected):
    return json.dumps([{"query": query, "should_trigger": value} for query, value in expected.items()])


def reply(api, name=None, *, text="none", stop=None, tokens=None):
    """A reply that calls the tool with `name`, or else says `text`. `stop` is "length" or "refusal"."""
    arguments = json.dumps({"name": name})
    if api == "anthropic":
        call = {"type": "tool_use", "id": "1", "name": "use_skill", "input": {"name": name}}
        reason = {"length": "max_tokens", None: "tool_use" if name else "end_turn"}.get(stop, stop)
        content = [call if name else {"type": "text", "text": text}]
        return {"content": content, "stop_reason": reason, "usage": {"input_tokens": tokens}}
    if api == "responses":
        call = {"type": "function_call", "call_id": "1", "name": "use_skill", "arguments": arguments}
        message = {"type": "message", "content": [{"type": "output_text", "text": text}]}
        details = stop and {"reason": {"length": "max_output_tokens", "refusal": "content_filter"}[stop]}
        return {
            "output": [{"type": "reasoning", "summary": []}, call if name else message],
            "status": "incomplete" if stop else "completed",
            "incomplete_details": details,
            "usage": {"input_tokens": tokens},
        }
    call = {"id": "1", "type": "function", "function": {"name": "use_skill", "arguments": arguments}}
    message = {"content": None, "tool_calls": [call]} if name else {"content": text}
    reason = {"refusal": "content_filter", None: "tool_calls" if name else "stop"}.get(stop, stop)
    return {"choices": [{"message": message, "finish_reason": reason}], "usage": {"prompt_tokens": tokens}}


def error(status, message=f"no good: {KEY}", code=None, headers=None):
    return status, {"error": {"message": message, "code": code}}, headers or {"retry-after-ms": "1"}


class Model(ThreadingHTTPServer):
    """`script` takes a request's text, and returns a skill's name, a `reply()` or an `error()`."""

    daemon_threads = True

    def __init__(self, api, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.api, self.folder, self.requests, self.script = api, folder, [], lambda _: "refunds"
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.is_over = threading.Event()

    def run(self, *arguments, code=None, **environment):
        prefix = "ANTHROPIC" if self.api == "anthropic" else "OPENAI"
        variables = {f"{prefix}_BASE_URL": self.url, f"{prefix}_API_KEY": KEY, **environment}
        done = self.folder.run("trigger", "--model", "m1", *arguments, code=code, **variables)
        assert KEY not in done.stdout + done.stderr
        return done


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.server.api == "responses" and not self.path.endswith("/responses"):
            self.respond(*error(400, "To use function tools, use /v1/responses."))
            return
        self.server.requests.append((self.path, str(self.headers), text))
        scripted = self.server.script(text)
        if scripted is HANG:
            self.server.is_over.wait()
        elif isinstance(scripted, tuple):
            self.respond(*scripted)
        elif scripted is not DISCONNECT:
            self.respond(200, scripted if isinstance(scripted, dict) else reply(self.server.api, scripted), {})

    def respond(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Location": "/moved", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "SSL_CERT_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "unused.invalid")  # or macOS and Windows would use the system's proxy
    monkeypatch.setattr(client, "_BACKOFF_SECONDS", (0, 0, 0))


@pytest.fixture(params=["chat", "responses", "anthropic"])
def model(request, folder):
    with Model(request.param, folder.write(FILES)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.is_over.set()
        server.shutdown()


chat_only = pytest.mark.parametrize("model", ["chat"], indirect=True)


def test_one_request_sends_only_the_listing_and_is_answered_from_the_cache_after(model, tmp_path):
    done = model.run("skills/refunds", "--ask", "Money back?", code=0)
    assert done.stdout == "m1 chose refunds in 3 of 3 runs\n" and "Making 3 calls" in done.stderr
    path, headers, sent = model.requests[0]
    assert path == {"anthropic": "/v1/messages", "chat": "/chat/completions", "responses": "/responses"}[model.api]
    assert KEY in headers
    assert "- returns: Books a parcel's return." in sent and "PRIVATE" not in sent
    assert model.run("skills/refunds", "--ask", "Money back?").stdout == done.stdout and len(model.requests) == 3
    assert not any(KEY.encode() in each.read_bytes() for each in (tmp_path / "cache").rglob("answer-*"))


def test_misses_lead_with_the_skill_that_won(model):
    model.folder.write({CASES: cases(money=True, parcel=True, weather=False)})
    model.script = lambda text: "refunds" if '"money"' in text else "returns" if '"parcel"' in text else None
    assert model.run(code=1).stdout.splitlines() == [
        "miss: refunds should be chosen",
        '  for "parcel"',
        "  m1 chose returns in 3 of 3 runs",
        "",
        "2 of 3 cases passed with m1; 1 missed.",
    ]


def test_a_failed_call_is_never_a_miss_and_only_it_is_made_again(model):
    failures = {
        "busy": error(429),
        "filtered": error(400, code="content_filter"),
        "refused": reply(model.api, stop="refusal"),
        "cut": reply(model.api, stop="length"),
        "malformed": {"choices": [], "content": 7},
        "dropped": DISCONNECT,
        "empty": reply(model.api, text=" "),
        "reasoning": reply(model.api, text="<think>Hm.</think>"),
        "tagged": reply(model.api, text='<tool_call>{"name": "use_skill"}</tool_call>'),
        "bare": reply(model.api, text='{"name": "refunds"}'),
    }
    model.folder.write({CASES: cases(fine=False, **dict.fromkeys(failures, False))})
    model.script = lambda text: next((failure for query, failure in failures.items() if f'"{query}"' in text), None)
    report = json.loads(model.run("--runs", "1", "--format", "json", code=2).stdout)
    assert [each["outcome"] for each in report["cases"]] == ["pass", *["undecided"] * len(failures)]
    assert report["cases"][1]["runs"] == [{"failure": 'HTTP 429: "no good: ***"'}]
    temporary = iter([error(429), error(529), DISCONNECT])
    model.script = lambda _: next(temporary, None)
    assert f"Making {len(failures)} calls" in model.run("--runs", "1", code=0).stderr


@chat_only
def test_a_timeout_is_retried_and_then_undecided(model):
    model.script = lambda _: HANG
    assert "timed out" in model.run("--ask", "Hi", "--runs", "1", "--timeout", "0.3", code=2).stdout


@chat_only
def test_reasoning_that_mentions_the_tool_is_not_a_call(model):
    model.script = lambda _: reply("chat", text="<think>No need for use_skill.</think>none")
    assert "chose no skill" in model.run("--ask", "Hi", code=0).stdout


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (error(401), "_API_KEY"),
        (error(404), "Check --model"),
        (error(307), "Redirects are not followed"),
        (error(429, LONG_MESSAGE, "insufficient_quota"), LONG_MESSAGE),
        (error(400, "Your credit balance is too low."), "credit balance"),
        (error(429, headers={"Retry-After": "3600"}), "wait 3,600 seconds"),
        (error(503, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "asks to wait"),
        ((422, {"message": {"detail": [{"msg": "Extra inputs"}]}}, {}), "Extra inputs"),
        ((400, {"error": "model does not support tools"}, {}), '"model does not support tools"'),
    ],
)
def test_an_error_that_no_retry_can_fix_ends_the_run(model, response, expected):
    model.script = lambda _: response
    assert expected in model.run("--ask", "Hello", code=2).stderr
    assert len(model.requests) == 1


@chat_only
def test_a_quota_that_runs_out_stops_the_remaining_calls_and_keeps_earlier_answers(model):
    answers = iter(["refunds"] * 3)
    model.script = lambda _: next(answers, error(429, code="insufficient_quota"))
    model.run("--ask", "Hi", "--runs", "50", "--jobs", "1", code=2)
    assert len(model.requests) == 4
    assert "3 answers from the cache" in model.run("--ask", "Hi", "--runs", "50", code=2).stderr


def test_a_truncated_prompt_ends_the_run(model):
    model.script = lambda _: reply(model.api, tokens=20)
    assert "truncated the prompt: it read 20 tokens" in model.run("--ask", "Hi", code=2).stderr
    model.script = lambda _: reply(model.api, tokens=70)
    assert "Making 3 calls" in model.run("--ask", "Hi", code=0).stderr


@chat_only
@pytest.mark.parametrize("rejected", ["max_completion_tokens", "max_tokens"])
def test_either_name_for_the_token_limit_works(model, rejected):
    rejection = error(400, "Use 'max_completion_tokens' instead.") if rejected == "max_tokens" else error(422)
    model.script = lambda text: rejection if rejected in json.loads(text) else "refunds"
    assert "refunds in 3 of 3" in model.run("--ask", "Hi", code=0).stdout


@chat_only
def test_arguments_as_an_object_and_content_as_a_list(model):
    call = {"function": {"name": "use_skill", "arguments": {"name": "refunds"}}}
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "none"}]
    messages = iter([{"content": "", "tool_calls": [call]}, {"content": parts}])
    model.script = lambda _: {"choices": [{"message": next(messages), "finish_reason": "stop"}]}
    assert "refunds in 1 and no skill in 1" in model.run("--ask", "Hi", "--runs", "2", code=0).stdout


@chat_only
def test_a_proxy_is_named_without_its_password(model):
    proxy = model.url.replace("//", "//user:hunter2@")
    done = model.run("--ask", "Hi", code=0, HTTP_PROXY=proxy)
    assert f"through the proxy {model.url} " in done.stderr and "hunter2" not in done.stderr
    assert model.requests[0][0].startswith("http://")
    for bypass in ("127.0.0.1", "127.0.0.0/8"):
        assert "proxy" not in model.run("--ask", "Hi", code=0, HTTP_PROXY=proxy, NO_PROXY=bypass).stderr


@chat_only
def test_connection_errors_name_their_cause(model):
    def failure(**environment):
        return model.run("--ask", "Hi", code=2, **environment).stderr.splitlines()[-1]

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # reserved, but not listening
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert "Check OPENAI_BASE_URL" in failure(OPENAI_BASE_URL=f"http://{address}")
        assert f"through the proxy http://{address}: " in failure(HTTP_PROXY=f"http://{address}")
        assert f"socks5://{address}" in failure(ALL_PROXY=f"socks5://{address}")
        assert f"not valid (HTTP_PROXY=ftp://{address})" in failure(HTTP_PROXY=f"ftp://a:b@{address}")
        assert "not a valid URL" in failure(OPENAI_BASE_URL=address)
    assert "SSL_CERT_FILE (none.pem)" in failure(SSL_CERT_FILE="none.pem")


@chat_only
def test_a_private_certificate_is_explained_and_can_be_trusted(model, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def accept():
        connection, address = model.socket.accept()
        return context.wrap_socket(connection, server_side=True), address

    model.get_request = accept
    model.url = model.url.replace("http:", "https:")
    assert "cannot verify the certificate" in model.run("--ask", "Hi", code=2).stderr
    model.script = lambda _: error(404, "reached")
    assert "reached" in model.run("--ask", "Hi", code=2, SSL_CERT_FILE=tmp_path / "ca.pem").stderr


@chat_only
def test_odd_arguments_give_no_traceback(model):
    model.run("--ask", "caf\udce9", code=0)
    assert '"caf?"' in model.requests[0][2]
    assert "--model" in model.run("--ask", "Hi", "--model", "m\udce9", code=2).stderr
    assert "--timeout" in model.run("--ask", "Hi", "--timeout", "inf", code=2).stderr


@chat_only
def test_a_secret_is_neither_printed_nor_sent(model):
    model.folder.write({MAIN: skill(description=f"Use with {TOKEN}. ##[error]")})
    shown = model.run("--ask", TOKEN, "--dry-run", code=0).stdout
    model.run("--ask", TOKEN, code=0)
    assert "ghp_***" in shown and "##[" not in shown and TOKEN not in shown + model.requests[0][2]


def test_since_runs_the_skills_whose_listing_changed_before_and_after(model):
    folder = model.folder.write({CASES: cases(money=True), "skills/returns/evals/a.json": cases(parcel=True)})
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        folder.git(*command)
    folder.write({MAIN: skill(description="Helps.")})
    model.script = lambda text: None if "Helps." in text else "refunds"
    shown = model.run("--since", "HEAD", code=1).stdout
    assert "before: m1 chose refunds in 3 of 3 runs\n  now:    m1 chose no skill in 3 of 3 runs" in shown
    assert len(model.requests) == 6


def test_the_listing_is_the_hosts_and_a_dry_run_needs_no_model(folder):
    hidden = skill("manual", "Only by hand.", "disable-model-invocation: true\n")
    folder.write({**FILES, "skills/manual/SKILL.md": hidden, "skills/manual/evals/a.json": cases(go=True)})

    def request(*arguments):
        return json.loads(folder.run("trigger", "--dry-run", "--ask", "Hi", *arguments, code=0).stdout)

    assert request()["instructions"].endswith("- refunds: Drafts refund replies.\n- returns: Books a parcel's return.")
    assert request("--target", "codex")["instructions"].endswith("- manual\n- refunds\n- returns")
    assert "skills/manual cannot be chosen" in folder.run("trigger", "--dry-run").stderr
    assert "OPENAI_BASE_URL=http://127.0.0.1" in folder.run("trigger", "--ask", "Hi", code=2).stderr


def test_check_validates_the_cases_and_never_imports_the_clients(folder):
    folder.write({**FILES, CASES: '[{"query": "a"}, 3]', "skills/refunds/evals/evals.json": '{"other": "kind"}'})
    assert folder.rules() == ["invalid-trigger-case"] * 2
    assert f"{CASES}:1:" in folder.run("trigger", code=2).stderr
    command = [sys.executable, "-X", "importtime", "-m", "skilllint", "check"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "skilllint.linter" in imported and "openai" not in imported and "anthropic" not in imported
