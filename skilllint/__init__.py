"""Lint Agent Skills. The names in `__all__` are the whole public API; see docs/architecture.md."""

from skilllint.engine.config import load_settings
from skilllint.engine.lint import lint, read_tree, tree_from_files
from skilllint.engine.settings import Settings
from skilllint.errors import UsageError
from skilllint.model import Finding, Report
from skilllint.version import __version__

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
