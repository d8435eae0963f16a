"""Packages the VS Code extension with the language server inside: python -m tools.package_extension [PLATFORM...]

The server's compiled dependencies differ by platform and by Python. Their file names say which Python, so one folder
holds them all.
"""

import argparse
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXTENSION = ROOT / "vscode-extension"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PLATFORMS = {
    "linux-x64": "x86_64-manylinux_2_28",
    "linux-arm64": "aarch64-manylinux_2_28",
    "darwin-arm64": "aarch64-apple-darwin",
    "win32-x64": "x86_64-pc-windows-msvc",
}


def run(*command, folder=ROOT):
    subprocess.run([shutil.which(command[0]), *command[1:]], cwd=folder, check=True)


def this_platform():
    return f"{sys.platform}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def package(target, scratch, name):
    libraries = EXTENSION / "server" / "lib"
    shutil.rmtree(libraries, ignore_errors=True)
    for python in PYTHONS:
        own = scratch / target / python
        options = ["--python-version", python, "--python-platform", PLATFORMS[target], "--only-binary", ":all:"]
        packages = ["--requirement", scratch / "requirements.txt", *scratch.glob("*.whl")]
        run("uv", "pip", "install", "--quiet", "--no-config", "--no-deps", "--target", own, *options, *packages)
        shutil.copytree(
            own, libraries, dirs_exist_ok=True, ignore=shutil.ignore_patterns("direct_url.json", "uv_*.json")
        )
    shutil.rmtree(libraries / "bin", ignore_errors=True)
    run("npm", "run", "--silent", "vsix", "--", "--target", target, "--out", name, folder=EXTENSION)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", metavar="PLATFORM", help=f"default: this one; {', '.join(PLATFORMS)}")
    parser.add_argument("--all", action="store_true", help="build for every platform")
    arguments = parser.parse_args()
    named = list(PLATFORMS) if arguments.all else arguments.platforms
    targets = named or [this_platform()]
    if unknown := set(targets) - PLATFORMS.keys():
        parser.error(f"there is no build for {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        run("uv", "build", "--quiet", "--wheel", "--out-dir", scratch)
        locked = ["--frozen", "--no-dev", "--no-emit-project", "--no-hashes"]
        run("uv", "export", "--quiet", *locked, "--output-file", Path(scratch, "requirements.txt"))
        for target in targets:
            package(target, Path(scratch), f"skilllint-{target}.vsix" if named else "skilllint.vsix")


if __name__ == "__main__":
    main()
