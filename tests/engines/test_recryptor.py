"""Recryptor's state machines on the bare core, and its figures against the paper."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenarios.harness import board
from scenarios.harness.bare import BareChip

from fulmine.memory_map import CRYPTO_SRAM, DEVICES, REGISTERS
from support import recryptor, vectors

FIRST_BYTE = {163: 32, 233: 0, 283: 0, 409: 0}
"""Where an element begins in its row: the paper's table III."""
AES_BYTES = slice(40, 56)


class Bank:
    def __init__(self, chip):
        self._chip = chip
        self._memory = chip.memories[CRYPTO_SRAM]
        self._write(REGISTERS["recryptor"]["POWER"].offset, 1)

    def run(self, *commands):
        """The cycles and the nanojoules of the commands."""
        cycles, energy = self._read("CYCLES"), self._nanojoules()
        for command in commands:
            self._write(*command)
        assert self._read("ERROR") == 0
        return self._read("CYCLES") - cycles, self._nanojoules() - energy

    def multiply(self, degree, x, y, to=2):
        """The product and its cycles."""
        first, size = FIRST_BYTE[degree], 4 * -(-degree // 32)
        for row, value in enumerate([x, y]):
            self._memory[64 * row + first : 64 * row + first + size] = value.to_bytes(
                size, "little"
            )
        cycles, _ = self.run(recryptor.start(f"MULTIPLY_{degree}", to, 0, 1))
        return int.from_bytes(self._memory[64 * to + first :][:size], "little"), cycles

    def aes(self, program, key, block):
        self._memory[AES_BYTES] = key
        self.run(recryptor.start("AES_EXPAND"))
        self._memory[AES_BYTES] = block
        self.run(recryptor.start(program))
        return self._memory[AES_BYTES]

    def _nanojoules(self):
        return 1e3 * json.loads(self._chip.ledger())["units_uj"]["recryptor"]

    def _read(self, register):
        address = DEVICES["recryptor"].base + REGISTERS["recryptor"][register].offset
        return self._chip.read(address)

    def _write(self, offset, value):
        self._chip.write(DEVICES["recryptor"].base + offset, value)


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    chip = BareChip(board.write(tmp_path_factory.mktemp("recryptor")))
    yield Bank(chip)
    chip.close()


def elements(degree):
    """Dense ones, sparse ones, and the complements of sparse ones."""
    dense = st.randoms(use_true_random=True).map(lambda rng: rng.getrandbits(degree))
    sparse = st.sets(st.integers(0, degree - 1), max_size=4).map(lambda s: sum(1 << b for b in s))
    return dense | sparse | sparse.map(lambda value: value ^ (1 << degree) - 1)


def table_ii_cycles(degree):
    """The paper's count for a window of 4 bits: two cycles an operation, one for a mere read."""
    steps = -(-degree // 4) - 1
    return 2 * (2 * (14 + 3 + 2) + 1 + 3 * steps) + 2 * steps


@pytest.mark.parametrize("name", vectors.NIST_ECB_SETS)
def test_aes_gives_every_one_of_nists_answers(bank, name):
    cases = vectors.nist_ecb(name)
    assert cases
    for case in cases:
        for at in range(0, len(case.plaintext), 16):
            plain, sealed = case.plaintext[at : at + 16], case.ciphertext[at : at + 16]
            assert bank.aes("AES_ENCRYPT", case.key, plain) == sealed
            assert bank.aes("AES_DECRYPT", case.key, sealed) == plain


@pytest.mark.parametrize("degree", recryptor.MODULI)
@settings(max_examples=100)
@given(drawn=st.data(), to=st.integers(0, 2))
def test_a_product_is_that_of_long_multiplication_and_division(bank, degree, drawn, to):
    x, y = drawn.draw(elements(degree)), drawn.draw(elements(degree))
    product, cycles = bank.multiply(degree, x, y, to)
    assert product == recryptor.multiply(degree, x, y)
    # Whatever the data. The last digit takes three cycles more than table II, reducing the table of
    # multiples three, and writing the polynomial four. The polynomial's own multiples need no
    # reduction, which saves six.
    assert cycles == table_ii_cycles(degree) + 4


@pytest.mark.parametrize("degree", recryptor.MODULI)
def test_every_element_has_its_inverse(bank, degree):
    """By Fermat's theorem, which holds only if the modulus is irreducible."""
    x = power = 3 ** (degree // 2)
    inverse = 1
    for _ in range(degree - 1):
        power, _ = bank.multiply(degree, power, power)
        inverse, _ = bank.multiply(degree, inverse, power)
    assert bank.multiply(degree, x, inverse)[0] == 1


def test_the_energy_a_cycle_is_what_the_constants_were_fitted_to(bank):
    for programs, paper in (["AES_EXPAND", "AES_ENCRYPT"], 7.05 / 726), (["KECCAK"], 48.7 / 3329):
        cycles, nanojoules = bank.run(*map(recryptor.start, programs))
        assert nanojoules / cycles == pytest.approx(paper, rel=0.002)
