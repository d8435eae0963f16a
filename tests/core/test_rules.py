"""Every rule's page is true: its examples are run, and its fixes are checked against what it declares."""

import sys
from inspect import isgeneratorfunction

import pytest

import skilllint
from skilllint.checks import RULES, RULES_BY_SUBJECT
from skilllint.checks.rule import FIELD
from skilllint.fix.fixer import plan_fixes
from skilllint.fs.filesystem import MemoryFileSystem
from skilllint.hosts.verdicts import Evaluator
from skilllint.runner import Project
from tests.core.examples import files_of
from tests.support import lint_files, skill
from tools import cases
from tools.generate import generated

_WITHOUT = ("internal-error", *(rule.name for rule in RULES_BY_SUBJECT["Repository policy"]))
WITH_EXAMPLES = [
    name
    for name, rule in RULES.items()
    if rule.scope not in ("server", "machine", "archive", "change") and name not in _WITHOUT
]


def _project(name):
    # Where the only verdict is "unknown", a quiet rule shows only when it is given a severity.
    severity = {name: "warning"} if name == "too-many-folders" else {}
    targets = ["claude-code"] if name == "argument-substitution" else ["all"]
    return Project("/", ("/",), skilllint.Settings(targets=targets, severity=severity))


def _lint(name, contents, entries):
    tree = _project(name).read(MemoryFileSystem(contents, entries))
    return tree, _project(name).lint(tree)


def _rules(report):
    return {finding.rule for finding in report.findings}


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_bad_example_is_reported_and_the_good_one_is_not(name):
    page = RULES[name].page
    assert page.summary.endswith(".") and page.reason
    _, bad = _lint(name, *files_of(page.bad))
    _, good = _lint(name, *files_of(page.good))
    assert name in _rules(bad)
    assert name not in _rules(good)
    assert _rules(good) <= _rules(bad)
    assert all(finding.help for finding in bad.findings)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_fixes_are_as_declared_and_settle(name, newline):
    contents, entries = files_of(RULES[name].page.bad)
    if RULES[name].fixes and name != "invalid-encoding":
        contents = {path: data.replace(b"\n", newline) for path, data in contents.items()}
    tree, report = _lint(name, contents, entries)
    offered = {"safe" if f.fix.safe else "unsafe" for f in report.findings if f.rule == name and f.fix}
    declared = {None: [set()], "mixed": [{"safe"}, {"unsafe"}]}.get(RULES[name].fixes, [{RULES[name].fixes}])
    assert offered in declared
    if not offered:
        return
    changes = [each.change for each in plan_fixes(_project(name), tree, report, unsafe=True)]
    tree, after = _lint(name, contents | {change.path: change.after for change in changes}, entries)
    assert _rules(after) < _rules(report) and name not in _rules(after)
    assert not plan_fixes(_project(name), tree, after, unsafe=True)
    if newline == b"\r\n" and name not in ("bare-carriage-return", "invalid-encoding"):
        assert all(change.after.count(b"\n") == change.after.count(b"\r\n") for change in changes)


def test_a_crashed_check_is_a_finding_and_the_others_still_run(monkeypatch):
    monkeypatch.setattr("skilllint.checks.frontmatter.names.normalize", lambda *_: 1 / 0)
    assert _rules(lint_files(skill(body=""))) == {"internal-error", "empty-body"}


def test_the_generated_docs_are_fresh():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run: uv run --group dev python -m tools.generate"


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_a_crash_in_any_rule_is_an_internal_error(name, monkeypatch):
    def crash(_):
        raise RuntimeError

    def crash_midway(_):
        yield from ()
        raise RuntimeError

    example, check = files_of(RULES[name].page.bad), RULES[name].check
    monkeypatch.setattr(check, "__code__", (crash_midway if isgeneratorfunction(check) else crash).__code__)
    messages = [finding.message for finding in _lint(name, *example)[1].findings if finding.rule == "internal-error"]
    assert messages and messages[0].startswith(f"{name} crashed")


def test_every_trait_that_a_rule_states_is_declared(monkeypatch, folder):
    stated, evaluate = set(), Evaluator.evaluate

    def noting(self, rule, level, violation, *more):
        stated.update((rule, trait) for trait in violation.traits)
        return evaluate(self, rule, level, violation, *more)

    monkeypatch.setattr(Evaluator, "evaluate", noting)
    for name in WITH_EXAMPLES:
        _lint(name, *files_of(RULES[name].page.bad))
    for case in cases.load("combined") if sys.platform == "linux" else ():
        cases.write_case(case, folder.path)
    skilllint.lint(skilllint.read_tree("."))
    strangers = {(rule, trait) for rule, trait in stated if trait not in RULES[rule].traits}
    assert len(stated) > 15 and {pair for pair in strangers if FIELD not in RULES[pair[0]].traits} == set()
