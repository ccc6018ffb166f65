"""The ciphers' constants, from their definitions."""

import math
from functools import cache

PI_WORDS = 18 + 4 * 256
"""Blowfish's P-array and S-boxes."""


def gf_mul(a: int, b: int) -> int:
    """The product in AES's field, modulo x^8 + x^4 + x^3 + x + 1 (FIPS 197, 4.2)."""
    product = 0
    for bit in reversed(range(8)):
        product = product << 1 ^ (0x11B if product & 0x80 else 0) ^ (a if b >> bit & 1 else 0)
    return product


@cache
def aes_sbox() -> tuple[int, ...]:
    """The inverse in that field, then an affine map (FIPS 197, 5.1.1)."""
    powers = [1]
    while len(powers) < 255:
        powers.append(gf_mul(powers[-1], 3))
    inverses = {0: 0} | {power: powers[-exponent] for exponent, power in enumerate(powers)}
    doubled = (inverses[x] * 0x101 for x in range(256))
    return tuple((x ^ x >> 4 ^ x >> 5 ^ x >> 6 ^ x >> 7 ^ 0x63) & 0xFF for x in doubled)


@cache
def pi_words() -> tuple[int, ...]:
    """Pi's fraction in words of 32 bits, by Machin's formula."""
    bits = 32 * PI_WORDS + 64  # the last 64 take the rounding errors

    def arctangent_of_inverse(x: int) -> int:
        total, power, n = 0, (1 << bits) // x, 0
        while power:
            total += (-1) ** n * (power // (2 * n + 1))
            power //= x * x
            n += 1
        return total

    pi = 16 * arctangent_of_inverse(5) - 4 * arctangent_of_inverse(239)
    return tuple(pi >> bits - 32 * (i + 1) & 0xFFFFFFFF for i in range(PI_WORDS))


def sine(step: int) -> int:
    """MD5's constant for a step, from 0 (RFC 1321, 3.4)."""
    return int(abs(math.sin(step + 1)) * 2**32)
