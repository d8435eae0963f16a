import pytest
import pytest_lsp

from tests.editor.client import Editor
from tests.support import SKILLLINT_LSP


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=[SKILLLINT_LSP]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, folder):
    return Editor(client, folder)
