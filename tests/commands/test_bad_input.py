"""Each of these gets a clear finding, within 1 GiB, while the skill beside it is still checked."""

import json
import os
import signal
import subprocess

import pytest

import skilllint
from tests.support import MAIN, SKILLLINT, linux_only, skill

pytestmark = linux_only
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(12))


def _main(**parts):
    return lambda folder: folder.write({MAIN: skill(**parts)})


def _huge(path):
    def make(folder):
        with open(folder.write({MAIN: skill()}) / path, "ab") as file:
            file.writelines([b"word " * 200_000] * 100)

    return make


def _pipe(folder):
    (folder / MAIN).parent.mkdir(parents=True)
    os.mkfifo(folder / MAIN)


def _loops(folder):
    folder.write({MAIN: skill()})
    for link, target in (
        ("skills/refunds/a", "b"),
        ("skills/refunds/b", "a"),
        ("skills/up", ".."),
        ("skills/me", "me"),
    ):
        (folder / link).symlink_to(target)


BAD_INPUTS = {
    "alias expansion": (_main(more=ALIASES), "too-large-to-check"),
    "nested brackets": (_main(description="[" * 100_000), "yaml-syntax"),
    "deep nesting": (_main(more=f"metadata:\n  {'- ' * 100_000}a\n"), "too-large-to-check"),
    "nested quotes": (_main(description="'\"" * 50_000 + "'x"), "yaml-syntax"),
    "nested Markdown": (_main(body=f"{'[' * 100_000}\n\n{'> ' * 100_000}[a](gone.md)"), "missing-reference"),
    "long number": (_main(more=f"metadata:\n  n: {'9' * 50_000}\n"), "non-json-number"),
    "100 MB SKILL.md": (_huge(MAIN), "too-large-to-check"),
    "100 MB text": (_huge("skills/refunds/a.txt"), "too-large-to-check"),
    "findings on one line": (_main(body=" ".join(f"[é](a{n}.md)" for n in range(50_000))), "missing-reference"),
    "paths on one line": (_main(body=" ".join(f"references/a{n}.md" for n in range(50_000))), "missing-reference"),
    "anchors on one line": (_main(body=" ".join(f"[a](#a{n})" for n in range(50_000))), "missing-anchor"),
    "many keys": (_main(more="".join(f"key{n}: a\n" for n in range(4_900))), "unknown-key"),
    "many syntax errors": (_main(more="".join(f"key{n}: a: b\n" for n in range(4_900))), "yaml-syntax"),
    "NUL bytes": (_main(body="\0" * 1000), "invalid-encoding"),
    "a pipe": (_pipe, "special-file"),
    "link loops": (_loops, "symlink"),
    "name not UTF-8": (lambda folder: folder.write({MAIN: skill(), "skills/refunds/\udcff.md": ""}), "invalid-path"),
    "20,000 files": (
        lambda folder: folder.write({MAIN: skill(), **{f"skills/refunds/{n}.md": "" for n in range(20_000)}}),
        "too-many-files",
    ),
}


def _limit_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.slow
@pytest.mark.parametrize(("make", "rule"), BAD_INPUTS.values(), ids=BAD_INPUTS)
def test_bad_input_gets_a_finding_and_the_run_goes_on(folder, make, rule):
    make(folder)
    folder.write({"skills/beside/SKILL.md": skill("other")})
    command = [SKILLLINT, "check", "--format", "json"]
    done = subprocess.run(command, capture_output=True, preexec_fn=_limit_memory, check=False)
    assert (done.returncode, done.stderr) == (1, b"")
    findings = {(finding["skill"], finding["rule"]) for finding in json.loads(done.stdout)["findings"]}
    assert {("skills/refunds", rule), ("skills/beside", "name-mismatch")} <= findings


def test_a_file_that_vanishes_after_discovery(folder):
    tree = skilllint.read_tree(folder.write({MAIN: skill(), "skills/beside/SKILL.md": skill("other")}).path)
    (folder / MAIN).unlink()
    assert [finding.rule for finding in skilllint.lint(tree).findings] == ["name-mismatch", "unreadable-file"]


def test_an_unreadable_file_and_folder(folder):
    folder.write({MAIN: skill(), "skills/refunds/a.md": "text", "skills/locked/SKILL.md": ""})
    for path in ("skills/refunds/a.md", "skills/locked"):
        (folder / path).chmod(0)
    # Root may read anything, until it gives up the capabilities for that.
    as_a_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
    done = subprocess.run([*as_a_user, SKILLLINT, "check", "--format", "concise"], capture_output=True, check=False)
    assert done.returncode == 1 and done.stdout.count(b"error[unreadable-file]") == 2, done.stderr


@pytest.mark.parametrize("form", ["text", "json"])
def test_the_c_locale_finds_the_same(folder, form):
    folder.write({MAIN: skill(description="Café 🙂: yes", body="[a](café.md)"), "skills/refunds/café.md": "é"})
    plain = {"LC_ALL": "C", "PYTHONIOENCODING": ""}
    assert folder.run("check", "--format", form, code=1, **plain).stdout == folder.run("check", "--format", form).stdout
    assert "yaml-syntax" in folder.run("check", "--format", form, code=1, PYTHONIOENCODING="ascii").stdout


def test_a_closed_pipe_ends_quietly(folder):
    folder.write({MAIN: skill("returns")})
    with subprocess.Popen([SKILLLINT, "check"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 1)


def test_ctrl_c_ends_quietly(folder, tmp_path_factory):
    folder.write({MAIN: skill()}).git("init", "-q")
    programs = tmp_path_factory.mktemp("programs")
    pipe, git = programs / "pipe", programs / "git"
    os.mkfifo(pipe)
    # This git never finishes, so once it opens the pipe, the run is known to be under way.
    git.write_text(f'#!/bin/sh\nexec sleep 60 > "{pipe}" 2>&1\n')
    git.chmod(0o755)
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    with subprocess.Popen([SKILLLINT, "check"], stderr=subprocess.PIPE, env=environment) as run, open(pipe, "rb"):
        run.send_signal(signal.SIGINT)
        assert (run.stderr.read().strip(), run.wait()) == (b"", 130)
