"""What stops a plugin from being installed, or hides one of its skills afterwards."""

import re
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.wording import nearest, quote
from skilllint.checks.references.intent import is_placeholder
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, Related, Span
from skilllint.fs.filesystem import list_or_nothing, read_text, stat_or_none
from skilllint.parse.source_file import SourceFile
from skilllint.project.parts import PluginParts
from skilllint.violations import Level, Violation

# Claude Code has this one from the start, and it lists plugins of other repositories.
_OFFICIAL_MARKETPLACE = "claude-plugins-official"
_ADD_OR_INSTALL = (
    r"(?:/|claude |codex |copilot )plugins? (?:marketplace add (?P<source>[\w./:@~-]+)"
    r"|(?:install|add) (?P<plugin>[\w.-]+)@(?P<shop>[\w.-]*\w)(?![\w./-]*/))"
)


@rule("warning", "parts")
def command_hides_skill(parts: PluginParts) -> Violations:
    """A plugin has a command and a skill with the same name.

    Claude Code lists only the command, and `/PLUGIN:NAME` runs the command. The skill never reaches the model, and
    nothing says so. A skill is already a slash command, so it needs no command to start it. Unless you name
    targets, this is a hint if the command refers to the skill's file.

    Bad plugin:
        commands/refunds.md:
            Use the refunds skill.

    Good plugin:
        commands/close-day.md:
            Use the refunds skill.
    """
    if not parts.profile.command_hides_skill or not parts.commands:
        return
    for folder in parts.plugin.folders:
        skills = list_or_nothing(parts.source, folder)
        for command in parts.commands:
            main = f"{folder}/{command.name}/{paths.SKILL_FILE}"
            if command.name in skills and stat_or_none(parts.source, main):
                # Such a command tells the model to read the skill's file, so nothing is lost.
                is_alias = f"{command.name}/{paths.SKILL_FILE}" in read_text(parts.source, command.path)
                yield Violation(
                    f"this command has the name of the skill {quote(command.name)}, "
                    f"so {parts.profile.title} does not load that skill",
                    help="remove the command, or rename one of the two",
                    path=command.path,
                    related=(Related(main, "the skill"),),
                    location=paths.parent(main),
                    is_hint=is_alias,
                )


@rule("quiet", "parts")
def plugin_has_bin(parts: PluginParts) -> Violations:
    """A plugin has files in `bin/`.

    Claude Code adds that folder to the PATH, but claude.ai refuses such a plugin. This is reported only if
    `claude-upload` is a target.

    Bad plugin:
        bin/ledger:
            #!/bin/sh

    Good plugin:
        scripts/ledger:
            #!/bin/sh
    """
    manifest = parts.plugin.manifest or parts.plugin.marketplace
    if manifest and parts.has("bin") and list_or_nothing(parts.source, paths.join(parts.root, "bin")):
        yield Violation(
            f"claude.ai refuses the plugin {quote(parts.name)}, because it has files in bin/",
            manifest.json.span(("name",) if parts.plugin.manifest else (*parts.plugin.entry, "name")),
            "move them to another folder, such as scripts/",
            path=manifest.absolute,
        )


class Readme(NamedTuple):
    file: SourceFile
    marketplace: str  # its name
    plugins: frozenset[str]
    repository_names: frozenset[str]  # in lower case: what this repository may be called where it is published
    folder_names: frozenset[str]  # of the repository's skills and plugins
    other_marketplaces: frozenset[str]  # the names that other hosts' marketplaces in this repository have


@rule("warning", "readme", fixes="unsafe", merges_repeats=True)
def wrong_install_command(readme: Readme) -> Violations:
    """The README's install command names a marketplace or a plugin that `marketplace.json` does not.

    The command fails for everyone who copies it. The part after `@` is the `name` in `marketplace.json`, and not the
    name of the repository. A command that follows the addition of another repository's marketplace is not checked.

    Bad plugin:
        .claude-plugin/marketplace.json:
            {"name": "office", "owner": {"name": "Support"}, "plugins": [{"name": "support", "source": "./"}]}
        README.md:
            /plugin marketplace add example/support
            /plugin install support@example-support

    Good plugin:
        .claude-plugin/marketplace.json:
            {"name": "office", "owner": {"name": "Support"}, "plugins": [{"name": "support", "source": "./"}]}
        README.md:
            /plugin marketplace add example/support
            /plugin install support@office
    """
    added = None  # the last part of the source in the latest `marketplace add`
    for match in re.finditer(_ADD_OR_INSTALL, readme.file.text):
        if match["source"]:
            added = paths.name(match["source"].rstrip("/")).removesuffix(".git").lower()
            continue
        plugin, marketplace = match["plugin"], match["shop"]
        if marketplace == _OFFICIAL_MARKETPLACE and marketplace != readme.marketplace:
            continue
        if marketplace in readme.other_marketplaces or is_placeholder(plugin) or "name" in plugin.lower():
            continue
        is_about_this_repository = added in readme.repository_names or added == plugin.lower()
        level: Level | None = None
        if marketplace == readme.marketplace and plugin not in readme.plugins:
            message = f"this command fails, because the marketplace has no plugin {quote(plugin)}"
            span, meant = Span(*match.span("plugin")), nearest(plugin, sorted(readme.plugins))
            advice = f"write {meant}@{marketplace}" if meant else "name a plugin that marketplace.json lists"
            if not meant and plugin not in readme.folder_names:
                level = "info"  # it may be a made-up example
        elif marketplace != readme.marketplace and plugin in readme.plugins and is_about_this_repository:
            message = f"this command fails, because the marketplace is named {quote(readme.marketplace)}"
            span, meant = Span(*match.span("shop")), readme.marketplace
            advice = f"write {plugin}@{meant}"
        else:
            continue
        yield Violation(message, span, advice, fix=Fix(advice, (Edit(*span, meant),)) if meant else None, level=level)
