"""The playground's page, and what it needs beyond MCP: the linter's view and rendered Markdown."""

import asyncio
import re
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from skilllint.base import paths
from skilllint.base.limits import MAX_MARKDOWN_BYTES
from skilllint.findings import Json
from skilllint.output.json_format import compat_json, dumps, finding_json
from skilllint.output.reach import reach_json
from skilllint.parse.fences import find_fences
from skilllint.parse.markdown import render_html
from skilllint.preview.catalog.publisher import Publication
from skilllint.preview.catalog.uris import skill_uri
from skilllint.preview.live import Live
from skilllint.settings import Settings

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
# The second line of defence: the page itself copies only harmless elements out of a skill's Markdown.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src blob:; "
    "base-uri 'none'; form-action 'none'"
)
_RAW_HTML = re.compile(r"(?<!\]\()(?<!\]: )<(?!br */?>|[\w.+-]+[:@][^\s<>]+>)")
_PLACEHOLDER = "\ufdd0"  # a noncharacter
_MISPLACED_RULES = ("misnamed-skill-file", "flat-skill-file", "missing-skill-file", "dangling-link")
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def routes(live: Live) -> list[Route]:
    assets = {item.name: item.read_bytes() for item in (files(__package__) / "static").iterdir()}

    async def asset(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in assets:
            return Response(status_code=404)
        return Response(assets[name], headers=_HEADERS, media_type=_MEDIA_TYPES[paths.suffix(name)])

    async def state(request: Request) -> Response:
        if request.query_params.get("since") == live.revision:
            return Response(status_code=204, headers=_HEADERS)
        document = await asyncio.to_thread(_state, live.revision, live.publication, live.settings)
        return _json_response(document | {"notes": list(live.notes)})

    async def unserved(request: Request) -> Response:
        text = live.publication.unserved.get(request.query_params.get("skill", ""))
        return _json_response({"text": text})

    return [
        Route("/", asset),
        Route("/api/unserved", unserved),
        Route("/static/{name}", asset),
        Route("/api/state", state),
        Route("/api/markdown", _markdown, methods=["POST"]),
    ]


def _state(revision: str, publication: Publication, settings: Settings) -> Json:
    report = publication.report
    return compat_json(report, settings.profiles) | {
        "revision": revision,
        "problem": publication.problem,
        "reach": reach_json(report, settings.profiles),
        "descriptions": {
            skill.path: dict(skill.listing_entry.fields).get("description", "") for skill in report.skills
        },
        "targets": settings.selected_targets,
        "served": {path: skill_uri(place) for path, place in publication.places.items()},
        "withheld": publication.withheld,
        "findings": [finding_json(finding) for finding in report.findings if finding.severity != "info"],
        "misplaced": [finding_json(finding) for finding in report.findings if finding.rule in _MISPLACED_RULES],
    }


async def _markdown(request: Request) -> Response:
    """The HTML is sent inside JSON, so that no browser treats it as a page."""
    if not 0 <= int(request.headers.get("content-length", -1)) <= MAX_MARKDOWN_BYTES:
        return Response(status_code=413)
    text = (await request.body()).decode("utf-8-sig", "replace")
    fences = find_fences(text)
    start = fences.body_start if fences and fences.closing and fences.opening.start == 0 else 0
    return _json_response({"frontmatter": text[:start], "html": _rendered(text[start:])})


def _json_response(document: Json) -> Response:
    return Response(dumps(document), headers=_HEADERS, media_type="application/json")


def _rendered(markdown: str) -> str:
    """Raw HTML is shown as text, because a model reads <placeholder> and comments too."""
    return render_html(_RAW_HTML.sub(_PLACEHOLDER, markdown)).replace(_PLACEHOLDER, "&lt;")
