"""`trigger` against a scripted model on loopback, through both APIs."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import MAIN, skill

KEY = "plain-key-of-the-tests"
CASES = "skills/refunds/evals/triggers.json"
FILES = {MAIN: skill(body="PRIVATE BODY"), "skills/returns/SKILL.md": skill("returns", "Books a parcel's return.")}
HANG = object()


def cases(**expected):
    return json.dumps([{"query": query, "should_trigger": value} for query, value in expected.items()])


def spoken(api, name, reason=None):
    """A reply that chooses `name`, or no skill."""
    if api == "anthropic":
        content = [{"type": "tool_use", "id": "1", "name": "use_skill", "input": {"name": name}}] * bool(name)
        return {"content": content, "stop_reason": reason or ("tool_use" if name else "end_turn")}
    call = {"id": "1", "type": "function", "function": {"name": "use_skill", "arguments": json.dumps({"name": name})}}
    message = {"role": "assistant", "content": None, "tool_calls": [call] * bool(name)}
    return {"choices": [{"message": message, "finish_reason": reason or ("tool_calls" if name else "stop")}]}


class Model(ThreadingHTTPServer):
    """`script` takes a request's text, and gives a skill's name, a whole reply, or an HTTP status."""

    daemon_threads = True

    def __init__(self, api, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.api, self.folder, self.heard, self.script = api, folder, [], lambda _: "refunds"
        self.is_over = threading.Event()

    def run(self, *arguments, code=None):
        variables = {
            f"{self.api.upper()}_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            f"{self.api.upper()}_API_KEY": KEY,
        }
        done = self.folder.run("trigger", "--model", "m1", *arguments, code=code, **variables)
        assert KEY not in done.stdout + done.stderr
        return done


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.heard.append((self.path, str(self.headers), text))
        if (said := self.server.script(text)) is HANG:
            self.server.is_over.wait()
            return
        if isinstance(said, int):
            status, reply = said, {"error": {"message": f"no good: {KEY}"}}
        else:
            status, reply = 200, said if isinstance(said, dict) else spoken(self.server.api, said)
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "retry-after-ms": "1", "Location": "/moved"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture(params=["openai", "anthropic"])
def model(request, folder):
    with Model(request.param, folder.write(FILES)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.is_over.set()
        server.shutdown()


def test_one_request_sends_only_the_listing_and_is_answered_from_the_cache_after(model, tmp_path):
    done = model.run("skills/refunds", "--ask", "Money back?", code=0)
    assert done.stdout == "m1 chose refunds in 3 of 3 runs\n" and "Making 3 calls" in done.stderr
    path, headers, sent = model.heard[0]
    assert path.endswith("/messages" if model.api == "anthropic" else "/chat/completions") and KEY in headers
    assert "- returns: Books a parcel's return." in sent and "PRIVATE" not in sent
    assert model.run("skills/refunds", "--ask", "Money back?").stdout == done.stdout and len(model.heard) == 3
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
    model.folder.write({CASES: cases(fine=True, busy=True, refused=True, cut=True, odd=True, slow=True)})
    refusal, cut = ("refusal", "max_tokens") if model.api == "anthropic" else ("content_filter", "length")
    replies = {"busy": 429, "refused": spoken(model.api, None, refusal), "cut": spoken(model.api, None, cut)}
    replies |= {"odd": {"choices": [], "content": 7}, "slow": HANG}
    model.script = lambda text: next((reply for query, reply in replies.items() if f'"{query}"' in text), "refunds")
    report = json.loads(model.run("--runs", "1", "--timeout", "1", "--format", "json", code=2).stdout)
    assert [each["outcome"] for each in report["cases"]] == ["pass", *["undecided"] * 5]
    assert report["cases"][1]["runs"] == [{"failure": 'HTTP 429: "no good: ***"'}]
    limits = iter([429, 529])
    model.script = lambda _: next(limits, "refunds")
    assert "Making 5 calls" in model.run("--runs", "1", code=0).stderr


@pytest.mark.parametrize(("status", "said"), [(401, "refuses the key"), (404, "Check --model"), (307, "HTTP 307")])
def test_what_would_fail_every_call_ends_the_run_at_once(model, status, said):
    model.script = lambda _: status
    assert said in model.run("--ask", "Hello", code=2).stderr and len(model.heard) == 1


def test_since_runs_the_skills_whose_listing_changed_before_and_after(model):
    folder = model.folder.write({CASES: cases(money=True), "skills/returns/evals/a.json": cases(parcel=True)})
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        folder.git(*command)
    folder.write({MAIN: skill(description="Helps.")})
    model.script = lambda text: None if "Helps." in text else "refunds"
    shown = model.run("--since", "HEAD", code=1).stdout
    assert "before: m1 chose refunds in 3 of 3 runs\n  now:    m1 chose no skill in 3 of 3 runs" in shown
    assert len(model.heard) == 6


def test_the_listing_is_the_hosts_and_a_dry_run_needs_no_model(folder):
    hidden = skill("manual", "Only by hand.", "disable-model-invocation: true\n")
    folder.write({**FILES, "skills/manual/SKILL.md": hidden, "skills/manual/evals/a.json": cases(go=True)})

    def system(*arguments):
        return json.loads(folder.run("trigger", "--dry-run", "--ask", "Hi", *arguments, code=0).stdout)["messages"][0]

    assert system()["content"].endswith("- refunds: Drafts refund replies.\n- returns: Books a parcel's return.")
    assert system("--target", "codex")["content"].endswith("- manual\n- refunds\n- returns")
    assert "skills/manual cannot be chosen" in folder.run("trigger", "--dry-run").stderr
    assert "OPENAI_BASE_URL=http://127.0.0.1" in folder.run("trigger", "--ask", "Hi", code=2).stderr


def test_check_validates_the_cases_and_never_imports_the_clients(folder):
    folder.write({**FILES, CASES: '[{"query": "a"}, 3]', "skills/refunds/evals/evals.json": '{"other": "kind"}'})
    assert folder.rules() == ["invalid-trigger-case"] * 2
    assert f"{CASES}:1:" in folder.run("trigger", code=2).stderr
    command = [sys.executable, "-X", "importtime", "-m", "skilllint", "check"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "skilllint.engine" in imported and "openai" not in imported and "anthropic" not in imported
