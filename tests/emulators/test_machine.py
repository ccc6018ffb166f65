"""What each emulator adds to the core: interrupts, translated code, time and counts."""

import re
import sys
import time

import pytest

from fulmine.memory_map import HWCRYPT, SPI, VIRTIO
from support.cli import fulmine
from support.firmware import EMULATORS, run_c

pytestmark = pytest.mark.slow

PRINT_PEAK_KB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def test_the_board_around_the_core(program, emulator):
    run = run_c(program("machine"), emulator)
    assert run.console.splitlines() == [
        "pending once enabled: 1",
        f"claims: {HWCRYPT.irq} {HWCRYPT.irq} {HWCRYPT.irq} 0",
        "code returns: 1 2 3",
        "bytes: 0 11223344",
        "flash: ff",
    ]
    assert run.exit_code == 42
    assert "fulmine: hwcrypt" in run.log
    assert re.search(r"fulmine: .*[Ii]gnored a store", run.log)


def test_after_fence_i_a_hart_runs_the_code_that_another_has_written(program, emulator):
    run = run_c(program("rewritten"), emulator)
    assert run.console.splitlines() == ["L1: 0 1 2 3 4 5", "L2: 0 1 2 3 4 5"]


def test_the_emulators_memory_does_not_grow_with_the_firmwares_stores(program, emulator):
    def peak_mb(stores):
        elf = program("busy", f"STORES={stores}")
        measured = [sys.executable, "-c", PRINT_PEAK_KB]
        run = fulmine("run", elf, "--emulator", emulator, "--full-speed", prefix=measured)
        assert run.returncode == 0, run.stderr
        return int(run.stdout) / 1000

    # The short run is the first, so that building an emulator cannot count as growth.
    short_mb = peak_mb(1)
    # Renode's peak varies by 70 MB between runs. An address kept for each store would add 400.
    assert peak_mb(50_000_000) < short_mb + 200


def test_the_stock_parts_answer_alike_in_every_width(program):
    first, second = (run_c(program("stock"), emulator) for emulator in EMULATORS)
    assert (first.exit_code, second.exit_code) == (0, 0)
    lines = first.console.splitlines()
    assert lines == second.console.splitlines()
    assert f"r {VIRTIO.base:08x}/4 {int.from_bytes(b'virt', 'little'):x}" in lines
    assert f"r {VIRTIO.base + 0x101:08x}/1 54" in lines
    # Of twelve bytes, the FIFO has kept eight.
    assert lines.count(f"s {SPI.base + 0x4C:08x}/4 80000000") == 4


def test_user_mode_is_held_to_the_pmp_until_a_reset(program, emulator):
    *attempts, last = run_c(program("protection"), emulator).console.splitlines()
    fetch, illegal, load, store, ecall = 1, 2, 5, 7, 8
    causes = [int(line.split(": ")[1]) for line in attempts]
    assert causes == [ecall, store, load, load, fetch, fetch, *[illegal] * 6], attempts
    assert last == "in force after a reset: 0"


def test_in_real_time_the_board_is_never_ahead(program, emulator):
    elf = program("clock")
    started = time.monotonic()
    run = run_c(elf, emulator, full_speed=False)
    assert 1 <= run.ledger["virtual_s"] <= time.monotonic() - started


def test_at_full_speed_idle_time_is_skipped(program, emulator):
    run = run_c(program("clock"), emulator, timeout=300)
    assert run.ledger["virtual_s"] == pytest.approx(400, abs=0.5)


def test_both_emulators_count_every_harts_instructions_alike(program):
    runs = [run_c(program("team"), emulator) for emulator in EMULATORS]
    assert [run.exit_code for run in runs] == [0, 0]
    first, second = (run.ledger["regions"]["team"] for run in runs)
    assert first == second
    # Each round lasts as long as its slowest hart: 80,000 calls of at least five instructions.
    assert first["cycles"] > 8 * 80_000 * 5
