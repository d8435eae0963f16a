"""Asks the real loaders about the conformance cases.

    python -m tools.record            install the loaders if need be, and record tests/cases again
    python -m tools.record --try SEED score skilllint on new random cases, recording nothing

Linux only; see tools/oracle.py for what the loaders need and how they are isolated.
"""

import argparse
import os
import tempfile
from pathlib import Path

import skilllint
from tools import cases, oracle
from tools.faults import make_cases

RECORDED = ("loaders", "combined")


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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--loaders", type=Path, default=Path(".tools/loaders"), help="where the loaders are installed")
    parser.add_argument("--try", dest="seed", type=int)
    parser.add_argument("--count", type=int, default=500)
    arguments = parser.parse_args()
    loaders = arguments.loaders.resolve()
    pins = loaders / "pins.txt"
    if not pins.exists() or pins.read_text() != str(oracle.PINS):
        oracle.install(loaders)
        pins.write_text(str(oracle.PINS))
    if arguments.seed is None:
        batches = {name: cases.load(name) for name in RECORDED}
    else:
        batches = {"new": make_cases(arguments.seed, arguments.count)}
    for name, batch in batches.items():
        recorded, skills = with_verdicts(batch, loaders)
        if name in RECORDED:
            cases.save(name, recorded)
        wrong, unknown, total = cases.compare(recorded, skills)
        print(*wrong, f"{name}: {total} verdicts, {len(wrong)} wrong, {unknown} unknown", sep="\n")


if __name__ == "__main__":
    main()
