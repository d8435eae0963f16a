"""Runs an audit within its limits, and makes a report of it."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.checks import serving
from skilllint.checks.references import links as references
from skilllint.findings import Finding, Report, in_order
from skilllint.hosts.verdicts import without_hosts
from skilllint.preview.audit import Audit, AuditViolation, LimitReached
from skilllint.preview.catalog.snapshot import Snapshot
from skilllint.preview.catalog.stored import lint_served
from skilllint.preview.catalog.uris import uri_of
from skilllint.preview.sdk_client import connect
from skilllint.resolve.files import findings_about
from skilllint.settings import Settings
from skilllint.stages.candidates import Owner
from skilllint.violations import Violation


async def run_audit(
    audit: Audit, server: str | Sequence[str], headers: Mapping[str, str], named: list[str], *, legacy: bool
) -> bool:
    """Returns whether the audit finished. A server that cannot be reached raises UsageError."""
    try:
        async with (
            asyncio.timeout(audit.limits.seconds),
            connect(server, headers, audit.count_bytes, legacy=legacy) as connection,
        ):
            await audit.run(connection, named)
    except Exception as error:
        cause = _first_cause(error)
        if isinstance(cause, TimeoutError):
            cause = LimitReached(f"{audit.limits.seconds:g} s", "--timeout")
        reason = f"no answer within {cause.args[0]}" if isinstance(cause, LimitReached) else _describe(cause)
        if audit.protocol is None:
            raise UsageError(f"cannot speak MCP with that server: {reason}.") from None
        if isinstance(cause, LimitReached):
            violation = Violation(
                f"the audit stopped after {cause.args[0]}", help=f"raise {cause.args[1]}", level="error"
            )
            audit.violations.append(AuditViolation(serving.unverified, violation, None, None))
        else:
            audit.note(serving.failed_request, ("the connection", reason))
        return False
    return True


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _describe(error: BaseException) -> str:
    return str(getattr(error, "strerror", None) or error).partition("\n")[0].rstrip(".") or type(error).__name__


def compare(audit: Audit, local: Snapshot) -> None:
    """A skill that one side lacks is one difference, however many files it has."""
    lacking = audit.entries.keys() ^ local.frontmatters.keys()
    for path in sorted(audit.files.keys() | local.files.keys()):
        owner = next((above for above in paths.ancestors(path) if above in lacking), None)
        if owner is None or path == paths.join(owner, paths.SKILL_FILE):
            digests = tuple(files[path].digest if path in files else None for files in (audit.files, local.files))
            audit.note(serving.deployment_differs, digests, uri_of(path))


def report_of(audit: Audit, server_name: str, settings: Settings) -> Report:
    """The audit's findings, with the linter's on the fetched bytes. Paths are URIs."""
    entries = {p: entry for p, entry in audit.entries.items() if paths.join(p, paths.SKILL_FILE) in audit.files}
    uris = {path: record["uri"] for entry in entries.values() for path, record in entry.records.items()}
    # A file that could not be read has its finding, and must not count as missing too.
    linted = lint_served({path: audit.files[path].data if path in audit.files else b"" for path in uris}, settings)
    uris |= {place: entry.uri.rpartition("/")[0] for place, entry in audit.entries.items()}

    def shown(path: str) -> str:
        return server_name if path == "." else uris.get(path) or uri_of(path)

    dynamic = {place for place, entry in entries.items() if entry.is_dynamic}
    findings = [
        finding._replace(
            skill=finding.skill and shown(finding.skill),
            path=shown(finding.path),
            related=tuple(each._replace(path=shown(each.path)) for each in finding.related),
            fix=None,
        )
        for finding in linted.findings
        if not (finding.skill in dynamic and finding.rule == references.missing_reference.name)
    ]
    for place in entries.keys() - {skill.path for skill in linted.skills}:
        gap = ("the skill is in a folder that is never linted", "serve it from another path")
        audit.note(serving.unverified, gap, entries[place].uri, entries[place])
    findings += dict.fromkeys(_findings(audit, server_name, uris, settings))
    return Report(tuple(skill._replace(path=shown(skill.path)) for skill in linted.skills), in_order(findings))


def _findings(audit: Audit, server_name: str, uris: Mapping[str, str], settings: Settings) -> Iterator[Finding]:
    for rule, violation, uri, place in audit.violations:
        message = violation.message + ("" if uri else f" (protocol {audit.protocol})")
        evaluated = without_hosts(rule.name, rule.level, violation._replace(message=message))
        for finding in findings_about("/", [evaluated], Owner("/", "/", uris.get(place or "")), settings):
            yield finding._replace(path=uri or server_name)
