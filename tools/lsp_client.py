"""A language client that tolerates nothing but protocol on stdout. The benchmark times with it."""

import json
import re
import subprocess


class StrictClient:
    def __init__(self, command, root=None):
        self.process = subprocess.Popen([command], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._last_id = 0
        if root:
            self.initialize(root)

    def initialize(self, root):
        watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        self.request("initialize", rootUri=root.as_uri(), capabilities=watching)
        self.notify("initialized")

    def notify(self, method, /, _id=None, **params):
        body = json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": _id} if _id else {})
        ).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def request(self, method, /, **params):
        self._last_id += 1
        self.notify(method, self._last_id, **params)
        return self.wait_for(lambda message: message.get("id") == self._last_id and "method" not in message)

    def wait_for(self, is_wanted):
        while True:
            headers = b"".join(iter(self._header, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", headers)[1])))
            if is_wanted(message):
                return message

    def _header(self):
        line = self.process.stdout.readline()
        if not re.fullmatch(rb"(Content-(Length|Type): .*)?\r\n", line):
            raise ValueError(f"not protocol: {line!r}")
        return line

    def close(self):
        """Returns the exit code, and whatever else was printed."""
        self.request("shutdown")
        self.notify("exit")
        rest, _ = self.process.communicate()
        return self.process.returncode, rest
