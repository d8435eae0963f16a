"""The paths that a marketplace entry or a plugin manifest contains."""

import json

from skilllint.base import paths
from skilllint.base.wording import quote
from skilllint.checks.plugins.entries import violation_at
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix
from skilllint.project.plugins import PATH_FAULTS, ROOT_PATH, SKILLS_KEY, Plugin, WrittenPath
from skilllint.violations import Level, Violation

# In order of importance: a path with several faults is reported for the first.
_PROBLEMS = {
    "outside": "leads out of the {holder}",
    "missing": "does not exist",
    "file": "is a file, but must be a folder",
    "bare": "does not start with ./",
    "dots": "contains ..",
    "root": "is a spelling of the plugin's root that some hosts ignore",
}


def _path_violation(path: WrittenPath, holder: str) -> Violation:
    fault = next(each for each in _PROBLEMS if each in path.faults)
    message = f"{quote(path.text)} {_PROBLEMS[fault].format(holder=holder)}"
    if "copied" in path.faults:
        message += ", so installing from git fails"
    level: Level | None = None if fault in ("outside", "missing", "file") else "quiet"
    corrected = _corrected_path(path, fault)
    if corrected is None:
        advice = {
            "outside": f"move it into the {holder}, and write its new path",
            "missing": "write the path of an existing folder, or remove the entry"
            if "source" in path.at
            else "create it, or remove this path",
            "file": "write the path of a folder",
        }[fault]
        return violation_at(path.manifest, path.at, message, advice)._replace(traits=path.faults, level=level)
    text = json.dumps(corrected, ensure_ascii=False)
    # Listing the root makes a host search the whole plugin, which can add skills.
    fix = Fix(f"write {text}", (Edit(*path.manifest.json.span(path.at), text),), safe=True) if fault != "root" else None
    return violation_at(path.manifest, path.at, message, f"write {text}")._replace(
        traits=path.faults, level=level, fix=fix
    )


def _corrected_path(path: WrittenPath, fault: str) -> str | None:
    if fault == "file" and paths.is_skill_file(path.target):
        target = paths.parent(path.target)
    elif fault in ("bare", "dots", "root"):
        target = path.target
    else:
        return None
    if target == path.root:
        return ROOT_PATH if SKILLS_KEY in path.at else "./"
    corrected = f"./{paths.below(target, path.root)}"
    return f"{corrected}/" if path.text.endswith("/") else corrected


@rule("warning", "plugin", fixes="safe", traits=PATH_FAULTS)
def bad_plugin_source(plugin: Plugin) -> Violations:
    """A marketplace entry's source does not lead to a folder of the marketplace.

    The plugin cannot be installed. A source in another repository is never fetched, and never reported.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "support"}]}
        support/.claude-plugin/plugin.json: {"name": "support"}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./support"}]}
        support/.claude-plugin/plugin.json: {"name": "support"}
    """
    if plugin.source and plugin.source.faults:
        yield _path_violation(plugin.source, "marketplace")


@rule(
    "warning",
    "plugin",
    fixes="safe",
    traits={**PATH_FAULTS, "skills": "it is a path to skills", "only": "the host then finds no skill at all"},
)
def bad_manifest_path(plugin: Plugin) -> Violations:
    """A path in a manifest lacks `./`, leaves the plugin or does not exist.

    Depending on the host, the plugin is rejected, the path is ignored, or no skills are found.

    Bad repository:
        .claude-plugin/plugin.json: {"name": "support", "skills": "skills/"}

    Good repository:
        .claude-plugin/plugin.json: {"name": "support", "skills": "./skills/"}
    """
    faulty = [path for path in plugin.paths if path.faults]
    if not faulty or (plugin.source and "missing" in plugin.source.faults):
        return
    dead = {path.target for path in plugin.skill_paths if "missing" in path.faults or "file" in path.faults}
    skill_traits = ("skills", "only") if dead.issuperset(plugin.folders) else ("skills",)
    is_unlisted = plugin.marketplace is not None and not plugin.entry
    for path in faulty:
        violation = _path_violation(path, "plugin")
        if SKILLS_KEY in path.at and "copied" not in path.faults:
            violation = violation._replace(traits=(*violation.traits, *skill_traits))
        if is_unlisted and path.faults == ("root",):
            violation = violation._replace(
                is_verdict_only=True
            )  # only some hosts skip this path, and none gets that far
        yield violation
