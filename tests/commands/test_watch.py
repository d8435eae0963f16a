import signal
import subprocess
import threading

from skilllint.cache import Cache
from skilllint.config import load_settings
from skilllint.runner import Project
from skilllint.watching import changes
from tests.support import MAIN, SKILLLINT, posix_only, skill


@posix_only
def test_watch_follows_files_and_the_config_and_ends_quietly(folder):
    folder.write({MAIN: skill()})
    command = [SKILLLINT, "check", "skills", "--watch", "--format", "concise"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:

        def wait_for(text):
            assert any(text in line for line in watcher.stdout)

        try:
            wait_for("no problems")
            folder.write({MAIN: skill("returns")})
            wait_for("name-mismatch")
            folder.write({MAIN: skill("returns", body="[a](../../notes/a.md)")})
            wait_for("missing-reference")
            folder.write({"notes/a.md": ""})
            wait_for("reference-outside-skill")
            folder.write({MAIN: skill("returns"), "skilllint.toml": "ignore = 1"})
            wait_for("must be a list")
            folder.write({"skilllint.toml": 'ignore = ["name-mismatch"]'})
            wait_for("no problems")
        finally:
            watcher.send_signal(signal.SIGINT)
        assert "Traceback" not in watcher.stdout.read()
    assert watcher.returncode == 130


def test_a_folder_that_appears_outside_during_a_check_is_noticed(folder):
    base = folder.write({MAIN: skill(body="[a](../../notes/a.md)")}).path.as_posix()
    project, cache, stop = Project(base, (f"{base}/skills",), load_settings(base)), Cache(), threading.Event()
    watch = changes(lambda: project, lambda: [tree.source.reads], stop)
    next(watch)
    project.lint(tree := project.read(), cache)
    folder.write({"notes/a.md": ""})
    (patience := threading.Timer(60, stop.set)).start()
    assert next(watch, "never") is None
    patience.cancel()
