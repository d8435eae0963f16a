"""`skilllint doctor`."""

import sys
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import nearest, printable, quote, series
from skilllint.cli import options
from skilllint.cli.terminal import log, show, style_for
from skilllint.output.json_format import dumps
from skilllint.settings import ALL, Settings


def doctor(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Report on this skill only.")] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="HOST", help="An agent, or all. Default: those that seem installed.")
    ] = None,
    form: options.PlainFormatOption = options.PlainFormat.text,
    context_size: options.ContextSize = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Name every skill.")] = False,
) -> None:
    """Show which skills each agent on this machine sees from here, and why it misses the others."""
    from skilllint.doctor.computer import Computer
    from skilllint.doctor.diagnosis import diagnose
    from skilllint.doctor.output import NO_HOST_FOUND, doctor_json, doctor_text, one_skill_text

    # The current repository's config is not read: it describes the repository, not the machine.
    settings = Settings(targets=options.listed(target), context_size=context_size)
    agents = [host.name for host in settings.profiles.values() if host.machine]
    for host in settings.targets:
        if host != ALL and host not in agents:
            raise UsageError(f"doctor cannot examine {host}. It knows {series(agents, 'and')}.")
    computer = Computer.current(paths.absolute("."))
    complete = diagnose(computer, settings)
    if not complete:
        raise UsageError(f"{NO_HOST_FOUND}. Name one with --target HOST, or use --target all.")

    diagnoses = [diagnosis.about(name) for diagnosis in complete] if name else complete
    is_seen = any(diagnosis.sees for diagnosis in diagnoses)
    misses = [miss for diagnosis in diagnoses for miss in diagnosis.misses]
    if form == options.PlainFormat.json:
        show([dumps(doctor_json(diagnoses))])
    elif not name:
        show(doctor_text(diagnoses, computer.display, style_for(sys.stdout), verbose=verbose))
    elif is_seen or misses:
        show(one_skill_text(diagnoses, computer.display, style_for(sys.stdout)))

    if name and not (is_seen or misses):
        known = {skill.name for diagnosis in complete for skill in diagnosis.sees}
        known |= {miss.name for diagnosis in complete for miss in diagnosis.misses}
        guess = nearest(name, sorted(known), cutoff=0.6)
        advice = f"Did you mean {quote(guess)}?" if guess else "skilllint doctor --verbose lists them all."
        log(printable(f"No skill is named {quote(name)} in any agent's folders. {advice}"))
    if (name and not is_seen) or any(miss.is_failure for miss in misses):
        raise typer.Exit(1)
