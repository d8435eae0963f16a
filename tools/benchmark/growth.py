"""Shapes whose cost could grow faster than the work. Each is run at a size, and at a tenth of it."""

import json
import shutil
from functools import partial

from tools.benchmark.commands import PROGRAMS, paired, run

CHECK = ["check", "--no-cache", "--format", "json"]
MAIN = "skills/a/SKILL.md"


def skill(name="a", body="Do it.\n"):
    return f"---\nname: {name}\ndescription: Does the job {name}.\n---\n\n{body}"


def skills(count, folder="skills"):
    return {f"{folder}/s{n}/SKILL.md": skill(f"s{n}") for n in range(count)}


def _lines(count, line):
    return "".join(line.format(n=n) + "\n" for n in range(count))


def _files(count, text="Text.\n"):
    return {f"skills/a/references/f{n}.md": text for n in range(count)}


def _plugins(count):
    entries = [{"name": f"p{n}", "source": f"./p{n}"} for n in range(count)]
    files = {".claude-plugin/marketplace.json": json.dumps({"name": "m", "owner": {"name": "o"}, "plugins": entries})}
    for n in range(count):
        files[f"p{n}/.claude-plugin/plugin.json"] = json.dumps({"name": f"p{n}", "version": "1.0.0"})
        files[f"p{n}/skills/s{n}/SKILL.md"] = skill(f"s{n}")
    return files


def _listed(count):
    listed = [f"./skills/all/s{n}" for n in range(0, count, 2)]
    return skills(count, "skills/all") | {".claude-plugin/plugin.json": json.dumps({"name": "p", "skills": listed})}


# Each with its full size, its files at a size, and its command.
SHAPES = {
    "skills": (10_000, skills, CHECK),
    "plugins": (2_000, _plugins, CHECK),
    "skills, half of them listed in a manifest": (4_000, _listed, CHECK),
    "files of one skill": (9_000, lambda n: {MAIN: skill(), **_files(n)}, CHECK),
    "skills nested below one": (4_000, lambda n: {MAIN: skill(), **skills(n, "skills/a")}, CHECK),
    "steps of one path": (20_000, lambda n: {MAIN: skill(body=f"Read `references/{'a/' * n}b.md`.\n")}, CHECK),
    "suppressed findings": (
        10_000,
        lambda n: {MAIN: skill(body=_lines(n, "[a](f{n}.md) <!-- skilllint: ignore[missing-reference] -->"))},
        CHECK,
    ),
    "dead links and files": (4_000, lambda n: {MAIN: skill(body=_lines(n, "[a](g{n}.md)")), **_files(n)}, CHECK),
    "near-miss anchors and headings": (
        4_000,
        lambda n: {MAIN: skill(body=_lines(n, "## Heading {n}\n\n[a](#heding-{n})\n"))},
        CHECK,
    ),
    "stars in an ignore pattern": (
        20,
        lambda n: {MAIN: skill(), f"skills/a/{'a' * 60}": "", ".gitignore": "*a" * n + "b\n"},
        CHECK,
    ),
    "files to --fix": (2_000, lambda n: {MAIN: skill(), **_files(n, "[a](../skill.md)\n")}, ["check", "--fix"]),
    "skills to build --per-skill": (2_000, skills, ["build", "--per-skill", "-o", "zips"]),
}


def lay_out(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def measure(folder, runs):
    def at(files, arguments):
        return run([PROGRAMS / "skilllint", *arguments], lay_out(folder.with_name("shape"), files))

    for label, (size, files, arguments) in SHAPES.items():
        figure = paired(min(runs, 2), partial(at, files(size), arguments), partial(at, files(size // 10), arguments))
        yield f"{size:,} {label} to a tenth", f"{figure('wall')}, memory {figure('memory', 'MiB')}"
