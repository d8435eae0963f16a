"""`skilllint trigger`."""

import json
import sys
from contextlib import ExitStack
from enum import StrEnum
from typing import Annotated

import typer

from skilllint.base.errors import UsageError
from skilllint.base.wording import plural, printable, unknown
from skilllint.cli import options, scopes
from skilllint.cli.terminal import log, show, style_for, with_progress
from skilllint.output.json_format import dumps, safe_to_print


class ApiName(StrEnum):
    openai = "openai"
    anthropic = "anthropic"


def trigger(
    given: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH]", help="A skill or a folder. Default: the configured paths, or the current folder."
        ),
    ] = None,
    ask: Annotated[str | None, typer.Option(metavar="TEXT", help="Try this request, not the cases in evals/.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The model to ask.")] = None,
    api: Annotated[ApiName | None, typer.Option(help="Default: the one whose variables are set.")] = None,
    target: Annotated[str, typer.Option(metavar="HOST", help="List the skills as this host does.")] = "claude-code",
    context_size: options.ContextSize = None,
    since: Annotated[str | None, typer.Option(metavar="REF", help="Compare with the listing at this commit.")] = None,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="How many times to send each request.")] = 3,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, max=64, help="How many calls at a time.")] = 4,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, max=86_400, help="The longest wait for a reply.")
    ] = 120,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the first request, and call nothing.")] = False,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Do not read or write cached answers.")] = False,
    form: options.PlainFormatOption = options.PlainFormat.text,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show the cases that pass too.")] = False,
) -> None:
    """Ask your own model which skill it would choose."""
    from skilllint.trigger.answers import Answers
    from skilllint.trigger.client import Client
    from skilllint.trigger.plan import make_plan
    from skilllint.trigger.providers import choose_provider
    from skilllint.trigger.report import trigger_json, trigger_text

    if ask is not None and not ask.strip():
        raise UsageError("--ask needs the text of a request.")
    project = options.open_project([given] if given else None, context_size=context_size, without_baseline=True)
    if target not in project.settings.profiles:
        raise unknown("host", target, project.settings.profiles)
    with ExitStack() as stack:
        scope = scopes.since(project, stack, since, is_staged=False) if since else scopes.CheckInput(project)
        earlier = scope.earlier and scope.earlier.source
        plan = make_plan(scope.project, project.settings.profiles[target], ask, earlier, runs)
    for path in plan.unlisted:
        log(printable(f"{path} cannot be chosen, as {target} does not list it. skilllint compat says why."))
    calls = plan.calls()
    provider = choose_provider(api, model or "")
    listing = f"{target}'s listing of {plural(plan.skill_count, 'skill')}"
    if dry_run:
        if calls:
            request = provider.protocol().request(model or "MODEL", calls[0].question)
            show([safe_to_print(json.dumps(request, indent=2))])
        log(printable(f"Would make up to {plural(len(calls), 'call')} with {listing}."))
        return
    client = Client(provider, model, timeout)
    source = Answers(client, use_cache=not no_cache)
    answers = source.cached(calls)
    pending = [call for call in calls if call not in answers]
    proxy = f" through the proxy {client.proxy}" if client.proxy else ""
    cached = f"; {plural(len(answers), 'answer')} from the cache" if answers else ""
    log(printable(f"Making {plural(len(pending), 'call')} to {client.url}{proxy} with {listing}{cached}."))
    answers.update(with_progress(source.ask(pending, jobs), len(pending), "Calls"))
    results = plan.results(answers)
    if form == options.PlainFormat.json:
        show([dumps(trigger_json(client.model, target, results, plan.unlisted))])
    elif results:
        show(trigger_text(client.model, results, style_for(sys.stdout), verbose=verbose))
    elif since:
        show([printable(f"No skill with cases has a listing that changed since {since}.")])
    outcomes = {each.outcome for each in results}
    if "miss" in outcomes or plan.unlisted:
        raise typer.Exit(1)
    if "undecided" in outcomes:
        raise typer.Exit(2)
