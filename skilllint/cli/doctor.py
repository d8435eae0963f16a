"""`skilllint doctor`."""

import sys
from typing import Annotated

import typer

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import inert, nearest, quote, series
from skilllint.cli import options
from skilllint.cli.terminal import log, show, style_for
from skilllint.output.json_format import dumps
from skilllint.settings import ALL, Settings


def doctor(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Answer for this skill alone.")] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="HOST", help="An agent, or all. Default: those that seem installed.")
    ] = None,
    form: options.PlainFormatOption = options.PlainFormat.text,
    context_size: options.ContextSize = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Name every skill.")] = False,
) -> None:
    """Show which skills each agent on this machine sees from here, and why it misses the others."""
    from skilllint.doctor.diagnosis import diagnose, only_about
    from skilllint.doctor.host_setup import Computer
    from skilllint.doctor.output import doctor_json, doctor_text, one_skill_text

    # The config of the repository that one happens to stand in has no say about the machine.
    settings = Settings(targets=options.listed(target), context_size=context_size)
    agents = [each for each, host in settings.profiles.items() if host.machine]
    if other := next((each for each in settings.targets if each not in (ALL, *agents)), None):
        raise UsageError(f"{other} is no agent on a machine. The agents are {series(agents, 'and')}.")
    computer = Computer.this_one(paths.absolute("."))
    if not (everything := diagnose(computer, settings)):
        raise UsageError("this machine shows signs of no agent. Name one with --target HOST, or all.")
    diagnoses = [only_about(each, name) for each in everything] if name else everything
    is_known = not name or any(each.sees or each.misses for each in diagnoses)
    if form == options.PlainFormat.json:
        show([dumps(doctor_json(diagnoses))])
    elif not name:
        show(doctor_text(diagnoses, computer.shown, style_for(sys.stdout), verbose=verbose))
    elif is_known:
        show(one_skill_text(diagnoses, computer.shown, style_for(sys.stdout)))
    if name and not is_known:
        names = {seen.name for each in everything for seen in each.sees}
        names |= {miss.name for each in everything for miss in each.misses}
        guess = nearest(name, sorted(names), cutoff=0.6)
        advice = f"Did you mean {quote(guess)}?" if guess else "skilllint doctor --verbose names them all."
        log(inert(f"No skill is named {quote(name)} in any agent's folders. {advice}"))
    fails = any(miss.is_failure for each in diagnoses for miss in each.misses)
    raise typer.Exit(int(fails or (bool(name) and not any(each.sees for each in diagnoses))))
