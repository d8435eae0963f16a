import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

from skilllint.cache import CLOCK_TICK
from tools import benchmark
from tools.benchmark import commands, editor, growth, installed, load, preview

PARTS = {
    "commands": commands.measure,
    "repository": commands.repository,
    "scaling": commands.scaling,
    "growth": growth.measure,
    "installed": installed.measure,
    "editor": editor.measure,
    "large-workspace": editor.measure_large,
    "preview": preview.measure,
    "load": load.measure,
}

parser = argparse.ArgumentParser(description=benchmark.__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--runs", type=int, default=9, help="how many pairs of runs to take the median of")
parser.add_argument("--only", choices=PARTS, action="append")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Some parts edit files, so all work on a copy.
    copy = Path(shutil.copytree(arguments.folder, Path(scratch, "copy"), symlinks=True))
    os.sync()
    time.sleep(CLOCK_TICK / 1e9)
    for name in arguments.only or PARTS:
        print(f"\n{name}")
        for label, figure in PARTS[name](copy, arguments.runs):
            print(f"  {label:<60}{figure}", flush=True)
