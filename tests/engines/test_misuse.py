"""Firmware that misuses FAC-V and Recryptor gets an error or a trap, and time goes on."""

from pathlib import Path

import pytest

from fulmine.launch.options import Engine
from support.firmware import EMULATORS, run_c

pytestmark = pytest.mark.slow

APP = Path(__file__).parents[1] / "firmware" / "options"
EXPECTED = [
    "routine: 10 11 12",
    "a factor while off: EPERM, 0 left",
    "pieces: ok EINVAL ok EINVAL",
    "a block while off: EPERM",
    *(f"boot {number}" for number in range(4)),
]


@pytest.mark.parametrize(
    ("emulator", "engine"),
    [("qemu", Engine.HWCRYPT), *((each, Engine.FAC_V) for each in EMULATORS)],
)
def test_no_misuse_hangs_or_passes_silently(emulator, engine):
    run = run_c(APP, emulator, engine=engine)
    assert (run.console.splitlines(), run.exit_code) == (EXPECTED, 0)


@pytest.mark.soak
@pytest.mark.parametrize("emulator", EMULATORS)
def test_a_snapshot_keeps_the_bank(emulator, tmp_path):
    """The firmware counts its boots there."""
    first = run_c(APP, emulator, save_snapshot=tmp_path / "saved", save_at=0.002)
    rest = run_c(APP, emulator, load_snapshot=tmp_path / "saved")
    assert "boot 0" in first.console
    assert "boot 3" in rest.console
    assert (first.console + rest.console).splitlines() == EXPECTED
