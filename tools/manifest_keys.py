"""Finds the manifest fields that a host validates, but that tools/manifest_probes.py does not try yet.

    python -m tools.manifest_keys [--hosts DIR] [--host HOST]

Each word in the host's program is a possible field. Thousands of them get a wrong value in one manifest, and a list
with which the skill does not load is halved until one word is left. A field that accepts any value is not found.
"""

import argparse
import re
from pathlib import Path

from tools import manifest_fields
from tools.manifest_probes import probes
from tools.oracle import loaders

PROGRAMS = {
    "claude-code": [f"node_modules/{loaders.CLAUDE}"],
    "codex": ["node_modules/@openai/codex-linux-*/vendor/*/bin/codex"],
    # Copilot CLI unpacks itself there when it first runs.
    "copilot-cli": ["copilot-cache/**/cli-main.js", "copilot-cache/**/runtime.node"],
}
PLACES = ("plugin", "entry", "marketplace", "portable")
WRONG_VALUE = [[-1.5]]
KEYS_PER_MANIFEST = 4000
LONGEST_KEY = 36
# A compiler stores strings without separators, so near a known field every substring is a possible one.
KNOWN_FIELD = re.compile(rb"outputStyles|lspServers|mcpServers|userConfig|pluginRoot|defaultEnabled|displayName")
REACH = 500
MOST_USES = 8


def possible_keys(program):
    keys = set(re.findall(rb"(?<![A-Za-z])[a-z]{2,}(?:[A-Z][a-z]+){0,4}(?![A-Za-z])", program))
    uses = {}
    for match in KNOWN_FIELD.finditer(program):
        uses.setdefault(match[0], []).append(match.start())
    for offset in (offset for offsets in uses.values() for offset in offsets[:MOST_USES]):
        for letters in re.findall(rb"[A-Za-z]+", program[max(offset - REACH, 0) : offset + REACH]):
            for start in range(len(letters)):
                keys.update(letters[start : start + length] for length in range(3, LONGEST_KEY))
    return {key.decode() for key in keys if key[:1].islower() and len(key) < LONGEST_KEY}


def validated_keys(tools, host, place, keys):
    suspects = [keys[start : start + KEYS_PER_MANIFEST] for start in range(0, len(keys), KEYS_PER_MANIFEST)]
    while suspects:
        groups, suspects = suspects[: manifest_fields.PROBES_PER_HOME], suspects[manifest_fields.PROBES_PER_HOME :]
        batch = [{"in": place, "keys": group, "value": WRONG_VALUE} for group in groups]
        manifest_fields.record(tools, host, batch)
        for probe in batch:
            group = probe["keys"]
            if probe["results"][host] == "loads":
                continue
            if len(group) == 1:
                yield group[0]
            else:
                suspects += [group[: len(group) // 2], group[len(group) // 2 :]]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hosts", type=lambda text: Path(text).resolve(), default=".tools/hosts", help="their folder")
    parser.add_argument("--host", choices=PROGRAMS, action="append", help="only this host")
    arguments = parser.parse_args()
    for host in arguments.host or PROGRAMS:
        control = {"in": "plugin", "key": "colour", "value": WRONG_VALUE}
        manifest_fields.record(arguments.hosts, host, [control])
        if control["results"][host] != "loads":
            raise SystemExit(f"{host} does not load a plugin with an unknown field: {control.get('messages')}")
        files = [file for pattern in PROGRAMS[host] for file in arguments.hosts.glob(pattern)]
        words = {key for file in files for key in possible_keys(file.read_bytes())}
        for place in PLACES:
            if host not in manifest_fields.hosts_for({"in": place}):
                continue
            keys = sorted(words - {probe["key"] for probe in probes() if probe["in"] == place})
            found = sorted(validated_keys(arguments.hosts, host, place, keys))
            print(f"{host}, {place}: {', '.join(found) or 'no new field'} (of {len(keys):,} words)", flush=True)


if __name__ == "__main__":
    main()
