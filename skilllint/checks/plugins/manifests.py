"""Checks one plugin.json or marketplace.json by itself."""

from functools import lru_cache

from skilllint.base.data import read_schema
from skilllint.base.schemas import SchemaError, schema_errors
from skilllint.base.wording import quote
from skilllint.checks.plugins import field_errors
from skilllint.checks.rule import Violations, rule
from skilllint.findings import Edit, Fix, KeyPath, Span
from skilllint.parse.json_text import JsonText
from skilllint.parse.lines import BOM
from skilllint.project.plugins import HostManifest
from skilllint.violations import Violation

_KINDS = {
    "marketplace": "the file is a marketplace",
    "listed": "the file describes a plugin in a marketplace",
    "lone": "the file describes a plugin that has no marketplace",
    "portable": "the file has the Agent Plugins format",
}
_TRAIT_OF_KEYWORD = {"required": "missing", "type": "mistyped"}


@rule("error", "manifest", fixes="safe", traits={**_KINDS, "byte-order-mark": "only such a mark is in the way"})
def invalid_json(reading: HostManifest) -> Violations:
    """A manifest is not valid JSON.

    Hosts then refuse the plugin, or the whole marketplace. Some refuse a byte order mark too.

    Bad repository:
        .claude-plugin/plugin.json: {"name": "support",}

    Good repository:
        .claude-plugin/plugin.json: {"name": "support"}
    """
    manifest = reading.manifest
    if not manifest.is_read or manifest.is_binary:
        why = manifest.failure or ("it is not UTF-8 text" if manifest.is_binary else "it is no file of a usual size")
        yield Violation(f"this manifest cannot be read: {why}", help="save it as UTF-8 JSON", traits=reading.traits)
    elif error := manifest.json.syntax_error:
        fix = Fix(error.advice, (error.repair,), safe=True) if error.repair else None
        yield Violation(error.message, error.span, error.advice, reading.traits, fix)
    elif manifest.text.startswith(BOM):
        fix = Fix("remove the byte order mark", (Edit(0, 1, ""),), safe=True)
        message, traits = "the file starts with an invisible byte order mark", (*reading.traits, "byte-order-mark")
        yield Violation(message, Span(0, 1), "save it without one", traits, fix, level="warning")


@rule(
    "warning",
    "manifest",
    traits={
        **_KINDS,
        "missing": "a required field is missing",
        "mistyped": "a field has the wrong type",
        "refused": "a field's value is not allowed",
    },
)
def invalid_manifest(reading: HostManifest) -> Violations:
    """A manifest lacks a field, or has one that its host does not accept.

    Each host has its own JSON Schema for each manifest, tested against that host. A value that the host ignores or
    accepts is not reported.

    Bad repository:
        .claude-plugin/plugin.json: {"name": "support", "version": 1}

    Good repository:
        .claude-plugin/plugin.json: {"name": "support", "version": "1.0.0"}
    """
    text = reading.manifest.json
    if text.syntax_error or not reading.schema:
        return
    reported = set()
    for error in _schema_errors(text, reading.schema):
        place = (error.path, error.keyword == "required" and tuple(error.schema["required"]))
        if place in reported:
            continue
        reported.add(place)
        problem = field_errors.problem(error)
        traits = (*reading.traits, _TRAIT_OF_KEYWORD.get(error.keyword, "refused"))
        message = f"{problem}; {_consequence(reading, error.path)}"
        yield Violation(message, text.span(error.path), field_errors.advice(error), traits, subject=problem)


@lru_cache(maxsize=16)
def _schema_errors(text: JsonText, schema: str) -> tuple[SchemaError, ...]:
    """An editor checks a skill's marketplace after every keystroke, and validating all its entries is the slow part."""
    return tuple(schema_errors(text.value, read_schema(schema)))


def _consequence(reading: HostManifest, path: KeyPath) -> str:
    verb = "does" if reading.is_tested else "may"
    is_in_entry = len(path) > 1 and path[0] == "plugins"
    if "marketplace" not in reading.traits or (is_in_entry and reading.skips_invalid_entries):
        return f"{reading.host_title} {verb} not load the plugin"
    return f"{reading.host_title} {verb} not load any plugin of the marketplace"


@rule("warning", "manifest")
def duplicate_plugin(reading: HostManifest) -> Violations:
    """A marketplace has two entries with the same name.

    Hosts keep the first, or refuse the whole marketplace.

    Bad repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}, {"name": "support", "source": "./"}]}

    Good repository:
        .claude-plugin/marketplace.json:
            {"name": "shop", "owner": {"name": "Support"},
             "plugins": [{"name": "support", "source": "./"}]}
    """
    text, seen = reading.manifest.json, set()
    entries = text.get("plugins") if "marketplace" in reading.traits else None
    for index in range(len(entries) if isinstance(entries, list) else 0):
        if isinstance(name := text.get("plugins", index, "name"), str):
            if name in seen:
                span = text.span(("plugins", index, "name"))
                yield Violation(f"an earlier entry is also named {quote(name)}", span, "rename or remove one of them")
            seen.add(name)
