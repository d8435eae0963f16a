"""`check` beside agnix. The two take turns, and each figure is the median of the pairs' ratios."""

import os
import re
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from skilllint.cache import CLOCK_TICK

PROGRAMS = Path(sys.executable).parent
CHECK = [PROGRAMS / "skilllint", "check", "--format", "json", "."]
UNCACHED = [*CHECK, "--no-cache"]
AGNIX = [PROGRAMS / "agnix", "--max-files", "0", "--format", "json", "."]


class Usage(NamedTuple):
    wall: float
    cpu: float  # of all its processes
    memory: float  # MiB, of the largest


def run(command, folder):
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{command[0]} ended with {process.returncode}")
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def paired(runs, ours, theirs):
    """The first pair only warms up."""
    pairs = [(ours(), theirs()) for _ in range(runs + 1)][1:]

    def figure(field, unit="s"):
        a, b = ([getattr(pair[side], field) for pair in pairs] for side in (0, 1))
        ratio = median(x / y for x, y in zip(a, b, strict=True))
        return f"{ratio:5.2f}  ({median(a):.3g} {unit} against {median(b):.3g} {unit})"

    return figure


def typical_skill(folder):
    """The SKILL.md of median size."""
    files = sorted((path.stat().st_size, path) for path in folder.rglob("SKILL.md") if not path.is_symlink())
    return files[len(files) // 2][1]


def measure(folder, runs):
    edited = typical_skill(folder)

    def agnix():
        return run(AGNIX, folder)

    def after_an_edit():
        # Unlike the body, a description also affects the checks that compare skills.
        text, count = re.subn(rb"(?m)^description:[^A-Za-z]*", rb"\g<0>Edited ", edited.read_bytes(), count=1)
        if not count:
            raise RuntimeError(f"{edited} has no description to edit")
        edited.write_bytes(text)
        return run(CHECK, folder)

    uncached = paired(runs, lambda: run(UNCACHED, folder), agnix)
    yield "--no-cache to agnix, wall time", uncached("wall")
    yield "--no-cache to agnix, CPU time", uncached("cpu")
    yield "--no-cache to agnix, peak memory", uncached("memory", "MiB")
    yield "nothing changed to agnix, wall time", paired(runs, lambda: run(CHECK, folder), agnix)("wall")
    yield "one description changed to agnix, wall time", paired(runs, after_an_edit, agnix)("wall")
    time.sleep(CLOCK_TICK / 1e9)
    compat = [UNCACHED[0], "compat", *UNCACHED[2:]]
    yield "compat to check, wall time", paired(runs, lambda: run(compat, folder), lambda: run(UNCACHED, folder))("wall")
    for label, command in (("one skill, unchanged,", CHECK), ("one skill, --no-cache,", UNCACHED)):
        one = paired(
            3 * runs, partial(run, command, edited.parent), lambda: run([sys.executable, "-c", "pass"], folder)
        )
        yield f"{label} to python -c pass, CPU time", one("cpu")
    top, staged = staged_edit(edited, folder)
    hook = [PROGRAMS / "skilllint", "check", "--hook", staged]
    yield "the hook on that skill to agnix, wall time", paired(runs, lambda: run(hook, top), agnix)("wall")


def staged_edit(file, folder):
    """Copies the subfolder that contains `file` into a new repository, and stages one change to that file."""
    inside = file.relative_to(folder)
    top = folder.with_name("repository")
    shutil.copytree(folder / inside.parts[0], top, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    copy = top.joinpath(*inside.parts[1:])
    git = ["git", "-C", top, "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    copy.write_bytes(copy.read_bytes() + b"\nOne more line.\n")
    subprocess.run([*git, "add", "-A"], check=True)
    time.sleep(CLOCK_TICK / 1e9)
    return top, copy.relative_to(top)


def repository(folder, runs):
    """For a folder that holds one small repository, where most of the time is start-up."""
    for label, command in (("--no-cache", UNCACHED), ("nothing changed", CHECK)):
        figure = paired(3 * runs, partial(run, command, folder), lambda: run([sys.executable, "-c", "pass"], folder))
        yield f"{label} to python -c pass, wall time", figure("wall")


def scaling(folder, runs):
    tenfold = folder.with_name("tenfold")
    for number in range(10):
        shutil.copytree(folder, tenfold / str(number), symlinks=True, copy_function=os.link)
    figure = paired(min(runs, 3), lambda: run(UNCACHED, tenfold), lambda: run(UNCACHED, folder))
    yield "ten copies to one, wall time", figure("wall")
    yield "ten copies to one, peak memory", figure("memory", "MiB")
