"""Asks the real hosts about the cases.

    python -m tools.record KIND             record tests/cases again, installing the hosts if need be
    python -m tools.record KIND --try SEED  score skilllint on new random cases, recording nothing

Linux only; see tools/oracle.py for what the hosts need and how they are isolated.
"""

import argparse
import os
import tempfile
from pathlib import Path

import skilllint
from tools import cases, listings, oracle, random_machines, random_repositories, random_skills, routes

KINDS = {
    "loaders": (("loaders", "combined"), random_skills.make_cases),
    "delivery": (("delivery", "random-delivery"), random_repositories.make_cases),
    "installed": (("installed", "random-installed"), random_machines.make_cases),
    "listings": (("listings",), listings.make_cases),
}


def with_verdicts(batch, loaders):
    """The cases with the loaders' verdicts, and skilllint's own view of them."""
    with tempfile.TemporaryDirectory() as scratch:
        for case in batch:
            cases.write_case(case, Path(scratch))
        answers = {host: oracle.ask(loaders, host, Path(scratch, "skills")) for host in oracle.HOSTS}
        here = os.getcwd()
        os.chdir(scratch)
        try:
            skills = skilllint.lint(skilllint.read_tree("skills")).skills
        finally:
            os.chdir(here)
    return [
        case | {"verdicts": {host: _verdict(case, rows[case["skill"]]) for host, rows in answers.items()}}
        for case in batch
    ], skills


def _verdict(case, row):
    if not row["loads"]:
        return "refused" if row["message"] else "dropped"
    # A case may say what its author meant the description to be.
    is_altered = "meant" in case and " ".join((row["description"] or "").split()) != case["meant"]
    return "altered" if is_altered else "loads"


def ask_loaders(batch, arguments):
    recorded, skills = with_verdicts(batch, arguments.hosts)
    wrong, unknown, total = cases.compare(recorded, skills)
    return recorded, wrong, f"{total} verdicts, {unknown} unknown"


def ask_hosts(batch, arguments):
    if arguments.kind == "listings":
        recorded, score = [listings.record(arguments.hosts, case) for case in batch], listings.wrong_counts
    else:
        recorded = [routes.record(arguments.hosts, case, from_git=arguments.git) for case in batch]
        score = cases.wrong_sights if arguments.kind == "installed" else cases.wrong_deliveries
    wrong = []
    for case in recorded:
        with tempfile.TemporaryDirectory() as scratch:
            wrong += score(case, Path(scratch).resolve() / "repo")
    return recorded, wrong, f"{len(batch)} cases"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--hosts", type=lambda text: Path(text).resolve(), default=".tools/hosts", help="their folder")
    parser.add_argument("--try", dest="seed", type=int)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--git", action="store_true", help="install from a git address, not from a folder")
    arguments = parser.parse_args()
    pins = arguments.hosts / "pins.txt"
    if not pins.exists() or pins.read_text() != str(oracle.PINS):
        oracle.install(arguments.hosts)
        pins.write_text(str(oracle.PINS))
    names, make_cases = KINDS[arguments.kind]
    if arguments.seed is None:
        batches = {name: cases.load(name) for name in names}
    else:
        batches = {"new": make_cases(arguments.seed, arguments.count)}
    for name, batch in batches.items():
        recorded, wrong, tally = (ask_loaders if arguments.kind == "loaders" else ask_hosts)(batch, arguments)
        if name in names:
            cases.save(name, recorded)
        print(*wrong, f"{name}: {tally}, {len(wrong)} wrong", sep="\n")


if __name__ == "__main__":
    main()
