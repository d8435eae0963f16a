"""The preview, with 1,000 skills: the folder's valid ones under distinct prefixes, repeated if need be."""

import asyncio
import itertools
import re
import shutil
import subprocess
import time
from statistics import median

import psutil

import skilllint
from skilllint.cache import CLOCK_TICK
from tools.benchmark.commands import PROGRAMS, typical_skill

SKILLS = 1000


def _catalog(folder):
    tree = skilllint.read_tree(folder)
    faulty = {finding.skill for finding in skilllint.lint(tree).findings if finding.severity == "error"}
    sound = [
        skill
        for skill in tree.skills
        if skill.display_path not in faulty
        and skill.entries[skill.main].kind == "file"
        and not any(path.endswith("/SKILL.md") for path in skill.entries)
        and b"](../" not in skill.read_files()[skill.main]
    ]
    catalog = folder.with_name("catalog") / "skills"
    for number, skill in zip(range(SKILLS), itertools.cycle(sound)):
        shutil.copytree(skill.path, catalog / f"p{number}" / skill.name, symlinks=True)
    time.sleep(CLOCK_TICK / 1e9)
    return catalog


def measure(folder, runs):
    return asyncio.run(_measure(_catalog(folder), runs))


async def _measure(catalog, runs):
    import mcp

    edited = typical_skill(catalog)
    start = time.perf_counter()
    command = [PROGRAMS / "skilllint", "preview", "--port", "0", catalog]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            served = next(line for line in server.stderr if line.startswith("Serving")).strip()
            async with mcp.Client(re.search(r"http\S+", server.stdout.readline())[0]) as client:
                await client.list_resources()
                ready = time.perf_counter() - start
                waits, reads = [], []
                async with client.listen(resources_list_changed=True) as news:
                    for _ in range(runs):
                        await asyncio.sleep(1)
                        read_before = psutil.Process(server.pid).io_counters().read_chars
                        start = time.perf_counter()
                        edited.write_bytes(edited.read_bytes() + b"\n")
                        await anext(news)
                        waits.append(time.perf_counter() - start)
                        reads.append(psutil.Process(server.pid).io_counters().read_chars - read_before)
        finally:
            server.terminate()
    total = sum(path.stat().st_size for path in catalog.rglob("*") if path.is_file())
    return [
        (f"first reply ({served})", f"{ready:.2f} s"),
        ("from a saved edit to its notification, median", f"{median(waits):.2f} s"),
        ("bytes read for one edit, median", f"{median(reads) / 1024:,.0f} KiB of {total / 1024:,.0f} KiB"),
    ]
