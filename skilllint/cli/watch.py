"""`check --watch`."""

import sys
from collections.abc import Callable

from skilllint.base.errors import UsageError
from skilllint.base.wording import inert
from skilllint.cli.terminal import log, show
from skilllint.engine.memo import Memo
from skilllint.engine.project import Project
from skilllint.engine.watching import changes
from skilllint.findings import Report
from skilllint.fs.recording import Reads

_CLEAR_SCREEN = "\x1b[2J\x1b[H"


def keep_checking(open_project: Callable[[], Project], present: Callable[[Report], object]) -> None:
    project, memo = open_project(), Memo()
    project.read()  # a missing path is an error at the start, and only a message later
    shown: Report | str | None = None

    def current() -> Project:
        return project

    def reads() -> list[Reads]:
        return memo.reads

    for _ in changes(current, reads):
        outcome: Report | str
        try:
            previous, project = project, open_project()
            memo = memo if project.settings == previous.settings else Memo()
            memo.begin()
            outcome = project.lint(project.read(), memo)
        except UsageError as error:
            outcome = f"error: {inert(str(error))}"
        if outcome == shown:
            continue
        shown = outcome
        if sys.stdout.isatty():
            show([_CLEAR_SCREEN])
        if isinstance(outcome, str):
            log(outcome)
        else:
            present(outcome)
        log("Watching for changes. Press Ctrl-C to stop.")
