"""`skilllint init`."""

import json
import os

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import inert, plural
from skilllint.cli.terminal import show
from skilllint.engine.config import CONFIG_FILE, find_config
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.tree.discovery import CATALOG_NAME
from skilllint.tree.folder import Tree

_MOST_PATHS = 6


def init() -> None:
    """Write a short skilllint.toml for the skills and hosts found here."""
    base = paths.absolute(".")
    if (config := find_config(base)) and paths.parent(config[0]) == base:
        raise UsageError(f"{paths.name(config[0])} has settings already. Edit it instead.")
    settings = Settings(root=base)
    tree = Project(base, (base,), settings).read()
    hosts = settings.profiles.values()
    likely = [host.name for host in hosts if any(os.path.exists(marker) for marker in host.markers)]
    targets = [*(host.name for host in hosts if host.default == "until-named"), *likely]
    lines = [
        "# Where the skills are.",
        f"paths = {json.dumps(_folders(tree), ensure_ascii=False)}",
        "# The hosts whose refusals are errors. `skilllint explain` lists them all.",
        f"targets = {json.dumps(targets)}",
    ]
    with open(CONFIG_FILE, "x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.write("\n".join(lines) + "\n")
    step = "skilllint check" if tree.skills else "skilllint new NAME"
    found = f"Found {plural(len(tree.skills), 'skill')}. Wrote {CONFIG_FILE}:"
    show([found, "", *(f"  {inert(line)}" for line in lines), "", f"Next: {step}"])


def _folders(tree: Tree) -> list[str]:
    """The fewest folders that hold every skill."""
    catalogs = {paths.below(skill.places[0].catalog, tree.base) or "." for skill in tree.skills}
    if not catalogs:
        return [CATALOG_NAME]
    for folders in (catalogs, {catalog.partition("/")[0] for catalog in catalogs}):
        if len(folders) <= _MOST_PATHS and "." not in folders:
            return sorted(each for each in folders if folders.isdisjoint(paths.ancestors(each)))
    return ["."]
