"""Seizure detection on the host: the float pipeline, and training for the firmware's detector."""

from pathlib import Path

# Section VI-C of the Fulmine paper; <fulmine/eeg.h> has the same for the firmware.
RATE_HZ = 256
WINDOW = 256
HOP = 128
COMPONENTS = 9
LEVELS = 5

GENERAL_MODEL = Path(__file__).with_name("general.fmdl")


def window_count(frames: int) -> int:
    return max(0, (frames - WINDOW) // HOP + 1)
