"""Reads the cases in tests/cases and writes their files out."""

import base64
import contextlib
import json
import os
import subprocess
from pathlib import Path

import skilllint
from skilllint.doctor.computer import Computer
from skilllint.doctor.diagnosis import diagnose
from skilllint.fs.disk import UnfilteredDisk
from skilllint.resolve.routes import route_verdicts

CASES = Path(__file__).parent.parent / "tests" / "cases"
LOADS = ("loads", "altered")


def load(name):
    return json.loads((CASES / f"{name}.json").read_bytes())


def save(name, cases):
    """One case a line, so that a host's new release shows as a short diff."""
    lines = ",\n".join(json.dumps(case) for case in cases)
    (CASES / f"{name}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8", newline="\n")


def write_case(case, project):
    """Paths start at the case's "path". With "count", {n} in the path is numbered."""
    for name, spec in case["files"].items():
        for n in range(spec.get("count", 1) if isinstance(spec, dict) else 1):
            path = Path(os.path.normpath(project / path_of(case) / name.replace("{n}", str(n))))
            is_machine_text = "cwd" in case and isinstance(spec, str)
            write_file(path, _with_root(spec, project) if is_machine_text else spec)


def _with_root(text, root):
    # In Gemini CLI's overrides, a slash comes before a drive letter too.
    text = text.replace('"!{root}', f'"!/{root.as_posix().removeprefix("/")}')
    return text.replace("{root}", root.as_posix())


def path_of(case):
    return case.get("path", "." if "delivered" in case or "cwd" in case else "skills")


def environment_of(case, root):
    return {name: value.replace("{root}", root.as_posix()) for name, value in case.get("env", {}).items()}


def make_repository(case, project):
    """With "commit", all is committed that git does not ignore, and the paths in "force" too."""
    git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    steps = [["init", "-q"]]
    if case.get("commit"):
        steps += [["add", "-A"], *(["add", "-f", path] for path in case.get("force", [])), ["commit", "-qm", "test"]]
    for step in steps:
        subprocess.run([*git, *step], check=True, capture_output=True)


def write_file(path, spec):
    spec = {"text": spec} if isinstance(spec, str) else spec
    path.parent.mkdir(parents=True, exist_ok=True)
    if "symlink" in spec:
        path.symlink_to(spec["symlink"])
        return
    if "base64" in spec:
        content = base64.b64decode(spec["base64"])
    elif "repeat" in spec:
        content = (spec.get("before", "") + spec["repeat"] * spec["times"] + spec.get("after", "")).encode()
    else:
        content = spec["text"].encode()
    path.write_bytes(content)
    path.chmod(int(spec.get("mode", "644"), 8))


def compare(cases, skills):
    """Returns the wrong verdicts, the count of unknown ones and the total.

    Refused and dropped count as one answer. A recorded "altered" must be named as such.
    """
    said = {skill.path.removeprefix("skills/"): skill for skill in skills}
    wrong, unknown, total = [], 0, 0
    for case in cases:
        for host, real in case["verdicts"].items():
            ours = said[case["skill"]].verdict(host) if case["skill"] in said else "unknown"
            total += 1
            unknown += ours == "unknown"
            agrees = ours == real if real == "altered" else (ours in LOADS) == (real in LOADS)
            if ours != "unknown" and not agrees:
                wrong.append(f"{case['skill']} on {host}: said {ours}, really {real} ({case['about']})")
    return wrong, unknown, total


def wrong_deliveries(case, project):
    """Writes the case out, and returns each host for which `compat` differs from the recording."""
    write_case(case, project)
    make_repository(case, project)
    said = {}
    with contextlib.chdir(project):
        report = skilllint.lint(skilllint.read_tree("."))
    for way in route_verdicts(report, skilllint.Settings().profiles):
        if way.route != "folder":
            said.setdefault(way.host, set()).update(way.with_verdict(*LOADS))
    return _differences(case, case["delivered"], said, project)


def _differences(case, truth, said, root):
    """A recording names a linked skill by the folder that really holds it."""
    real = {
        host: sorted({Path(os.path.relpath((root / path).resolve(), root)).as_posix() for path in said[host]})
        for host in said
    }
    wrong = (host for host in truth if real.get(host, []) != sorted(truth[host] or []))
    return [f"{case['id']} on {host}: said {real.get(host)}, really {truth[host]}" for host in wrong]


def write_machine(case, root):
    write_case(case, root)
    for folder in (case["cwd"], *(f"{each}/.git" for each in case["git"])):
        (root / folder).mkdir(parents=True, exist_ok=True)


def diagnose_machine(case, root):
    """`doctor` on a machine that has been written out. The cases were recorded on Linux, so etc/ is /etc."""
    computer = Computer(
        source=UnfilteredDisk(),
        home=(root / "home").as_posix(),
        start=(root / case["cwd"]).as_posix(),
        environment=environment_of(case, root),
        platform="linux",
        system_root=root.as_posix(),
    )
    return diagnose(computer, skilllint.Settings(targets=list(case["sees"])))


def wrong_on_machine(case, root):
    """Writes the machine out, and returns each host for which `doctor` differs from the recording."""
    write_machine(case, root)
    return wrong_doctor_answers(case, root)


def wrong_doctor_answers(case, root):
    said, wrong = {}, []
    for diagnosis in diagnose_machine(case, root):
        host = diagnosis.host
        path_by_name = {}
        if host.machine.same_name == "unknown":
            # Such a host keeps any one of several skills with the same name, so each of them is right.
            recorded = [root / path for path in case["sees"][host.name]]
            for miss in diagnosis.misses:
                if miss.rule == "shadowed-skill" and Path(miss.path).resolve() in recorded:
                    path_by_name[miss.name] = miss.path
        said[host.name] = [path_by_name.get(skill.name, skill.path) for skill in diagnosis.sees]
        if case.get("healthy") and any(miss.is_failure for miss in diagnosis.misses):
            wrong.append(f"{case['id']} on {host.name}: exit code 1 on a healthy machine")
    return wrong + _differences(case, case["sees"], said, root)
