"""Asks the real hosts about the cases.

    python -m tools.record KIND             record tests/cases again, installing the hosts if need be
    python -m tools.record KIND --try SEED  score skilllint on new random cases, recording nothing

Linux only; see tools/oracle/ for what the hosts need and how they are isolated.
"""

import argparse
import contextlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import skilllint
from tools import cases, lifecycles, listings, random_machines, random_repositories, random_skills, routes
from tools.oracle import installation, loaders


class Kind(NamedTuple):
    files: tuple[str, ...]  # in tests/cases
    make_cases: Callable | None


class Result(NamedTuple):
    recorded: list
    wrong: list[str]
    summary: str


KINDS = {
    "loaders": Kind(("loaders", "combined"), random_skills.make_cases),
    "delivery": Kind(("delivery", "random-delivery", "advice"), random_repositories.make_cases),
    "installed": Kind(("installed", "random-installed"), random_machines.make_cases),
    "lifecycles": Kind(("lifecycles",), None),
    "listings": Kind(("listings",), listings.make_cases),
}


def loader_verdicts(batch, tools, host):
    """One loader's verdict on each case, by its id."""
    with tempfile.TemporaryDirectory() as scratch:
        for case in batch:
            cases.write_case(case, Path(scratch))
        rows = loaders.ask(tools, host, Path(scratch, "skills"))
    return {case["id"]: _verdict(case, rows[case["skill"]]) for case in batch}


def _verdict(case, row):
    if not row["loads"]:
        return "refused" if row["message"] else "dropped"
    # A case may say what its author meant the description to be.
    is_altered = "meant" in case and " ".join((row["description"] or "").split()) != case["meant"]
    return "altered" if is_altered else "loads"


def linted_skills(batch):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for case in batch:
            cases.write_case(case, Path(scratch))
        return skilllint.lint(skilllint.read_tree("skills")).skills


def ask_loaders(batch, tools):
    answers = {host: loader_verdicts(batch, tools, host) for host in loaders.HOSTS}
    recorded = [case | {"verdicts": {host: answers[host][case["id"]] for host in answers}} for case in batch]
    wrong, unknown, total = cases.compare(recorded, linted_skills(batch))
    return Result(recorded, wrong, f"{total} verdicts, {unknown} unknown")


def run_lifecycles(tools):
    recorded, wrong = [], []
    for host, source in lifecycles.SCENARIOS:
        steps, wrong_steps = lifecycles.record(tools, host, source)
        recorded += steps
        wrong += wrong_steps
    return Result(recorded, wrong, f"{len(recorded)} steps")


def ask_hosts(kind, batch, tools, *, from_git=False):
    if kind == "loaders":
        return ask_loaders(batch, tools)
    if kind == "lifecycles":
        return run_lifecycles(tools)
    if kind == "listings":
        recorded = [listings.record(tools, case) for case in batch]
        score = listings.wrong_counts
    else:
        recorded = [routes.record(tools, case, from_git=from_git) for case in batch]
        score = cases.wrong_on_machine if kind == "installed" else cases.wrong_deliveries
    wrong = []
    for case in recorded:
        with tempfile.TemporaryDirectory() as scratch:
            wrong += score(case, Path(scratch).resolve() / "repo")
    return Result(recorded, wrong, f"{len(batch)} cases")


def install_pinned(tools):
    pins = tools / "pins.txt"
    if not pins.exists() or pins.read_text() != str(installation.PINS):
        installation.install(tools)
        pins.write_text(str(installation.PINS))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--hosts", type=lambda text: Path(text).resolve(), default=".tools/hosts", help="their folder")
    parser.add_argument("--try", dest="seed", type=int)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--git", action="store_true", help="install from a git URL, not from a folder")
    arguments = parser.parse_args()
    kind = KINDS[arguments.kind]
    if arguments.seed is None:
        batches = {name: cases.load(name) for name in kind.files}
    elif kind.make_cases:
        batches = {"new": kind.make_cases(arguments.seed, arguments.count)}
    else:
        parser.error(f"{arguments.kind} has no random cases")
    install_pinned(arguments.hosts)
    for name, batch in batches.items():
        result = ask_hosts(arguments.kind, batch, arguments.hosts, from_git=arguments.git)
        if name in kind.files:
            cases.save(name, result.recorded)
        print(*result.wrong, f"{name}: {result.summary}, {len(result.wrong)} wrong", sep="\n")


if __name__ == "__main__":
    main()
