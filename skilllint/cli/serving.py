"""Runs `preview`, and logs what it serves."""

import asyncio
import json
import os
import socket
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, printable, series
from skilllint.cli.options import is_archive, open_catalog, require_skills
from skilllint.cli.terminal import log, show, style_for
from skilllint.findings import Finding
from skilllint.fix.setup import sample_directory
from skilllint.output.text import concise
from skilllint.preview.catalog.publisher import Publication, Publisher
from skilllint.preview.catalog.stored import open_archive
from skilllint.preview.http import HttpPreview, listen
from skilllint.preview.live import Live, client_config
from skilllint.preview.serve import Updates, serve
from skilllint.runner import Project
from skilllint.settings import Settings
from skilllint.stages.parallel import check_in_parallel
from skilllint.stages.skills import SkillChecker, check_skills
from skilllint.watching import changes

_MAX_DIRECTORIES_NAMED = 5


class Address(NamedTuple):
    host: str
    port: int | None
    token: str | None
    names: list[str]


def serve_catalog(given: str | None, targets: list[str] | None, address: Address | None) -> None:
    """Serves over HTTP at `address`, or over stdio if there is none."""
    project = open_catalog(given, targets)
    # A directory that the user chose may be empty at first. An empty working directory is more likely a mistake.
    if not given and project.roots == (project.base,):
        require_skills(project, project.read())
    bound = listen(address.host, address.port, address.token) if address else None
    updates: Updates | None = None
    if given and is_archive(given):
        publication = open_archive(given, project.settings)
        log(f"Serving {plural(len(publication.places), 'skill')} from {printable(given)}.")
        notes = [
            f"{paths.name(paths.absolute(given))} is a snapshot. To see edits, build it again and restart the preview."
        ]
    else:
        reloader = _Reloader(project, given, targets)
        # Only the first run uses worker processes, since forking is unsafe once threads have started.
        publication, updates = reloader.publish(check_in_parallel), reloader.updates
        notes = [] if given else _notes_on_other_skills(project, publication)
    for note in notes:
        log(printable(note))
    live = Live(publication, project.settings, notes)
    if address and bound:
        asyncio.run(_over_http(live, bound, address, updates))
        return
    try:
        asyncio.run(_over_stdio(live, updates))
    except KeyboardInterrupt:
        os._exit(130)  # the thread that reads stdin would keep us waiting for a line


def _notes_on_other_skills(project: Project, publication: Publication) -> list[str]:
    """Tells a user who named no path about the repository's skills outside the default paths."""
    included = {skill.path for skill in publication.report.skills}
    counts = Counter(
        paths.relative(skill.locations[0].catalog, project.base)
        for skill in project.read_everything().skills
        if skill.display_path not in included and not sample_directory(skill)
    )
    if not counts:
        return []
    largest = [f"{directory} ({count:,})" for directory, count in counts.most_common(_MAX_DIRECTORIES_NAMED)]
    if len(counts) > len(largest):
        largest.append(f"{len(counts) - len(largest):,} more")
    return [f"Not served: other skills in {series(largest, 'and')}. To serve a directory: skilllint preview PATH"]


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


class _Reloader:
    """Publishes a directory again whenever it changes, and logs the differences."""

    def __init__(self, project: Project, given: str | None, targets: list[str] | None) -> None:
        self._project = project
        self._reopen = partial(open_catalog, given, targets)
        self._publisher = Publisher()
        self._previous: Publication | None = None
        self._config_error: str | None = None

    def updates(self, stop: threading.Event) -> Iterator[tuple[Publication, Settings]]:
        for _ in changes(lambda: self._project, self._publisher.reads, stop):
            try:
                self._project = self._reopen()
                self._config_error = None
            except UsageError as error:
                if str(error) != self._config_error:
                    log(f"error: {printable(str(error))}")
                self._config_error = str(error)
            yield self.publish()._replace(problem=self._config_error), self._project.settings

    def publish(self, run: SkillChecker = check_skills) -> Publication:
        publication = self._publisher.publish(self._project, run=run)
        _log_differences(self._previous, publication)
        self._previous = publication
        return publication


def _log_differences(previous: Publication | None, current: Publication) -> None:
    omitted = current.omitted()
    omitted_before = previous.omitted() if previous else {}
    for path, errors in omitted.items():
        if errors != omitted_before.get(path):
            _log_findings(f"Left out {printable(path)}:", errors)
    for path in sorted(omitted_before.keys() & current.places.keys()):
        log(f"Serving {printable(path)} again.")

    errors = _catalog_errors(current)
    if errors and (previous is None or errors != _catalog_errors(previous)):
        _log_findings("The catalog as a whole has errors:", errors)

    summary = plural(len(current.places), "skill")
    if omitted:
        summary += f"; {len(omitted):,} left out"
    if previous is None:
        log(f"Serving {summary}.")
    elif omitted.keys() != omitted_before.keys() or current.snapshot.changed_since(previous.snapshot):
        log(f"Reloaded: serving {summary}.")


def _catalog_errors(publication: Publication) -> list[Finding]:
    return [found for found in publication.report.findings if found.severity == "error" and found.skill is None]


def _log_findings(heading: str, findings: list[Finding]) -> None:
    log("\n  ".join([heading, *concise(findings, style_for(sys.stderr))]))
