"""Packages the VS Code extension with the language server inside: python -m tools.package_extension [PLATFORM...]

One package supports every Python version on its platform. A compiled module has the Python version in its file name,
so all versions fit in one directory.
"""

import argparse
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
EXTENSION = ROOT / "vscode-extension"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
MAX_BYTES = 40_000_000


class Platform(NamedTuple):
    triple: str
    pythons: tuple[str, ...] = PYTHONS


PLATFORMS = {
    "linux-x64": Platform("x86_64-manylinux_2_28"),
    "linux-arm64": Platform("aarch64-manylinux_2_28"),
    "darwin-x64": Platform("x86_64-apple-darwin"),
    "darwin-arm64": Platform("aarch64-apple-darwin"),
    "win32-x64": Platform("x86_64-pc-windows-msvc"),
    "win32-arm64": Platform("aarch64-pc-windows-msvc", PYTHONS[1:]),  # PyYAML has no wheel for 3.11 there
}
# The last two are a second copy of a module for the stable ABI, and C sources.
_NOT_PACKAGED = shutil.ignore_patterns("direct_url.json", "uv_*.json", "RECORD", "sboms", "*.abi3t*", "*.[ch]")


def run(*command, folder=ROOT):
    program = shutil.which(command[0]) or sys.exit(f"{command[0]} is not installed.")
    subprocess.run([program, *command[1:]], cwd=folder, check=True)


def this_platform():
    return f"{sys.platform}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def strip_debug_symbols(target, libraries):
    """Some Linux wheels keep them, and they are a fifth of the package."""
    architecture = PLATFORMS[target].triple.partition("-")[0]
    strip = "strip" if target == this_platform() else f"{architecture}-linux-gnu-strip"
    run(strip, "--strip-debug", *libraries.rglob("*.cpython-*.so"))


def package(target, scratch, name):
    libraries = EXTENSION / "server" / "lib"
    shutil.rmtree(libraries, ignore_errors=True)
    triple, pythons = PLATFORMS[target]
    # The oldest is copied last. Its modules for the stable ABI work on every version, and have no version in the name.
    for python in reversed(pythons):
        installed = scratch / target / python
        options = ["--python-version", python, "--python-platform", triple, "--only-binary", ":all:"]
        packages = ["--requirement", scratch / "requirements.txt", *scratch.glob("*.whl")]
        run("uv", "pip", "install", "--quiet", "--no-config", "--no-deps", "--target", installed, *options, *packages)
        shutil.copytree(installed, libraries, dirs_exist_ok=True, ignore=_NOT_PACKAGED)
    shutil.rmtree(libraries / "bin", ignore_errors=True)
    if target.startswith("linux"):
        strip_debug_symbols(target, libraries)
    run("npm", "run", "--silent", "vsix", "--", "--target", target, "--out", name, folder=EXTENSION)
    if (size := (EXTENSION / name).stat().st_size) > MAX_BYTES:
        sys.exit(f"{name} is {size:,} bytes; the limit is {MAX_BYTES:,}.")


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
        # Only the command line needs typer and its dependencies.
        locked = ["--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "--prune", "typer"]
        run("uv", "export", "--quiet", *locked, "--output-file", Path(scratch, "requirements.txt"))
        for target in targets:
            package(target, Path(scratch), f"skilllint-{target}.vsix" if named else "skilllint.vsix")


if __name__ == "__main__":
    main()
