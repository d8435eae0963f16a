"""`skilllint-lsp`: the protocol side of the editor features in `skilllint.ide`."""

import argparse
import logging
import sys

from skilllint.base.version import __version__


def main() -> None:
    parser = argparse.ArgumentParser(prog="skilllint-lsp", description="The language server for Agent Skills.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument("--stdio", action="store_true", help="speak on stdin and stdout, which is the only way")
    parser.parse_args()
    # Whatever prints by mistake must not land in the protocol.
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    logging.basicConfig(level=logging.ERROR, format="%(levelname)s %(name)s: %(message)s")
    # A keystroke waits this long for a scan in its thread, each time that it touches the disk.
    sys.setswitchinterval(0.0005)

    from skilllint_lsp.server import create_server

    create_server().start_io(stdout=channel)
