"""The JSON of `check` and `compat`. Fields may be added; none may change."""

import json
from collections.abc import Iterable, Mapping, Sequence

from skilllint.base.secrets import mask
from skilllint.findings import REJECTIONS, Finding, Json, Position, Reason, Report, SkillSummary
from skilllint.hosts.profile import HostProfile
from skilllint.output.listing import listing_json, listings
from skilllint.resolve.routes import RouteVerdicts, route_verdicts

FORMAT_VERSION = 1


def dumps(document: Json) -> str:
    """ASCII, with each item of a top-level list on a line of its own."""
    fields = []
    for key, value in document.items():
        if value and isinstance(value, list):
            fields.append(f' "{key}": [\n  ' + ",\n  ".join(map(json.dumps, value)) + "\n ]")
        else:
            fields.append(f" {json.dumps(key)}: {json.dumps(value)}")
    return safe_to_print("{\n" + ",\n".join(fields) + "\n}")


def safe_to_print(json_text: str) -> str:
    """Masks secrets, and escapes `##[`, which CI runners execute anywhere in a log line."""
    return mask(json_text).replace("##", "#\\u0023").replace("\x7f", "\\u007f")


def check_json(report: Report, findings: Sequence[Finding]) -> Json:
    return {
        "version": FORMAT_VERSION,
        "skills": [{"path": skill.path, "name": skill.name} for skill in report.skills],
        "findings": [finding_json(finding) for finding in findings],
        **_left_out(report),
    }


def finding_json(finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "skill": finding.skill,
        "path": finding.path,
        "start": position_json(finding.start),
        "end": position_json(finding.end),
        "hosts": finding.hosts,
        "fix": finding.fix and {"title": finding.fix.title, "safe": finding.fix.safe},
        "help": finding.help,
        "related": [
            {
                "path": each.path,
                "message": each.message,
                "start": position_json(each.start),
                "end": position_json(each.end),
            }
            for each in finding.related
        ],
    }


def position_json(position: Position | None) -> Json | None:
    return position and {"line": position.line, "column": position.column}


def compat_json(report: Report, hosts: Mapping[str, HostProfile]) -> Json:
    return {
        "version": FORMAT_VERSION,
        "hosts": hosts_json(hosts),
        "catalogs": [
            {
                "path": catalog.path,
                "skills": catalog.skills,
                "listing_characters": catalog.listing_characters,
                "listing_tokens": catalog.listing_tokens,
                "reasons": _reasons(catalog.reasons),
            }
            for catalog in report.catalogs
        ],
        "listings": [{"host": host.name, **listing_json(host, shown)} for host, shown in listings(report, hosts)],
        "deliveries": [_route_json(route) for route in route_verdicts(report, hosts)],
        "skills": [skill_json(skill, hosts) for skill in report.skills],
        **_left_out(report),
    }


def _left_out(report: Report) -> Json:
    return {"skipped": list(report.left_out)} if report.left_out else {}


def _route_json(route: RouteVerdicts) -> Json:
    return {
        "host": route.host,
        "route": route.route,
        "manifest": route.manifest,
        "skills": route.with_verdict("loads", "altered"),
        "unknown": route.with_verdict("unknown"),
        "lost": [
            {"path": skill, "rules": sorted(route.by_skill[skill].rules)} for skill in route.with_verdict(*REJECTIONS)
        ],
    }


def hosts_json(hosts: Mapping[str, HostProfile]) -> list[Json]:
    return [
        {
            "name": host.name,
            "title": host.title,
            "evidence": host.evidence,
            "version": host.version,
            "listing_budget": budget.max if (budget := host.limits.get("listing-budget")) else None,
        }
        for host in hosts.values()
    ]


def skill_json(skill: SkillSummary, hosts: Iterable[str]) -> Json:
    verdicts = dict.fromkeys(hosts, _LOADS)
    verdicts |= {host: {"verdict": verdict, "rules": skill.rules(host)} for host, verdict in skill.verdicts().items()}
    return {
        "path": skill.path,
        "name": skill.name,
        "catalog": skill.catalog,
        "hosts": verdicts,
        "reasons": _reasons(skill.reasons),
        "cost": skill.cost._asdict(),
    }


_LOADS: Json = {"verdict": "loads", "rules": []}


def _reasons(reasons: Iterable[Reason]) -> list[Json]:
    return [{"rule": r.rule, "message": r.message, "help": r.help, "hosts": dict(r.outcomes)} for r in reasons]
