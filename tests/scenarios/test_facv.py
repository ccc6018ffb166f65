"""FAC-V's registers and instructions, against OpenSSL."""

import itertools
import json
import random
import struct

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine.memory_map import FLASH, L1, L2, ROM
from scenarios.harness.recorder import Error

ROCC, ROCC_MEM, MMIO = range(3)
ROLLED, PARTLY_UNROLLED, FULLY_UNROLLED = range(3)
SEND_KEY, SEND_SIZE, SEND_MESSAGE, ADDRESSES_EN, ADDRESSES_DE = range(5)
START_ENCRYPTION, START_DECRYPTION, READ_RESULT, FINISH = range(5, 9)
DEEP_SLEEP = 2

KEY, BLOCK = bytes(range(16)), b"sixteen byte msg"


def openssl(key, text):
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(text)


def turn_on(chip, coupling, datapath=ROLLED, key_size=16):
    chip.facv.write(POWER=1 | coupling << 4 | datapath << 8 | (key_size - 16) // 8 << 12)


def send(chip, function, data):
    for pair in struct.iter_unpack("<II", data):
        chip.custom(function, *pair)


def load(chip, coupling, key=KEY, datapath=ROLLED):
    turn_on(chip, coupling, datapath, len(key))
    if coupling == MMIO:
        chip.facv.write(KEY=key)
    else:
        send(chip, SEND_KEY, key)


def take_error(chip):
    error = Error(chip.facv.read("ERROR"))
    chip.facv.write(ERROR=0)
    return error


def now(chip):
    return chip.ledger.read("CYCLES")


def await_ready(chip):
    assert any(chip.facv.read("STATUS") for _ in range(3))


def by_instructions(chip, block, encrypt=True):
    chip.custom(SEND_SIZE, 16)
    send(chip, SEND_MESSAGE, block)
    if encrypt:
        chip.custom(START_ENCRYPTION, rs1=1)
    else:
        chip.custom(START_DECRYPTION, rs2=1)
    return struct.pack("<4I", *(chip.custom(READ_RESULT) for _ in range(4)))


def by_memory(chip, text, encrypt=True):
    chip.store(L2.base, text)
    chip.custom(SEND_SIZE, len(text))
    chip.custom(ADDRESSES_EN if encrypt else ADDRESSES_DE, L2.base, L1.base)
    assert chip.custom(FINISH) == Error.NONE
    return chip.load(L1.base, len(text))


def by_registers(chip, block, encrypt=True):
    await_ready(chip)
    chip.facv.write(MESSAGE=block, CIPHER_SEL=int(encrypt))
    await_ready(chip)
    return struct.pack("<4I", *(chip.facv.read("MESSAGE", index) for index in range(4)))


WAYS = {ROCC: by_instructions, ROCC_MEM: by_memory, MMIO: by_registers}


def random_job(chip, seeded):
    coupling, key = seeded.randrange(3), seeded.randbytes(seeded.choice([16, 24, 32]))
    with chip.hart(0):
        load(chip, coupling, key, seeded.randrange(3))
        if coupling == ROCC_MEM:
            chip.custom(SEND_SIZE, 16 * seeded.randrange(20))
            addresses = (L1.base + 4 * seeded.randrange(L1.size // 4) for _ in range(2))
            chip.custom(seeded.choice([ADDRESSES_EN, ADDRESSES_DE]), *addresses)
        else:
            WAYS[coupling](chip, seeded.randbytes(16), seeded.random() < 0.5)


def test_every_design_agrees_with_openssl_in_the_cycles_of_its_rounds(chip):
    seeded = random.Random(0)
    cycles = {16: (10, 5, 1), 24: (12, 6, 1), 32: (14, 7, 1)}
    for coupling, datapath, size in itertools.product(WAYS, range(3), cycles):
        key, block = seeded.randbytes(size), seeded.randbytes(16)
        load(chip, coupling, key, datapath)
        assert WAYS[coupling](chip, block) == openssl(key, block)
        assert chip.facv.read("CYCLES") == cycles[size][datapath]
        assert WAYS[coupling](chip, openssl(key, block), encrypt=False) == block
        assert take_error(chip) == Error.NONE


def test_a_second_key_replaces_the_first(chip):
    load(chip, ROCC)
    send(chip, SEND_KEY, BLOCK)
    assert by_instructions(chip, BLOCK) == openssl(BLOCK, BLOCK)
    load(chip, MMIO)
    await_ready(chip)
    chip.facv.write(KEY=BLOCK)
    assert by_registers(chip, BLOCK) == openssl(BLOCK, BLOCK)


def test_the_engine_loads_a_message_from_flash_or_in_place(chip):
    load(chip, ROCC_MEM)
    text = chip.load(FLASH.base, 48)
    for source in FLASH.base, L2.base:
        chip.custom(SEND_SIZE, 48)
        chip.custom(ADDRESSES_EN, source, L2.base)
    assert chip.custom(FINISH) == Error.NONE
    assert chip.load(L2.base, 48) == openssl(KEY, openssl(KEY, text))


def test_the_hart_runs_on_until_the_queue_is_full(chip):
    load(chip, ROCC_MEM)
    work = 100 * (10 + 8 * 4)
    start, waited = now(chip), []
    for _ in range(4):
        chip.custom(SEND_SIZE, 1600)
        chip.custom(ADDRESSES_EN, L2.base, L2.base)
        waited.append((now(chip) - start) // work)
    chip.custom(FINISH)
    assert [*waited, (now(chip) - start) // work] == [0, 0, 1, 2, 4]


def test_turning_off_waits_for_the_work(chip):
    for turn_off in lambda: chip.facv.write(POWER=0), lambda: chip.power.write(SLEEP=DEEP_SLEEP):
        load(chip, ROCC_MEM)
        chip.custom(SEND_SIZE, 1600)
        chip.custom(ADDRESSES_EN, L2.base, L2.base)
        start = now(chip)
        turn_off()
        assert now(chip) - start >= 100 * (10 + 8 * 4)
    chip.power.write(SLEEP=0)


def test_a_refused_command_names_its_cause(chip):
    def addresses(source, target):
        return [(SEND_SIZE, 32), (ADDRESSES_EN, source, target)]

    block = [(SEND_SIZE, 16), (SEND_MESSAGE, 1, 2), (SEND_MESSAGE, 3, 4)]
    cases = [
        *((Error.LENGTH, [(SEND_SIZE, size)]) for size in (0, 17, 4096 + 16, 2**32 - 16)),
        (Error.SEQUENCE, [(SEND_MESSAGE, 1, 2)]),
        (Error.SEQUENCE, [*block, (SEND_MESSAGE, 5, 6)]),
        (Error.SEQUENCE, [*block, (START_ENCRYPTION, 1), (SEND_MESSAGE, 5, 6)]),
        (Error.SEQUENCE, [*block[:2], (START_ENCRYPTION, 1)]),
        (Error.SEQUENCE, [*block, (READ_RESULT,)]),
        (Error.SEQUENCE, [*block, (START_ENCRYPTION, 1), *[(READ_RESULT,)] * 5]),
        (Error.SEQUENCE, [(ADDRESSES_EN, L2.base, L2.base)]),
        (Error.CONFIG, [*block, (START_ENCRYPTION, 0)]),
        (Error.KEY, [(SEND_KEY, 1, 2), *block, (START_ENCRYPTION, 1)]),
        (Error.KEY, [(SEND_KEY, 1, 2), *addresses(L2.base, L2.base)]),
        (Error.ADDRESS, addresses(L2.base + 2, L1.base)),
        (Error.ADDRESS, addresses(L2.base, L1.end - 16)),
        (Error.ADDRESS, addresses(L2.end - 16, L1.base)),
        (Error.ADDRESS, addresses(L2.base, L2.base + 16)),
        (Error.ADDRESS, addresses(L2.base, FLASH.base)),
        (Error.ADDRESS, addresses(ROM.base, L2.base)),
    ]
    chip.store(L2.base, BLOCK * 3)
    for error, commands in cases:
        load(chip, ROCC_MEM)
        for command in commands:
            chip.custom(*command)
        assert chip.custom(FINISH) == take_error(chip) == error, commands
    assert chip.load(L2.base, 48) == BLOCK * 3


def test_the_papers_registers_exist_only_in_their_coupling(chip):
    for power in 0, 1 | ROCC << 4, 1 | ROCC_MEM << 4:
        chip.facv.write(POWER=power)
        assert (chip.facv.read("STATUS"), take_error(chip)) == (1, Error.MODE)
        chip.facv.write(CIPHER_SEL=1)
        assert take_error(chip) == Error.MODE


def test_registers_refuse_a_key_that_is_too_short_or_too_long(chip):
    turn_on(chip, MMIO)
    chip.facv.write(KEY=KEY[:12], CIPHER_SEL=1)
    assert take_error(chip) == Error.KEY
    chip.facv.write(4, KEY=0)
    assert take_error(chip) == Error.LENGTH


def test_there_is_no_fourth_design(chip):
    for shift in 4, 8, 12:
        chip.facv.write(POWER=1 | 3 << shift)
        assert (chip.facv.read("POWER"), take_error(chip)) == (0, Error.CONFIG)


def test_the_key_cannot_be_read_and_does_not_outlast_the_power(chip):
    for lose_power in (
        lambda: chip.facv.write(POWER=0),
        lambda: (chip.power.write(SLEEP=DEEP_SLEEP), chip.power.write(SLEEP=0)),
        chip.reset,
    ):
        load(chip, MMIO, BLOCK)
        by_registers(chip, BLOCK)
        assert [chip.facv.read("KEY", index) for index in range(4)] == [0] * 4
        lose_power()
        assert chip.facv.read("POWER") == 0
        turn_on(chip, MMIO)
        assert [chip.facv.read("MESSAGE", index) for index in range(4)] == [0] * 4
        chip.facv.write(CIPHER_SEL=1)
        assert take_error(chip) == Error.KEY


def test_it_draws_the_papers_power_only_while_it_is_on(chip):
    def books():
        cycles = now(chip)
        return cycles, json.loads(chip.bare.ledger())["units_uj"]["fac-v"]

    def picojoules_a_cycle():
        before = books()
        chip.load(L2.base, 4000)
        after = books()
        return (after[1] - before[1]) * 1e6 / (after[0] - before[0])

    assert picojoules_a_cycle() == 0
    turn_on(chip, ROCC, key_size=32)
    # Table 10: 36 mW of dynamic power at 65 MHz, and 1 mW of static power at our 85 MHz.
    assert picojoules_a_cycle() == pytest.approx(36e3 / 65 + 1e3 / 85, rel=1e-3)
    chip.facv.write(POWER=0)
    assert picojoules_a_cycle() == 0
