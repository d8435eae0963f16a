"""The text and JSON output of `trigger`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skilllint.base.wording import plural, printable, quote, series
from skilllint.findings import Json
from skilllint.output.json_format import FORMAT_VERSION
from skilllint.output.style import Style, wrapped
from skilllint.trigger.trials import Result, Runs

_OUTCOME_ORDER = ("miss", "undecided", "pass")
_OUTCOME_STYLES = {"miss": "error", "undecided": "warning", "pass": "loads"}
_MAX_NAME_LENGTH = 70


def trigger_text(model: str, results: Sequence[Result], style: Style, *, verbose: bool) -> Iterator[str]:
    """Misses come first. A passing case is shown only with `verbose`, or if it did not pass before."""
    for result in sorted(results, key=lambda result: _OUTCOME_ORDER.index(result.outcome)):
        trial, outcome = result.trial, result.outcome
        if trial.entry is None:
            yield from _answer_lines(model, result, indent="")
            return
        if outcome == "pass" and result.earlier_outcome in (None, "pass") and not verbose:
            continue
        expectation = "should be chosen" if trial.should_trigger else "should not be chosen"
        heading = printable(f"{trial.entry.skill.name} {expectation}")
        yield f"{style(_OUTCOME_STYLES[outcome], outcome)}: {style('bold', heading)}"
        yield f"  for {printable(quote(trial.request))}"
        yield from _answer_lines(model, result, indent="  ")
        if not trial.entry.is_described:
            yield "  its description is not in the listing"
        yield ""
    yield printable(_summary(model, results))


def _answer_lines(model: str, result: Result, indent: str) -> Iterator[str]:
    if result.before:
        yield wrapped(_describe(model, result.before), f"{indent}before: ", f"{indent}  ")
        yield wrapped(_describe(model, result.now), f"{indent}now:    ", f"{indent}  ")
    else:
        yield wrapped(_describe(model, result.now), indent, f"{indent}  ")


def _describe(model: str, runs: Runs) -> str:
    choices = [
        f"{printable(name)[:_MAX_NAME_LENGTH] if name else 'no skill'} in {count}"
        for name, count in runs.choices.most_common()
    ]
    parts = []
    if choices:
        parts.append(f"{model} chose {series(choices, 'and')} of {plural(len(runs.answers), 'run')}")
    for reason, count in Counter(runs.failures).items():
        parts.append(f"{plural(count, 'call')} failed: {reason}")
    return printable("; ".join(parts))


def _summary(model: str, results: Sequence[Result]) -> str:
    counts = Counter(result.outcome for result in results)
    text = f"{counts['pass']:,} of {plural(len(results), 'case')} passed with {model}"
    if counts["miss"]:
        text += f"; {counts['miss']:,} missed"
    if counts["undecided"]:
        text += f"; {counts['undecided']:,} undecided"
    earlier = [result.earlier_outcome for result in results if result.before]
    if earlier:
        text += f". Before the change, {earlier.count('pass'):,} passed"
    return f"{text}."


def trigger_json(model: str, target: str, results: Sequence[Result], unlisted: Sequence[str]) -> Json:
    cases = [_result_json(result) for result in results]
    return {"version": FORMAT_VERSION, "model": model, "target": target, "cases": cases, "unlisted": list(unlisted)}


def _result_json(result: Result) -> Json:
    trial = result.trial
    return {
        "skill": trial.entry.skill.path if trial.entry else None,
        "query": trial.request,
        "should_trigger": trial.should_trigger if trial.entry else None,
        "outcome": result.outcome,
        "runs": _runs_json(result.now),
        "before": _runs_json(result.before) if result.before else None,
    }


def _runs_json(runs: Runs) -> list[Json]:
    return [{"failure": answer.failure} if answer.failure else {"chosen": answer.chosen} for answer in runs.answers]
