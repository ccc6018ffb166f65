"""Levels for the board's GPIO pins, as the file that the core reads while it runs."""

import re
import struct
from collections.abc import Iterable
from pathlib import Path

from fulmine.memory_map import GPIO_PINS
from fulmine_base.errors import InputError

_RECORD = struct.Struct("<QII")
_CHANGE = re.compile(r"(\d{1,2})=([01])(?:@(\d{1,9}\.?\d*|\.\d+))?", re.ASCII)


def changes(texts: Iterable[str]) -> list[tuple[int, int, int]]:
    """The nanosecond, pin and level of each `PIN=LEVEL@SECONDS`, in the order of time."""
    found = []
    for text in texts:
        match = _CHANGE.fullmatch(text)
        if not match or int(match[1]) >= GPIO_PINS:
            raise InputError(
                f"--pin needs a pin from 0 to {GPIO_PINS - 1}, a level of 0 or 1 and perhaps a "
                f"time in seconds, as in 3=1 or 3=0@1.5, not {text!r}"
            )
        found.append((round(float(match[3] or 0) * 1e9), int(match[1]), int(match[2])))
    return sorted(found, key=lambda change: change[0])


def append(file: Path, texts: Iterable[str]) -> Path:
    records = b"".join(_RECORD.pack(*change) for change in changes(texts))
    with file.open("ab") as stream:
        stream.write(records)
    return file
