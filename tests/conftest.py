import signal
import tarfile

import pytest
from hypothesis import settings

from tests.support import ROOT, Folder

# A run in the background ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "corpus" in item.fixturenames or item.get_closest_marker("third_party"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty project, with a space and an accent in its path, and a cache of its own."""
    path = tmp_path.resolve() / "my projéct"
    path.mkdir()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(path)
    return Folder(path)


@pytest.fixture
def corpus(folder):
    archive = ROOT.parent / "shared" / "corpus" / "corpus.tar.xz"
    if not archive.exists():
        pytest.skip("needs the corpus in ../shared, which no script can install")
    with tarfile.open(archive) as tar:
        tar.extractall(folder.path, filter="tar")
    return Folder(folder / "corpus")
