"""Draws a sample of default findings for blind labelling, and scores the labels."""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

REPOSITORIES = Path(__file__).with_name("repositories.tsv")
QUESTION = """\
Each numbered item is one finding of a linter, as it was printed in the folder that the item names.
Read the files, and decide: would this repository's maintainer change a file because of this finding?
For an error, also decide whether it deserves to fail their CI.
Write one line for each item to labels.tsv: number, yes or no, deserved or undeserved or -, and a short reason.
"""


def repositories(name):
    with REPOSITORIES.open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["set"] == name]


def clone(row, folder):
    if not folder.exists():
        subprocess.run(["git", "clone", "-q", f"https://github.com/{row['repository']}", folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "-q", row["commit"]], check=True)


def default_findings(folder):
    command = [sys.executable, "-m", "skilllint", "check", "--no-cache", "--allow-empty", "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    return [finding | {"repository": folder.name} for finding in json.loads(done.stdout)["findings"]]


def printed(finding):
    line = f":{finding['start']['line']}" if finding["start"] else ""
    text = f"{finding['path']}{line}: {finding['severity']}[{finding['rule']}]: {finding['message']}"
    if finding["hosts"]:
        text += f"\n    affects: {', '.join(finding['hosts'])}"
    return f"{text}\n    help: {finding['help']}"


def sample(arguments):
    findings = []
    for row in repositories(arguments.set):
        folder = arguments.clones / row["repository"].replace("/", "__")
        clone(row, folder)
        findings += default_findings(folder)
    by_rule = defaultdict(list)
    for finding in findings:
        by_rule[finding["rule"]].append(finding)
    generator = random.Random(0)
    chosen = [each for group in by_rule.values() for each in generator.sample(group, min(len(group), arguments.cap))]
    generator.shuffle(chosen)

    arguments.output.mkdir(parents=True, exist_ok=True)
    items = [f"{n}. In {arguments.clones / each['repository']}\n    {printed(each)}\n" for n, each in enumerate(chosen)]
    (arguments.output / "items.txt").write_text("\n".join([QUESTION, *items]), encoding="utf-8")
    key = {"rules": [each["rule"] for each in chosen], "totals": {rule: len(group) for rule, group in by_rule.items()}}
    (arguments.output / "key.json").write_text(json.dumps(key), encoding="utf-8")
    print(f"Sampled {len(chosen)} of {len(findings)} findings.")


def score(arguments):
    key = json.loads((arguments.output / "key.json").read_text(encoding="utf-8"))
    labelled, worth_fixing, undeserved = Counter(), Counter(), Counter()
    for line in (arguments.output / "labels.tsv").read_text(encoding="utf-8").splitlines():
        number, answer, error, _reason = line.split("\t")
        rule = key["rules"][int(number)]
        labelled[rule] += 1
        worth_fixing[rule] += answer == "yes"
        undeserved[rule] += error == "undeserved"
    totals = key["totals"]
    for rule in sorted(labelled, key=totals.get, reverse=True):
        share = f"{worth_fixing[rule]} of {labelled[rule]}"
        print(f"{rule:32} {totals[rule]:5} found  {share:>8} worth fixing  {undeserved[rule]} undeserved")
    weighted = sum(totals[rule] * worth_fixing[rule] / labelled[rule] for rule in labelled) / sum(totals.values())
    print(f"Capped per rule: {worth_fixing.total()} of {labelled.total()}. Weighted by frequency: {weighted:.0%}.")
    print(f"Undeserved errors: {undeserved.total()}.")


parser = argparse.ArgumentParser(prog="python -m tools.precision", description=__doc__)
commands = parser.add_subparsers(required=True)
sampling = commands.add_parser("sample", help="write items.txt for a labeller, and key.json")
sampling.add_argument("set", help="a value of the set column in repositories.tsv")
sampling.add_argument("clones", type=Path, help="a folder outside the project, for the repositories")
sampling.add_argument("output", type=Path)
sampling.add_argument("--cap", type=int, default=10, help="the most findings of one rule")
sampling.set_defaults(run=sample)
scoring = commands.add_parser("score", help="read labels.tsv and key.json")
scoring.add_argument("output", type=Path)
scoring.set_defaults(run=score)
parsed = parser.parse_args()
parsed.run(parsed)
