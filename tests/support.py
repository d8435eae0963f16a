"""What many tests share."""

import gc
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from zlib import crc32

import pytest

import skilllint
from skilllint.__main__ import main
from skilllint.fix.fixer import plan_fixes
from skilllint.runner import Project

ROOT = Path(__file__).parent.parent
TOOLS = ROOT / ".tools" / "programs" / "bin"
CLIENTS = ROOT / "tests" / "clients" / "node_modules"
SKILLLINT = shutil.which("skilllint", path=os.path.dirname(sys.executable))
SKILLLINT_LSP = shutil.which("skilllint-lsp", path=os.path.dirname(sys.executable))
EVERYTHING = os.environ.get("SKILLLINT_TEST_EVERYTHING")
HOSTS = len(skilllint.Settings().profiles)
MAIN = "skills/refunds/SKILL.md"
# Put together here, so that no scanner finds a token in this repository.
TOKEN = "ghp" + "_" + "Zq8vN3kLw5Rt7YbXc2Hd9FgJm4PsA6eUo1Ti"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux file system")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symlinks, modes and signals")


def need(found, what):
    """Skips the test without `what`, except under .ci/run, where everything must run."""
    if not found:
        (pytest.fail if EVERYTHING else pytest.skip)(f"needs {what}; see .ci/run")
    return found


def program(name):
    return need(shutil.which(name, path=os.pathsep.join([str(TOOLS), os.environ["PATH"]])), name)


def node_package(name):
    need((CLIENTS / name).exists(), f"the npm package {name}")
    return CLIENTS / name


def skill(name="refunds", description=None, more="", body="Draft the reply.\n"):
    if description is None:
        description = (
            "Drafts refund replies." if name == "refunds" else f"Drafts replies, kind {crc32(str(name).encode())}."
        )
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n\n{body}"


def as_bytes(files):
    return {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}


def lint_files(files, **settings):
    """`files` may be the text of one SKILL.md."""
    tree = skilllint.tree_from_files(as_bytes(files if isinstance(files, dict) else {MAIN: files}))
    return skilllint.lint(tree, skilllint.Settings(**settings))


def found(files, **settings):
    """Each finding as its severity, its rule and the text that it marks."""
    return [(f.severity, f.rule, f.excerpt and f.excerpt.marked) for f in lint_files(files, **settings).findings]


def fixed(text, *, unsafe=False, others=None):
    """A SKILL.md after its fixes."""
    project = Project("/", ("/",), skilllint.Settings())
    tree = skilllint.tree_from_files(as_bytes({MAIN: text, **(others or {})}))
    changes = [each.change for each in plan_fixes(project, tree, project.lint(tree), unsafe=unsafe)]
    return next((change.after.decode() for change in changes if change.path == f"/{MAIN}"), text)


def _needs_process(arguments, environment):
    if threading.current_thread() is not threading.main_thread():
        return True  # concurrent runs cannot share the working directory and the streams
    if any(name.startswith("PYTHON") for name in environment):
        return True  # Python reads these only at startup
    return arguments[:1] in (["preview"], ["verify"])  # these use the real standard streams


def _run_as_process(arguments, directory, environment):
    return subprocess.run(
        [SKILLLINT, *arguments],
        cwd=directory,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
        check=False,
    )


@contextmanager
def _process_state_restored():
    """Undoes the command's changes to the signal handlers and the garbage collector."""
    signals = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handlers = {number: signal.getsignal(number) for number in signals}
    threshold = gc.get_threshold()
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        gc.set_threshold(*threshold)
        gc.unfreeze()


def _run_in_process(arguments, directory, environment):
    stdout = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    stderr = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    code = 0
    with pytest.MonkeyPatch.context() as patch, _process_state_restored():
        patch.chdir(directory)
        for name, value in environment.items():
            patch.setenv(name, str(value))
        patch.setattr(sys, "argv", ["skilllint", *arguments])
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(sys, "stderr", stderr)
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    stdout.seek(0)
    stderr.seek(0)
    return subprocess.CompletedProcess(arguments, code, stdout.read(), stderr.read())


class Folder:
    """A project on disk, and the command run in it."""

    def __init__(self, path):
        self.path = path

    def __truediv__(self, path):
        return self.path / path

    def write(self, files):
        for path, data in as_bytes(files).items():
            (self / path).parent.mkdir(parents=True, exist_ok=True)
            (self / path).write_bytes(data)
        return self

    def read(self, path=MAIN):
        return (self / path).read_bytes().decode()

    def contents(self):
        files = (path for path in self.path.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in files}

    def run(self, *arguments, code=None, process=False, **environment):
        """Runs the command in this process. Pass `process=True` when the process itself is the subject."""
        arguments = [str(argument) for argument in arguments]
        runner = _run_as_process if process or _needs_process(arguments, environment) else _run_in_process
        done = runner(arguments, self.path, environment)
        assert "Traceback" not in done.stderr, done.stderr
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, command, *arguments, **options):
        return json.loads(self.run(command, "--format", "json", *arguments, **options).stdout)

    def rules(self, *arguments, **options):
        return [finding["rule"] for finding in self.json("check", *arguments, **options)["findings"]]

    def git(self, *arguments, check=True):
        need(shutil.which("git"), "git")
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "core.autocrlf=false"]
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=self.path, capture_output=True, encoding="utf-8", check=check)
