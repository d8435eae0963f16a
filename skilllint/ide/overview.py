"""A folder's skills with their state and cost, for a tree or a status bar."""

from collections import Counter
from collections.abc import Callable

from skilllint.base import paths
from skilllint.findings import Json
from skilllint.ide.advice import for_editor
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.workspace import Workspace
from skilllint.output.json_format import hosts_json
from skilllint.output.reach import reach_json
from skilllint.output.style import consequences


def overview(workspace: Workspace, opened: OpenFolder, uri_of: Callable[[str], str]) -> Json:
    scan = opened.last_scan  # this runs in a thread, and the next scan may finish meanwhile
    hosts, report = opened.project.settings.profiles, scan.report
    counts = Counter((finding.skill, finding.severity) for finding in report.findings)
    catalogs: dict[str, Json] = {
        catalog.path: {"path": catalog.path, "listingTokens": catalog.listing_tokens, "skills": []}
        for catalog in report.catalogs
    }
    for scanned in report.skills:
        folder = scan.folders[opened.absolute(scanned.path)]
        if workspace.folder_of(folder.path) not in (opened, None):
            continue  # a workspace folder inside this one lists it
        skill, plugin = opened.summary_of(folder) or scanned, folder.packaging.plugin
        reasons = [
            {
                "rule": rule,
                "message": message,
                "help": for_editor(advice),
                "hosts": consequences(outcomes, with_unknown=True),
            }
            for rule, message, advice, outcomes in skill.reasons
        ]
        catalogs[skill.catalog]["skills"].append(
            {
                "uri": uri_of(folder.main_path),
                "name": folder.locations[0].in_catalog,
                "plugin": plugin and paths.relative(plugin, opened.path),
                "errors": counts[skill.path, "error"],
                "warnings": counts[skill.path, "warning"],
                "loadsOn": len(loading := skill.loading_hosts(hosts)),
                "hosts": loading,
                "listingTokens": skill.cost.listing_tokens,
                "bodyTokens": skill.cost.body_tokens,
                "reasons": reasons,
            }
        )
    return {
        "uri": uri_of(opened.path),
        "hosts": hosts_json(hosts),
        "reach": reach_json(report, hosts),
        "targets": list(opened.project.settings.selected_targets),
        "catalogs": list(catalogs.values()),
    }
