"""What `preview` does, and what it tells the terminal."""

import asyncio
import json
import os
import socket
import sys
import threading
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from skilllint.base.errors import UsageError
from skilllint.base.wording import inert, plural
from skilllint.cli.options import is_archive, open_catalog, require_skills
from skilllint.cli.terminal import log, show, style_for
from skilllint.engine.content import check_skills
from skilllint.engine.lint import Runner
from skilllint.engine.parallel import in_parallel
from skilllint.engine.project import Project
from skilllint.engine.settings import Settings
from skilllint.engine.watching import changes
from skilllint.findings import Finding
from skilllint.output.text import concise
from skilllint.preview.catalog.publisher import Publication, Publisher
from skilllint.preview.catalog.stored import open_archive
from skilllint.preview.http import HttpPreview, listen
from skilllint.preview.live import Live, client_config
from skilllint.preview.serve import Updates, serve


class Address(NamedTuple):
    host: str
    port: int | None
    token: str | None
    names: list[str]


def serve_catalog(given: str | None, targets: list[str] | None, address: Address | None) -> None:
    """Without an address, on stdio."""
    project = open_catalog(given, targets)
    # A folder that is named for skills may well be empty at first. The working folder is more likely the wrong one.
    if not given and project.roots == (project.base,):
        require_skills(project, project.read())
    bound = listen(address.host, address.port, address.token) if address else None
    updates: Updates | None = None
    if given and is_archive(given):
        publication = open_archive(given, project.settings)
        log(f"Serving {plural(len(publication.places), 'skill')} from {inert(given)}.")
    else:
        folder = _Folder(project, given, targets)
        # Later there are threads, beside which no process may be forked.
        publication, updates = folder.publish(in_parallel), folder.updates
    live = Live(publication, project.settings)
    if address and bound:
        asyncio.run(_over_http(live, bound, address, updates))
        return
    try:
        asyncio.run(_over_stdio(live, updates))
    except KeyboardInterrupt:
        os._exit(130)  # the thread that reads stdin would keep us waiting for a line


async def _over_stdio(live: Live, updates: Updates | None) -> None:
    await serve(live, live.mcp.run_on_stdio(), updates)


async def _over_http(live: Live, bound: socket.socket, address: Address, updates: Updates | None) -> None:
    names = [address.host, *address.names, *([socket.gethostname()] if address.token else [])]
    http = HttpPreview(live, bound, names, address.token)
    style = style_for(sys.stdout)
    show(
        [
            f"MCP server  {style('bold', http.url)}",
            f"Playground  {style('bold', http.playground_url + ('?token=YOUR_TOKEN' if address.token else ''))}",
            "\nFor a client's config:",
            json.dumps(client_config(http.url, with_token=bool(address.token))),
            "\nPress Ctrl-C to stop.",
        ]
    )
    try:
        await serve(live, asyncio.shield(http.serving), updates)
    finally:
        await http.stop()


class _Folder:
    """Publishes a folder again as it changes, and logs what is new."""

    def __init__(self, project: Project, given: str | None, targets: list[str] | None) -> None:
        self._project = project
        self._reopen = partial(open_catalog, given, targets)
        self._publisher = Publisher()
        self._last: Publication | None = None
        self._complaint = ""

    def updates(self, stop: threading.Event) -> Iterator[tuple[Publication, Settings]]:
        for _ in changes(lambda: self._project, self._publisher.reads, stop):
            try:
                self._project, self._complaint = self._reopen(), ""
            except UsageError as error:
                if str(error) != self._complaint:
                    log(f"error: {inert(str(error))}")
                self._complaint = str(error)
            yield self.publish()._replace(problem=self._complaint or None), self._project.settings

    def publish(self, run: Runner = check_skills) -> Publication:
        last, now = self._last, self._publisher.publish(self._project, run=run)
        omitted, before = now.omitted(), last.omitted() if last else {}
        for path, errors in omitted.items():
            if errors != before.get(path):
                _log_findings(f"Left out {inert(path)}:", errors)
        for path in sorted(before.keys() & now.places.keys()):
            log(f"Serving {inert(path)} again.")
        if (errors := _catalog_errors(now)) and (not last or errors != _catalog_errors(last)):
            _log_findings("The catalog as a whole has errors:", errors)
        if not last or omitted.keys() != before.keys() or now.snapshot.changed_since(last.snapshot):
            left_out = f"; {len(omitted):,} left out" if omitted else ""
            log(f"{'Reloaded: serving' if last else 'Serving'} {plural(len(now.places), 'skill')}{left_out}.")
        self._last = now
        return now


def _catalog_errors(publication: Publication) -> list[Finding]:
    return [found for found in publication.report.findings if found.severity == "error" and found.skill is None]


def _log_findings(heading: str, findings: list[Finding]) -> None:
    log("\n  ".join([heading, *concise(findings, style_for(sys.stderr))]))
