"""`compat` and `check` agree with what each host did with each value of each manifest field."""

import contextlib
import json

import pytest

import skilllint
from skilllint.resolve.routes import route_verdicts
from tools import cases, manifest_fields

# Where we differ from the recording on purpose.
EXPECTED_DIFFERENCES = {
    # The plugin is installed, and loads once the user enables it.
    ("defaultEnabled", "false"),
    # Only the host's vendor uses these, and for the vendor they work.
    ("name", '"openai-curated"'),
    ("name", '"openai-bundled"'),
    ("name", '"awesome-copilot"'),
}
PROBES = [
    probe
    for probe in cases.load(manifest_fields.RECORDING)
    if (probe["key"], json.dumps(probe.get("value"))) not in EXPECTED_DIFFERENCES
]


@pytest.mark.parametrize("probe", PROBES, ids=lambda probe: manifest_fields.label(probe)[:120])
def test_the_verdict_is_the_recorded_one(probe, tmp_path):
    for path, text in manifest_fields.files_of(probe).items():
        cases.write_file(tmp_path / path, text)
    with contextlib.chdir(tmp_path):
        report = skilllint.lint(skilllint.read_tree("."))
    routes = route_verdicts(report, skilllint.Settings().profiles)
    loading = {route.host for route in routes if route.route == "plugin" and route.with_verdict(*cases.LOADS)}
    recorded = probe["results"]
    assert loading & set(recorded) == {host for host in recorded if recorded[host] == "loads"}

    assert "internal-error" not in [finding.rule for finding in report.findings]
    if probe["in"] != "other-entry" and recorded.get("claude-code") == "loads":
        assert "invalid-manifest" not in [finding.rule for finding in report.findings]
    # The message says whether the whole marketplace is lost.
    for reason in report.skills[0].reasons:
        if reason.rule == "invalid-manifest" and reason.outcomes[0][0] in recorded:
            assert ("any plugin" in reason.message) == (recorded[reason.outcomes[0][0]] == "marketplace")
