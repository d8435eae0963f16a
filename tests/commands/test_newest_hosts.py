"""The comparison behind `python -m tools.newest_hosts`."""

from tests.support import linux_only
from tools import cases, newest_hosts, record
from tools.oracle import installation


@linux_only
def test_a_changed_verdict_and_a_broken_host_are_both_reported(monkeypatch):
    def verdicts(batch, tools, host):
        if host == "cline":
            raise RuntimeError("no such command")
        answers = {case["id"]: case["verdicts"][host] for case in batch}
        return answers | {"empty-file": "loads"} if host == "pi" else answers

    monkeypatch.setattr(record, "loader_verdicts", verdicts)
    assert newest_hosts.replay_file(None, "loaders", "loaders") == [
        "empty-file on pi: was dropped, now loads",
        "cline could not be replayed: RuntimeError('no such command')",
    ]


def test_every_kind_has_recorded_answers():
    for kind, key in newest_hosts.ANSWERS.items():
        assert all(key in case for name in record.KINDS[kind].files for case in cases.load(name))


def test_a_pin_gives_its_package_name():
    pins = ["@openai/codex@0.177.3", "cline@3.0.76", "fastmcp==4.2.10"]
    assert [installation.package_name(pin) for pin in pins] == ["@openai/codex", "cline", "fastmcp"]
