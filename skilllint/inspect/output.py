"""What inspected files can do. It never says that they are safe."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from skilllint.base import paths
from skilllint.base.wording import plural, printable
from skilllint.findings import Json
from skilllint.inspect.ability import ACTIVE_KINDS, Kind
from skilllint.inspect.inventory import Capability, Inspection
from skilllint.output.json_format import FORMAT_VERSION, finding_json, position_json
from skilllint.output.style import Style, wrapped
from skilllint.output.text import detailed

_ORDER = get_args(Kind)
_NOUNS = {
    "runs-on-load": "load-time command",
    "prompt-hook": "prompt hook",
    "allowed-tools": "pre-approved tool",
    "hidden": "hidden text",
}
_MOST_NAMED = {"script": 4, "binary": 4, "address": 4, "hidden": 3}
_LONGEST_HIDDEN = 100
_INDENT = " " * 17


def inspection_json(inspection: Inspection) -> Json:
    return {
        "version": FORMAT_VERSION,
        "skills": [{"path": path, "name": inspection.holders[path]} for path in inspection.skills],
        "findings": [finding_json(finding) for finding in inspection.findings],
        "abilities": [
            {
                "kind": each.kind,
                "skill": each.holder,
                "path": each.path,
                "start": position_json(each.start),
                "text": each.text,
                "unbounded": each.is_unbounded,
            }
            for each in sorted(inspection.capabilities, key=_rank)
        ],
        "unread": [{"path": path, "reason": why} for path, why in inspection.unread],
    }


def _rank(each: Capability) -> tuple[str, int, bool]:
    return each.holder, _ORDER.index(each.kind), not each.is_unbounded


def inspection_text(inspection: Inspection, style: Style, *, verbose: bool, against: str | None) -> Iterator[str]:
    held: dict[str, dict[Kind, list[Capability]]] = {} if against else {path: {} for path in inspection.skills}
    for each in sorted(inspection.capabilities, key=_rank):
        held.setdefault(each.holder, {}).setdefault(each.kind, []).append(each)
    for holder, kinds in sorted(held.items()):
        name = printable(
            paths.below(holder, inspection.root)
            or (inspection.holders[holder] if holder == inspection.root else holder)
        )
        if not kinds:
            yield f"{name}  {style('dim', 'text only')}"
        elif kinds.keys() == {"address"} and not (verbose or against):
            yield f"{name}  {style('dim', 'text that names')} {printable(_some(_sites(kinds['address']), 2))}"
        else:
            yield style("bold", name)
            for kind, found in kinds.items():
                yield from _kind(kind, found, style, verbose=verbose or bool(against))
    if held:
        yield ""
    yield from detailed(inspection.findings, style, may_fold=False)
    for path, why in inspection.unread:
        yield printable(f"Not read: {path}: {why}.")
    counts = Counter(each.kind for each in inspection.capabilities)
    counted = (plural(counts[kind], _NOUNS.get(kind, kind)) for kind in _ORDER if counts[kind])
    total = ", ".join(counted) or "none of these"
    looked = f"Looked at {plural(inspection.files, 'file')} and {plural(len(inspection.skills), 'skill')}"
    sought = "commands, hooks, servers, monitors, tools, scripts, binaries, addresses and hidden text"
    yield wrapped(printable(f"{looked} for {sought}. {f'New since {against}' if against else 'Found'}: {total}."))
    yield wrapped("What a script or a binary does, and what the text tells the model to do, was not analyzed.")


def _kind(kind: Kind, found: Sequence[Capability], style: Style, *, verbose: bool) -> Iterator[str]:
    is_loud = kind in ACTIVE_KINDS or found[0].is_unbounded
    heading = f"  {style('warning' if is_loud else 'dim', kind)}{' ' * (15 - len(kind))}"
    if kind == "allowed-tools":
        files = dict.fromkeys(each.path for each in found)
        tools = ([each for each in found if each.path == path] for path in files)
        lines = [
            f"{_place(its[0])}  {', '.join(e.text + ' (unbounded)' * e.is_unbounded for e in its)}" for its in tools
        ]
    elif kind in ("script", "binary"):
        names = [_place(each) for each in found]
        lines = names if verbose else [_some(names, _MOST_NAMED[kind])]
    elif kind == "address" and not verbose:
        lines = [_some(_sites(found), _MOST_NAMED[kind])]
    elif kind == "hidden" and not verbose:
        longest = sorted(found, key=lambda each: -len(each.text))[: _MOST_NAMED[kind]]
        lines = [f"{_place(e)}  {e.text[:_LONGEST_HIDDEN]}{'...' * (len(e.text) > _LONGEST_HIDDEN)}" for e in longest]
        if len(found) > len(longest):
            lines.append(f"and {len(found) - len(longest):,} more, which --verbose lists")
    else:
        lines = [f"{_place(each)}  {each.text}" for each in found]
    for index, line in enumerate(lines):
        yield (_INDENT if index else heading) + printable(line)


def _place(each: Capability) -> str:
    return (paths.below(each.path, each.holder) or each.path) + (f":{each.start.line}" if each.start else "")


def _sites(addresses: Sequence[Capability]) -> list[str]:
    return [site for site, _ in Counter(each.text.split("/")[2].rpartition("@")[2] for each in addresses).most_common()]


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
