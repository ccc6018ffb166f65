"""HWCRYPT's Keccak-f[400] sponge engine."""

import hmac
from ctypes import Array, c_char, create_string_buffer

from fulmine.core._library import BytesLike, checked_bytes, checked_int, library

_STATE = 50
_KEY = _IV = _TAG = 16
_RATES = (1, 2, 4, 8, 16, 32, 64, 128)
_ROUNDS = (3, 6, 9, 12, 15, 18, 20)


def keccak_f400(state: BytesLike, rounds: int = 20) -> bytes:
    """Permute 50 bytes. Fewer than 20 `rounds` are the last ones, as in FIPS 202's Keccak-p."""
    out = create_string_buffer(checked_bytes("state", state, _STATE), _STATE)
    library.fulmine_keccak_f400(out, checked_int("rounds", rounds, range(1, 21), "from 1 to 20"))
    return out.raw


def sponge_crypt(
    key: BytesLike, iv: BytesLike, data: BytesLike, *, rate_bits: int = 128, rounds: int = 20
) -> bytes:
    """Encrypt or decrypt without authentication. Never use a 16-byte `iv` twice with one key."""
    return _sponge(key, iv, data, b"", rate_bits, rounds, decrypt=False, tag=None)


def sponge_seal(
    key: BytesLike,
    iv: BytesLike,
    data: BytesLike,
    aad: BytesLike = b"",
    *,
    rate_bits: int = 128,
    rounds: int = 20,
) -> bytes:
    """The ciphertext of `sponge_crypt`, followed by a 16-byte tag over `aad` and itself."""
    tag = create_string_buffer(_TAG)
    ciphertext = _sponge(key, iv, data, aad, rate_bits, rounds, decrypt=False, tag=tag)
    return ciphertext + tag.raw


def sponge_open(
    key: BytesLike,
    iv: BytesLike,
    data: BytesLike,
    aad: BytesLike = b"",
    *,
    rate_bits: int = 128,
    rounds: int = 20,
) -> bytes:
    """Undo `sponge_seal`, or raise `ValueError` if the tag does not match."""
    data = checked_bytes("data", data)
    if len(data) < _TAG:
        raise ValueError(f"data must end in a {_TAG}-byte tag, but is {len(data)} bytes long")
    tag = create_string_buffer(_TAG)
    plaintext = _sponge(key, iv, data[:-_TAG], aad, rate_bits, rounds, decrypt=True, tag=tag)
    if not hmac.compare_digest(tag.raw, data[-_TAG:]):
        raise ValueError("the tag does not match: the data, key, iv, aad or settings differ")
    return plaintext


def _sponge(
    key: BytesLike,
    iv: BytesLike,
    data: BytesLike,
    aad: BytesLike,
    rate_bits: int,
    rounds: int,
    *,
    decrypt: bool,
    tag: Array[c_char] | None,
) -> bytes:
    key, iv = checked_bytes("key", key, _KEY), checked_bytes("iv", iv, _IV)
    data, aad = checked_bytes("data", data), checked_bytes("aad", aad)
    rate_bits = checked_int("rate_bits", rate_bits, _RATES, "a power of two from 1 to 128")
    rounds = checked_int("rounds", rounds, _ROUNDS, "a multiple of 3 up to 18, or 20")
    out = create_string_buffer(len(data))
    library.fulmine_golden_sponge(
        key, iv, rate_bits, rounds, decrypt, aad, len(aad), data, out, len(data), tag
    )
    return out.raw
