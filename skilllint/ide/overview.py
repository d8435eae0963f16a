"""A folder's skills with their state and cost, for a tree or a status bar."""

from collections import Counter
from collections.abc import Callable

from skilllint.base import paths
from skilllint.findings import Json
from skilllint.ide.open_folder import OpenFolder
from skilllint.output.json_format import hosts_json
from skilllint.output.reach import reach_json
from skilllint.output.style import consequences


def overview(opened: OpenFolder, uri_of: Callable[[str], str]) -> Json:
    hosts, report = opened.project.settings.profiles, opened.last_scan.report
    counts = Counter((finding.skill, finding.severity) for finding in report.findings)
    catalogs: dict[str, Json] = {
        catalog.path: {"path": catalog.path, "listingTokens": catalog.listing_tokens, "skills": []}
        for catalog in report.catalogs
    }
    for scanned in report.skills:
        folder = opened.last_scan.folders[opened.absolute(scanned.path)]
        skill, plugin = opened.summary_of(folder) or scanned, folder.packaging.plugin
        reasons = [
            {"rule": rule, "message": message, "help": advice, "hosts": consequences(outcomes, with_unknown=True)}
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
