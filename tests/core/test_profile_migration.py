"""A config with a host profile from 0.1.0 means the same today."""

import skilllint
from skilllint.hosts.machine import DisabledSkills, InstalledPlugins, Machine, Trust

OLD_CONFIG = """
[hosts.acme]
title = "Acme"
extends = "mcp"

[hosts.acme.machine]
signs = ["~/.acme"]
user = ["~/.acme/skills"]
moved = { "~/.acme" = "ACME_HOME" }
above = "repository"
kind-before-nearness = true
twins = "first"
known-by = "folder"
switch = "skills.off"
trust = { file = "~/.acme/trust.json", switch = "trust.on", variable = "ACME_TRUST" }

[hosts.acme.machine.installed]
key = "plugins"
has-versions = true
marketplaces = "~/.acme/markets"
switch = "enabled"
is-on-by-default = true
has-own-names = true
"""


def test_every_old_key_of_the_machine_table_is_migrated(tmp_path):
    (tmp_path / "skilllint.toml").write_text(OLD_CONFIG)
    assert skilllint.load_settings(tmp_path).profiles["acme"].machine == Machine(
        markers=["~/.acme"],
        user=["~/.acme/skills"],
        moved_by={"~/.acme": "ACME_HOME"},
        project_search="up-to-root",
        orders_by_folder_name=True,
        same_name="first",
        named_by="folder",
        added=[],
        skipped=[],
        disabled=DisabledSkills(setting="skills.off"),
        trust=Trust(file="~/.acme/trust.json", setting="trust.on", trusts_all=False, variable="ACME_TRUST"),
        plugins=InstalledPlugins(
            registry_key="plugins",
            has_version_folders=True,
            marketplace_copies=["~/.acme/markets"],
            setting="enabled",
            is_enabled_by_default=True,
            prefixes_names=True,
        ),
    )
