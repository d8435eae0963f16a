import pytest

from tests.preview.servers import CATALOG, running_preview


@pytest.fixture
def preview(folder):
    with running_preview(folder.write(CATALOG)) as running:
        yield running
