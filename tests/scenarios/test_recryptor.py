"""Recryptor's commands against arithmetic on integers, and its errors, power and clock."""

import operator
import random
from enum import IntEnum

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from fulmine import core
from fulmine.memory_map import CRYPTO_SRAM, DEVICES
from support import recryptor
from support.recryptor import compute, narrow, rotate, start, substitute

Error = IntEnum("Error", ["NONE", "OFF", "COMMAND", "BANKS", "ROW"], start=0)

EDGES = [0, 256, 320, 448, 512]
"""Where each sub-bank begins, in bits."""
NEIGHBOURS = {
    (1 << end) - (1 << low): (EDGES[low], EDGES[end]) for end in range(5) for low in range(end)
}
A, B, BEFORE = (random.Random(seed).getrandbits(512) for seed in range(3))
USER_ROWS, DEEP_SLEEP = 90, 2


def put(chip, row, value):
    chip.store(CRYPTO_SRAM.base + 64 * row, value.to_bytes(64, "little"))


def get(chip, row):
    return int.from_bytes(chip.load(CRYPTO_SRAM.base + 64 * row, 64), "little")


def issue(chip, *commands):
    for offset, word in commands:
        chip.write(DEVICES["recryptor"].base + offset, word)


def take_error(chip):
    error = Error(chip.recryptor.read("ERROR"))
    chip.recryptor.write(ERROR=0)
    return error


def begin(chip):
    chip.recryptor.write(POWER=1)
    put(chip, 0, A)
    put(chip, 1, B)


def result(chip, *commands):
    """Row 2 after the commands, and their cycles."""
    put(chip, 2, BEFORE)
    before = chip.recryptor.read("CYCLES")
    issue(chip, *commands)
    assert take_error(chip) == Error.NONE
    return get(chip, 2), chip.recryptor.read("CYCLES") - before


def part(value, low, high):
    return value >> low & (1 << high - low) - 1


def written(value, low, high, row=BEFORE):
    return row ^ (part(row, low, high) ^ part(value, 0, high - low)) << low


def rotated(value, bits, width, total=None):
    """Each `width` bits of the value, rotated up."""
    pieces = {at: part(value, at, at + width) for at in range(0, total or width, width)}
    return sum(
        part(p << width | p, width - bits, 2 * width - bits) << at for at, p in pieces.items()
    )


def block(row):
    return part(row, 320, 448).to_bytes(16, "little")


def random_job(chip, seeded):
    to, a, b = (seeded.randrange(100) for _ in range(3))
    operation = to, a, seeded.choice(recryptor.LOGIC), b, seeded.choice(recryptor.SHIFTS)
    commands = [
        compute(seeded.choice(list(NEIGHBOURS)), *operation),
        narrow(seeded.randrange(16), *operation),
        rotate(to, seeded.randrange(5), a, seeded.randrange(6), b % 64, b % 2),
        substitute(seeded.randrange(16), to, a, b % 2),
        start(seeded.randrange(9), to, a, b),
    ]
    chip.recryptor.write(POWER=1)
    issue(chip, seeded.choice(commands))


def test_logic_covers_its_sub_banks_and_no_more(chip):
    begin(chip)
    logic = {"AND": operator.and_, "OR": operator.or_, "XOR": operator.xor}
    expected = {"COPY": A, "NOT": ~A} | {name: how(A, B) for name, how in logic.items()}
    for banks, (low, high) in NEIGHBOURS.items():
        for name, value in expected.items():
            command = compute(banks, 2, 0, name, 1)
            assert result(chip, command) == (written(value >> low, low, high), 2)


def test_shifts_carry_across_joined_sub_banks_only(chip):
    begin(chip)
    for banks, (low, high) in NEIGHBOURS.items():
        for shift, bits in ("LS1", 1), ("LS4", 4):
            expected = written(part(A ^ B, low, high) << bits, low, high)
            assert result(chip, compute(banks, 2, 0, "XOR", 1, shift)) == (expected, 2)


def test_rotations_of_the_shifter(chip):
    begin(chip)
    for banks in 0b0001, 0b0010, 0b0011, 0b0100:
        low, high = NEIGHBOURS[banks]
        total = high - low
        lanes = {"LS64": (64, total), "RS64": (total - 64, total), "ROT1": (1, 64)}
        columns = {"ROT8": (24, 32), "KG": (32, 128)}
        for shift, (bits, width) in (columns if banks == 0b0100 else lanes).items():
            expected = written(rotated(A >> low, bits, width, total), low, high)
            assert result(chip, compute(banks, 2, 0, shift=shift)) == (expected, 2)


def test_shift_rows_and_the_sbox_make_a_last_round_of_aes(chip):
    begin(chip)
    row, cycles = result(chip, compute(0b0100, 2, 0, shift="SROW"), substitute(0xF, 2, 2))
    assert (block(row), cycles) == (core.aes_round(bytes(16), block(A), last=True), 2 + 18)


