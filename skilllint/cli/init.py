"""`skilllint init`."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import inert, plural
from skilllint.cli import options
from skilllint.cli.terminal import show
from skilllint.engine.config import CONFIG_FILE, find_config, load_settings
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings


def init(
    plugin: Annotated[bool, typer.Option("--plugin", help="Write the manifests that the targets need, too.")] = False,
    target: options.Targets = None,
) -> None:
    """Write a short skilllint.toml for the skills and hosts found here."""
    from skilllint.fix.setup import config_text, manifest_texts, own_skills
    from skilllint.fix.write import create_files
    from skilllint.output.reach import own_hosts

    base = paths.absolute(".")
    has_config = (config := find_config(base)) is not None and paths.parent(config[0]) == base
    if config and has_config and not plugin:
        raise UsageError(f"{paths.name(config[0])} has settings already. Edit it instead.")
    settings = load_settings(base) if has_config else Settings(root=base)
    project = Project(base, (base,), settings)
    tree = project.read()
    report, hosts = project.lint(tree), settings.profiles
    skills = own_skills(tree, report)
    likely = own_hosts(report) | {name for name, host in hosts.items() if any(map(os.path.exists, host.markers))}
    chosen = options.listed(target) or list(settings.targets) or [name for name in hosts if name in likely]
    if (
        plugin
        and not target
        and not any(hosts[name].plugins for name in replace(settings, targets=chosen).selected_targets)
    ):
        chosen += (name for name, host in hosts.items() if host.plugins and not host.is_documented_only)
    wanted = {name: hosts[name] for name in replace(settings, targets=chosen).selected_targets}
    kinds = (
        kind
        for host in hosts.values()
        if host.plugins
        for kind in (*host.plugins.manifests, *host.plugins.marketplaces)
    )
    texts = manifest_texts(base, skills, wanted, list(filter(os.path.exists, kinds))) if plugin else {}
    if not has_config:
        is_plugin = bool(texts) or any(each.manifest for each in report.deliveries)
        defaults = [name for name, host in hosts.items() if host.default == "until-named" and not (is_plugin or target)]
        texts[CONFIG_FILE] = config_text(tree, skills, [*defaults, *chosen], is_plugin)
    if not texts:
        raise UsageError("the targets need no further manifest. Name others with --target.")
    create_files({paths.join(base, path): text.encode("utf-8", "backslashreplace") for path, text in texts.items()})
    lines = [f"Found {plural(len(skills), 'skill')}.", *(f"Wrote {path}" for path in texts)]
    lines += ["", *(f"  {inert(line)}" for line in texts[CONFIG_FILE].splitlines())] if CONFIG_FILE in texts else []
    show([*lines, "", f"Next: skilllint {'check' if skills else 'new NAME'}"])
