"""No key in a checked repository's git config makes skilllint run a program."""

import os
import re

import pytest

from skilllint.fs import git as git_module
from skilllint.fs.git import git
from tests.support import MAIN, ROOT, SKILLLINT_LSP, Folder, posix_only, skill
from tools.lsp_client import StrictClient

pytestmark = posix_only

# From `git help --config`. "x" is the driver or tool that the test repository selects.
PROGRAM_KEYS = """
    alias.diff alias.ls-files browser.x.cmd browser.x.path core.alternateRefsCommand core.askPass core.editor
    core.fsmonitor core.gitProxy core.pager core.sshCommand credential.helper diff.external diff.x.command
    diff.x.textconv difftool.x.cmd difftool.x.path filter.x.clean filter.x.smudge filter.y.process gc.recentObjectsHook
    gpg.program gpg.openpgp.program gpg.ssh.program gpg.x509.program gpg.ssh.defaultKeyCommand guitool.x.cmd
    imap.tunnel instaweb.httpd interactive.diffFilter man.x.cmd man.x.path merge.x.driver mergetool.x.cmd
    mergetool.x.path pager.cat-file pager.config pager.diff pager.log pager.ls-files remote.origin.receivepack
    remote.origin.uploadpack sendemail.ccCmd sendemail.toCmd sequence.editor trailer.x.cmd uploadpack.packObjectsHook
""".split()  # noqa: SIM905
HOOKS = ["post-index-change", "reference-transaction", "pre-auto-gc", "post-checkout"]
COMMANDS = [
    ["check"],
    ["check", "--staged"],
    ["check", "--since", "HEAD"],
    ["check", "--since", "HEAD", "--staged"],
    ["check", "--hook", MAIN],
    ["check", "--fix"],
    ["compat"],
    ["doctor"],
    ["inspect", "skills/refunds"],
    ["explain", "name-mismatch"],
    ["build", "-o", "../out.zip"],
    ["trigger", "--dry-run", "--since", "HEAD", "--ask", "Refund me"],
    ["init"],
    ["new", "other"],
    ["extract", "skills/refunds", "Details"],
    ["rename", "refunds", "returns"],
]


def _commit_files(folder):
    attributes = "*.md filter=x diff=x merge=x\n*.txt filter=y\n"
    files = {MAIN: skill(body="## Details\n\nText.\n"), "a.txt": "a\n", "same.md": "a\n", ".gitignore": "*.log\n"}
    folder.write(files | {".gitattributes": attributes}).git("init", "-q")
    folder.git("add", "--all")
    folder.git("commit", "-qm", "start")


def _configure_programs(folder, markers):
    """Each key and hook gets a program that creates a file with its name in `markers`."""

    def program(path):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\ntouch '{markers}/{path.name}'\nexit 1\n")
        path.chmod(0o755)
        return str(path)

    folder.write({MAIN: folder.read() + "More.\n", "a.txt": "b\n"})
    os.utime(folder / "same.md", (1, 1))
    for hook in HOOKS:
        program(folder / f".git/hooks/{hook}")
    for key in PROGRAM_KEYS:
        prefix = "!" if key.startswith("alias.") else ""
        folder.git("config", key, prefix + program(markers.parent / "programs" / key))
    folder.git("config", "log.showSignature", "true")
    folder.git("config", "diff.submodule", "diff")


@pytest.fixture
def markers(tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "markers").mkdir()
    return tmp_path / "markers"


@pytest.fixture(params=["complete", "partial clone", "partial clone, older git"])
def repository(request, folder, markers, monkeypatch):
    submodule = Folder(folder / "vendor")
    _commit_files(submodule)
    _commit_files(folder)
    if request.param != "complete":
        # Git fetches an ignore file that is not checked out, even for ls-files. The remote is this directory.
        blob = folder.git("rev-parse", "HEAD:.gitignore").stdout.strip()
        folder.git("update-index", "--skip-worktree", ".gitignore")
        (folder / ".gitignore").unlink()
        (folder / f".git/objects/{blob[:2]}/{blob[2:]}").unlink()
        folder.git("config", "remote.origin.url", ".")
        folder.git("config", "remote.origin.promisor", "true")
        folder.git("config", "protocol.file.allow", "always")
    if request.param.endswith("older git"):
        monkeypatch.delitem(git_module._SAFE_ENVIRONMENT, "GIT_NO_LAZY_FETCH")
    _configure_programs(submodule, markers)
    _configure_programs(folder, markers)
    return folder


def test_no_command_runs_a_configured_program(repository, markers):
    for command in COMMANDS:
        assert "Usage:" not in repository.run(*command).stderr, command
        assert os.listdir(markers) == [], command
    repository.git("status", check=False)
    assert os.listdir(markers), "plain git should have run some of the programs"


def test_the_language_server_runs_no_configured_program(repository, markers):
    client = StrictClient(SKILLLINT_LSP, repository.path)
    assert client.request("workspace/symbol", query="refunds")["result"]
    client.close()
    assert os.listdir(markers) == []


def test_reading_signed_history_runs_no_configured_program(folder, markers):
    _commit_files(folder)
    header, _, message = folder.git("cat-file", "commit", "HEAD").stdout.partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n x\n -----END PGP SIGNATURE-----"
    folder.write({"signed": f"{header}\n{signature}\n\n{message}"})
    folder.git("update-ref", "HEAD", folder.git("hash-object", "-w", "-t", "commit", "signed").stdout.strip())
    folder.git("tag", "v1")
    _configure_programs(folder, markers)
    folder.git("config", "format.pretty", "%G? %s")
    for subcommand in ("log", "show"):
        assert b"+Text." in git(str(folder.path), subcommand, "--patch")
    assert b"refs/tags/v1" in git(str(folder.path), "for-each-ref")
    assert os.listdir(markers) == []


def test_a_filter_that_cannot_be_switched_off_stops_the_run(folder):
    _commit_files(folder)
    folder.git("config", "filter.a=b.clean", "cat")
    assert "cannot be switched off" in folder.run("check", "--since", "HEAD", code=2).stderr


def test_a_program_named_git_in_the_checked_directory_is_not_run(folder, markers):
    _commit_files(folder)
    folder.write({"git": f"#!/bin/sh\ntouch '{markers}/git'\n"})
    (folder / "git").chmod(0o755)
    folder.run("check", "--staged", code=0, PATH=f".:{os.environ['PATH']}")
    assert os.listdir(markers) == []


@pytest.mark.parametrize("arguments", [["status"], ["fetch"], ["cat-file", "--filters", "HEAD:a"], ["ls-files", "-m"]])
def test_a_call_that_could_run_a_program_is_rejected(folder, arguments):
    with pytest.raises(ValueError, match="not known to be safe"):
        git(str(folder.path), *arguments)


def test_only_the_git_module_starts_git():
    starts_git = re.compile(r"""[\[(]\s*["']git["']\s*,""")
    assert starts_git.search('subprocess.run(["git", "status"])')
    assert [path for path in (ROOT / "skilllint").rglob("*.py") if starts_git.search(path.read_text("utf-8"))] == []
