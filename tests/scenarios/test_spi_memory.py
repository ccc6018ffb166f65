"""The flash and the FRAM against what NOR and RAM do."""

import random

from fulmine.memory_map import FLASH, L2, PARTITIONS
from scenarios.harness.recorder import Error

READ, WRITE, ERASE = range(3)
BLOCK = 4096
PLACE = PARTITIONS["storage"].base
FIRST, SECOND = (random.Random(seed).randbytes(64) for seed in (1, 2))


def put(chip, memory, offset, data):
    chip.store(L2.base, data)
    assert memory.run(ADDRESS=L2.base, OFFSET=offset, LENGTH=len(data), START=WRITE) == Error.NONE


def get(chip, memory, offset, length):
    assert memory.run(ADDRESS=L2.base + 256, OFFSET=offset, LENGTH=length, START=READ) == Error.NONE
    return chip.load(L2.base + 256, length)


def erase(chip, offset):
    assert chip.flash_dma.run(OFFSET=offset, LENGTH=BLOCK, START=ERASE) == Error.NONE


def random_job(chip, seeded):
    offset = seeded.randrange(16 * BLOCK)
    if seeded.random() < 0.1:
        chip.flash_dma.write(OFFSET=offset // BLOCK * BLOCK, LENGTH=BLOCK, START=ERASE)
    else:
        seeded.choice([chip.flash_dma, chip.fram_dma]).write(
            ADDRESS=L2.base + seeded.randrange(L2.size - 1024),
            OFFSET=offset,
            LENGTH=seeded.randint(1, 1024),
            START=seeded.choice([READ, WRITE, WRITE]),
        )


def test_a_flash_write_only_clears_bits_until_the_block_is_erased(chip):
    erase(chip, PLACE)
    put(chip, chip.flash_dma, PLACE + 1, FIRST)
    put(chip, chip.flash_dma, PLACE + 1, SECOND)
    both = bytes(a & b for a, b in zip(FIRST, SECOND, strict=True))
    assert get(chip, chip.flash_dma, PLACE, 66) == b"\xff" + both + b"\xff"
    assert chip.load(FLASH.base + PLACE + 1, 64) == both
    erase(chip, PLACE)
    assert chip.load(FLASH.base + PLACE, 66) == b"\xff" * 66


def test_an_erase_ends_at_its_block(chip):
    erase(chip, PLACE)
    erase(chip, PLACE + BLOCK)
    put(chip, chip.flash_dma, PLACE + BLOCK - 32, FIRST)
    erase(chip, PLACE)
    assert get(chip, chip.flash_dma, PLACE + BLOCK - 32, 64) == b"\xff" * 32 + FIRST[32:]


def test_the_fram_is_overwritten_freely_up_to_its_last_byte(chip):
    assert chip.fram_dma.read("CAPACITY") == 2 << 20
    for data in FIRST, SECOND:
        put(chip, chip.fram_dma, (2 << 20) - 64, data)
        assert get(chip, chip.fram_dma, (2 << 20) - 64, 64) == data


def test_both_survive_a_reset(chip):
    erase(chip, PLACE)
    put(chip, chip.flash_dma, PLACE, FIRST)
    put(chip, chip.fram_dma, 0, SECOND)
    chip.reset()
    assert chip.load(FLASH.base + PLACE, 64) == FIRST
    assert get(chip, chip.fram_dma, 0, 64) == SECOND


def test_what_a_memory_cannot_do_is_refused(chip):
    assert chip.flash_dma.run(OFFSET=PLACE + 1, LENGTH=BLOCK, START=ERASE) != Error.NONE
    assert chip.fram_dma.run(OFFSET=0, LENGTH=BLOCK, START=ERASE) == Error.CONFIG
    for memory in chip.flash_dma, chip.fram_dma:
        last = memory.read("CAPACITY") - 1
        assert memory.run(ADDRESS=L2.base, OFFSET=last, LENGTH=2, START=READ) == Error.ADDRESS
        assert memory.run(ADDRESS=L2.end - 1, OFFSET=0, LENGTH=2, START=READ) == Error.ADDRESS
        assert memory.read("JOB_SUBMITTED") == 0
