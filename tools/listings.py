"""Asks the real hosts what they tell a model about the skills on a machine."""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import skilllint
from skilllint.doctor.computer import Computer
from skilllint.doctor.diagnosis import diagnose
from skilllint.fs.disk import UnfilteredDisk
from tools import cases, endpoint, routes
from tools.oracle import loaders

WORDS = ("draft", "check", "order", "reply", "refund", "invoice", "report", "review", "ticket", "when", "the", "user")
HOSTS = ("claude-code", "codex", "copilot-cli", "gemini", "opencode")
_OPENCODE = {"provider": {"anthropic": {"options": {"baseURL": endpoint.ADDRESS, "apiKey": "none"}}}}


def make_cases(seed, count):
    """A case is its seed: `skills_of` makes the same skills from it again."""
    chance = random.Random(seed)
    sizes = ((chance.choice([12, 30, 60, 131, 250]), chance.choice([80, 200, 400, 900])) for _ in range(count))
    return [{"id": f"l{seed}n{n}", "skills": skills, "longest": longest} for n, (skills, longest) in enumerate(sizes)]


def skills_of(case):
    """Each name with its description, whose first word is found nowhere else."""
    chance = random.Random(case["id"])
    for number in range(case["skills"]):
        text = " ".join([f"mark{number:03}x", *chance.choices(WORDS, k=200)])
        name = "-".join([*chance.choices(WORDS, k=chance.randint(1, 3)), str(number)])
        yield name, text[: chance.randint(40, case["longest"])].strip()


def write_case(case, home):
    for number, (name, description) in enumerate(skills_of(case)):
        manual = "disable-model-invocation: true\n" * (number % 10 == 9)
        text = f"---\nname: {name}\ndescription: {description}\n{manual}---\n\nDo it.\n"
        for folder in (".claude", ".agents"):
            cases.write_file(home / folder / "skills" / name / "SKILL.md", text)


def _start(box, host, prompt, options):
    programs, address = box.modules / ".bin", endpoint.ADDRESS
    provider = f'model_providers.local={{name="local", base_url="{address}"}}'
    return {
        "claude-code": [
            *(f"ANTHROPIC_BASE_URL={address}", "ANTHROPIC_API_KEY=none"),
            *(box.binary(loaders.CLAUDE), *options, "-p", prompt),
        ],
        "codex": [
            *(programs / "codex", "exec", "--skip-git-repo-check", "-c", "analytics.enabled=false"),
            *("-c", provider, "-c", 'model_provider="local"', *options, prompt),
        ],
        "copilot-cli": [
            *(f"COPILOT_PROVIDER_BASE_URL={address}", "COPILOT_OFFLINE=true", "COPILOT_MODEL=local"),
            *(programs / "copilot", *options, "-p", prompt),
        ],
        "gemini": [
            *(f"GOOGLE_GEMINI_BASE_URL={address}", "GEMINI_API_KEY=none", "GEMINI_CLI_TRUST_WORKSPACE=true"),
            *(programs / "gemini", "-m", "gemini-2.5-pro", *options, "-p", prompt),
        ],
        "opencode": [
            f"OPENCODE_CONFIG_CONTENT={json.dumps(_OPENCODE)}",
            *(box.binary("opencode-linux-*/bin/opencode"), "run", *options, prompt),
        ],
    }[host]


def sent(tools, host, home, prompt="hello", options=()):
    """The requests that a host makes of its model."""
    box, output = routes.user_at(tools, host, home, home / "work").box, home / "requests.json"
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    cases.write_file(home / ".gemini/settings.json", json.dumps(settings))
    python = Path(sys.executable).resolve()
    command = box.command(
        python, endpoint.__file__, output, "timeout", "60", "env", *_start(box, host, prompt, options)
    )
    done = subprocess.run(command, cwd=box.cwd, capture_output=True, text=True, check=False)
    if not (output.exists() and (requests := json.loads(output.read_bytes()))):
        raise RuntimeError(f"{host} sent nothing: {done.stdout[-500:]}{done.stderr[-1000:]}")
    return requests


def record(tools, case):
    """How many skills each host described, with its usual model and with a small context where that matters."""
    runs = {host: (host, ()) for host in HOSTS} | {
        "claude-code 200000": ("claude-code", ("--model", "claude-haiku-4-5"))
    }
    described = {}
    for key, (host, options) in runs.items():
        with tempfile.TemporaryDirectory() as scratch:
            write_case(case, Path(scratch))
            requests = sent(tools, host, Path(scratch), options=options)
        described[key] = len(set(re.findall(r"mark\d+x", json.dumps(requests))))
    return case | {"described": described}


def wrong_counts(case, home):
    """Writes the machine out, and returns each count of `doctor` that is off by over a tenth and over one."""
    write_case(case, home)
    wrong = []
    for key, real in case["described"].items():
        host, _, context = key.partition(" ")
        settings = skilllint.Settings(targets=[host], context_size=int(context or 0) or None)
        [found] = diagnose(Computer(UnfilteredDisk(), str(home), str(home / "work"), {}), settings)
        if abs(found.listing.described - real) > max(real / 10, 1):
            wrong.append(f"{case['id']} on {key}: said {found.listing.described}, really {real}")
    return wrong
