"""Installs the newest version of every runnable host, replays the recorded cases, and prints what changed.

    python -m tools.newest_hosts [KIND...]

It records nothing. The exit code is 1 if an answer changed or a host could not be asked.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

from tools import cases, lifecycles, listings, record, routes
from tools.oracle import installation, loaders

# The key under which a case of each kind holds its answers, by host.
ANSWERS = {
    "loaders": "verdicts",
    "delivery": "delivered",
    "installed": "sees",
    "lifecycles": "sees",
    "listings": "described",
}


def changes(kind, recorded, replayed):
    """A line for each replayed answer that differs from the recorded one."""
    before = {case["id"]: case[ANSWERS[kind]] for case in recorded}
    lines = []
    for case in replayed:
        old = before.get(case["id"], {})
        for host, answer in case[ANSWERS[kind]].items():
            if host in old and old[host] != answer:
                lines.append(f"{case['id']} on {host}: was {old[host]}, now {answer}")
    return lines


def _replay_loader(tools, batch, skills, host):
    # Where the profile says "unknown", the host may answer differently on each run, as with duplicate names.
    unknown = {skill.path.removeprefix("skills/") for skill in skills if skill.verdict(host) == "unknown"}
    verdicts = record.loader_verdicts(batch, tools, host)
    return [case | {"verdicts": {host: verdicts[case["id"]]}} for case in batch if case["skill"] not in unknown]


def _replay_lifecycle(tools, host, source):
    steps, _ = lifecycles.record(tools, host, source)
    return steps


def _replay_case(tools, kind, case):
    if kind == "listings":
        return [listings.record(tools, case)]
    if kind == "installed":
        case = case | {"hosts": list(case["sees"])}
    return [routes.record(tools, case)]


def replays(tools, kind, batch):
    """Functions that each replay a part of the batch, by name. One that fails does not stop the others."""
    if kind == "loaders":
        skills = record.linted_skills(batch)
        return {host: partial(_replay_loader, tools, batch, skills, host) for host in loaders.HOSTS}
    if kind == "lifecycles":
        return {
            f"{host} from {source}": partial(_replay_lifecycle, tools, host, source)
            for host, source in lifecycles.SCENARIOS
        }
    return {case["id"]: partial(_replay_case, tools, kind, case) for case in batch}


def replay_file(tools, kind, name):
    batch = cases.load(name)
    lines = []
    for part, replay in replays(tools, kind, batch).items():
        try:
            lines += changes(kind, batch, replay())
        except Exception as error:  # a new release can break any step of asking it
            lines.append(f"{part} could not be replayed: {error!r}")
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"any of {', '.join(ANSWERS)}; all by default")
    parser.add_argument("--hosts", type=Path, default=".tools/newest-hosts", help="their folder")
    arguments = parser.parse_args()
    if unknown := set(arguments.kinds) - set(ANSWERS):
        parser.error(f"unknown kind: {', '.join(sorted(unknown))}")
    tools = arguments.hosts.resolve()
    installation.install(tools, newest=True)
    for host, pin in installation.PINS.items():
        print(f"{host}: recorded with {pin}, newest is {installation.installed_version(tools, host)}")

    has_changed = False
    for kind in arguments.kinds or ANSWERS:
        for name in record.KINDS[kind].files:
            lines = replay_file(tools, kind, name)
            print(f"{name}: {len(lines)} changed", *lines, sep="\n  ", flush=True)
            has_changed = has_changed or bool(lines)
    sys.exit(int(has_changed))


if __name__ == "__main__":
    main()
