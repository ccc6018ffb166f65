"""Operating modes and sleep states."""

from fulmine.memory_map import L1, L2
from scenarios.harness.recorder import Error

CRY_CNN_SW, KEC_CNN_SW, SW = range(3)
FLL_ON, FLL_OFF, DEEP = range(3)


def random_job(chip, seeded):
    """Random writes mostly leave a mode in which the engines refuse their jobs."""
    chip.power.write(MODE=CRY_CNN_SW, SLEEP=FLL_ON)


def test_each_mode_has_the_papers_clock(chip):
    for mode, megahertz in (SW, 120), (KEC_CNN_SW, 104), (CRY_CNN_SW, 85):
        chip.power.write(MODE=mode)
        assert chip.power.read("FREQUENCY") == megahertz * 1_000_000


def test_aes_runs_only_in_its_mode(chip):
    job = {"CONFIG": 0, "SRC": L1.base, "DST": L1.base, "LENGTH": 16, "START": 1}
    for mode, error in (KEC_CNN_SW, Error.MODE), (SW, Error.MODE), (CRY_CNN_SW, Error.NONE):
        chip.power.write(MODE=mode)
        assert chip.hwcrypt.run(**job) == error


def test_only_hart_0_sets_the_supply_and_only_within_its_range(chip):
    chip.power.write(SUPPLY=1000)
    chip.power.write(SUPPLY=1201)
    with chip.hart(1):
        chip.power.write(SUPPLY=900)
    assert chip.power.read("SUPPLY") == 1000


def test_only_deep_sleep_loses_l1(chip):
    for state in FLL_OFF, DEEP:
        chip.write(L1.base, 1)
        chip.write(L2.base, 1)
        chip.power.write(SLEEP=state)
        chip.power.write(SLEEP=FLL_ON)
        assert (chip.read(L1.base) == 1, chip.read(L2.base) == 1) == (state != DEEP, True)
