"""The cluster DMA against slices of bytes."""

import random

from fulmine.memory_map import L1, L2
from scenarios.harness.recorder import Error

INTO_L1, INCREMENT, TWO_D = (1 << bit for bit in range(16, 19))
DATA = random.Random(0).randbytes(256)
GUARD = b"\xa5" * 256


def submit(chip, *words):
    for word in words:
        chip.dma.write(COMMAND=word)


def random_job(chip, seeded):
    row, rows = seeded.randint(1, 64), seeded.randint(1, 16)
    flags = seeded.choice([0, INTO_L1]) | seeded.choice([0, INCREMENT, INCREMENT | TWO_D])
    places = (each.base + seeded.randrange(each.size - 4096) for each in (L1, L2))
    shape = [seeded.randint(row, 256) << 16 | row] if flags & TWO_D else []
    submit(chip, row * rows | flags, *places, *shape)


def test_unaligned_copies_touch_only_their_bytes(chip):
    for source, target, direction in (L2.base, L1.base, INTO_L1), (L1.base, L2.base, 0):
        chip.store(source, DATA)
        chip.store(target, GUARD)
        submit(chip, 101 | INCREMENT | direction, *sorted([source + 3, target + 5]))
        assert chip.dma.finish() == Error.NONE
        assert chip.load(target, 256) == GUARD[:5] + DATA[3:104] + GUARD[106:]


def test_a_2d_transfer_gathers_rows(chip):
    chip.store(L2.base, DATA)
    submit(chip, 5 * 6 | INCREMENT | INTO_L1 | TWO_D, L1.base, L2.base + 2, 40 << 16 | 6)
    assert chip.dma.finish() == Error.NONE
    assert chip.load(L1.base, 30) == b"".join(DATA[at : at + 6] for at in range(2, 200, 40))


def test_without_increment_one_word_fills_the_buffer(chip):
    chip.store(L2.base, DATA[:8])
    submit(chip, 16 | INTO_L1, L1.base, L2.base)
    assert chip.dma.finish() == Error.NONE
    assert chip.load(L1.base, 16) == DATA[:4] * 4


def test_harts_may_interleave_their_commands(chip):
    chip.store(L2.base, DATA)
    submit(chip, 16 | INCREMENT | INTO_L1, L1.base)
    with chip.hart(2):
        submit(chip, 16 | INCREMENT | INTO_L1, L1.base + 16, L2.base + 100)
    submit(chip, L2.base)
    assert chip.dma.finish() == Error.NONE
    assert chip.load(L1.base, 32) == DATA[:16] + DATA[100:116]


def test_there_are_four_counters(chip):
    assert [chip.dma.read("COMMAND") for _ in range(5)] == [0, 1, 2, 3, 0xFFFFFFFF]
    chip.dma.write(STATUS=1 << 2)
    assert chip.dma.read("COMMAND") == 2


def test_a_transfer_past_either_memory_is_refused(chip):
    for l1, l2 in (L1.end - 8, L2.base), (L1.base, L2.end - 8), (L2.base, L1.base):
        submit(chip, 9 | INCREMENT, l1, l2)
        assert chip.dma.finish() == Error.ADDRESS
    assert chip.dma.read("JOB_SUBMITTED") == 0
