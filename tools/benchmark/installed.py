"""`doctor` with the folder's skills installed for every agent, and `inspect` on the whole folder."""

import os
import shutil
from statistics import median
from unittest.mock import patch

from tools.benchmark.commands import PROGRAMS, run

SKILLS = 500


def measure(folder, runs):
    def timed(*arguments, where):
        return f"{median(run([PROGRAMS / 'skilllint', *arguments], where).wall for _ in range(runs)):.2f} s"

    home = folder.with_name("home")
    mains = {path.parent.name: path for path in sorted(folder.rglob("SKILL.md")) if not path.is_symlink()}
    alone = [main.parent for main in mains.values() if len(list(main.parent.rglob("SKILL.md"))) == 1]
    for number, skill in enumerate(alone[:SKILLS]):
        shutil.copytree(skill, home / (".claude", ".agents")[number % 2] / "skills" / skill.name, symlinks=True)
    (project := home / "project").mkdir()
    with patch.dict(os.environ, HOME=str(home)):
        figure = timed("doctor", "--target", "all", where=project)
    yield f"doctor --target all, {len(alone[:SKILLS])} skills installed", figure
    yield "inspect", timed("inspect", ".", where=folder)
