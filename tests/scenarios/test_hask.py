"""HASK's controller, with small programs. tests/engines has the instruction set and the ciphers."""

import random

from fulmine.hask.isa import DATA, SCHEDULE, Opcode, Operation
from fulmine.hask.program import Slice
from fulmine.memory_map import FLASH, L1, L2
from scenarios.harness.recorder import Error

WRITE, READ, RUN = range(3)
OPERATION, CONFLICT, OVERRUN, ENDLESS = 1, 2, 3, 6
DEEP = 2
STAGING = L2.base + 0x1000
TEXT = random.Random(0).randbytes(64)


def table(*entries):
    return b"".join(each.encode().ljust(10, b"\0") for each in entries)


# Reverses the word at the start of data memory.
REVERSE = table(
    Operation(Opcode.LD, 2, a=63),
    Operation(Opcode.SWAP, 2),
    Operation(Opcode.ST, 2, a=63),
    Operation(Opcode.HALT),
)


def copy_in(chip, snps, address, content):
    chip.store(STAGING, content)
    chip.hask.write(SNPS=snps, ADDRESS=address, SRC=STAGING, LENGTH=len(content), START=WRITE)


def load(chip, schedule, snp=0):
    word = Slice(snp, DATA, 4).encode().to_bytes(4, "little") + bytes(28)
    chip.hask.write(POWER=0)
    chip.hask.write(POWER=1 << snp, INPUT=word, OUTPUT=word)
    copy_in(chip, 1 << snp, SCHEDULE, schedule)


def random_job(chip, seeded):
    if seeded.random() < 0.4:
        load(chip, REVERSE, seeded.randrange(32))
    source, target = (each.base + seeded.randrange(each.size - 256) for each in (L1, L2))
    chip.hask.write(SRC=source, DST=target, LENGTH=seeded.randint(1, 64), START=seeded.randrange(3))


def test_a_program_runs_on_each_unaligned_block_in_place(chip):
    load(chip, REVERSE, snp=21)
    chip.store(L1.base, TEXT)
    assert chip.hask.run(SRC=L1.base + 1, DST=L1.base + 1, LENGTH=2, START=RUN) == Error.NONE
    assert chip.load(L1.base, 64) == TEXT[:1] + TEXT[4:0:-1] + TEXT[8:4:-1] + TEXT[9:]


def test_a_block_is_charged_by_table_1(chip):
    load(chip, REVERSE)
    assert chip.hask.run(SRC=L1.base, DST=L1.base, LENGTH=3, START=RUN) == Error.NONE
    assert chip.hask.read("CYCLES") == 4
    assert chip.hask.read("DYNAMIC_FJ") == 3913 + 1714 + 3913 + 1358
    assert chip.hask.read("LEAKAGE_FJ") == round(3024 * 4 * 0.8)


def test_a_write_is_broadcast_and_power_off_wipes_it(chip):
    chip.hask.write(POWER=0b1010)
    copy_in(chip, 0b1010, DATA + 3, TEXT)
    chip.hask.write(POWER=0b0010)
    chip.hask.write(POWER=0b1010)
    for snps, expected in (0b0010, TEXT), (0b1000, bytes(64)):
        assert chip.hask.run(SNPS=snps, DST=L1.base, START=READ) == Error.NONE
        assert chip.load(L1.base, 64) == expected


def test_deep_sleep_lets_the_job_end_and_then_wipes_the_array(chip):
    load(chip, REVERSE)
    chip.store(L2.base, TEXT)
    chip.hask.write(SRC=L2.base, DST=L2.base, LENGTH=1, START=RUN)
    chip.power.write(SLEEP=DEEP)
    chip.power.write(SLEEP=0)
    assert chip.load(L2.base, 4) == TEXT[3::-1]
    assert chip.hask.read("POWER") == 0
    chip.hask.write(POWER=1)
    assert chip.hask.run(SNPS=1, ADDRESS=DATA, DST=L2.base, LENGTH=64, START=READ) == Error.NONE
    assert chip.load(L2.base, 64) == bytes(64)


def test_it_refuses_work_while_off(chip):
    assert chip.hask.read("POWER") == 0
    for job in WRITE, READ, RUN:
        settings = {"SNPS": 1, "ADDRESS": DATA, "SRC": L1.base, "DST": L1.base, "LENGTH": 4}
        assert chip.hask.run(**settings, START=job) == Error.MODE
    assert chip.hask.read("JOB_SUBMITTED") == 0


def test_jobs_out_of_range_are_refused(chip):
    load(chip, REVERSE)
    good = {"SNPS": 1, "ADDRESS": DATA, "SRC": L1.base, "DST": L2.base, "LENGTH": 4}
    for job, change, error in (
        (WRITE, {"ADDRESS": SCHEDULE + 1277}, Error.ADDRESS),
        (WRITE, {"SRC": L1.end - 3}, Error.ADDRESS),
        (WRITE, {"SNPS": 3}, Error.MODE),
        (WRITE, {"SNPS": 0}, Error.CONFIG),
        (WRITE, {"LENGTH": 0}, Error.LENGTH),
        (READ, {"ADDRESS": DATA - 1}, Error.ADDRESS),
        (READ, {"DST": FLASH.base}, Error.ADDRESS),
        (RUN, {"LENGTH": 257}, Error.LENGTH),
        (RUN, {"DST": L2.end - 15}, Error.ADDRESS),
        (3, {}, Error.CONFIG),
    ):
        assert chip.hask.run(**good | change, START=job) == error
    assert (
        chip.hask.run(**good, INPUT=Slice(0, SCHEDULE - 3, 4).encode(), START=RUN) == Error.ADDRESS
    )


def test_a_bad_or_endless_program_is_refused_with_its_place(chip):
    nop, back = Operation(Opcode.NOP), Operation(Opcode.LOOP, rest=2)
    simd = Operation(Opcode.XORV)
    for schedule, fault, entry in (
        (table(nop, nop) + b"\xff" * 5, OPERATION, 2),
        # Four lanes take every port of the register file.
        (simd.encode() + Operation(Opcode.ST, a=63).encode(), CONFLICT, 0),
        (table(nop) + simd.encode() + Operation(Opcode.LD, d=8, a=63).encode(), CONFLICT, 1),
        (table(Operation(Opcode.XORV, d=1)), OPERATION, 0),
        (table(nop), OVERRUN, 127),
        # Two loops that share a counter never get past the second.
        (table(back, back, Operation(Opcode.HALT)), ENDLESS, 0),
    ):
        load(chip, schedule, snp=5)
        chip.store(L1.base, TEXT)
        assert chip.hask.run(SRC=L2.base, DST=L1.base, LENGTH=1, START=RUN) == Error.CONFIG
        assert chip.hask.read("FAULT") == entry << 16 | 5 << 8 | fault
        assert chip.load(L1.base, 64) == TEXT
