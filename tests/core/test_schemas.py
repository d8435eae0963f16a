"""The quick test of a file against a bundled schema never passes what jsonschema would fault."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from skilllint.base.data import DATA_FOLDER, read_schema
from skilllint.base.schemas import is_plainly_valid, schema_errors, violations

MANIFESTS = [f"manifests/{path.name.split('.')[0]}" for path in sorted(Path(DATA_FOLDER, "manifests").iterdir())]
REGISTRY = Registry().with_resources(
    (f"{name.removeprefix('manifests/')}.schema.json", Resource.from_contents(read_schema(name))) for name in MANIFESTS
)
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


@pytest.mark.parametrize("name", ["config", "sidecar"])
@given(st.data())
def test_what_is_plainly_valid_is_valid(name, data):
    value = data.draw(near(schema := read_schema(name)))
    assert not (is_plainly_valid(value, schema) and list(violations(value, schema)))


@pytest.mark.parametrize("name", MANIFESTS)
@given(st.data())
def test_a_manifest_has_the_same_errors_as_in_jsonschema(name, data):
    value = data.draw(near(schema := read_schema(name)))
    expected = Draft202012Validator(schema, registry=REGISTRY).iter_errors(value)
    found = schema_errors(value, schema)
    assert {(error.path, error.keyword) for error in found} == {(tuple(e.absolute_path), e.validator) for e in expected}


def test_usual_files_are_plainly_valid():
    assert is_plainly_valid({"targets": ["codex"], "strict": True}, read_schema("config"))
    assert is_plainly_valid({"name": "desk", "version": "1.0.0"}, read_schema("manifests/claude-plugin"))
