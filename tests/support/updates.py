"""An update's files and commands, made from docs/reference/frames.md and MCUboot's own layout."""

import hashlib
import json
import random
import struct
import time
import zlib
from itertools import count

from fulmine.launch.execute import End, execute
from fulmine_gateway.features.updates import rollouts
from support.firmware import Run

IMAGE, MODEL = 1, 2
UPDATE, OFFER, CHUNK = 5, 129, 130
FINAL = ("installed", "reverted", "refused")

_ids, _counters = count(1), count(1)


def image(version, size=20_000):
    """An MCUboot header and noise; only the bootloader would look further."""
    header = struct.pack("<IIHHIIBBHI4x", 0x96F3B83D, 0, 512, 0, size - 512, 0, *version, 7)
    return header + random.Random(size).randbytes(size - len(header))


def model(version, size=20_000, kind=1):
    """A container with no sections, and noise after its header."""
    sealed = struct.pack("<HHIII", 1, kind, size, version, 0)
    sealed += random.Random(version).randbytes(size - 8 - len(sealed))
    return b"FMDL" + struct.pack("<I", zlib.crc32(sealed)) + sealed


def command(body):
    return struct.pack("<BQ", 1, next(_counters)) + body


class Push:
    """The gateway's side of one update. `send(kind, payload)` takes its commands."""

    def __init__(self, send, target, content, *, chunk=4000, sha256=None, size=None):
        self.id = next(_ids)
        self.reports = []
        self.bytes_sent = 0
        self._send, self._content, self._chunk = send, content, chunk
        sha256 = sha256 or hashlib.sha256(content).digest()
        self._offer = struct.pack("<QBI32s", self.id, target, size or len(content), sha256)

    def offer(self):
        self._send(OFFER, command(self._offer))

    def on_frame(self, frame):
        if (
            frame.kind != UPDATE
            or (report := json.loads(frame.payload[1:]))["id"] != f"{self.id:016x}"
        ):
            return
        self.reports.append(report)
        if report["state"] == "receiving":
            offsets = range(report["offset"], len(self._content), self._chunk)[:4]
            for offset in offsets:
                data = self._content[offset : offset + self._chunk]
                self.bytes_sent += len(data)
                self._send(
                    CHUNK,
                    command(struct.pack("<QIB", self.id, offset, offset == offsets[-1]) + data),
                )

    @property
    def states(self):
        return list(dict.fromkeys(report["state"] for report in self.reports))

    @property
    def outcome(self):
        last = self.reports[-1] if self.reports else {"state": None}
        return (last["state"], last["reason"]) if last["state"] in FINAL else None


def ended(archive, rollout):
    """The state and the reason with which a real gateway's rollout to one node ended, or None."""
    (progress,) = rollouts.get(archive, rollout).devices
    return (progress.state, progress.reason) if progress.state in FINAL else None


def run_until(staged, link, condition=lambda console: False):
    """Run a board until `condition` holds or it ends by itself. Only then is there an exit code."""
    console, asked_at = bytearray(), 0

    def tick():
        nonlocal asked_at
        if time.monotonic() - asked_at > 0.2:
            if condition(console.decode(errors="replace")):
                raise KeyboardInterrupt
            asked_at = time.monotonic()

    outcome = execute(staged, link, output=console.extend, tick=tick)
    text = console.decode(errors="replace")
    assert outcome.end is not End.TIMED_OUT, text
    return Run(outcome.exit_code, text, outcome.ledger, "")
