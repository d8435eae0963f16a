"""A plugin's or a marketplace's manifest, taken by itself."""

from skilllint.base.wording import quote
from skilllint.checks.rule import Violations, rule
from skilllint.checks.schema_faults import schema_faults
from skilllint.findings import Edit, Fix, Span
from skilllint.parse.lines import BOM
from skilllint.project.plugins import HostManifest
from skilllint.violations import Violation

_KINDS = {
    "marketplace": "the manifest is a marketplace's",
    "listed": "it is that of a plugin in a marketplace",
    "lone": "it is that of a plugin without one",
}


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
    elif slip := manifest.json.slip:
        fix = Fix(slip.advice, (slip.repair,), safe=True) if slip.repair else None
        yield Violation(slip.message, slip.span, slip.advice, reading.traits, fix)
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
        "tolerated": "the host's schema says that it loads the plugin all the same",
    },
)
def invalid_manifest(reading: HostManifest) -> Violations:
    """A manifest lacks a field, or has one that its host does not accept.

    Each host has a JSON Schema of its own for each manifest. Keys that a host does not know are left alone.

    Bad repository:
        .claude-plugin/plugin.json: {"name": "support", "version": 1}

    Good repository:
        .claude-plugin/plugin.json: {"name": "support", "version": "1.0.0"}
    """
    text = reading.manifest.json
    if text.slip or not reading.schema:
        return
    for fault in schema_faults(text.value, lambda: text.root, reading.schema):
        traits = (*reading.traits, fault.kind, *["tolerated"] * fault.is_tolerated)
        advice = "add it" if fault.kind == "missing" else "correct it"
        yield Violation(fault.message, fault.span, advice, traits, subject=fault.message)


@rule("warning", "manifest")
def duplicate_plugin(reading: HostManifest) -> Violations:
    """A marketplace has two entries of one name.

    Hosts keep the first, or refuse the whole marketplace.

    Bad repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>, <an entry>]}

    Good repository:
        .claude-plugin/marketplace.json: {<a shop>, "plugins": [<an entry>]}
    """
    text, seen = reading.manifest.json, set()
    entries = text.get("plugins") if "marketplace" in reading.traits else None
    for index in range(len(entries) if isinstance(entries, list) else 0):
        if isinstance(name := text.get("plugins", index, "name"), str):
            if name in seen:
                span = text.span(("plugins", index, "name"))
                yield Violation(f"an earlier entry is also named {quote(name)}", span, "rename or remove one of them")
            seen.add(name)
