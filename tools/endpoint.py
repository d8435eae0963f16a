"""Runs a host against a model endpoint on loopback that refuses every request, and keeps what the host sent.

    endpoint.py OUTPUT COMMAND...

It is meant for a network namespace of its own, in which it brings loopback up.
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8765
ADDRESS = f"http://127.0.0.1:{PORT}"


class Refusing(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = b'{"error": {"type": "invalid_request_error", "message": "recorded"}}'
        self.send_response(400)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Refusing)
    server.bodies = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    subprocess.run(sys.argv[2:], stdin=subprocess.DEVNULL, check=False)
    Path(sys.argv[1]).write_text(json.dumps(server.bodies), encoding="utf-8")
