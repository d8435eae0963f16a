"""`skilllint-lsp`: exposes `skilllint.ide` over the Language Server Protocol."""

import argparse
import logging
import sys

from skilllint.base.version import __version__


def main() -> None:
    parser = argparse.ArgumentParser(prog="skilllint-lsp", description="The language server for Agent Skills.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument("--stdio", action="store_true", help="use stdin and stdout (the default and only transport)")
    parser.parse_args()
    # A stray print() must not corrupt the protocol.
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    logging.basicConfig(level=logging.ERROR, format="%(levelname)s %(name)s: %(message)s")
    # During a background scan, each disk access of the main thread waits up to this long for the GIL.
    sys.setswitchinterval(0.0005)

    from skilllint_lsp.server import create_server

    create_server().start_io(stdout=channel)
