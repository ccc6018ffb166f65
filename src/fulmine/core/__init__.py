"""The golden model: the accelerators' arithmetic, on the C library that the emulators use.

Bad arguments raise `ValueError`.
docs/reference/hwcrypt.md and docs/reference/hwce.md define the results.
"""

from fulmine.core._aes import aes_round, ecb_decrypt, ecb_encrypt, xts_decrypt, xts_encrypt
from fulmine.core._hwce import hwce
from fulmine.core._sponge import keccak_f400, sponge_crypt, sponge_open, sponge_seal

__all__ = [
    "aes_round",
    "ecb_decrypt",
    "ecb_encrypt",
    "hwce",
    "keccak_f400",
    "sponge_crypt",
    "sponge_open",
    "sponge_seal",
    "xts_decrypt",
    "xts_encrypt",
]
