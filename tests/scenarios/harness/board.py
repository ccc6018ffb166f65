"""The board on which every scenario runs: its keys, its inputs and its files."""

import random
import struct

import numpy as np

from scenarios.harness import player

_seeded = random.Random(0)

READABLE_SLOT, SECRET_SLOT, LONG_SLOT, EMPTY_SLOT = 0, 3, 2, 9
KEYS = {
    READABLE_SLOT: _seeded.randbytes(32),
    SECRET_SLOT: _seeded.randbytes(16),
    LONG_SLOT: _seeded.randbytes(121),
}

ADC_RATE_MHZ = 256_000
ADC_DESCRIPTOR = b"five channels"
ADC_SAMPLES = np.random.default_rng(0).integers(-50_000, 50_000, (1000, 5), dtype="<i4")
# The input loops, and carries on between scenarios. Channel 0 tells where it is.
ADC_SAMPLES[:, 0] = range(len(ADC_SAMPLES))

PHOTOS = np.random.default_rng(1).integers(0, 256, (3, 10, 13, 3), dtype=np.uint8)
"""Frame, line, pixel, colour."""


def write(folder, emulator=None):
    """The board file in `folder`, where the core also keeps flash.bin, fram.bin and report.json."""
    (folder / "keys.bin").write_bytes(_key_store())
    (folder / "adc.bin").write_bytes(_adc_input())
    (folder / "camera.bin").write_bytes(_camera_input())
    entries = {
        "full_speed": 1,
        "seed": 1,
        "entry": hex(player.AREA.base),
        "adc_loop": 1,
        "camera_loop": 1,
        "report": folder / "report.json",
        **{name: folder / f"{name}.bin" for name in ("flash", "fram", "keys", "adc", "camera")},
        **({"emulator": emulator} if emulator else {}),
    }
    path = folder / "board.conf"
    path.write_text("".join(f"{key}={value}\n" for key, value in entries.items()))
    return path


def _key_store():
    keys = [KEYS.get(slot, b"") for slot in range(16)]
    slots = (
        struct.pack("<HH252s", slot in KEYS and slot != SECRET_SLOT, len(key), key)
        for slot, key in enumerate(keys)
    )
    return struct.pack("<4sHH", b"FKEY", 1, 0) + b"".join(slots)


def _adc_input():
    frames, channels = ADC_SAMPLES.shape
    fields = b"FADC", 1, channels, ADC_RATE_MHZ, len(ADC_DESCRIPTOR), frames
    return struct.pack("<4sHHIIQ", *fields) + ADC_DESCRIPTOR + ADC_SAMPLES.tobytes()


def _camera_input():
    frames, height, width, _ = PHOTOS.shape
    return struct.pack("<4s4H2I", b"FCAM", 1, width, height, 0, 1000, frames) + PHOTOS.tobytes()
