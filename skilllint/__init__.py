"""Lint Agent Skills. The names in `__all__` are the whole public API; see docs/architecture.md."""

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
_HOMES = ("base.version", "base.errors", "findings", "settings", "config", "linter")


def __getattr__(name: str) -> object:
    """Each name is imported on first use, so that starting a command imports nothing yet."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"skilllint.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'skilllint' has no attribute {name!r}")
