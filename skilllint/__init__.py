"""Lint Agent Skills. The names in `__all__` are the whole public API; see docs/python-api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skilllint.base.errors import UsageError
    from skilllint.base.version import __version__
    from skilllint.config import load_settings
    from skilllint.findings import Finding, Report
    from skilllint.linter import lint, read_tree, tree_from_files
    from skilllint.settings import Settings

__all__ = [
    "Finding",
    "Report",
    "Settings",
    "UsageError",
    "__version__",
    "lint",
    "load_settings",
    "read_tree",
    "tree_from_files",
]
_MODULES = {
    "Finding": "findings",
    "Report": "findings",
    "Settings": "settings",
    "UsageError": "base.errors",
    "__version__": "base.version",
    "lint": "linter",
    "load_settings": "config",
    "read_tree": "linter",
    "tree_from_files": "linter",
}


def __getattr__(name: str) -> object:
    """Each name is imported on first use, so that `import skilllint` is quick."""
    if name not in _MODULES:
        raise AttributeError(f"module 'skilllint' has no attribute {name!r}")
    return getattr(import_module(f"skilllint.{_MODULES[name]}"), name)
