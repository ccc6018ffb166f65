"""A node in Python that takes updates."""

import json
import struct
from itertools import count


class Updater:
    """The node's half of the protocol, from docs/reference/frames.md."""

    def __init__(self, send, outcome="installed", reason=""):
        self.send, self.outcome, self.reason = send, outcome, reason
        self.counter, self.id, self.file, self.chunks = 0, None, b"", 0
        self.stream, self.sequences = 1, count(1)

    def report(self, state=None):
        is_whole = len(self.file) == self.size
        state = state or (self.outcome if is_whole else "receiving")
        report = {"id": f"{self.id:016x}", "state": state, "offset": len(self.file)}
        payload = b"\1" + json.dumps(report | {"reason": self.reason * is_whole}).encode()
        self.send(next(self.sequences), payload, stream=self.stream, kind=5)

    def take(self, kind, payload):
        version, counter = struct.unpack_from("<BQ", payload)
        assert (version, counter > self.counter, len(payload) <= 4096) == (1, True, True)
        self.counter = counter
        if kind == 129:
            offered, self.target, self.size, self.sha256 = struct.unpack("<QBI32s", payload[9:])
            self.id, self.file = offered, self.file if offered == self.id else b""
            self.report()
            return
        self.chunks += 1
        offered, offset, flags = struct.unpack_from("<QIB", payload, 9)
        if (offered, offset) == (self.id, len(self.file)):
            self.file += payload[22:]
        if flags & 1:
            self.report()
