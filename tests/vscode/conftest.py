import pytest

from tests.vscode.workbench import INSTALLED_SERVER


@pytest.fixture
def home(tmp_path):
    """With the server where `uv tool install` puts it, which is not on this PATH."""
    (tmp_path / "home/.local/bin").mkdir(parents=True)
    (tmp_path / "home/.local/bin/skilllint-lsp").symlink_to(INSTALLED_SERVER)
    return tmp_path / "home"
