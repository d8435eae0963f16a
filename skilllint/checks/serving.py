"""What `preview`, `build` and `verify` find in served skills. The commands call these rules by name."""

import json
import re
from collections.abc import Mapping
from typing import Any

from skilllint.base.wording import plural, quote, series
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Json
from skilllint.violations import Violation

EXTENSION = "io.modelcontextprotocol/skills"
INVALID_PARAMS = -32602
DIGEST = r"sha256:[0-9a-f]{64}"
_SAME_BYTES = "hash and serve the same raw bytes, and send what is not UTF-8 as a blob"


@rule("error", "server")
def unservable_skill(obstacle: str) -> Violations:
    """A skill has no other error, but cannot be served over MCP.

    Its SKILL.md is a symlink, it is in a folder whose name starts with a dot, another skill has its URI, or it breaks a
    requirement of the protocol whose rule is switched off.
    """
    yield Violation(f"the skill cannot be served: {obstacle}", help="fix that, or exclude the skill in skilllint.toml")


@rule("error", "server")
def undeclared_extension(capabilities: Json) -> Violations:
    """The server does not declare the Skills extension, or the resources capability that it needs.

    Hosts ask for skills only if the server declares both.
    """
    if not isinstance((capabilities.get("extensions") or {}).get(EXTENSION), dict):
        yield Violation(f"the server does not declare {EXTENSION}", help="add it to capabilities.extensions")
    if capabilities.get("resources") is None:
        yield Violation("the server does not declare resources", help="add it to the capabilities")


@rule("error", "server")
def failed_request(failure: tuple[str, str]) -> Violations:
    """The server does not answer a required request.

    `skills/get` must know every listed skill, every listed file must be readable, and pagination must end.
    """
    method, cause = failure
    yield Violation(f"{method} failed: {cause}", help="see the server's log")


@rule("error", "server")
def wrong_error_code(answer: tuple[str, int | None]) -> Violations:
    """The server does not reject an unknown URI with the code -32602.

    Hosts use that code to tell a removed skill from a broken server.
    """
    request, code = answer
    if code != INVALID_PARAMS:
        got = "succeeded" if code is None else f"gave the error {code}"
        yield Violation(f"{request} {got}", help=f"answer with {INVALID_PARAMS}")


@rule("error", "server")
def missing_result_field(reply: tuple[str, Json]) -> Violations:
    """A result has no `resultType`, `ttlMs` or `cacheScope`.

    Protocol 2026-07-28 requires them, and strict clients reject the whole reply. For directory reads, only the beta
    schema requires the last two, so that is a warning.
    """
    method, result = reply
    is_valid = {
        "resultType": result.get("resultType") == "complete",
        "ttlMs": type(result.get("ttlMs")) is int and result["ttlMs"] >= 0,
        "cacheScope": result.get("cacheScope") in ("public", "private"),
    }
    if missing := [field for field, valid in is_valid.items() if not valid]:
        is_optional = "directory" in method and is_valid["resultType"]
        message = f"results of {method} have no valid {series(missing)}"
        yield Violation(
            message,
            help='send "resultType": "complete", an integer "ttlMs", and "cacheScope": "public" or "private"',
            level="warning" if is_optional else None,
        )


@rule("error", "server")
def invalid_entry(fault: str) -> Violations:
    """A skill's entry, or its list of files, has the wrong structure.

    Hosts must not load the skill. The official client skips it, and only logs a line.
    """
    yield Violation(fault, help="follow the final text of SEP-2640")


@rule("error", "server")
def missing_size(records: list[Json]) -> Violations:
    """An entry does not give the size of each file.

    The server follows a draft of the extension. The final version requires sizes, so clients reject the skill.
    """
    if count := sum(type(record.get("size")) is not int for record in records):
        yield Violation(
            f"the entry has no size for {plural(count, 'file')}", help="upgrade the server to the final SEP-2640"
        )


@rule("error", "server")
def digest_mismatch(digests: tuple[Any, str]) -> Violations:
    """A file's bytes do not match the digest in its entry.

    Hosts must not use the file. The entry is fetched again first, in case the skill was just updated.
    """
    listed, real = digests
    if isinstance(listed, str) and re.fullmatch(DIGEST, listed) and listed != real:
        yield Violation(f"the digest is listed as {listed[:19]}... but is {real[:19]}...", help=_SAME_BYTES)


@rule("error", "server")
def size_mismatch(sizes: tuple[Any, int]) -> Violations:
    """A file's length differs from the size in its entry.

    Hosts must not use the file. Sizes count raw bytes, not characters or base64.
    """
    listed, real = sizes
    if type(listed) is int and listed != real:
        yield Violation(
            f"the size is listed as {plural(listed, 'byte')} but is {plural(real, 'byte')}", help=_SAME_BYTES
        )


@rule("error", "server")
def frontmatter_mismatch(versions: tuple[Json, Json]) -> Violations:
    """An entry's frontmatter differs from the frontmatter of its SKILL.md.

    Hosts compare them field by field, and reject the skill if anything differs.
    """
    listed, real = ({key: _comparable(value) for key, value in each.items()} for each in versions)
    if keys := [quote(key) for key in listed | real if listed.get(key) != real.get(key)]:
        advice = "list every field as YAML 1.2 reads it"
        yield Violation(f"the entry and the file differ in {series(keys[:5], 'and')}", help=advice)


def _comparable(value: object) -> str:
    """In JSON, 1.0 equals 1, but true does not."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.dumps(json.loads(json.dumps(value), parse_float=number), sort_keys=True)


@rule("warning", "server")
def directory_mismatch(children: tuple[set[str], set[str]]) -> Violations:
    """A directory read and the skill's entry name different files.

    Hosts read only what the entry lists, so the model sees files that it cannot open, or misses some.
    """
    listed, expected = children
    for names, fault in ((listed - expected, "lists"), (expected - listed, "leaves out")):
        if names:
            shown = series([quote(name) for name in sorted(names)[:3]], "and")
            yield Violation(
                f"unlike the entry, this directory {fault} {shown}", help="make both from one list of files"
            )


@rule("warning", "server")
def resource_metadata(described: tuple[Json, Mapping[str, Any]]) -> Violations:
    """The resource for a SKILL.md does not have the skill's name, description and media type.

    Clients that do not support the extension see only this resource.
    """
    resource, frontmatter = described
    wanted = {key: frontmatter.get(key) for key in ("name", "description")} | {"mimeType": "text/markdown"}
    if keys := [key for key, value in wanted.items() if resource.get(key) != value]:
        advice = "take name and description from the frontmatter, and use text/markdown"
        yield Violation(f"resources/list gives another {series(keys, 'and')}", help=advice)


@rule("warning", "server")
def unverified(gap: tuple[str, str]) -> Violations:
    """Something could not be verified.

    A dynamic skill has no digests, and a server may list no skills. If `verify` reaches one of its limits, this is an
    error.
    """
    message, advice = gap
    yield Violation(message, help=advice)


@rule("error", "server")
def deployment_differs(digests: tuple[str | None, str | None]) -> Violations:
    """What the server has differs from the folder or snapshot given with `--against`.

    Files are compared by their bytes.
    """
    deployed, local = digests
    if deployed != local:
        fault = "is not deployed" if not deployed else "exists only on the server" if not local else "differs"
        yield Violation(
            f"compared with the local copy, this {fault}", help="deploy again, or compare with that version"
        )
