"""Writes the files that come from the rules and the host profiles: python -m tools.generate"""

import re
import sys
from pathlib import Path

from skilllint import Settings, UsageError
from skilllint.base.schemas import violations
from skilllint.checks.traits import check_outcomes
from skilllint.hosts.load import COMPILED_PROFILES, bundled_profiles, compile_profiles
from skilllint.output.host_pages import host_table
from skilllint.output.rule_pages import rule_reference

ROOT = Path(__file__).parent.parent


def generated():
    """Each file, with the text that it should have."""
    hosts_page = ROOT / "docs" / "hosts.md"
    table = host_table(Settings().profiles)
    between_markers = r"(?s)(?<=<!-- host table -->\n).*(?=<!-- end of host table -->)"
    return {
        ROOT / "rules" / "skilllint_rules" / COMPILED_PROFILES: compile_profiles(),
        ROOT / "rules" / "README.md": rule_reference(),
        hosts_page: re.sub(between_markers, lambda _: f"{table}\n", hosts_page.read_text(encoding="utf-8")),
    }


def validate_profiles():
    for name, profile in bundled_profiles().items():
        for error in violations(profile, "host"):
            sys.exit(f"hosts/{name}.yaml: {error.json_path}: {error.message}")
        try:
            check_outcomes(name, profile.get("outcomes", {}))
        except UsageError as error:
            sys.exit(f"hosts/{name}.yaml: {error}")


if __name__ == "__main__":
    validate_profiles()
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
