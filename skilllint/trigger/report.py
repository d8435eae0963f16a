"""Says what the model chose, and no more than that."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skilllint.base.secrets import mask
from skilllint.base.wording import inert, plural, quote, series
from skilllint.findings import Json
from skilllint.output.json_format import FORMAT_VERSION
from skilllint.output.style import Style, wrapped
from skilllint.trigger.trials import Result, Runs

_ROLES = {"miss": "error", "undecided": "warning", "pass": "loads"}
_LONGEST_NAME = 70


def _chose(model: str, runs: Runs) -> str:
    total = plural(len(runs.answers), "run")
    counts = [
        f"{name[:_LONGEST_NAME] if name else 'no skill'} in {count}" for name, count in runs.choices.most_common()
    ]
    parts = [f"{model} chose {series(counts, 'and')} of {total}"] if counts else []
    parts += (f"{plural(count, 'call')} failed: {why}" for why, count in Counter(runs.failures).items())
    return inert(mask("; ".join(parts)))


def _answers(model: str, result: Result, indent: str) -> Iterator[str]:
    labelled = [("before: ", result.before), ("now:    ", result.now)] if result.before else [("", result.now)]
    yield from (wrapped(_chose(model, runs), indent + label, indent + "  ") for label, runs in labelled)


def trigger_text(model: str, results: Sequence[Result], style: Style, *, verbose: bool) -> Iterator[str]:
    """The misses come first. Of the passes, only those that a change brought about are shown unasked."""
    for result in sorted(results, key=lambda each: list(_ROLES).index(each.outcome)):
        trial, outcome = result.trial, result.outcome
        if trial.skill is None:
            yield from _answers(model, result, "")
            return
        if verbose or outcome != "pass" or (result.before and result.before.outcome(trial) != outcome):
            expected = f"{trial.skill.skill.name} should {'' if trial.should_trigger else 'not '}be chosen"
            yield f"{style(_ROLES[outcome], outcome)}: {style('bold', inert(expected))}"
            yield f"  for {inert(quote(trial.request))}"
            yield from _answers(model, result, "  ")
            yield from ["  its description is not in the listing"] * (not trial.skill.is_described)
            yield ""
    counts = Counter[str](each.outcome for each in results)
    earlier = [each.before.outcome(each.trial) for each in results if each.before]
    others = [
        f"; {counts[kind]:,} {word}" for kind, word in (("miss", "missed"), ("undecided", "undecided")) if counts[kind]
    ]
    before = f" Before the change, {earlier.count('pass'):,} passed." if earlier else ""
    yield inert(f"{counts['pass']:,} of {plural(len(results), 'case')} passed with {model}{''.join(others)}.{before}")


def trigger_json(model: str, target: str, results: Sequence[Result], unlisted: Sequence[str]) -> Json:
    def runs(each: Runs) -> list[Json]:
        return [{"failure": answer.failure} if answer.failure else {"chosen": answer.chosen} for answer in each.answers]

    cases = [
        {
            "skill": result.trial.skill and result.trial.skill.skill.path,
            "query": result.trial.request,
            "should_trigger": result.trial.should_trigger if result.trial.skill else None,
            "outcome": result.outcome,
            "runs": runs(result.now),
            "before": result.before and runs(result.before),
        }
        for result in results
    ]
    return {"version": FORMAT_VERSION, "model": model, "target": target, "cases": cases, "unlisted": list(unlisted)}
