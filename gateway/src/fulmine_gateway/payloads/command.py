"""A command to a node: a counter, by which it runs once, and a body.

See docs/reference/frames.md.
"""

import struct

VERSION = 1
FIRST_KIND, LAST_KIND = 160, 255  # an application's own
MAX_COUNTER = 2**64 - 1

_HEAD = struct.Struct("<BQ")  # version, counter

MAX_BODY = 4096 - _HEAD.size


def encode(counter: int, body: bytes) -> bytes:
    return _HEAD.pack(VERSION, counter) + body
