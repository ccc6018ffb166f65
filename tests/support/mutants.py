"""Inputs for fuzzing that keep enough of their structure to get past the first check."""

import json
import math
import struct

ODD_FLOATS = [0.0, -0.0, -1.0, 5e-324, 1e-9, 1e-3, 1e8, 1e12, -1e12, 1e300, math.inf, math.nan]
ODD_JSON = [
    *(None, True, -1, 0, 2**31, 2**32 - 1, 2**63, 2**64 - 1, 2**64, 1.5, math.nan, [], {}),
    *("", "\0", "\ud800", "٣.²", "9" * 128, "x" * 129, "<b>\n", "f" * 16, "0" * 16),
]
ODD_TEXT = [b"", b" ", b"EDF Annotations", b"<b>\"'", b"a\0b", b"\x14", b"\xff", "é".encode()]


def odd(rng, code):
    """A value at an edge of the `struct` type `code`, or else any."""
    if code == "d":
        return rng.choice(ODD_FLOATS)
    if code.endswith("s"):
        return rng.choice(ODD_TEXT)
    bits = 8 * struct.calcsize("<" + code)
    edge = 2 ** rng.choice([0, bits - 1, bits, rng.randrange(bits)]) + rng.randint(-1, 1)
    value = (edge if rng.random() < 0.8 else rng.getrandbits(bits)) % 2**bits
    return value - 2**bits if code.islower() and value >> bits - 1 else value


def fields(rng, layout, *values, chance=0.1):
    """The values, with some replaced by odd ones. `layout` has their types, between spaces."""
    pairs = zip(layout.split(), values, strict=True)
    return [odd(rng, code) if rng.random() < chance else value for code, value in pairs]


def record(rng, layout, *values, chance=0.1):
    return struct.pack("<" + layout, *fields(rng, layout, *values, chance=chance))


def document(rng, good):
    """A JSON object with up to two members made odd, added or left out."""
    content = dict(good)
    for name in rng.sample([*good, "unknown"], rng.randrange(3)):
        content[name] = rng.choice(ODD_JSON)
        if rng.random() < 0.2:
            del content[name]
    return json.dumps(content).encode()


def mangle(rng, data):
    """Blind damage: bytes replaced, dropped or added, mostly near the start, or the end cut."""
    at = rng.randint(0, min(len(data), rng.choice([40, 200, len(data)])))
    if rng.random() < 0.2:
        return data[:at]
    added = rng.choice([rng.randbytes(1), b"\0", b"\xff", b"\xff" * 4, b"", b"[" * 1000])
    return data[:at] + added + data[at + rng.choice([len(added), len(added), 1]) :]
