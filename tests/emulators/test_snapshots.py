"""A machine that is saved in mid-job, and loaded by a new process."""

import functools

import numpy as np
import pytest
from elftools.elf.elffile import ELFFile

from fulmine import core, paths
from fulmine_base.errors import FulmineError
from support.firmware import run_c

pytestmark = pytest.mark.slow

SAVE_AT_S = 0.104


def expected_results():
    sums = [
        functools.reduce(lambda total, i: (total * 33 + i) % 2**32, range(500_000), hart)
        for hart in (1, 2, 3)
    ]
    keystream = core.sponge_crypt(bytes(16), bytes(16), bytes(4 * 8192), rate_bits=1)
    tail = np.bitwise_xor.reduce(np.frombuffer(keystream, np.uint8).reshape(4, -1))[-16:]
    return "in FRAM, in flash\nsums {:x} {:x} {:x}\ntail {}\n".format(*sums, bytes(tail).hex())


def test_a_restored_machine_finishes_as_an_unbroken_one(program, emulator, tmp_path):
    elf, snapshot = program("snapshot"), tmp_path / "in mid-job,offset=1.snapshot"
    results = expected_results()

    whole = run_c(elf, emulator)
    assert whole.console == f"started\n{results}restored in mid-job: no\n"

    first = run_c(elf, emulator, save_snapshot=snapshot, save_at=SAVE_AT_S)
    assert (first.exit_code, first.console) == (None, "started\n")
    assert snapshot.stat().st_mode & 0o077 == 0, "a snapshot holds keys"

    rest = run_c(elf, emulator, load_snapshot=snapshot)
    assert (rest.exit_code, rest.console) == (0, f"{results}restored in mid-job: yes\n")


@pytest.mark.parametrize("name", ["operands", "rewritten"])
def test_restored_harts_divide_lock_and_fence_as_before(name, program, emulator, tmp_path):
    elf, snapshot = program(name), tmp_path / "snapshot"
    assert run_c(elf, emulator, save_snapshot=snapshot, save_at=0.005).console == ""
    rest = run_c(elf, emulator, load_snapshot=snapshot)
    assert (rest.exit_code, rest.console) == (0, run_c(elf, "qemu").console)


def test_a_file_that_is_no_snapshot_is_refused(program, emulator, tmp_path):
    (tmp_path / "notes").write_text("not a snapshot\n")
    with pytest.raises(FulmineError):
        run_c(program("snapshot"), emulator, load_snapshot=tmp_path / "notes")


def test_a_snapshot_from_another_build_of_the_core_is_refused(
    program, emulator, tmp_path, monkeypatch, capfd
):
    elf, snapshot, other = program("snapshot"), tmp_path / "snapshot", tmp_path / "libfulmine.so"
    run_c(elf, emulator, save_snapshot=snapshot, save_at=SAVE_AT_S)
    library = bytearray(paths.core_library().read_bytes())
    with paths.core_library().open("rb") as file:
        note = ELFFile(file).get_section_by_name(".note.gnu.build-id")
        library[note["sh_offset"] + note["sh_size"] - 1] ^= 1
    other.write_bytes(library)
    monkeypatch.setattr(paths, "core_library", lambda: other)
    with pytest.raises(FulmineError) as failure:
        run_c(elf, emulator, load_snapshot=snapshot)
    assert "from another build" in f"{failure.value}{capfd.readouterr().err}"
