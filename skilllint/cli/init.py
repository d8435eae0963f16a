"""`skilllint init`."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, printable
from skilllint.cli import options
from skilllint.cli.terminal import show
from skilllint.config import CONFIG_FILE, find_config, load_settings
from skilllint.findings import Report
from skilllint.hosts.profile import HostProfile
from skilllint.runner import Project
from skilllint.settings import Settings


def init(
    plugin: Annotated[bool, typer.Option("--plugin", help="Write the manifests that the targets need, too.")] = False,
    target: options.Targets = None,
) -> None:
    """Write a short skilllint.toml for the skills and hosts found here."""
    from skilllint.fix.setup import config_text, manifest_texts, own_skills
    from skilllint.fix.write import create_files

    base = paths.absolute(".")
    config = find_config(base)
    has_config = config is not None and paths.parent(config[0]) == base
    if config and has_config and not plugin:
        raise UsageError(f"{paths.name(config[0])} has settings already. Edit it instead.")
    settings = load_settings(base) if has_config else Settings(root=base)
    project = Project(base, (base,), settings)
    tree = project.read_with_samples()
    report = project.lint(tree)
    skills = own_skills(tree, report)
    targets = options.listed(target) or _likely_targets(settings, report, needs_plugin_host=plugin)
    hosts = _hosts_named(targets, settings)

    texts = manifest_texts(base, skills, hosts, _existing_manifests(settings)) if plugin else {}
    if not has_config:
        is_plugin = bool(texts) or any(delivery.manifest for delivery in report.deliveries)
        if not is_plugin and not target:
            # Writing `targets` would switch these default targets off.
            defaults = [name for name, host in settings.profiles.items() if host.default == "until-named"]
            targets = defaults + targets
        texts[CONFIG_FILE] = config_text(tree, skills, targets, is_plugin)
    if not texts:
        raise UsageError("the targets need no further manifest. Name others with --target.")
    create_files({paths.join(base, path): text.encode("utf-8", "backslashreplace") for path, text in texts.items()})

    show([f"Found {plural(len(skills), 'skill')}.", *(f"Wrote {path}" for path in texts)])
    if CONFIG_FILE in texts:
        show(["", *(f"  {printable(line)}" for line in texts[CONFIG_FILE].splitlines())])
    show(["", "Next: skilllint check" if skills else "Next: skilllint new NAME"])


def _likely_targets(settings: Settings, report: Report, *, needs_plugin_host: bool) -> list[str]:
    """The configured targets, or else the hosts whose files are in the repository."""
    from skilllint.output.reach import own_hosts

    hosts, in_use = settings.profiles, own_hosts(report)
    targets = list(settings.targets)
    if not targets:
        targets = [name for name, host in hosts.items() if name in in_use or any(map(os.path.exists, host.markers))]
    if needs_plugin_host and not any(host.plugins for host in _hosts_named(targets, settings).values()):
        targets += (name for name, host in hosts.items() if host.plugins and not host.is_documented_only)
    return targets


def _hosts_named(targets: list[str], settings: Settings) -> dict[str, HostProfile]:
    return {name: settings.profiles[name] for name in replace(settings, targets=targets).selected_targets}


def _existing_manifests(settings: Settings) -> list[str]:
    routes = [host.plugins for host in settings.profiles.values() if host.plugins]
    return [path for route in routes for path in (*route.manifests, *route.marketplaces) if os.path.exists(path)]
