"""SARIF 2.1.0, for code scanning."""

from collections.abc import Sequence
from urllib.parse import quote

from skilllint.base import paths
from skilllint.base.version import __version__
from skilllint.checks import RULES
from skilllint.findings import SEVERITIES, Finding, Json, Related, SkillSummary, in_order
from skilllint.output.rule_pages import rule_markdown
from skilllint.output.style import full_message

_MOST_RESULTS = 25_000
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def sarif(findings: Sequence[Finding], skills: Sequence[SkillSummary]) -> Json:
    """GitHub takes only so many results, and places one only on a line of a file."""
    gravest = sorted(findings, key=lambda each: SEVERITIES.index(each.severity))[:_MOST_RESULTS]
    files = {each: skill.path for skill in reversed(skills) for each in (".", *paths.ancestors(skill.path))}
    files |= {skill.path: skill.path for skill in skills}
    findings = in_order(
        each._replace(path=paths.join(files[each.path], paths.SKILL_FILE), message=f"{each.path}: {each.message}")
        if each.path in files
        else each
        for each in gravest
    )
    names = sorted({finding.rule for finding in findings})
    run = {
        "tool": {"driver": {"name": "skilllint", "version": __version__, "rules": [_rule(name) for name in names]}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, names.index(finding.rule)) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(name: str) -> Json:
    page = RULES[name].page
    return {
        "id": name,
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": page.reason},
        "help": {"text": page.reason, "markdown": rule_markdown(RULES[name])},
    }


def _result(finding: Finding, rule_index: int) -> Json:
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(full_message(finding)),
        "locations": [_location(finding)],
        "relatedLocations": [
            {"id": index, "message": _message(each.message), **_location(each)}
            for index, each in enumerate(finding.related)
        ],
    }


def _message(text: str) -> Json:
    """In a SARIF message, square brackets make a link."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}


def _location(place: Finding | Related) -> Json:
    is_uri = "://" in place.path  # as in the report of `verify`
    uri = quote(place.path, safe="/:%" if is_uri else "/", errors="surrogateescape")
    location: Json = {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}
    if place.start and place.end:
        location["region"] = {
            "startLine": place.start.line,
            "startColumn": place.start.column,
            "endLine": place.end.line,
            "endColumn": place.end.column,
        }
    return {"physicalLocation": location}
