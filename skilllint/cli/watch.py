"""`check --watch`."""

import sys
from collections.abc import Callable

from skilllint.base.errors import UsageError
from skilllint.base.wording import printable
from skilllint.cache import Cache
from skilllint.cli.terminal import log, show
from skilllint.findings import Report
from skilllint.fs.recording import Reads
from skilllint.runner import Project
from skilllint.watching import changes

_CLEAR_SCREEN = "\x1b[2J\x1b[H"


def keep_checking(open_project: Callable[[], Project], show_report: Callable[[Report], object]) -> None:
    project, cache = open_project(), Cache()
    project.read()  # a missing path is an error at the start, and only a message later
    last_reads: Reads = {}
    last_outcome: Report | str | None = None

    def current() -> Project:
        return project

    def reads() -> list[Reads]:
        return [last_reads]

    for _ in changes(current, reads):
        outcome: Report | str
        try:
            previous, project = project, open_project()
            cache = cache if project.settings == previous.settings else Cache()
            tree = project.read()
            last_reads = tree.source.reads
            outcome = project.lint(tree, cache)
        except UsageError as error:
            outcome = f"error: {printable(str(error))}"
        if outcome == last_outcome:
            continue
        last_outcome = outcome
        if sys.stdout.isatty():
            show([_CLEAR_SCREEN])
        if isinstance(outcome, str):
            log(outcome)
        else:
            show_report(outcome)
        log("Watching for changes. Press Ctrl-C to stop.")
