"""The quick test of a file against a bundled schema never passes what jsonschema would fault."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skilllint.base.data import DATA_FOLDER, read_schema
from skilllint.base.schemas import is_plainly_valid, violations

NAMES = [
    "config",
    "sidecar",
    *(f"manifests/{path.name.split('.')[0]}" for path in sorted(Path(DATA_FOLDER, "manifests").iterdir())),
]
PLAIN = st.sampled_from([None, True, 0, 1, 1.0, 1.5, "", "a", "A b", "./a.md", "./a", "é", "a\n", "a" * 200, [], {}])


def near(schema):
    """Values in the schema's shape, any part of which may be something else."""
    if not isinstance(schema, dict):
        return PLAIN
    parts = {key: near(each) for key, each in schema.get("properties", {}).items()}
    required = {key: parts.pop(key, PLAIN) for key in schema.get("required", ())}
    objects = st.lists(st.sampled_from([*parts, "other"]), max_size=2).flatmap(
        lambda keys: st.fixed_dictionaries(required | {key: parts.get(key, PLAIN) for key in keys})
    )
    shapes = [objects] * ("properties" in schema) + (
        [st.lists(near(schema["items"]), max_size=2)] if "items" in schema else []
    )
    return st.one_of(*shapes, st.just("a"), PLAIN)


@pytest.mark.parametrize("name", NAMES)
@given(st.data())
def test_what_is_plainly_valid_is_valid(name, data):
    value = data.draw(near(schema := read_schema(name)))
    assert not (is_plainly_valid(value, schema) and list(violations(value, schema)))


def test_usual_files_are_plainly_valid():
    assert is_plainly_valid({"targets": ["codex"], "strict": True}, read_schema("config"))
    assert is_plainly_valid({"name": "desk", "version": "1.0.0"}, read_schema("manifests/claude-plugin"))
