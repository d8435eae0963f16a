"""The profiles and schemas that ship in `skilllint_rules`."""

import json
import os
from functools import cache
from typing import Any

import skilllint_rules

# Wheels are installed unpacked, and importing importlib.resources would add a tenth to a short run.
DATA_FOLDER = os.path.dirname(skilllint_rules.__file__)


def read_data(path: str) -> bytes:
    with open(os.path.join(DATA_FOLDER, path), "rb") as file:
        return file.read()


@cache
def read_schema(name: str) -> dict[str, Any]:
    return dict(json.loads(read_data(f"{name}.schema.json")))
