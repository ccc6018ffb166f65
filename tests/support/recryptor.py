"""Recryptor's commands as the register manual gives them, and binary fields on integers."""

from typing import NamedTuple

from fulmine.memory_map import REGISTERS

LOGIC = ["COPY", "NOT", "AND", "OR", "XOR"]
SHIFTS = ["NONE", "LS1", "LS4", "LS64", "RS64", "ROT1", "ROT8", "SROW", "KG"]

# FIPS 186-4, D.1.3
MODULI = {
    exponents[0]: sum(1 << each for each in exponents)
    for exponents in [(163, 7, 6, 3, 0), (233, 74, 0), (283, 12, 7, 5, 0), (409, 87, 0)]
}
PROGRAMS = [
    "AES_EXPAND",
    "AES_ENCRYPT",
    "AES_DECRYPT",
    *(f"MULTIPLY_{m}" for m in MODULI),
    "KECCAK",
]


class Command(NamedTuple):
    offset: int
    word: int


def multiply(degree, x, y):
    """The whole product bit by bit, and then long division."""
    result = 0
    for bit in range(degree):
        result ^= (y >> bit & 1) * x << bit
    while result.bit_length() > degree:
        result ^= MODULI[degree] << result.bit_length() - 1 - degree
    return result


def compute(banks, to, a, logic="COPY", b=0, shift="NONE", register="COMPUTE"):
    operation = _code(LOGIC, logic) << 21 | _code(SHIFTS, shift) << 24
    return _command(register, to, a, b << 14 | operation | banks << 28)


def narrow(slice_, *rest, **named):
    return compute(slice_, *rest, **named, register="NARROW")


def rotate(to, to_lane, a, from_lane, bits, read=True):
    return _command("ROTATE", to, a, bits << 14 | from_lane << 20 | to_lane << 23 | read << 26)


def substitute(slices, to, a, inverse=False):
    return _command("SUBSTITUTE", to, a, slices << 14 | inverse << 18)


def start(program, to=0, a=0, b=0):
    return _command("START", to, a, b << 14 | _code(PROGRAMS, program) << 21)


def _code(names, name):
    """A number stands for itself, so that tests can give one that has no name."""
    return names.index(name) if isinstance(name, str) else name


def _command(register, to, a, rest):
    return Command(REGISTERS["recryptor"][register].offset, to | a << 7 | rest)
