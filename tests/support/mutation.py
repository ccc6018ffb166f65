"""Changes to valid inputs that keep most of their structure, and so reach past the first checks."""

import struct
import zlib
from dataclasses import replace


def near(draw, value, bits=32):
    """An unsigned number of `bits` that is likely to lie on the edge of some check."""
    if draw.random() < 0.65:
        step = draw.choice([1, 1, 1, 2, 4, 16, 16, 4096])
        other = draw.choice([value + step, value - step, 2 * value, value // 2, draw.randrange(9)])
    else:
        power = 1 << draw.choice([bits, bits - 1, 8, 16, draw.randrange(bits)])
        other = draw.choice([power, power - 1, power + value, -value, draw.getrandbits(bits)])
    return other % (1 << bits)


def with_field(draw, data, layout, start=0):
    """`data` with one number changed. `layout` has their struct codes, as "IHH", from `start`."""
    index = draw.randrange(len(layout))
    at, size = start + struct.calcsize(f"<{layout[:index]}"), struct.calcsize(f"<{layout[index]}")
    value = near(draw, int.from_bytes(data[at : at + size], "little"), 8 * size)
    return data[:at] + value.to_bytes(size, "little") + data[at + size :]


def garbled(draw, data):
    """Without regard for any structure."""
    at, length = draw.randint(0, len(data)), draw.choice([1, 1, 2, 4, 16, 100])
    return draw.choice(
        [
            data[:at],
            data[:at] + data[at + length :],
            data[:at] + draw.randbytes(length) + data[at:],
            data + draw.randbytes(length),
            *[overwritten(draw, data, at, length)] * 3,
        ]
    )


def overwritten(draw, data, at, length):
    patch = draw.choice([draw.randbytes(length), bytes(length), b"\xff" * length])
    return (data[:at] + patch + data[at + length :])[: len(data)]


def with_section(draw, model, change):
    """A model with one section changed by `change(type, data)`, or now and then moved or lost."""
    sections = list(model.sections)
    index = draw.randrange(len(sections))
    type_, data = sections.pop(index)
    if draw.random() < 0.95:
        sections.insert(index, (type_, change(type_, data)))
    else:
        for _ in range(draw.randrange(3)):
            sections.insert(draw.randint(0, len(sections)), (type_, data))
    return replace(model, sections=sections)


def with_checksum(file):
    """A model file whose CRC is right, whatever else is wrong."""
    size = int.from_bytes(file[12:16], "little")
    return file[:4] + struct.pack("<I", zlib.crc32(file[8:size])) + file[8:]