def test_the_sbox_and_its_inverse_take_only_the_chosen_slices(chip):
    begin(chip)
    put(chip, 3, 0x53_53_53_53 << 320 + 64)  # FIPS 197, 5.1.1
    expected = written(0xED_ED_ED_ED, 384, 416, written(0x63_63_63_63, 320, 352))
    assert result(chip, substitute(0b0101, 2, 3)) == (expected, 10)
    there_and_back = substitute(0xF, 2, 0), substitute(0xF, 2, 2, inverse=True)
    assert result(chip, *there_and_back)[0] == written(A >> 320, 320, 448)


def test_a_narrow_command_reads_a_sub_bank_and_writes_a_slice(chip):
    begin(chip)
    for at in range(0, 512, 32):
        low = max(edge for edge in EDGES if edge <= at)
        expected = written(A >> low << 4 >> at - low, at, at + 32)
        assert result(chip, narrow(at // 32, 2, 0, shift="LS4")) == (expected, 2)


def test_the_rotator_turns_any_lane_by_any_amount(chip):
    begin(chip)
    for bits in range(64):
        source, target = bits % 5, bits // 5 % 5
        expected = written(rotated(A >> 64 * source, bits, 64), 64 * target, 64 * target + 64)
        # It keeps row 0 from the first command on, whatever row a later one names.
        command = rotate(2, target, min(bits, 1), source, bits, read=bits == 0)
        assert result(chip, command) == (expected, 3 if bits == 0 else 2)


def test_a_program_changes_only_its_result_among_the_applications_rows(chip):
    begin(chip)
    sealed = Cipher(algorithms.AES(block(A)), modes.ECB()).encryptor().update(block(B))
    row, _ = result(chip, start("AES_EXPAND", a=0), start("AES_ENCRYPT", 2, 1))
    assert row == written(int.from_bytes(sealed, "little"), 320, 448)
    assert (get(chip, 0), get(chip, 1)) == (A, B)


def test_a_bad_command_is_named_and_does_nothing(chip):
    begin(chip)
    put(chip, 2, BEFORE)
    refused = {
        Error.COMMAND: [
            compute(1, 2, 0, logic=5),
            narrow(0, 2, 0, shift=9),
            rotate(2, 5, 0, 0, 0),
            rotate(2, 0, 0, 5, 0),
            start(8, 2),
        ],
        Error.BANKS: [
            *(compute(banks, 2, 0) for banks in range(16) if banks not in NEIGHBOURS),
            *(compute(0b0110, 2, 0, shift=shift) for shift in recryptor.SHIFTS[3:]),
            narrow(14, 2, 0, shift="KG"),
            substitute(0, 2, 0),
        ],
        Error.ROW: [
            start("KECCAK", a=91),
            start("AES_ENCRYPT", to=95),
            start("AES_EXPAND", a=127),
            start("MULTIPLY_163", 2, 0, 95),
        ],
    }
    for error, commands in refused.items():
        for command in commands:
            issue(chip, command, compute(0xF, 2, 0))
            assert take_error(chip) == error
    assert (get(chip, 2), chip.recryptor.read("CYCLES")) == (BEFORE, 0)


def test_while_off_it_is_memory_and_refuses_commands(chip):
    put(chip, 127, A)
    issue(chip, compute(0xF, 127, 127, "NOT"))
    assert take_error(chip) == Error.OFF
    chip.recryptor.write(POWER=0)
    chip.reset()
    assert (get(chip, 127), chip.recryptor.read("CYCLES")) == (A, 0)


def test_losing_power_in_any_way_wipes_keys(chip):
    def sleep_deeply():
        chip.power.write(SLEEP=DEEP_SLEEP)
        chip.power.write(SLEEP=0)

    for turn_off in lambda: chip.recryptor.write(POWER=0), chip.reset, sleep_deeply:
        begin(chip)
        put(chip, USER_ROWS - 1, B)
        put(chip, USER_ROWS, A)
        issue(chip, start("AES_EXPAND", a=USER_ROWS), rotate(2, 0, USER_ROWS, 0, 0))
        turn_off()
        assert chip.recryptor.read("POWER") == 0
        assert get(chip, USER_ROWS - 1) == B
        assert not any(get(chip, row) for row in range(USER_ROWS, 128))
        chip.recryptor.write(POWER=1)
        assert result(chip, rotate(2, 0, 0, 0, 0, read=False))[0] == written(0, 0, 64)


def test_the_hart_stalls_for_as_long_as_the_bank_works(chip):
    def stall(*commands):
        before = chip.ledger.read("CYCLES")
        issue(chip, *commands)
        return chip.ledger.read("CYCLES") - before

    programs = start("KECCAK"), start("MULTIPLY_233")
    instructions = stall(*programs)
    chip.recryptor.write(POWER=1)
    assert stall(*programs) - instructions == chip.recryptor.read("CYCLES") > 3000
