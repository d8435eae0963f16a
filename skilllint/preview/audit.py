"""Audits a Skills server. It reads everything, and executes nothing."""

import base64
import os
from typing import Any, NamedTuple

from skilllint.base import paths
from skilllint.base.wording import quote, size
from skilllint.checks import serving
from skilllint.checks.rule import Rule
from skilllint.findings import Json
from skilllint.preview.catalog.frontmatter import frontmatter_of
from skilllint.preview.catalog.snapshot import File
from skilllint.preview.catalog.uris import path_of, skill_uri
from skilllint.preview.entries import Entry, read_entry
from skilllint.preview.sdk_client import Connection, ServerError
from skilllint.stages.rules import run_rule
from skilllint.violations import Violation

_READ_DIRECTORY = "resources/directory/read"
_LEGACY_NOT_FOUND = -32002


class Limits(NamedTuple):
    pages: int
    bytes: int
    seconds: float


class LimitReached(Exception):
    """Its arguments are the limit and the option that increases it."""


class AuditViolation(NamedTuple):
    rule: Rule
    violation: Violation
    uri: str | None  # None for the server as a whole
    place: str | None


class Audit:
    """Its results so far stay valid if it is interrupted."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.violations: list[AuditViolation] = []
        self.entries: dict[str, Entry] = {}  # by place; only those that were audited to the end
        self.files: dict[str, File] = {}
        self.protocol: str | None = None
        self._received = 0

    def note(self, rule: Rule, subject: object, uri: str | None = None, entry: Entry | None = None) -> None:
        place = entry and entry.place
        self.violations += (
            AuditViolation(stating, violation, uri, place) for _, stating, violation in run_rule(rule, [subject])
        )

    def count_bytes(self, so_far: int) -> None:
        if self._received + so_far > self.limits.bytes:
            raise LimitReached(size(self.limits.bytes), "--max-mib")

    async def run(self, connection: Connection, named: list[str]) -> None:
        self._server, self.protocol = connection, connection.version
        self.note(serving.undeclared_extension, connection.capabilities)
        declared = (connection.capabilities.get("extensions") or {}).get(serving.EXTENSION)
        if not isinstance(declared, dict):
            return
        listed = await self._walk("skills/list", "skills") or []
        resources = await self._walk("resources/list", "resources") or []
        described = {str(each.get("uri")): each for each in resources if isinstance(each, dict)}
        uris = [each.get("uri") for each in listed if isinstance(each, dict)]
        listed += filter(None, [await self._get(uri) for uri in named if uri not in uris])
        for each in listed:
            entry = read_entry(each)
            if entry is None or entry.place in self.entries:
                fault = "is listed twice" if entry else "has no URI that ends in /SKILL.md"
                self.note(serving.invalid_entry, f"the entry {quote(str(each))} {fault}")
                continue
            entry = await self._skill(entry)
            if entry.uri in described and entry.frontmatter:
                self.note(serving.resource_metadata, (described[entry.uri], entry.frontmatter), entry.uri, entry)
            if declared.get("directoryRead") is True and not entry.is_dynamic:
                await self._directories(entry)
            self.entries[entry.place] = entry
        await self._errors(reads_directories=declared.get("directoryRead") is True)

    async def _call(self, method: str, entry: Entry | None = None, **params: str) -> Json | None:
        try:
            result = await self._server.call(method, **params)
        except ServerError as error:
            self.note(serving.failed_request, (method, quote(str(error))), params.get("uri"), entry)
            return None
        self._received += len(str(result))
        self.count_bytes(0)
        if self._server.is_modern:
            self.note(serving.missing_result_field, (method, result))
        return result

    async def _walk(self, method: str, key: str, entry: Entry | None = None, **params: str) -> list[Any] | None:
        items: list[Any] = []
        seen = set()
        for _ in range(self.limits.pages):
            if (page := await self._call(method, entry, **params)) is None:
                return None
            cursor = page.get("nextCursor")
            if not isinstance(page.get(key), list) or not isinstance(cursor, str | None) or cursor in seen:
                fault = "its cursor is unusable or repeats" if isinstance(page.get(key), list) else f"it has no {key}"
                self.note(serving.failed_request, (method, fault), params.get("uri"), entry)
                return items or None
            items += page[key]
            if cursor is None:
                return items
            seen.add(cursor)
            params["cursor"] = cursor
        raise LimitReached(f"{self.limits.pages:,} pages of {method}", "--max-pages")

    async def _get(self, uri: str, entry: Entry | None = None) -> Any:
        result = await self._call("skills/get", entry, uri=uri)
        if result is None:
            return None
        if not isinstance(skill := result.get("skill"), dict) or skill.get("uri") != uri:
            self.note(serving.failed_request, ("skills/get", "it gives no entry for that URI"), uri, entry)
            return None
        return skill

    async def _skill(self, listed: Entry) -> Entry:
        """A mismatch may come from an update during the audit, so a changed entry is checked again."""
        start = len(self.violations)
        await self._files(listed)
        first_try = self.violations[start:]
        fresh = read_entry(await self._get(listed.uri, listed))
        if fresh is None or fresh == listed:
            return listed
        del self.violations[start : start + len(first_try)]
        if any(each.uri for each in first_try) and await self._is_still_listed(listed):
            self.violations += first_try
        for path in listed.records.keys() - fresh.records.keys():
            self.files.pop(path, None)
        await self._files(fresh)
        return fresh

    async def _is_still_listed(self, entry: Entry) -> bool:
        """If `skills/list` still disagrees with `skills/get`, an update was not the cause."""
        return entry in map(read_entry, await self._walk("skills/list", "skills") or ())

    async def _files(self, entry: Entry) -> None:
        for fault in entry.faults:
            self.note(serving.invalid_entry, fault, entry.uri, entry)
        self.note(serving.missing_size, [r for r in entry.records.values() if "unlisted" not in r], entry.uri, entry)
        if entry.is_dynamic and not entry.faults:
            gap = ("the skill is dynamic, so only its SKILL.md was checked", "list its files if they are stable")
            self.note(serving.unverified, gap, entry.uri, entry)
        for path, record in entry.records.items():
            if (file := await self._read(record["uri"], entry)) is None:
                continue
            self.files[path] = file
            self.note(serving.digest_mismatch, (record.get("digest"), file.digest), record["uri"], entry)
            self.note(serving.size_mismatch, (record.get("size"), len(file.data)), record["uri"], entry)
            is_main = record["uri"] == entry.uri
            if is_main and entry.frontmatter is not None and (real := frontmatter_of(file.data)) is not None:
                self.note(serving.frontmatter_mismatch, (entry.frontmatter, real), entry.uri, entry)

    async def _read(self, uri: str, entry: Entry) -> File | None:
        if (result := await self._call("resources/read", entry, uri=uri)) is None:
            return None
        match result.get("contents"):
            case [{"text": str(text)}]:
                return File.of(text.encode("utf-8", "replace"))
            case [{"blob": str(blob)}] if (data := _decoded(blob)) is not None:
                return File.of(data)
        self.note(serving.failed_request, ("resources/read", "it gives no single text or blob"), uri, entry)
        return None

    async def _directories(self, entry: Entry) -> None:
        """Requests each URI as the server spelled it, and compares the replies after decoding."""
        children: dict[str, set[str]] = {}
        for path, record in entry.records.items():
            uri = record["uri"]
            for step in (path, *paths.ancestors(path)):
                if not paths.below(step, entry.place):
                    break
                uri = uri.rpartition("/")[0]
                children.setdefault(uri, set()).add(paths.name(step))
        for uri, expected in children.items():
            if (listed := await self._walk(_READ_DIRECTORY, "resources", entry, uri=uri)) is not None:
                found = (str(each.get("uri")).rstrip("/") if isinstance(each, dict) else "" for each in listed)
                names = {paths.below(path_of(each) or "", path_of(uri) or "") or each for each in found}
                self.note(serving.directory_mismatch, (names, expected), uri, entry)

    async def _errors(self, *, reads_directories: bool) -> None:
        nowhere = skill_uri(f"no-such-skill-{os.urandom(4).hex()}")
        requests = [("skills/get", nowhere, "an unknown skill"), ("resources/read", nowhere, "an unknown file")]
        if reads_directories:
            requests.append((_READ_DIRECTORY, nowhere.rpartition("/")[0], "an unknown directory"))
            requests += ((_READ_DIRECTORY, entry.uri, "a file") for entry in list(self.entries.values())[:1])
        for method, uri, what in requests:
            code = None
            try:
                await self._server.call(method, uri=uri)
            except ServerError as error:
                code = error.code
            if not (code == _LEGACY_NOT_FOUND and method == "resources/read" and not self._server.is_modern):
                self.note(serving.wrong_error_code, (f"{method} of {what}", code))


def _decoded(blob: str) -> bytes | None:
    try:
        return base64.b64decode(blob, validate=True)
    except ValueError:
        return None
